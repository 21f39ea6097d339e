"""Finds a file's definitions among its query's matches, and gives each its qualified name.

A query marks `@definition.<kind>` with its `@name`, and may add:

- `@owner`, where the type that it belongs to does not enclose it;
- `@body`, where the grammar has no `body` field;
- `@prototype`, on a declaration that counts only if the file lacks the definition;
- `@positional`, on a constant whose value depends on those before it.

A `@scope` with a `@name` qualifies the names in it as a type does, but is no symbol itself, like
Rust's `impl`. Where two patterns match one name, the earlier pattern wins.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from operator import itemgetter

from yaad.code.expressions import declared_name
from yaad.code.languages import Language
from yaad.code.nodes import Captures, Match, Node
from yaad.model.lazy import cached_property
from yaad.model.outline import FUNCTION_KINDS, TYPE_KINDS, qualify

_OWNERS = TYPE_KINDS | {"scope"}


@dataclass
class Site:
    """One definition, or one `@scope`."""

    name: str
    kind: str
    node: Node
    identifier: Node
    captures: Captures
    language: Language

    @cached_property
    def body(self) -> Node | None:
        """The part that is not the signature: a block, or the value assigned."""
        if "body" in self.captures:
            return self.captures["body"][0]
        value = self.node.child_by_field_name("value") or self.node.child_by_field_name("right")
        return (value or self.node).child_by_field_name("body") or value

    @cached_property
    def statement(self) -> list[Node]:
        """Its node with its decorators, or the statement that exports it."""
        node = self.node
        while self.language.wrappers and (parent := node.parent):
            if parent.type not in self.language.wrappers:
                break
            types = [child.type for child in parent.children]
            if "(" in types or types.count(node.type) > 1:
                break  # a group, as in `const a = 1, b = 2`
            node = parent
        nodes = [node]
        while self.language.prefixes and (before := nodes[0].prev_named_sibling):
            if before.type not in self.language.prefixes:
                break
            nodes.insert(0, before)
        return nodes

    @property
    def extent(self) -> list[Node]:
        """All that decides its meaning: its statement, and the constants that it counts on from."""
        if "positional" not in self.captures or self.node.parent is None:
            return self.statement
        group, start = self.node.parent.named_children, self.node.start_byte
        earlier = [
            each for each in group if each.type == self.node.type and each.start_byte < start
        ]
        return earlier + self.statement

    @property
    def lines(self) -> range:
        """Those of its extent, counted from 1."""
        return range(self.extent[0].start_point[0] + 1, self.node.end_point[0] + 2)


def find_sites(
    matches: list[Match], language: Language, text: Callable[[Node], str], packages: Collection[str]
) -> list[Site]:
    """Outermost first, in the order of the file."""
    sites: list[Site] = []
    enclosing: list[Site] = []
    for kind, node, captures in _candidates(matches):
        start = node.start_byte
        while enclosing and (enclosing[-1].node.end_byte <= start or enclosing[-1].node == node):
            enclosing.pop()
        parent = enclosing[-1] if enclosing else None
        if kind == "constant" or "prototype" in captures:
            if parent and parent.kind in FUNCTION_KINDS:
                continue
            if parent and parent.kind == "constant":
                # a = b = 1
                parent = next(
                    (each for each in reversed(enclosing) if each.kind != "constant"), None
                )
        identifier, qualifier = declared_name(captures["name"][0])
        if identifier.start_byte == identifier.end_byte:  # the parser made it up, at an error
            continue
        if parent and parent.identifier.start_byte >= node.end_byte:
            parent = enclosing[-2] if len(enclosing) > 1 else None  # typedef struct a {} b
        owners = [text(owner) for owner in captures.get("owner", ())]
        if qualifier and text(qualifier) not in packages:
            owners.append(text(qualifier))
        if kind == "function" and (owners or (parent and parent.kind in _OWNERS)):
            kind = "method"
        own_name = text(identifier)
        if identifier.type == "operator_cast":  # C++'s `operator bool() const`
            own_name = own_name.partition("(")[0]
        name = qualify(parent.name if parent else "", ".".join([*owners, own_name]))
        site = Site(name, kind, node, identifier, captures, language)
        sites.append(site)
        enclosing.append(site)
    defined = {site.name for site in sites if "prototype" not in site.captures}
    return [site for site in sites if "prototype" not in site.captures or site.name not in defined]


def _candidates(matches: list[Match]) -> list[tuple[str, Node, Captures]]:
    found: dict[int, tuple[str, Node, Captures]] = {}
    for _, captures in sorted((each for each in matches if "name" in each[1]), key=itemgetter(0)):
        for label, nodes in captures.items():
            if label.startswith(("definition.", "scope")):
                kind = label.removeprefix("definition.")
                found.setdefault(captures["name"][0].start_byte, (kind, nodes[0], captures))
    return sorted(found.values(), key=lambda each: (each[1].start_byte, -each[1].end_byte))
