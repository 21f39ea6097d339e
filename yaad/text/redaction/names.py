"""Secrets that a name gives away: `password = "hunter2"`, but not `password = form.password`."""

import re

from yaad.text.redaction.rule import QUOTED, Rule
from yaad.text.redaction.values import (
    is_code,
    is_place,
    is_placeholder,
    is_reference,
    is_scrambled,
    is_term,
    trimmed,
    unquoted,
)

_CUES = ("pass", "pw", "secret", "token", "credential", "key", "auth", "_pat", "salt")
_PASSWORD = r"\w*pass(?:word|wd|phrase)|(?:db|pg|ssh|require|user|admin|root|store)pass|pwd?|pass"
_SECRET = (
    rf"\b(?:(?P<password>{_PASSWORD})|\w*(?:secret|token)(?: ?key(?: base)?)?|credentials?"
    r"|(?:api|access|private|signing|encryption|account|auth|master|license|app) ?key"
    r"|(?P<weak>key|auth|pat|salt))\b"
)
# Before or after such a word, these make the name one of something else.
_OTHER_BEFORE = r"\b(?:max|min|num|is|has|first|second|next|single|one|two|render|public|page) $"
_OTHER_AFTER = (
    r"\b(?:file|path|dir|name|id|arn|ref|url|uri|endpoint|type|kind|header|field|param|env|var|prefix"
    r"|pattern|regex|format|length|len|size|limit|count|ttl|timeout|expiry|lifetime|algorithm|alg"
    r"|policy|version|user|username|host|mode|method|provider|backend|model|label|error|message)s?$"
)
_STAGES = (
    r"(?: (?:prod|production|staging|stage|stg|dev|development|test|testing|qa|uat|local|live|ci"
    r"|sandbox|old|new|admin|root|primary|replica|ro|rw|eu|us|value|b64|base64|v|\d+))*"
)
_VARIABLE = r"[a-z_]*(?:[pP]ass(?:word|wd)?|pwd?|[sS]ecret|[tT]oken|[kK]ey)|[sS]tr(?:ing)?|.*[,)].*"
# What is said of a password, as against what one is.
_QUALITY = (
    r"\w*(?:ed|ing|ly|ble|ive|al|ory|ous|ent|ant|less|ful|ic|en|own|where)|\w{1,4}|wrong|empty|blank"
    r"|short|strong|secret|secure|insecure|unique|random|invalid|valid|correct|incorrect|plaintext"
    r"|plain|clear|unset|reset|right|stale|there|below|above|private|simple|complex|bcrypt|scrypt"
    r"|necessary|temporary|obsolete|unsafe|ready|false|better|longer|shorter|enough|absent|built"
)
_NAME = rf"(?<![\w.-])(?=[\w.-]{{0,99}}?(?i:{'|'.join(_CUES)}))(?P<name>[\w.-]{{1,99}}+)"
_GAP = r"[ \t]{0,8}+"
# Only looked at, so that one which is no secret cannot hide the next name.
_VALUE = rf"""(?=(?:[bru](?=["']))?(?P<secret>{QUOTED}|[^\s"'`]{{1,999}}+))"""


def _kind(name: str) -> str | None:
    """`password`, `secret`, `maybe` where the value must decide, or None."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[-99:])).lower()
    if not (found := list(re.finditer(_SECRET, words))):
        return None
    last = next((each for each in reversed(found) if not each["weak"]), found[-1])
    before, after = words[: last.start()], words[last.end() :]
    if re.search(_OTHER_BEFORE, before) or re.search(_OTHER_AFTER, after):
        return None
    if last["weak"]:
        return "key" if before and re.fullmatch(_STAGES, after) else None
    if not re.fullmatch(_STAGES, after) or words == "pass":
        return "maybe"
    return "password" if last["password"] else "secret"


def is_secret_field(key: str, value: object) -> bool:
    """Whether all that JSON data holds under this key is secret."""
    lowered = key.lower()
    if not any(cue in lowered for cue in _CUES):
        return False
    if "token" in lowered and (key.endswith("s") or isinstance(value, int | float)):
        return False  # a count
    kind = _kind(key.removesuffix("s"))
    return kind in ("password", "secret") or (isinstance(value, str) and _is_opaque(kind, value))


def _is_opaque(kind: str | None, value: str) -> bool:
    if kind == "key":  # CACHE_KEY and PRIMARY_KEY are no secrets
        return bool(re.fullmatch(r"[A-Za-z0-9+/]{16,}=*", value)) and is_scrambled(value)
    return kind is not None and is_scrambled(value) and not is_place(value)


def _assigned(match: re.Match[str]) -> str:
    name, sign, value = match["name"], match["sign"], trimmed(match["secret"])
    bare = unquoted(value)
    if not (kind := _kind(name)) or not bare or is_placeholder(bare) or is_place(bare):
        return ""
    is_literal = bare != value and value[0] != "`"
    if not is_literal and is_code(bare):
        return ""
    if kind in ("key", "maybe"):
        return value if _is_opaque(kind, bare) else ""
    if "," in sign and "value" not in sign:  # two arguments, or only two words of a list
        return value if is_literal and is_scrambled(bare) else ""
    if is_literal:
        return value
    if bare.isdigit() and len(bare) < 6:
        return ""
    if sign.isspace():  # "pass --token to it"
        return "" if bare.isalpha() or is_term(bare) or bare[0] == "-" else value
    if sign == ">" or (sign == "=" and (name.isupper() or name[0] == "-")):
        return value
    if "=" not in sign and is_term(bare):
        return ""
    if not re.fullmatch(r"[A-Za-z_]+\d?(?:[,;)].*)?", bare):
        return value if any(map(str.isalnum, bare)) else ""
    # One word: a variable, a type or prose, unless it is a password or long and stands alone.
    after = match.string[match.start("secret") + len(value) :][:1]
    if after in (",", ")") or re.fullmatch(_VARIABLE, bare):
        return ""
    if kind == "secret":
        return value if sign == "=" and len(bare) >= 12 and "_" not in bare else ""
    stands_alone = after in ("", "\r", "\n") and not re.fullmatch(_QUALITY, bare)
    return value if bare[-1].isdigit() or "=" in sign or stands_alone else ""


def _scrambled(match: re.Match[str]) -> str:
    value = trimmed(match["secret"])
    return value if is_scrambled(unquoted(value)) and not is_reference(unquoted(value)) else ""


def _told(match: re.Match[str]) -> str:
    value = trimmed(match["secret"])
    bare = unquoted(value)
    if not bare or is_reference(bare):
        return ""
    if is_scrambled(bare) or (bare.isdigit() and len(bare) >= 6):
        return value
    if not (match["password"] and match["verb"]):
        return ""
    if bare != value:
        return "" if value[0] == "`" and is_term(bare) and "-" not in bare else value
    end = match.start("secret") + len(value)
    ends_sentence = re.match(r"\.?(?:$|\r|\n)|[.;] ", match.string[end : end + 2])
    is_word = re.fullmatch(r"[a-z]+|(?>[A-Za-z]+?[a-z][A-Z])\w+|[a-z]+(?:-[a-z]+){3,}", bare)
    return value if ends_sentence and is_word and not re.fullmatch(_QUALITY, bare) else ""


RULES = (
    Rule(
        "secret assignment",
        _CUES,
        rf"""{_NAME}(?:\\?["']\]?|\*\*|`)?"""  # the end of a quoted or bold name
        rf"(?::{_GAP}[\w.\[\]| ]{{1,40}}?(?= = ))?"  # a type annotation
        rf"(?P<sign>{_GAP}(?::=|=>|\?=|=(?!=)|:(?!:)(?:\*\*)?|：)|>(?=[^<\s]{{1,200}}+</)"
        rf"""|(?<=["']),(?= ?["'])|,?\s{{1,40}}+"?value"?[:=]){_GAP}{_VALUE}""",
        _assigned,
    ),
    Rule(
        "secret assignment",
        ("--", "env ", "set ", "setx ", "requirepass", "machine "),
        r"(?:(?=--|requirepass)|\b(?:ENV|setx?|setenv|login \S{1,99}+)\s{1,9}+)"
        rf"{_NAME}(?P<sign>[ \t]){_GAP}{_VALUE}",
        _assigned,
    ),
    Rule(
        "secret in a sentence",
        ("pass", "pw", "secret", "token", "key", "pin ", "密码", "密钥"),
        r"(?i)(?:(?P<password>(?<![a-z])(?:pass(?:wor[dt]|wd|phrase|code)|pwd?)\b|密码)|密钥"
        r"|(?<![a-z])(?:secret|token|(?-i:PIN)"
        r"|(?:api|access|secret|signing|license|encryption|admin|master|private)[ _-]?key)\b)"
        r"(?:(?: (?:for|of|on|to|in|at)(?: [\w.@/'-]{1,40}+){1,5}?)?"
        r"(?P<verb>(?: is| was| has been)?(?: now| still)? (?:set|reset|changed) to"
        r"|(?:, (?:it|which))?(?: ist?| was|'s)(?: now| still)?:?|:)"
        rf" | to | \| |(?(password) |(?!))| ?[是为:：] ?){_VALUE}",
        _told,
    ),
    Rule(
        "secret in a sentence",
        (" as the ", " as your ", " is the "),
        r"(?i)(?<!\S)(?P<secret>\S{6,200}+) (?:as|is) (?:the|your) (?:\w{1,20}+ )?"
        r"(?:password|passphrase|api key)(?=[.,;]|$| for | to | on )",
        _scrambled,
    ),
    Rule(
        "secret in a sentence",
        ("login", "credentials", "creds"),
        r"(?i)\b(?:login|credentials|creds)(?: [\w-]{1,40}+){0,4}?(?::| is| are) "
        rf"[\w.@-]{{1,99}}+(?: / |[:/]){_VALUE}",
        _scrambled,
    ),
)
