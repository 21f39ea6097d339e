"""Reads what a file's code refers to, in one pass from top to bottom.

A query marks:

- `@call`, or just its `@callee`; `@base`, inside the type that inherits; `@mention`, any other use;
- `@local`, a variable or a pattern of them, and `@field`, a member assigned in a method, each with
  its `@type` or `@value`; and `@returns`, a function's declared result;
- `@block`, which ends the variables declared in it, and `@detached`, a block with its own `this`;
- `@label`, a name that looks like a mention and is none;
- imports, as `yaad.code.imports` describes.
"""

from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from yaad.code.expressions import FOREIGN, Speller, bound_names, declared_name, instance
from yaad.code.imports import read_imports
from yaad.code.nodes import Captures, Match, Node
from yaad.code.sites import Site
from yaad.model.outline import (
    CALL,
    FUNCTION_KINDS,
    UNKNOWN,
    Import,
    Outline,
    parent_name,
    qualify,
)

_END_OF_FILE = 1 << 62

# Its position, its rank among those that start there, its handler and the handler's arguments.
_Event = tuple[int, int, Callable[["References", Node, Any], None], Node, Any]


class _Frame(NamedTuple):
    """A definition or a block. `name` is of the innermost definition, `owner` of the type."""

    end: int
    kind: str
    name: str
    owner: str


class _Variables:
    """What each local name holds, and between which positions in the file."""

    def __init__(self) -> None:
        self.reached = 0  # no earlier position is asked about any more
        self._spans: dict[str, list[tuple[int, int, str]]] = defaultdict(list)

    def bind(self, name: str, start: int, end: int, value: str) -> None:
        self._spans[name].append((start, end, value))

    def held(self, name: str, position: int) -> str | None:
        if spans := self._spans.get(name):
            while spans and spans[-1][1] <= self.reached:
                spans.pop()
            for start, end, value in reversed(spans):
                if start <= position < end:
                    return value
        return None


class References:
    def __init__(self, text: Callable[[Node], str]) -> None:
        self._text = text
        self._variables = _Variables()
        self._spell = Speller(text, self._variables.held)
        self._frames = [_Frame(_END_OF_FILE, "module", "", "")]
        self._defined: set[int] = set()  # where the names of functions and types start
        self._labels: set[int] = set()
        self._declared: set[str] = set()  # the constants and fields whose type is written
        self._imports: list[Import] = []
        self._calls: dict[str, set[str]] = defaultdict(set)
        self._bases: dict[str, list[str]] = defaultdict(list)
        self._values: dict[str, str] = {}
        self._mentions: set[str] = set()

    def read(self, matches: list[Match], sites: list[Site]) -> Outline:
        """An outline with everything but its definitions and packages."""
        self._defined = {site.identifier.start_byte for site in sites if site.kind != "constant"}
        frames = self._frames
        for start, _, handle, node, detail in self._events(matches, sites):
            while frames[-1].end <= start:
                frames.pop()
            self._variables.reached = start
            handle(self, node, detail)
        return Outline(
            imports=list(dict.fromkeys(self._imports)),
            calls={source: sorted(calls) for source, calls in self._calls.items()},
            bases=dict(self._bases),
            values=self._values,
            mentions=sorted(self._mentions),
        )

    def _events(self, matches: list[Match], sites: list[Site]) -> list[_Event]:
        """By position. Of those that start together, frames come first and the outermost leads."""
        events: list[_Event] = [
            (site.statement[0].start_byte, -site.node.end_byte, References._enter, site.node, site)
            for site in sites
        ]
        for _, captures in matches:
            for label, nodes in captures.items():
                if handler := _HANDLERS.get(label):
                    order, handle = handler
                    # A variable that is captured with its block, as in a comprehension, fills it.
                    node = (
                        captures["block"][0]
                        if label == "local" and "block" in captures
                        else nodes[0]
                    )
                    events.append(
                        (node.start_byte, order or -node.end_byte, handle, node, captures)
                    )
        events.sort(key=itemgetter(0, 1))
        return events

    def _enter(self, node: Node, site: Site) -> None:
        owner = parent_name(site.name) if site.kind == "method" else self._frames[-1].owner
        self._frames.append(_Frame(node.end_byte, site.kind, site.name, owner))

    def _block(self, node: Node, captures: Captures) -> None:
        _, _, name, owner = self._frames[-1]
        self._frames.append(_Frame(node.end_byte, "block", name, owner))
        if "detached" in captures:
            self._variables.bind("this", node.start_byte, node.end_byte, UNKNOWN)

    def _local(self, node: Node, captures: Captures) -> None:
        pattern = captures["local"][0]
        frame = next(frame for frame in reversed(self._frames) if frame.kind != "constant")
        name = declared_name(pattern)[0] if pattern.named_child_count else pattern
        if name.named_child_count:
            names, value = list(bound_names(pattern)), UNKNOWN
        else:
            names, value = [name], self._assigned(captures)
        # In `x = x.next()` the new x begins after its value, and in Go's `db db.Pool` its type.
        last = captures.get("value") or captures.get("type")
        start = last[0].end_byte if last else node.start_byte
        for name in names:
            self._labels.add(name.start_byte)
            if name.start_byte in self._defined:
                continue
            if frame.kind == "block" or frame.kind in FUNCTION_KINDS:
                self._variables.bind(self._text(name), start, frame.end, value)
            else:
                self._record(qualify(frame.name, self._text(name)), value, captures)

    def _field(self, node: Node, captures: Captures) -> None:
        if owner := self._frames[-1].owner:
            self._record(qualify(owner, self._text(node)), self._assigned(captures), captures)

    def _returns(self, node: Node, _: Captures) -> None:
        frame = self._frames[-1]
        if frame.kind in FUNCTION_KINDS and (result := self._spell.type(node)) != UNKNOWN:
            self._values.setdefault(frame.name, instance(result))

    def _call(self, node: Node, captures: Captures) -> None:
        if source := self._frames[-1].name:
            callee = self._spell.callee(node) if "call" in captures else self._spell.value(node)
            if callee not in (FOREIGN, UNKNOWN) and not callee.endswith(CALL):
                self._calls[source].add(callee)

    def _base(self, node: Node, _: Captures) -> None:
        base = self._spell.type(node)
        if base != FOREIGN and not base.startswith(UNKNOWN):
            self._bases[self._frames[-1].name].append(base)

    def _mention(self, node: Node, _: Captures) -> None:
        if node.start_byte not in self._labels:
            name = self._spell.value(node)
            if name != FOREIGN and not name.startswith(UNKNOWN) and CALL not in name:
                self._mentions.add(name)

    def _label(self, node: Node, _: Captures) -> None:
        self._labels.add(node.start_byte)

    def _import(self, _: Node, captures: Captures) -> None:
        scope = next((each.name for each in reversed(self._frames) if each.kind != "constant"), "")
        self._imports += read_imports(captures, self._text, scope)
        for label in ("import.alias", "import.name"):
            for name in captures.get(label, ()):
                self._defined.add(name.start_byte)  # `const a = require("a")` is no variable

    def _assigned(self, captures: Captures) -> str:
        if "type" in captures:
            declared = self._spell.type(captures["type"][0])
            if declared not in (UNKNOWN, "var"):
                return instance(declared)
        return self._spell.value(captures["value"][0]) if "value" in captures else UNKNOWN

    def _record(self, name: str, value: str, captures: Captures) -> None:
        """A constant or field holds its declared type, or else the one thing it is ever given."""
        if "type" in captures:
            self._values[name] = value
            self._declared.add(name)
        elif name not in self._declared and not any(
            map(self._spell.is_nothing, captures.get("value", ()))
        ):
            self._values[name] = value if self._values.get(name, value) == value else UNKNOWN


# Each label's rank: a name is declared before it is used. Blocks rank by their size, as
# definitions do, and an import leads because `export default` is outside what it exports.
_HANDLERS: dict[str, tuple[int, Callable[[References, Node, Captures], None]]] = {
    "block": (0, References._block),
    "detached": (0, References._block),
    "import": (-_END_OF_FILE, References._import),
    "label": (1, References._label),
    "local": (2, References._local),
    "field": (2, References._field),
    "returns": (3, References._returns),
    "call": (3, References._call),
    "callee": (3, References._call),
    "base": (3, References._base),
    "mention": (3, References._mention),
}
