"""What Review shows: the worst first, and together what has one cause."""

from itertools import groupby

from yaad.engine import Yaad
from yaad.engine.exploration import Exploration
from yaad.freshness.excerpts import Excerpt
from yaad.model.frozen import Frozen
from yaad.model.limits import RESULTS
from yaad.model.records import Concern
from yaad.text.outrun import by_cause

_TITLES = {
    "conflict": "Conflicts",
    "doubted": "Doubted",
    "proposed": "Proposed",
    "duplicate": "Duplicates",
    "silent": "Long silent",
}
_ORDER = ("refuted", "conflict", "doubtful", "doubted", "proposed", "duplicate", "silent", "nearby")


class Group(Frozen):
    """`kind` is a severity, or a kind of concern. `total` counts those cut off too."""

    title: str
    kind: str
    concerns: list[Concern]
    total: int


class Agenda(Frozen):
    """`code` has the excerpts of each memory in a conflict. `nearby` counts what was left aside."""

    groups: list[Group]
    total: int
    nearby: int
    code: dict[str, list[Excerpt]]


def agenda(memory: Yaad, limit: int, *, nearby: bool) -> Agenda:
    outrun = memory.stale()
    listed = [each for each in outrun if nearby or each.severity != "nearby"]
    found = [
        (each.severity or "", title, Concern("stale", "", [each], {}))
        for title, memories in by_cause(listed).items()
        for each in memories
    ]
    others = (each for each in memory.review(limit=RESULTS) if each.kind in _TITLES)
    found += [(each.kind, _TITLES[each.kind], each) for each in others]
    found.sort(key=lambda each: _ORDER.index(each[0]))
    groups, room = [], limit
    for (kind, title), members in groupby(found, key=lambda each: each[:2]):
        concerns = [concern for *_, concern in members]
        if room > 0:
            groups.append(Group(title, kind, concerns[:room], len(concerns)))
        room -= len(concerns)
    rivals = (m for g in groups if g.kind == "conflict" for c in g.concerns for m in c.memories)
    code = {each.id: Exploration(memory).excerpts(each) for each in rivals}
    return Agenda(groups, len(found), len(outrun) - len(listed), code)
