"""Hashes of code that change with its meaning, and not with its comments or layout."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from yaad.code.languages import Language
from yaad.code.syntax import Syntax, grammar
from yaad.model.operations import digest
from yaad.model.outline import Print

if TYPE_CHECKING:
    from tree_sitter import Node

# Fingerprints are journalled. Raise this whenever the same code would hash differently.
_SCHEME = 1
_DISTINCTIVE_TOKENS = 24  # a shorter body, such as `return None`, says nothing of identity

_GROUPING = frozenset({"parenthesized_expression", "parenthesized_type"})
# Python lets these be written with or without brackets.
_OPTIONALLY_BRACKETED = {
    "tuple": "tuple",
    "expression_list": "tuple",
    "tuple_expression": "tuple",
    "tuple_pattern": "targets",
    "pattern_list": "targets",
    "with_clause": "with_clause",
    "import_from_statement": "import_from_statement",
}
_COMMA_MAKES_A_TUPLE = frozenset({"subscript", "tuple_pattern", "pattern_list"})
_CLOSERS = frozenset({")", "]", "}", ">"})
_QUOTED = re.compile(rb"""([A-Za-z]*)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)


def print_of_text(text: str) -> Print:
    """For a file in a language that is not parsed."""
    return Print(digest(text), "text", digest(text))


def print_of_file(syntax: Syntax) -> Print:
    tokens = _tokens(syntax, [syntax.root])
    return Print(digest(syntax.source), scheme(syntax.language), digest(*tokens))


def print_of_symbol(syntax: Syntax, name: str) -> Print | None:
    if not (sites := syntax.sites.get(name)):
        return None
    nodes = [node for site in sites for node in site.extent]
    anonymous = list(_tokens(syntax, nodes, leave_out={site.identifier.id for site in sites}))
    head = _tokens(syntax, nodes, leave_out={site.body.id for site in sites if site.body})
    return Print(
        text_hash=digest(*map(syntax.text, nodes)),
        scheme=scheme(syntax.language),
        fingerprint=digest(syntax.text(sites[0].identifier), *anonymous),
        signature=digest(*head),
        body=digest(*anonymous) if len(anonymous) >= _DISTINCTIVE_TOKENS else "",
    )


@cache
def scheme(language: Language) -> str:
    """Fingerprints are comparable only within one scheme and one build of the grammar."""
    built = grammar(language)
    return f"{_SCHEME}:{language.name}:{built.node_kind_count}.{built.parse_state_count}"


def _tokens(syntax: Syntax, nodes: list[Node], leave_out: Iterable[int] = ()) -> Iterator[bytes]:
    """The leaves in order, with the tree's brackets around them. Iterative: trees can be deep."""
    skipped = set(leave_out)
    pending: list[Node | bytes] = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if isinstance(node, bytes):
            yield node
        elif node.id in skipped:
            continue
        elif node.child_count == 0 or node.type == "string_content":
            text = syntax.source[node.start_byte : node.end_byte]
            if node.type == "jsx_text":
                text = b" ".join(text.split())
            if text.strip() or "string" in node.type:
                yield text
        elif node.type == "string" and (literal := _literal(syntax, node)) is not None:
            yield literal
        else:
            pending += reversed(_parts(syntax, node))


def _parts(syntax: Syntax, node: Node) -> list[Node | bytes]:
    kind = node.type
    children = [child for child in node.children if not _is_layout(child)]
    if kind in _GROUPING or _is_lone_arrow_parameter(node):
        inner = [child for child in children if child.is_named]
        return (
            [inner[0].children[0]]
            if kind == "formal_parameters" and inner[0].children
            else [*inner]
        )
    if syntax.language.name == "python" and kind in _OPTIONALLY_BRACKETED:
        children = [child for child in children if child.type not in ("(", ")")]
    last = len(children) - 1 - (bool(children) and children[-1].type in _CLOSERS)
    if last > 0 and children[last].type == "," and children[last - 1].type != ",":
        alone = sum(child.type == "," for child in children) == 1
        if not (alone and kind in _COMMA_MAKES_A_TUPLE):
            del children[last]
    if not kind.startswith("for"):
        children = [child for child in children if child.type != ";"]
    opening = _OPTIONALLY_BRACKETED.get(kind, kind).encode()
    return [b"\1" + opening, *children, *_hidden_text(syntax, node), b"\2"]


def _is_layout(node: Node) -> bool:
    return "comment" in node.type or node.type == "line_continuation"


def _is_lone_arrow_parameter(node: Node) -> bool:
    """`(x) => x` is `x => x`."""
    return (
        node.type == "formal_parameters"
        and node.named_child_count == 1
        and node.named_children[0].type in ("identifier", "required_parameter")
        and node.named_children[0].child_count <= 1
        and node.parent is not None
        and node.parent.type == "arrow_function"
    )


def _hidden_text(syntax: Syntax, node: Node) -> Iterator[bytes]:
    """Text that belongs to a node but to none of its children, as in some grammars' literals."""
    position = node.start_byte
    literal = "string" in node.type and node.type != "concatenated_string"
    for child in [*node.children, None]:
        gap = syntax.source[position : child.start_byte if child else node.end_byte]
        if gap and (literal or gap.strip(b" \t\n\f\\")):
            yield gap
        position = child.end_byte if child else position


def _literal(syntax: Syntax, node: Node) -> bytes | None:
    """A string's text with its style of quotes folded, in languages where that is only style."""
    if syntax.language.family not in ("python", "ecmascript"):
        return None
    quoted = _QUOTED.fullmatch(syntax.source[node.start_byte : node.end_byte])
    if not quoted:
        return None
    prefix, content = quoted[1].lower(), quoted[3]
    if b"f" in prefix:  # its fields are code, with quotes and spacing of their own
        parts = [
            child for child in node.children if child.type not in ("string_start", "string_end")
        ]
        content = b"\0".join(_tokens(syntax, parts))
    if b"r" not in prefix:
        content = _ESCAPE.sub(lambda match: match[1] if match[1] in b"'\"" else match[0], content)
    return b"\3" + prefix + b"\3" + content
