"""Parts of a definition that its grammar leaves beside it."""

from yaad.code.nodes import Node

_FOLLOWING = {
    "kotlin": ("getter", "setter"),
    "ruby": ("heredoc_body",),
    "sql": ("ERROR",),  # a dialect's own clauses, up to the semicolon
}


def whole(language: str, extent: list[Node]) -> list[Node]:
    """Every node of the definition, in order."""
    before = _kotlin_annotations(extent[0]) if language == "kotlin" else []
    after = _following(extent[-1], _FOLLOWING[language]) if language in _FOLLOWING else []
    return [*before, *extent, *after]


def _kotlin_annotations(node: Node) -> list[Node]:
    """At the top of a file, `@Retry(3)` can be read as `@Retry` applied to the expression `(3)`."""
    before = node.prev_named_sibling
    while before and "comment" in before.type:
        before = before.prev_named_sibling
    if before and before.type == "prefix_expression" and before.children[0].type == "annotation":
        return [before]
    return []


def _following(node: Node, kinds: tuple[str, ...]) -> list[Node]:
    while not node.next_sibling and node.parent:
        node = node.parent
    found = []
    while (after := node.next_sibling) and (after.type in kinds or "comment" in after.type):
        if after.type in kinds:
            found.append(after)
        node = after
    return found
