"""Parses a file, runs its language's query and describes what that finds."""

from functools import cache
from typing import Any, cast

from yaad.code.deadline import Deadline
from yaad.code.languages import Language
from yaad.code.nodes import Grammar, Match, Node, Query, Unparsed
from yaad.code.references import References
from yaad.code.scripts import scripts_in
from yaad.code.sites import Site, find_sites
from yaad.config.resources import resource
from yaad.model.lazy import cached_property
from yaad.model.operations import digest
from yaad.model.outline import (
    EVERYWHERE,
    Definition,
    Outline,
    extension_key,
    package_key,
    parent_name,
    qualify,
    requirement_key,
    short_name,
)

_SIGNATURE_CHARACTERS = 300
_DOC_CHARACTERS = 600
_CHUNK_BYTES = 4096


class Syntax:
    """Of a component or a notebook, its scripts alone, each line where the file has it.

    Making one, and its `outline`, raise `Unparsed` rather than take long.
    """

    def __init__(self, language: Language, text: str) -> None:
        self.is_embedded = bool(language.embeds)
        self.gave_up = False  # on finding its `sites`
        self._template_words: set[str] = set()
        if language.embeds:
            language, text, self._template_words = scripts_in(language, text)
        self.language = language
        self.source = text.encode()
        self.root = _parse(language, self.source)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    @cached_property
    def matches(self) -> list[Match]:
        from tree_sitter import QueryCursor

        cursor, deadline = QueryCursor(_query(self.language)), Deadline(len(self.source))
        found = cursor.matches(self.root, progress_callback=lambda _: deadline.has_passed())
        deadline.check()
        return found

    @cached_property
    def sites(self) -> dict[str, list[Site]]:
        """By qualified name. Overloads, and a property's getter and setter, share one."""
        sites: dict[str, list[Site]] = {}
        try:
            for site in self._sites_and_scopes:
                if site.kind != "scope":
                    sites.setdefault(site.name, []).append(site)
        except Unparsed:
            self.gave_up = True
        return sites

    def outline(self) -> Outline:
        sites, deadline = self._sites_and_scopes, Deadline(len(self.source))
        outline = References(self.text).read(self.matches, sites, deadline)
        outline.definitions = list(map(self._describe, deadline.within(self.sites.values())))
        outline.packages = self._packages
        if self.language.shares_names:
            _add_keys(outline)
        if self._template_words:
            names = {each.alias or each.name for each in outline.imports}.union(self.sites)
            used = {name for name in names if name.lower() in self._template_words}
            outline.mentions[""] = sorted(used.union(outline.mentions.get("", ())))
        return outline

    def shape(self, site: Site) -> str:
        """A quick hash that survives renaming and reindenting. A fingerprint confirms a match."""
        before = self.source[site.node.start_byte : site.identifier.start_byte]
        after = self.source[site.identifier.end_byte : site.node.end_byte]
        return digest((before + after).translate(None, b" \t\n"))

    @cached_property
    def _packages(self) -> list[str]:
        """A `@package` that is captured with its `@package.clause` goes on from the one around it."""
        packages: set[str] = set()
        enclosing = [(len(self.source) + 1, "")]
        for captures in (each for _, each in self.matches if "package" in each):
            name = self.text(captures["package"][0]).replace("\\", ".")
            for clause in captures.get("package.clause", ()):
                while enclosing[-1][0] <= clause.start_byte:
                    enclosing.pop()
                name = qualify(enclosing[-1][1], name)
                has_body = clause.child_by_field_name("body")
                enclosing.append((clause.end_byte if has_body else enclosing[-1][0], name))
            packages.add(name)
        return sorted(packages)

    @cached_property
    def _sites_and_scopes(self) -> list[Site]:
        return find_sites(self.matches, self.language, self.text, self._packages)

    def _describe(self, sites: list[Site]) -> Definition:
        first = sites[0]
        openings = [site.statement[0] for site in sites]
        body = first.body
        end = body.start_byte if body and first.kind != "constant" else first.node.end_byte
        head = self.source[first.node.start_byte : end][: 4 * _SIGNATURE_CHARACTERS]
        signature = " ".join(head.decode(errors="ignore").split()).removesuffix("=>")
        return Definition(
            name=first.name,
            kind=first.kind,
            line=openings[0].start_point[0] + 1,
            end_line=_last_row(sites[-1].node) + 1,
            signature=signature.rstrip(" :={;")[:_SIGNATURE_CHARACTERS],
            doc=next(filter(None, map(self._doc, sites, openings)), ""),
            shape=self.shape(first),
        )

    def _doc(self, site: Site, opening: Node) -> str:
        text = self._docstring(site) or self._comment_above(opening)
        return " ".join(text.split())[:_DOC_CHARACTERS]

    def _docstring(self, site: Site) -> str:
        body = site.body
        if body and body.type == "block" and body.named_child_count:
            first = body.named_child(0)
            if first and first.type == "string":
                return self.text(first).lstrip("rRuU").strip("\"'")
        return ""

    def _comment_above(self, below: Node) -> str:
        lines: list[str] = []
        while above := _comment_before(below):
            row, column = above.start_point
            follows_code = self.source[above.start_byte - column : above.start_byte].strip()
            if _last_row(above) < below.start_point[0] - 1:
                break
            if follows_code and row < below.start_point[0]:
                break
            lines[:0] = [
                line.lstrip().removeprefix("#:").strip(" \t/*#!-")
                for line in self.text(above).splitlines()
            ]
            below = above
        return " ".join(lines)


def _parse(language: Language, source: bytes) -> Node:
    """When time is up the input ends: the parser's own way to halt crashes in tree-sitter 0.25."""
    from tree_sitter import Parser

    parser, deadline = Parser(grammar(language)), Deadline(len(source))
    is_done = False

    def read(offset: int, _: object) -> bytes:
        is_late = not is_done and deadline.has_passed()  # queries read the text too, later
        return b"" if is_late else source[offset : offset + _CHUNK_BYTES]

    tree = parser.parse(source if len(source) <= _CHUNK_BYTES else read)
    is_done = True
    deadline.check()
    return tree.root_node


def _add_keys(outline: Outline) -> None:
    kinds = {each.name: each.kind for each in outline.definitions}
    keys = {*kinds, *map(package_key, outline.packages)}
    for name in kinds:
        owner = parent_name(name)
        if owner and owner not in kinds:
            outline.receivers.setdefault(name, [short_name(owner)])
        elif kinds.get(owner) == "interface":
            keys.add(requirement_key(short_name(name)))
    keys.update(extension_key(short_name(name)) for name in outline.receivers)
    keys.update(EVERYWHERE for each in outline.imports if each.scope == EVERYWHERE)
    outline.keys = sorted(keys)


def _comment_before(node: Node) -> Node | None:
    """Ruby puts it outside the body; Kotlin and Scala, at the end of what came before."""
    while not node.prev_sibling and node.parent:
        node = node.parent
    before = node.prev_named_sibling
    while before and "comment" not in before.type and before.child_count:
        before = before.children[-1]
    return before if before and "comment" in before.type else None


def _last_row(node: Node) -> int:
    """Some nodes, such as C's macros and Rust's comments, take in the newline that ends them."""
    row, column = node.end_point
    return row - 1 if column == 0 and row > node.start_point[0] else row


@cache
def grammar(language: Language) -> Grammar:
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, language.embeds or language.name))


@cache
def _query(language: Language) -> Query:
    import tree_sitter

    source = "\n".join(resource(f"queries/languages/{name}.scm") for name in language.queries)
    return tree_sitter.Query(grammar(language), source)
