"""Tells `password = "hunter2"` from `password = form.password` and "the token is RS256-signed"."""

import re

_NAME = (
    r"pass(?:word|wd|phrase)|secret(?:[_-]?key(?:_base)?)?|token|credentials?|(?<=[_-])pwd|(?-i:pwd)"
    r"|(?:api|access|private|signing|encryption|account|auth|master)[_ -]?key|(?-i:_KEY|_PASS)"
)
_GAP = r"[ \t]{0,8}"
_QUOTED = r"""\\"[^"\\\n]{1,999}\\"|"(?:[^"\\\n]|\\.){1,999}"|'[^'\n]{1,999}'|`[^`\n]{1,999}`"""
ASSIGNMENT = (
    rf"(?i)(?P<flag>--[\w-]{{0,30}}?)?(?P<name>{_NAME})"
    r"""(?:\\?["']\]?|\*\*)?"""  # the end of a quoted or bold name
    rf"(?::{_GAP}[\w.\[\]| ]{{1,40}}?(?= = ))?"  # a type annotation
    rf"(?P<sign>{_GAP}(?::=|=>|=(?!=)|:(?:\*\*)?|：)|>(?=[^<\s]{{1,200}}</)|[ \t]is[ \t]|(?(flag)[ \t]|(?!)))"
    rf"""{_GAP}(?:[bru](?=["']))?(?P<secret>{_QUOTED}|[^\s"'`<]{{1,999}}(?<![.,;:)\]}}]))"""
)
NAMES_A_SECRET = re.compile(rf"(?i)(?:{_NAME})s?$")

_PLACEHOLDER = re.compile(
    r"\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|%\(|[{<\[*]|(?i:your[_ -]|xxx)|.*\.\.\.$"
    r"|(?i:true|false|none|null|nil|undefined|required|optional|include|omit|same-origin)$"
)
_LOOK_UP = re.compile(
    r"[A-Za-z_][\w.]*[(\[]|[a-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$|[A-Z]\w*(?:\.[A-Z_]+)+$|\.{0,2}/"
)
_IDENTIFIER = re.compile(r"[A-Za-z_]+\d?(?:[,;)].*)?")
_VARIABLE = re.compile(r"(?:[a-z]+_)*(?:password|passwd|pass|pwd?)|[sS]tr(?:ing)?|.*[,)].*")
_PROSE = re.compile(
    r"\d{1,5}[a-z]{0,7}|\w+(?:-[a-z]+)+|[A-Z]+\d{1,3}|(?:base|sha|argon|bcrypt|utf-?)\d+\w{0,2}"
)


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.match(value) is not None


def assigns_a_secret(match: re.Match[str]) -> bool:
    value, name, sign = match["secret"], match["name"], match["sign"]
    is_password = name.lower().lstrip("_").startswith(("pass", "pwd"))
    before = re.search(
        r"[\w-]*$", match.string[max(0, match.start("name") - 40) : match.start("name")]
    )
    whole_name = f"{before[0] if before else ''}{name}"
    bare = value.strip("\\\"'`")
    if not bare or is_placeholder(bare) or whole_name.lower().startswith(("max_", "num_", "min_")):
        return False
    if name == "_KEY":  # CACHE_KEY and PRIMARY_KEY are no secrets
        return len(bare) >= 16 and bare.isalnum() and not bare.isalpha()
    if bare != value and not (value[0] == "`" and _LOOK_UP.match(bare)):
        return True
    if _LOOK_UP.match(bare) or (bare.isdigit() and len(bare) < 6):
        return False
    if match["flag"] or sign == ">" or (sign == "=" and whole_name.isupper()):
        return sign != " " or not bare.isalpha()  # "pass --token to it"
    if sign.strip() in ("is", ":") and _PROSE.fullmatch(bare):
        return False
    if not _IDENTIFIER.fullmatch(bare):
        return True
    # One word: a variable, a type or prose, unless it is a password or long and stands alone.
    after = match.string[match.end() : match.end() + 1]
    if after in (",", ")") or _VARIABLE.fullmatch(bare):
        return False
    if not is_password:
        return sign == "=" and len(bare) >= 12 and "_" not in bare
    return bare[-1].isdigit() or "=" in sign or (sign.strip() != "is" and after in ("", "\n"))
