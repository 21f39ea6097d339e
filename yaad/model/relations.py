"""The relations between memories, described once, as data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal

from yaad.model.errors import InvalidInput
from yaad.model.frozen import Frozen


class Relation(Frozen):
    """One kind of edge, read as `source <name> target`.

    `dependant` is the end that rests on the other, so the end that doubt travels to.
    `pull` maps an intent to how strongly recall follows the edge (to its target, to its source).
    """

    name: str
    acyclic: bool = False
    dependant: Literal["source", "target"] | None = None
    pull: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def strength(self, intent: str, *, forwards: bool) -> float:
        to_target, to_source = self.pull.get(intent, self.pull["general"])
        return to_target if forwards else to_source


RELATIONS = {
    relation.name: relation
    for relation in (
        Relation(
            "led_to",
            acyclic=True,
            dependant="target",
            pull={"general": (0.3, 0.3), "why": (0.3, 1.2)},
        ),
        # Recall follows it by the era that a question asks about, whatever the intent.
        Relation("supersedes", acyclic=True, pull={"general": (0.0, 0.0)}),
        Relation(
            "part_of",
            acyclic=True,
            dependant="source",
            pull={"general": (0.3, 0.3), "what": (0.4, 0.8), "how": (0.4, 0.5)},
        ),
        Relation(
            "derived_from",
            acyclic=True,
            dependant="source",
            pull={"general": (0.3, 0.3), "why": (0.7, 0.2)},
        ),
        Relation(
            "depends_on",
            dependant="source",
            pull={"general": (0.3, 0.2), "how": (0.6, 0.3), "why": (0.5, 0.2)},
        ),
        Relation("contradicts", pull={"general": (0.5, 0.5)}),
        Relation("relates_to", pull={"general": (0.3, 0.3)}),
        Relation("mentions", pull={"general": (0.3, 0.2)}),
    )
}
_READ_BACKWARDS = {"caused_by": "led_to", "superseded_by": "supersedes"}
_MADE_BY_YAAD = ("follows", "learned_in", "touches")
_NEAR_MISS = 0.8


@dataclass(frozen=True, order=True)
class Link:
    """An edge between two memories. `label` is the user's own name for a `relates_to`."""

    source: str
    relation: str
    target: str
    weight: float = 1.0
    label: str = ""
    inferred: bool = False


def make_link(source: str, name: str, target: str, weight: float = 1.0) -> Link:
    """Read `source name target` as users write it. An unknown name labels a `relates_to`."""
    spelled = re.sub(r"[\s-]+", "_", name.strip().lower())
    if spelled in _READ_BACKWARDS:
        return Link(target, _READ_BACKWARDS[spelled], source, weight)
    if spelled in RELATIONS:
        return Link(source, spelled, target, weight)
    if spelled in _MADE_BY_YAAD:
        raise InvalidInput(f"yaad makes {spelled} edges itself. Use another relation name.")
    known = [*RELATIONS, *_READ_BACKWARDS]
    if near := get_close_matches(spelled, known, n=1, cutoff=_NEAR_MISS):
        raise InvalidInput(f"Unknown relation {name!r}. Did you mean {near[0]}?")
    return Link(source, "relates_to", target, weight, name.strip())
