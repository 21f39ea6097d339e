"""Reads what a file's code refers to, in one pass from top to bottom.

A query marks:

- `@call`, or just its `@callee`; `@super`, a call to the method that this one overrides; `@base`,
  inside the type that inherits; `@mention`, any other use;
- `@local`, a variable or a pattern of them, and `@field`, a member assigned in a method, each with
  its `@type` or `@value`; `@injected`, a parameter that a fixture of its name fills;
- `@returns`, a function's declared result, and `@result`, a value that it returns; `@receiver`, the
  type that it extends; `@ambient`, in a function that runs without being called;
- `@block`, which ends the variables declared in it, and `@detached`, a block with its own `this`;
  `@program`, a whole file that is such a block;
- `@label`, something that looks like a mention, or holds what does, and is none;
- imports, as `yaad.code.imports` describes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from yaad.code.deadline import Deadline
from yaad.code.expressions import FOREIGN, NAMES, Speller, bound_names, declared_name, instance
from yaad.code.imports import read_imports
from yaad.code.nodes import Captures, Match, Node
from yaad.code.sites import Site
from yaad.model.outline import (
    CALL,
    FUNCTION_KINDS,
    INJECTED,
    UNKNOWN,
    Import,
    Outline,
    parent_name,
    qualify,
    short_name,
)

_END_OF_FILE = 1 << 62

# Its position, its rank among those that start there, its end negated, its handler and arguments.
_Event = tuple[int, int, int, Callable[["References", Node, Any], None], Node, Any]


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
        self._label_end = 0
        self._spelt = -1  # where the last expression began whose first name is accounted for
        self._declared: set[str] = set()  # the constants, fields and results whose type is written
        self._imports: list[Import] = []
        self._calls: dict[str, set[str]] = defaultdict(set)
        self._mentions: dict[str, set[str]] = defaultdict(set)
        self._bases: dict[str, list[str]] = defaultdict(list)
        self._receivers: dict[str, list[str]] = defaultdict(list)
        self._values: dict[str, str] = {}

    def read(self, matches: list[Match], sites: list[Site], deadline: Deadline) -> Outline:
        """An outline with everything but its definitions, packages and keys."""
        self._defined = {site.identifier.start_byte for site in sites if site.kind != "constant"}
        self._labels = {site.identifier.start_byte for site in sites}
        frames = self._frames
        events = self._events(matches, deadline.within(sites))
        for start, _, _, handle, node, detail in deadline.within(events):
            while frames[-1].end <= start:
                frames.pop()
            self._variables.reached = start
            handle(self, node, detail)
        return Outline(
            imports=list(dict.fromkeys(self._imports)),
            calls={source: sorted(calls) for source, calls in self._calls.items()},
            bases=dict(self._bases),
            values=self._values,
            mentions={source: sorted(names) for source, names in self._mentions.items()},
            receivers=dict(self._receivers),
        )

    def _events(self, matches: list[Match], sites: Iterable[Site]) -> list[_Event]:
        """By position. Of those that start together, frames come first and the outermost leads."""
        events: list[_Event] = [
            (
                each.statement[0].start_byte,
                0,
                -each.node.end_byte,
                References._enter,
                each.node,
                each,
            )
            for each in sites
        ]
        for _, captures in matches:
            for label, nodes in captures.items():
                if handler := _HANDLERS.get(label):
                    rank, handle = handler
                    # A variable that is captured with its block, as in a comprehension, fills it.
                    node = (
                        captures["block"][0]
                        if label == "local" and "block" in captures
                        else nodes[0]
                    )
                    events.append((node.start_byte, rank, -node.end_byte, handle, node, captures))
        events.sort(key=itemgetter(0, 1, 2))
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
        name = name.child_by_field_name("bound_identifier") or name  # Swift wraps even one
        if name.named_child_count and name.type not in NAMES:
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

    def _injected(self, node: Node, _: Captures) -> None:
        frame, name = self._frames[-1], self._text(node)
        self._calls[frame.name].add(INJECTED + name)
        if self._variables.held(name, node.start_byte) == UNKNOWN:
            self._variables.bind(name, node.start_byte, frame.end, instance(INJECTED + name))

    def _field(self, node: Node, captures: Captures) -> None:
        self._labels.add(node.start_byte)
        if owner := self._frames[-1].owner:
            self._record(qualify(owner, self._text(node)), self._assigned(captures), captures)

    def _returns(self, node: Node, _: Captures) -> None:
        frame = self._frames[-1]
        if frame.kind in FUNCTION_KINDS and (result := self._spell.type(node)) != UNKNOWN:
            self._values.setdefault(frame.name, instance(result))
            self._declared.add(frame.name)

    def _result(self, node: Node, _: Captures) -> None:
        if (frame := self._frames[-1]).kind in FUNCTION_KINDS and frame.name not in self._declared:
            self._record(frame.name, self._spell.value(node), {"value": [node]})

    def _receiver(self, node: Node, _: Captures) -> None:
        self._receivers[self._frames[-1].name].append(short_name(self._spell.type(node)))

    def _ambient(self, _: Node, __: Captures) -> None:
        if (name := self._frames[-1].name) and "." not in name:
            self._mentions[""].add(name)

    def _call(self, node: Node, captures: Captures) -> None:
        callee = self._spell.callee(node) if "call" in captures else self._spell.value(node)
        if self._is_telling(node, callee):
            self._calls[self._frames[-1].name].add(callee)

    def _super(self, _: Node, __: Captures) -> None:
        name = self._frames[-1].name
        self._calls[name].add(f"super.{short_name(name)}")

    def _base(self, node: Node, _: Captures) -> None:
        base = self._spell.type(node)
        if self._is_telling(node, base) and not base.startswith(UNKNOWN):
            self._bases[self._frames[-1].name].append(base)

    def _mention(self, node: Node, _: Captures) -> None:
        start = node.start_byte
        if start == self._spelt or start < self._label_end or start in self._labels:
            return
        if self._is_telling(node, name := self._spell.value(node)):
            self._mentions[self._frames[-1].name].add(name)

    def _is_telling(self, node: Node, expression: str) -> bool:
        """Whether it may lead to a definition. If so its first name needs no mention of its own."""
        if expression in (FOREIGN, UNKNOWN) or expression.endswith(CALL):
            return False
        if expression[0] != UNKNOWN:
            self._spelt = node.start_byte
        return True

    def _label(self, node: Node, _: Captures) -> None:
        self._label_end = max(self._label_end, node.end_byte)

    def _import(self, _: Node, captures: Captures) -> None:
        scope = next((each.name for each in reversed(self._frames) if each.kind != "constant"), "")
        self._imports += read_imports(captures, self._text, scope)
        for label in ("import.alias", "import.name"):
            for name in captures.get(label, ()):
                self._defined.add(name.start_byte)  # `const a = require("a")` is no variable
                self._labels.add(name.start_byte)

    def _assigned(self, captures: Captures) -> str:
        if "type" in captures:
            declared = self._spell.type(captures["type"][0])
            if declared not in (UNKNOWN, "var", "type"):
                return instance(declared)
        return self._spell.value(captures["value"][0]) if "value" in captures else UNKNOWN

    def _record(self, name: str, value: str, captures: Captures) -> None:
        """A constant or field holds its declared type, or else the first known thing it is given."""
        if "type" in captures:
            self._values[name] = value
            self._declared.add(name)
        elif (
            name not in self._declared
            and self._values.get(name, UNKNOWN)[:1] in (FOREIGN, UNKNOWN)
            and not any(map(self._spell.is_nothing, captures.get("value", ())))
        ):
            self._values[name] = value


# Each label's rank: a name is declared before it is used. Blocks rank by their size, as
# definitions do, and an import leads because `export default` is outside what it exports.
_HANDLERS: dict[str, tuple[int, Callable[[References, Node, Captures], None]]] = {
    "program": (-2, References._block),
    "block": (0, References._block),
    "detached": (0, References._block),
    "import": (-1, References._import),
    "label": (1, References._label),
    "local": (2, References._local),
    "field": (2, References._field),
    "injected": (3, References._injected),
    "result": (3, References._result),
    "receiver": (3, References._receiver),
    "ambient": (3, References._ambient),
    "super": (3, References._super),
    "returns": (3, References._returns),
    "call": (3, References._call),
    "callee": (3, References._call),
    "base": (3, References._base),
    "mention": (4, References._mention),
}
