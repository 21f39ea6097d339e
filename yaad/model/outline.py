"""What yaad knows of a source file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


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
    """`name` is empty for the module itself and `*` for all of it; `alias` is the local name."""

    module: str
    name: str = ""
    alias: str = ""


@dataclass
class Outline:
    """What a file says, read on its own."""

    definitions: list[Definition] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Outline":
        return cls(
            [Definition(*each) for each in fields["definitions"]],
            [Import(*each) for each in fields["imports"]],
        )


@dataclass
class Wiring:
    """What a file's imports mean in this project.

    `consulted` lists the files read to find out, so that a change to one of them redoes it.
    """

    imports: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    consulted: list[str] = field(default_factory=list)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Wiring":
        return cls(**fields)


class Print(NamedTuple):
    """The hashes of one version of a symbol or file, as a snapshot records them."""

    text_hash: str
    scheme: str
    fingerprint: str
    signature: str = ""
    body: str = ""


def short_name(qualified: str) -> str:
    return qualified.rpartition(".")[2]
