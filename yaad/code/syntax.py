"""Parses a file and finds its definitions and imports with the language's query.

A query marks `@definition.<kind>` with its `@name`, and an `@owner` where the type that it belongs
to does not enclose it; `@body` where the grammar has no `body` field. A `@scope` with a `@name`
qualifies the names in it as a type does, but is no symbol itself, like Rust's `impl`.
An import is `@import.module`, with `@import.name` and `@import.alias`.
Where two patterns match one name, the earlier pattern wins.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, cast

from yaad.code.languages import Language
from yaad.config.resources import resource
from yaad.model.operations import digest
from yaad.model.outline import Definition, Import, Outline

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node, Query

_SIGNATURE_CHARACTERS = 300
_DOC_CHARACTERS = 600
_TYPES = ("class", "interface", "type", "scope")


@dataclass
class Site:
    """One definition. `extent` is its node with its decorators, or the statement that exports it."""

    name: str
    kind: str
    node: Node
    identifier: Node
    extent: list[Node]
    marked_body: Node | None = None

    @property
    def body(self) -> Node | None:
        """The part that is not the signature: a block, or the value assigned."""
        if self.marked_body:
            return self.marked_body
        value = self.node.child_by_field_name("value") or self.node.child_by_field_name("right")
        return (value or self.node).child_by_field_name("body") or value


class Syntax:
    def __init__(self, language: Language, text: str) -> None:
        from tree_sitter import Parser

        self.language = language
        self.source = text.encode()
        self.root = Parser(grammar(language)).parse(self.source).root_node

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    @cached_property
    def sites(self) -> dict[str, list[Site]]:
        """By qualified name. Overloads, and a property's getter and setter, share one."""
        sites: dict[str, list[Site]] = {}
        enclosing: list[Site] = []
        for kind, node, captures in self._definitions():
            while enclosing and (
                enclosing[-1].node.end_byte <= node.start_byte or enclosing[-1].node == node
            ):
                enclosing.pop()
            parent = enclosing[-1] if enclosing else None
            if kind == "constant" and parent and parent.kind in ("function", "method"):
                continue
            if kind == "constant" and parent and parent.kind == "constant":
                parent = enclosing[-2] if len(enclosing) > 1 else None  # a = b = 1
            owners = [self.text(owner) for owner in captures.get("owner", ())]
            if kind == "function" and (owners or (parent and parent.kind in _TYPES)):
                kind = "method"
            identifier = captures["name"][0]
            name = ".".join([*([parent.name] if parent else []), *owners, self.text(identifier)])
            body = captures["body"][0] if "body" in captures else None
            site = Site(name, kind, node, identifier, self._extent(node), body)
            if kind != "scope":
                sites.setdefault(name, []).append(site)
            enclosing.append(site)
        return sites

    def outline(self) -> Outline:
        imports = [
            Import(
                *(
                    self.text(captures[part][0]) if part in captures else ""
                    for part in ("import.module", "import.name", "import.alias")
                )
            )
            for _, captures in self._matches
            if "import.module" in captures
        ]
        definitions = [self._describe(sites) for sites in self.sites.values()]
        return Outline(definitions, list(dict.fromkeys(imports)))

    def shape(self, site: Site) -> str:
        """A quick hash that survives renaming and reindenting. A fingerprint confirms a match."""
        before = self.source[site.node.start_byte : site.identifier.start_byte]
        after = self.source[site.identifier.end_byte : site.node.end_byte]
        return digest((before + after).translate(None, b" \t\n"))

    @cached_property
    def _matches(self) -> list[tuple[int, dict[str, list[Node]]]]:
        from tree_sitter import QueryCursor

        return QueryCursor(_query(self.language)).matches(self.root)

    def _definitions(self) -> list[tuple[str, Node, dict[str, list[Node]]]]:
        """Outermost first, in the order of the file."""
        found: dict[int, tuple[str, Node, dict[str, list[Node]]]] = {}
        named = [match for match in self._matches if "name" in match[1]]
        for _, captures in sorted(named, key=lambda match: match[0]):
            label = next(name for name in captures if name.startswith(("definition.", "scope")))
            kind = label.removeprefix("definition.")
            found.setdefault(captures["name"][0].start_byte, (kind, captures[label][0], captures))
        return sorted(found.values(), key=lambda each: (each[1].start_byte, -each[1].end_byte))

    def _extent(self, node: Node) -> list[Node]:
        while self.language.wrappers and (parent := node.parent):
            if parent.type not in self.language.wrappers:
                break
            if sum(child.type == node.type for child in parent.children) > 1:
                break  # const a = 1, b = 2
            node = parent
        extent = [node]
        while self.language.prefixes and (before := extent[0].prev_named_sibling):
            if before.type not in self.language.prefixes:
                break
            extent.insert(0, before)
        return extent

    def _describe(self, sites: list[Site]) -> Definition:
        first = sites[0]
        body = first.body
        end = body.start_byte if body and first.kind != "constant" else first.node.end_byte
        head = self.source[first.node.start_byte : end][: 4 * _SIGNATURE_CHARACTERS]
        signature = " ".join(head.decode(errors="ignore").split()).rstrip(" :=>{")
        return Definition(
            name=first.name,
            kind=first.kind,
            line=first.extent[0].start_point[0] + 1,
            end_line=sites[-1].node.end_point[0] + 1,
            signature=signature[:_SIGNATURE_CHARACTERS],
            doc=next(filter(None, map(self._doc, sites)), ""),
            shape=self.shape(first),
        )

    def _doc(self, site: Site) -> str:
        body = site.body
        opening = body.named_child(0) if body and body.named_child_count else None
        if body and body.type == "block" and opening and opening.type == "string":
            lines = self.text(opening).lstrip("rRuU").strip("\"'").splitlines()
        else:
            lines = []
            below = site.extent[0]
            while (above := below.prev_named_sibling) and "comment" in above.type:
                if above.end_point[0] < below.start_point[0] - 1:
                    break
                lines[:0] = [line.strip(" \t/*#!-") for line in self.text(above).splitlines()]
                below = above
        return " ".join(" ".join(lines).split())[:_DOC_CHARACTERS]


@cache
def grammar(language: Language) -> Grammar:
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, language.name))


@cache
def _query(language: Language) -> Query:
    from tree_sitter import Query

    source = "\n".join(resource(f"queries/languages/{name}.scm") for name in language.queries)
    return Query(grammar(language), source)
