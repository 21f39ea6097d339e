"""What yaad knows of a source file, from its text and from git's history."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

CALL = "()"  # the step of an expression that calls a function or makes an instance of a type
UNKNOWN = "?"  # begins an expression whose first value the file does not tell
ROOT = "\\"  # begins a name that is given from the outermost namespace
INJECTED = "&"  # begins a parameter's name, for the fixture that a test runner fills it from
EVERYWHERE = "*"  # the scope of an import that holds in every file of its project

TYPE_KINDS = frozenset({"class", "interface", "type"})
FUNCTION_KINDS = frozenset({"function", "method"})
_CONSTRUCTORS = frozenset(
    "__init__ __new__ __post_init__ constructor __construct init initialize this".split()
)


class Definition(NamedTuple):
    """`name` is qualified with dots. `shape` hashes the text less the name, to find it if moved."""

    name: str
    kind: str
    line: int
    end_line: int
    signature: str
    doc: str
    shape: str


class Import(NamedTuple):
    """`name` is empty for the module itself and `*` for all of it; `alias` is the local name.

    An empty `module` is this file, as in `export {a as b}`. `scope` is the enclosing definition.
    """

    module: str
    name: str = ""
    alias: str = ""
    scope: str = ""


@dataclass
class Outline:
    """What a file says, read on its own.

    Expressions are spelt alike in every language, as in `Client.().pool.get`: steps joined by dots,
    with local variables replaced by what they hold. `calls`, `mentions` (what is read or passed on)
    and `bases` list them by definition, with code outside any under the empty name. `values` has
    what each constant or field holds, and what each function returns; `receivers`, the types that
    each extension is for. `packages` are those that the file declares itself in, and `keys` what
    other files may find it by without naming it.
    """

    definitions: list[Definition] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    calls: dict[str, list[str]] = field(default_factory=dict)
    bases: dict[str, list[str]] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    mentions: dict[str, list[str]] = field(default_factory=dict)
    receivers: dict[str, list[str]] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Outline":
        outline = cls(**fields)
        outline.definitions = [Definition(*each) for each in outline.definitions]
        outline.imports = [Import(*each) for each in outline.imports]
        return outline


class Use(NamedTuple):
    """`source` uses the definition `name` in `path`. It is empty for code outside any definition."""

    source: str
    path: str
    name: str
    guessed: bool


@dataclass
class Wiring:
    """What a file's imports and names mean in this project.

    `consulted` lists the files read to find out and `sought` the keys, so that a change redoes it.
    """

    imports: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    consulted: list[str] = field(default_factory=list)
    sought: list[str] = field(default_factory=list)
    calls: list[Use] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    inherits: list[Use] = field(default_factory=list)
    overrides: list[Use] = field(default_factory=list)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Wiring":
        wiring = cls(**fields)
        for uses in wiring.edges.values():
            uses[:] = [Use(*each) for each in uses]
        return wiring

    @property
    def edges(self) -> dict[str, list[Use]]:
        """By their table in the graph."""
        return {
            "Calls": self.calls,
            "Uses": self.uses,
            "Inherits": self.inherits,
            "Overrides": self.overrides,
        }


class Print(NamedTuple):
    """The hashes of one version of a symbol or file, as a snapshot records them."""

    text_hash: str
    scheme: str
    fingerprint: str
    signature: str = ""
    body: str = ""


def short_name(qualified: str) -> str:
    return qualified.rpartition(".")[2]


def parent_name(qualified: str) -> str:
    return qualified.rpartition(".")[0]


def qualify(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def is_constructor(qualified: str) -> bool:
    owner, _, name = qualified.rpartition(".")
    return bool(owner) and (name in _CONSTRUCTORS or name == short_name(owner))


def extension_key(name: str) -> str:
    return f"extension {name}"


def package_key(name: str) -> str:
    return f"package {name}"


def requirement_key(name: str) -> str:
    """Of the files in which an interface asks for a method of this name."""
    return f"requirement {name}"


def place_name(path: str, symbol: str | None) -> str:
    """As `about` and `impact` take it."""
    return f"{path}::{symbol}" if symbol else path


class Partner(NamedTuple):
    """A file changed in the same `commits`. `weight` counts recent and small commits for more."""

    path: str
    weight: float
    commits: int


class Habits(NamedTuple):
    """`churn` counts commits, recent ones for more. Only ratios of it, or of weights, have meaning."""

    churn: float = 0.0
    partners: Sequence[Partner] = ()


@dataclass
class CommitLog:
    """Newest first: each commit's id and time, the files that it touched, and its renames.

    `cut` names the commits at which a shallow clone's history ended.
    """

    head: str = ""
    commits: list[tuple[str, int, list[str], dict[str, str]]] = field(default_factory=list)
    cut: str = ""
