"""Reads a syntax tree as tokens, without what a formatter might change.

A missed change is worse than a false alarm, so everything counts unless it is known to be style.
"""

from collections.abc import Collection, Iterator

from yaad.code.fingerprint import literals, punctuation
from yaad.code.fingerprint.literals import Part
from yaad.code.nodes import Node
from yaad.code.statements import role_of
from yaad.code.syntax import Syntax

_OPEN, _CLOSE = b"\1", b"\2"
_DIRECTIVES = (b"//go:", b"#!")  # comments only to the grammar
_TYPE_SYNTAX = frozenset(
    {"type", "generic_type", "type_parameter", "subscript", "member_type", "attribute"}
)
_SAME_KIND = {
    "expression_list": "tuple",
    "tuple_expression": "tuple",
    "pattern_list": "tuple_pattern",
}


def tokens(syntax: Syntax, nodes: list[Node], leave_out: Collection[int] = ()) -> Iterator[bytes]:
    """The leaves in order, with the tree's brackets around them. Iterative: trees can be deep."""
    pending: list[Part] = [*reversed(nodes)]
    while pending:
        part = pending.pop()
        if isinstance(part, bytes):
            yield part
        elif part.id not in leave_out:
            pending += reversed(_parts(syntax, part))


def _parts(syntax: Syntax, node: Node) -> list[Part]:
    if (value := literals.value(syntax, node)) is not None:
        return value
    if node.child_count == 0:
        text = syntax.source[node.start_byte : node.end_byte]
        # Some grammars have a token for the end of a line.
        return [text] if text.strip() or (text and node.is_named) else []
    if node.type == "jsx_element":
        inside = literals.markup(syntax, node)
    elif node.type == "type" and syntax.language.name == "python":
        inside = list(_annotation(syntax, node))
    elif literals.is_text(node):
        inside = list(_with_gaps(syntax, node))
    else:
        children = _uncommented(syntax, node)
        if inner := punctuation.unwrapped(syntax.language, node, children):
            return [inner]
        inside = _code(syntax, node, punctuation.needed(syntax.language, node, children))
    return [_OPEN + _SAME_KIND.get(node.type, node.type).encode(), *inside, _CLOSE]


def _annotation(syntax: Syntax, node: Node) -> Iterator[Node]:
    """Flat, because the grammar reads `A[B] | C` as a type, but as an expression once in brackets."""
    root = node.children[0]
    while root.type == "parenthesized_expression" and (
        inner := punctuation.unwrapped(syntax.language, root, _uncommented(syntax, root))
    ):
        root = inner
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _TYPE_SYNTAX or any(child.type == "|" for child in node.children):
            children = punctuation.needed(syntax.language, node, _uncommented(syntax, node))
            pending += reversed(children)
        else:
            yield node


def _code(syntax: Syntax, node: Node, children: list[Node]) -> list[Part]:
    """These children, and any tokens between them that the grammar gives no node."""
    wanted = {child.id for child in children}
    parts: list[Part] = []
    for part in _with_gaps(syntax, node):
        if not isinstance(part, bytes):
            if part.id in wanted:
                parts.append(part)
        elif hidden := part.strip(b" \t\r\n\f\\;"):
            parts.append(hidden)
    return parts


def _with_gaps(syntax: Syntax, node: Node) -> Iterator[Part]:
    return filter(None, literals.around(syntax, node.children, node.start_byte, node.end_byte))


def _uncommented(syntax: Syntax, node: Node) -> list[Node]:
    return [child for child in node.children if not _is_comment(syntax, child)]


def _is_comment(syntax: Syntax, node: Node) -> bool:
    is_comment = role_of(node.type) == "comment"
    return is_comment and not syntax.source.startswith(_DIRECTIVES, node.start_byte)
