"""Users' text in a comment on a pull request, or in a diagram there."""

import re

from yaad.text.descriptions import one_line


def code_span(text: str) -> str:
    return "`{}`".format(one_line(text, 300).replace("`", "'"))


def prose(text: str, limit: int = 400) -> str:
    """Neither markup, nor a link, nor a mention that would notify someone."""
    escaped = re.sub(r"([\\`*_\[\]<>&|~#!$])", r"\\\1", one_line(text, limit))
    return re.sub(r"@|\\#(?=\d)|:(?=//|\w+:)|(?<=www)\.", lambda m: f"{m[0]}&#8203;", escaped)


def mermaid_label(text: str) -> str:
    return re.sub(r'["#&<>`|%\\]', lambda match: f"#{ord(match[0])};", one_line(text, 90))
