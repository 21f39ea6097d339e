"""Tells a secret from what stands in for one, points to one, or says something about one."""

import re

_STAND_IN = (
    r"\$\{.*|\$\(.*|\{\{.*|<%.*|%\(\w+\)s|%s|%\w+%|\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)"
    r"|#?\{[A-Za-z_.]*\}|<[A-Za-z_ /|-]*>?|\[[A-Za-z_ -]*\]|[*x•X.…_?-]+|.*(?:\.\.\.|…|xxxx|XXXX|\*{4})"
    r"|(?i:(?:your|insert|replace)[_ -].*|.*[_-]here)"
    r"|(?:[A-Z]+[_-])*(?:TOKEN|PASSWORD|PASS|SECRET|KEY|VALUE|PAT)"
    r"|(?i:true|false|none|null|nil|undefined|required|optional|include|omit|same-origin)"
)
_PLACE = (
    r"(?:~|\.{1,2}|\$\w+)?/[a-z.][\w.-]*(?:/[\w.-]+)*/?|[A-Z]:\\.*|[a-z][a-z0-9+]*://.*|arn:.*"
    r"|(?:[a-z_.-]+/)+[a-z_.-]+|[\w./-]*\.(?:json|ya?ml|toml|env|pem|txt|ini|cfg|conf|xml|py|[jt]s)"
)
_CODE = (
    # A call or a subscript, which `ab(cd)9` and `Summer(2024)` are not.
    r"(?![A-Z]\w*[(\[]\d)[&*@$]?(?:[A-Za-z_]+\d{0,3}(?:\.|::|->|\?\.))*(?:[A-Za-z_]+|b64\w+|sha\d+|uuid4)"
    r"[(\[][\w.,:=*-]*+(?:[(\[].*|[)\]](?:[.,;)\[\]].*)?)?|[A-Z][A-Za-z]*<[A-Za-z_.,<]+>*"
    r"|[a-z_][A-Za-z_]*(?:\??\.[A-Za-z_]+\d?)+!?|[A-Z]\w*(?:\.[A-Z_]+)+"
)
_TERM = (
    r"\d{1,5}[a-z]{0,7}|\w+(?:-[a-z]+)+|[A-Z]+-?\d{1,3}|(?:[A-Z][a-z]+-|[A-Z]+-)+[A-Z][A-Za-z]*"
    r"|(?i:(?:base|sha|argon|bcrypt|pbkdf|utf|uuid|oauth|ed|aes|v)-?\d+\w{0,2})"
    r"|[A-Z]+(?:_[A-Z0-9]+)+|[a-z]+(?:_[a-z]+)+"
)


def is_placeholder(value: str) -> bool:
    return re.fullmatch(_STAND_IN, value) is not None


def is_place(value: str) -> bool:
    return re.fullmatch(_PLACE, value) is not None


def is_code(value: str) -> bool:
    return re.fullmatch(_CODE, value) is not None


def is_reference(value: str) -> bool:
    return is_placeholder(value) or is_place(value) or is_code(value)


def is_term(value: str) -> bool:
    """Such as `15m`, `RS256`, `base64-encoded`, `X-CSRF-Token` and `DB_URL`."""
    return re.fullmatch(_TERM, value) is not None


def is_scrambled(value: str) -> bool:
    """Whether it is no word, number or name, so that little else is needed to call it a secret."""
    is_mixed = re.search(r"[A-Za-z]", value) and re.search(r"[\d!@#$%^&*+?~]", value)
    is_one_piece = not re.search(r"\s|^[^/]*/[^/]*/.*\.", value)
    return len(value) >= 6 and bool(is_mixed) and is_one_piece and not is_term(value)


def unquoted(value: str) -> str:
    return value.strip("\\\"'`")


def trimmed(value: str) -> str:
    """Without what belongs to the sentence, call or query string around it."""
    if value[0] in "\\\"'`":
        return value
    value = re.split(r"[;&,](?=[A-Za-z_][\w ]{1,30}=)|</|\\n", value, maxsplit=1)[0]
    for _ in range(4):
        value = value.rstrip(".,;:\\")
        opening = {")": "(", "]": "[", "}": "{"}.get(value[-1:])
        if opening and value.count(opening) < value.count(value[-1]):
            value = value[:-1]
    return value
