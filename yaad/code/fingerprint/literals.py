"""Strings, numbers and markup, by their value rather than their spelling."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from yaad.code.nodes import Node
from yaad.code.syntax import Syntax
from yaad.model.lazy import pattern

Part = Node | bytes

_STRING = b"\3"
# Nodes in which every space counts, also between their children.
_TEXT = pattern(
    r"string|heredoc|nowdoc|regex|char(acter)?_literal|format_|^expansion$|literal_type"
)
_LISTS_OF_TEXT = frozenset({"concatenated_string", "chained_string", "string_array"})

_PYTHON_OPENING = pattern(rb"""([A-Za-z]*)('''|\"\"\"|'|")""")
_BYTES_ESCAPE = r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2})"""
_TEXT_ESCAPE = _BYTES_ESCAPE + r"|\\N\{[\w -]+\}|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}"
_ESCAPE = pattern(rb"\\(.)", re.DOTALL)
# Nothing in it that either kind of quote would expand.
_INERT_STRING = pattern(rb"""(['"])([^\\'"$#]*)\1""")
_JSX_SPACE = pattern(rb"""\{\s*(['"]) \1\s*\}""")
_JSX_LINE_BREAK = pattern(rb"(?<![ \t])[ \t]*\n[ \t\n]*")


def is_text(node: Node) -> bool:
    return node.type not in _LISTS_OF_TEXT and _TEXT.search(node.type) is not None


def around(syntax: Syntax, nodes: Iterable[Node], start: int, end: int) -> Iterator[Part]:
    """The nodes, and the source before, between and after them."""
    for node in nodes:
        yield syntax.source[start : node.start_byte]
        yield node
        start = node.end_byte
    yield syntax.source[start:end]


def value(syntax: Syntax, node: Node) -> list[Part] | None:
    """The same parts for every spelling of a literal; None if `node` has only one."""
    language = syntax.language
    match language.family or language.name, node.type:
        case "python", "string" | "concatenated_string" if not node.has_error:
            return _python_string(syntax, node)
        case "python", "interpolation" if any(child.type == "=" for child in node.children):
            return [_source(syntax, node)]  # f"{x = }" prints its own spaces
        case "python", "integer" | "float":
            return [_number(_source(syntax, node), is_float=node.type == "float")]
        case "ecmascript", "number":
            return [_number(_source(syntax, node), is_float=True)]
        case "ecmascript", "string":
            return [_ecmascript_string(syntax, node)]
        case "go", "int_literal" | "float_literal" | "imaginary_literal":
            return [_source(syntax, node).lower()]
        case "ruby" | "php" | "lua", "string" | "encapsed_string":
            inert = _INERT_STRING.fullmatch(_source(syntax, node))
            return [_STRING + inert[2]] if inert else None
        case "sql", kind if kind.startswith("keyword_"):
            return [_source(syntax, node).lower()]
    return None


def markup(syntax: Syntax, element: Node) -> list[Part]:
    """A JSX element's children as React sees them: a space counts unless a line ends there."""
    nodes = [child for child in element.children if child.type != "jsx_text"]
    parts: list[Part] = []
    for part in around(syntax, nodes, element.start_byte, element.end_byte):
        if isinstance(part, bytes):
            parts.append(b" ".join(filter(None, _JSX_LINE_BREAK.split(part))))
        elif _JSX_SPACE.fullmatch(_source(syntax, part)):
            parts.append(b" ")
        elif part.type != "jsx_expression" or any(c.type != "comment" for c in part.named_children):
            parts.append(part)
    return _joined(parts)


def _source(syntax: Syntax, node: Node) -> bytes:
    return syntax.source[node.start_byte : node.end_byte]


def _joined(parts: Iterable[Part]) -> list[Part]:
    """With each run of text as one part."""
    joined: list[Part] = []
    for is_text_run, run in groupby(filter(None, parts), key=lambda part: isinstance(part, bytes)):
        if is_text_run:
            joined.append(_STRING + b"".join(part for part in run if isinstance(part, bytes)))
        else:
            joined += run
    return joined


def _number(text: bytes, *, is_float: bool) -> bytes:
    digits = text.lower().replace(b"_", b"")
    # A leading zero makes it octal in JavaScript.
    if is_float and re.fullmatch(rb"(?!0\d)(\d++\.?\d*|\.\d+)(e[+-]?\d+)?", digits):
        return repr(float(digits)).encode()
    return digits


def _ecmascript_string(syntax: Syntax, node: Node) -> bytes:
    content = _source(syntax, node)[1:-1]
    is_key = node.parent and node in map(node.parent.child_by_field_name, ("key", "name"))
    if is_key and content.decode(errors="replace").isidentifier():
        return content
    return _STRING + _ESCAPE.sub(
        lambda match: match[1] if match[1] in b"'\"" else match[0], content
    )


def _python_string(syntax: Syntax, node: Node) -> list[Part] | None:
    """Adjacent strings are one. The fields of an f-string are code, with a layout of their own."""
    pieces = [node] if node.type == "string" else [c for c in node.children if c.type == "string"]
    prefixes: set[str] = set()
    parts: list[Part] = []
    for piece in pieces:
        if not (opening := _PYTHON_OPENING.match(syntax.source, piece.start_byte)):
            return None
        prefix = opening[1].decode().lower()
        prefixes |= set(prefix) - {"r"}
        fields = [child for child in piece.children if child.type == "interpolation"]
        for part in around(syntax, fields, opening.end(), piece.end_byte - len(opening[2])):
            parts.append(_unescaped(part, prefix) if isinstance(part, bytes) else part)
    return [_STRING + "".join(sorted(prefixes)).encode() + b'"', *_joined(parts), b'"']


def _unescaped(source: bytes, prefix: str) -> bytes:
    text = source.decode(errors="replace")
    if "f" in prefix or "t" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    if "r" not in prefix:
        escapes = _BYTES_ESCAPE if "b" in prefix else _TEXT_ESCAPE
        text = re.sub(escapes, lambda match: _character(match[0]), text)
    return text.encode("unicode_escape")


def _character(escape: str) -> str:
    try:
        return codecs.decode(escape, "unicode_escape")
    except UnicodeError:  # no character has that name or number
        return escape
