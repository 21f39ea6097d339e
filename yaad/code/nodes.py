"""The types of a syntax tree, for annotations. Only parsing loads tree-sitter."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node, Query
else:
    Grammar = Node = Query = Any

__all__ = ["Captures", "Grammar", "Match", "Node", "Query", "Unparsed"]

Captures = dict[str, list[Node]]
Match = tuple[int, Captures]


class Unparsed(Exception):
    """The file has no tree to give. The message says why, in a word or two."""
