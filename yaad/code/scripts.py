"""The code inside a Vue or Svelte component or a notebook, each line where the file has it."""

import json
import re
from typing import NamedTuple

from yaad.code.languages import LANGUAGES, Language
from yaad.code.nodes import Unparsed
from yaad.model.lazy import pattern

_ELEMENT = pattern(
    r"<!--.*?(?:-->|\Z)"
    r"""|<script(?=[\s>])(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>"""
    r"(?:(?<=/>)|(?P<code>.*?)(?:</script\s*>|\Z))",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = pattern(r"""(?<![\w:-])(lang|type|src)\s*=\s*["']?([^"'\s>]*)""", re.IGNORECASE)
_SCRIPT_TYPE = pattern(r"|module|[jt]sx?|(?:\w+/)?(?:java|type|ecma)script", re.IGNORECASE)
_JSON_STRING = pattern(r'"(?:[^"\\]|\\.)*+"')
_SOURCE = pattern(r'(?<!\\)"source"\s*:')
_MAGIC = pattern(r"^(\s*)(?:\w+\s*=\s*)?(?:%%?[A-Za-z]|!(?!=)|\?).*")
_TIMED = pattern(r"^(\s*)%time(?:it)? +(?!-)")
_OTHER_CELL = pattern(r"\s*%%(?!time|capture|prun)")


class Scripts(NamedTuple):
    """`template_words` are in lower case, and run together as well: `<cart-line>` is `CartLine`."""

    language: Language
    code: str
    template_words: set[str]


def scripts_in(format: Language, text: str) -> Scripts:
    return _cells(text) if format.name == "notebook" else _elements(text)


def _elements(text: str) -> Scripts:
    parts: list[str] = []
    language, reached = "typescript", 0
    for element in _ELEMENT.finditer(text):
        if element["attributes"] is None:
            continue
        named = {key.lower(): value for key, value in _ATTRIBUTE.findall(element["attributes"])}
        dialect = named.get("lang") or named.get("type", "")
        if not _SCRIPT_TYPE.fullmatch(dialect):
            if "lang" in named:
                raise Unparsed("in another language")
            continue
        if dialect.lower().endswith("sx"):
            language = "tsx"
        start, end = element.span("code") if element["code"] else (element.end(),) * 2
        parts += [";" if parts else "", "\n" * text.count("\n", reached, start)]
        parts += [f"export * from {json.dumps(named['src'])};" if "src" in named else ""]
        parts.append(text[start:end])
        reached = end
    template = _ELEMENT.sub(" ", text).lower()
    words = re.findall(r"\w+", f"{template} {template.replace('-', '')}")
    return Scripts(LANGUAGES[language], "".join(parts), set(words))


def _cells(text: str) -> Scripts:
    """Jupyter writes each line of a cell as a string on a line of its own."""
    lines: list[str] = []
    row = reached = 0
    for kind, source in _sources(text):
        is_python = kind == "code" and not _OTHER_CELL.match("".join(source[:1]))
        start = _SOURCE.search(text, reached)
        strings = _JSON_STRING.finditer(text, start.end() if start else reached)
        for piece, string in zip(source, strings, strict=False):
            row += text.count("\n", reached, string.start())
            reached = string.end()
            if is_python:
                lines += [""] * (row - len(lines))
                lines += map(_without_magic, piece.removesuffix("\n").split("\n"))
        if start and not source:
            row += text.count("\n", reached, start.end())
            reached = start.end()
    return Scripts(LANGUAGES["python"], "\n".join([*lines, ""]), set())


def _sources(text: str) -> list[tuple[str, list[str]]]:
    """Each cell's type and source."""
    try:
        notebook = json.loads(text)
        settings = notebook.get("metadata", {})
        language = settings.get("kernelspec", {}).get("language") or settings.get(
            "language_info", {}
        ).get("name", "python")
        if not language.lower().startswith("python"):
            raise Unparsed("in another language")
        cells = [(cell["cell_type"], cell["source"]) for cell in notebook["cells"]]
        return [
            (kind, [source] if isinstance(source, str) else list(map(str, source)))
            for kind, source in cells
        ]
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        raise Unparsed("not a notebook") from None


def _without_magic(line: str) -> str:
    plain = _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", line))
    return plain.encode(errors="replace").decode()  # JSON can spell half a character
