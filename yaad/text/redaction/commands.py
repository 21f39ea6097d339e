"""Secrets that their place in a command, an address, a header or a statement gives away."""

import re

from yaad.text.redaction.rule import QUOTED, Rule
from yaad.text.redaction.values import is_place, is_placeholder, is_reference, trimmed, unquoted

_ARGUMENT = rf"""(?P<secret>{QUOTED}|[^\s"'`-][^\s"'`]{{0,999}}+)"""
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"
# Programs, and what stands before a password in their arguments.
_PASSWORD_OPTIONS = {
    "mysql mysqldump mysqladmin mariadb mariadb-dump 7z": "-p",
    "login sshpass mongo mongosh mongodump mongorestore cqlsh twine": "-p[ =]?",
    "redis-cli valkey-cli": "(?:-a|AUTH) ",
    "sqlcmd bcp ipmitool zip unzip mosquitto_pub mosquitto_sub": "-P ?",
    "ldapsearch ldapadd ldapmodify": "-w ?",
    "keytool jarsigner": "-(?:store|key)pass ",
    "openssl": "(?:-k |pass:)",
    "htpasswd": r"-[a-zA-Z]?b[a-zA-Z]{0,3} \S{1,200} \S{1,200} ",
    "secret": "(?:--body|--value|--secret-string)[ =]",
    "smbclient rpcclient": r"-U ?[\w\\/.-]{1,99}%",
    "lftp": r"-u \w{1,99},",
    "net": r"user \S{1,200} ",
    "vault": r"(?:login|unseal) (?=[\w.+/]{20})",
    "rabbitmqctl": r"(?:add_user|change_password) \S{1,200} ",
}
_SESSION_COOKIES = "sessionid jsessionid phpsessid connect.sid _session sessid"


def _argument(match: re.Match[str]) -> str:
    value = trimmed(match["secret"])
    bare = unquoted(value)
    is_port_or_prose = re.fullmatch(r"\d{1,5}(?::\d{1,5})?|[a-z]{1,3}", value)
    return "" if is_port_or_prose or is_placeholder(bare) or is_place(bare) else value


def _after_user(match: re.Match[str]) -> str:
    return "" if is_placeholder(match["secret"].partition(":")[2]) else match["secret"]


def _opaque(match: re.Match[str]) -> str:
    value = match["secret"].rstrip(".")
    is_opaque = re.search(r"[\d=]|[a-z][A-Z]{2}", value)
    return value if is_opaque and not is_reference(value) else ""


def _cookies(match: re.Match[str]) -> str:
    """All of them if any could be a session, for their names do not say which is."""
    values = re.findall(r"(?:^|=)([^;\s]{8,})", match["secret"])
    is_opaque = any(re.search(r"\d", each) and not is_placeholder(each) for each in values)
    return match["secret"].rstrip(".,") if is_opaque else ""


def _option(programs: str, option: str) -> Rule:
    source = rf"\b(?:{programs.replace(' ', '|')})(?= ){_SAME_COMMAND} {option}{_ARGUMENT}"
    return Rule(
        "password argument", tuple(f"{each} " for each in programs.split()), source, _argument
    )


RULES = (
    Rule(
        "URL credentials",
        ("://",),
        r"://(?P<secret>[^\s:/@?#]{0,200}+:(?!\d+[/?#])\S{1,200}|\w{20,200})@(?=[\w\[])",
        _after_user,
    ),
    Rule(
        "URL credentials",
        ("curl ", "http ", "https "),
        rf"""\b(?:curl{_SAME_COMMAND} (?:-u ?|--user[ =])|https?{_SAME_COMMAND} (?:-a|--auth) )["']?"""
        r"""(?P<secret>[^\s:"']{1,99}+:[^\s"'`]++)""",
        _after_user,
    ),
    Rule(
        "URL credentials", ("sqlplus ",), r"sqlplus (?:-\w )?\w++/(?P<secret>[^\s@]++)", _argument
    ),
    Rule(
        "signed URL",
        ("sig=", "signature=", "?key=", "&key="),
        r"(?i)[?&](?:sig|key|(?:x-\w{3,4}-)?signature)=(?P<secret>[\w%+/=-]{16,}+)",
        _opaque,
    ),
    Rule(
        "authorization",
        ("bearer", "authorization"),
        r"(?i)(?:\bbearer\s|\bauthorization\W{1,4}(?:(?:basic|token|apikey|bot)\s)?)\s{0,8}"
        r"(?P<secret>[\w.~+/-]{12,}+=*)",
        _opaque,
    ),
    Rule(
        "cookie",
        ("cookie", " -b "),
        rf"""(?i)(?:\bcookie["']?(?::| =|=)|--cookie|\bcurl{_SAME_COMMAND} -b) {{0,8}}["']?"""
        r"""[\w.-]{1,99}+=(?P<secret>[^\s;"'`]++(?:; ?(?!path=|domain=|expires=|max-age=|samesite=)"""
        r"""[\w.-]{1,99}+=[^\s;"'`]++)*+)""",
        _cookies,
    ),
    Rule(
        "cookie",
        tuple(f"{name}=" for name in _SESSION_COOKIES.split()),
        rf"(?i)(?:{_SESSION_COOKIES.replace(' ', '|')})=(?P<secret>[\w%.:+/-]{{16,}}+=*)",
        _opaque,
    ),
    *(_option(*row) for row in _PASSWORD_OPTIONS.items()),
    Rule(
        "password argument",
        ("--password-stdin", "--with-token", "sudo -s", "chpasswd"),
        rf"\b(?:echo|printf) (?:-n )?{_ARGUMENT} ?\|{_SAME_COMMAND}"
        r"(?:--password-stdin|--with-token|sudo -S|chpasswd)",
        _argument,
    ),
    Rule(
        "password argument",
        ("identified ", "password"),
        r"(?i)\b(?:identified (?:with \w{1,40} )?by|(?:set ?)?password(?: for \S{1,99}+ =)? ?\(?) {0,8}"
        r"""(?P<secret>'[^'\n]{1,999}+'|(?<=[y(] )"[^"\n]{1,999}+"|(?<=\()"[^"\n]{1,999}+")""",
        _argument,
    ),
    Rule(
        "password argument",
        ("auth", "login("),
        rf"(?i)(?:auth ?=? ?|login)\((?:{QUOTED}), ?(?P<secret>{QUOTED})\)",
        _argument,
    ),
)
