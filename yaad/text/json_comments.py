"""JSON as editors' settings write it, with comments and trailing commas. Offsets are kept."""

import re

_STRING = r'("(?:[^"\\]|\\.)*+"?|/\*(?s:(?!.*?\*/).*))'  # or a comment never closed: both stay
_COMMENTS = re.compile(rf"{_STRING}|//[^\r\n]*|/\*(?s:.*?)\*/")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")


def uncommented(text: str) -> str:
    return _COMMENTS.sub(_blank, text)


def strict_json(text: str) -> str:
    return _TRAILING_COMMAS.sub(_blank, uncommented(text))


def _blank(found: re.Match[str]) -> str:
    return found[1] or re.sub(r"[^\n]", " ", found[0])
