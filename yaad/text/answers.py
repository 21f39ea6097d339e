"""The sections of the answers about code, the same for people and for agents."""

from dataclasses import replace
from typing import Any, NamedTuple

from yaad.model.records import CodeHit, Impact, ImpactedFile, Memory, Why
from yaad.text.descriptions import describe_link, marked_breaks, one_line
from yaad.text.fitting import Section

FILES, CODE_HITS = 20, 10  # to look for, unless a limit is given
NOT_ANALYSED = "Not analysed: yaad cannot follow these, so more may depend on the change"
_REASONS_SHOWN = 2
_LINKS_SHOWN = 3
_CHARACTERS, _PLACES = 400, 3
_CODE_LINES, _CODE_CHARACTERS, _NEIGHBOURS, _MEMORIES = 4, 300, 2, 2


class Remarked(NamedTuple):
    memory: Memory
    remarks: list[str]
    heading: str = ""
    in_full: bool = False


class Glimpse(NamedTuple):
    hit: CodeHit
    memories: Section[Memory]
    is_cut: bool = False


def impact_sections(impact: Impact, limit: int | None) -> list[Section[Any]]:
    """Of remarked memories, files and paths. With no `limit`, a file has only its best reasons."""
    memories = [Remarked(each.memory, [each.reason]) for each in impact.memories]
    files = [
        replace(each, reasons=each.reasons[: None if limit else _REASONS_SHOWN])
        for each in sorted(impact.files, key=_only_changed_with_it)
    ]
    return [
        Section("Memories at risk", memories),
        Section("Files", files),
        Section("Tests to run", impact.tests).first(limit),
        Section(NOT_ANALYSED, impact.unanalysed).first(limit),
    ]


def why_sections(why: Why, limit: int | None) -> list[Section[Remarked]]:
    """Each memory with the links that start from it."""
    links: dict[str, list[str]] = {}
    for link in why.links:
        links.setdefault(link.source, []).append(describe_link(link))
    shown = None if limit else _LINKS_SHOWN
    return [
        Section(title, [Remarked(m, links.get(m.id, [])[:shown]) for m in memories]).first(limit)
        for title, memories in ((why.target, why.memories), ("Because", why.causes))
    ]


def code_section(hits: list[CodeHit], limit: int | None) -> Section[Glimpse]:
    """With no `limit`, only the start of each hit's code and lists."""

    def few(names: list[str]) -> list[str]:
        kept = Section("", names).first(_NEIGHBOURS)
        return list(filter(None, [*kept.items, kept.rest]))

    def glimpse(hit: CodeHit) -> Glimpse:
        start = "\n".join(hit.snippet.split("\n")[:_CODE_LINES])[:_CODE_CHARACTERS]
        cut = replace(
            hit,
            snippet=start if start == hit.snippet else f"{start.rstrip()} …",
            doc=one_line(hit.doc, _CODE_CHARACTERS // 2),
            callers=few(hit.callers),
            callees=few(hit.callees),
        )
        memories = Section("", list(map(abridged, hit.memories))).first(_MEMORIES)
        return Glimpse(cut, memories, is_cut=cut != hit or memories.items != hit.memories)

    return Section("", [Glimpse(h, Section("", h.memories)) if limit else glimpse(h) for h in hits])


def abridged(memory: Memory) -> Memory:
    text, anchors = memory.text, memory.anchors
    if len(text) > _CHARACTERS:
        text = one_line(marked_breaks(text), _CHARACTERS)
    if len(anchors) > _PLACES:
        anchors = sorted(anchors, key=lambda anchor: anchor.change is None)[:_PLACES]
    return replace(memory, text=text, anchors=anchors, grounds=memory.grounds[:_PLACES])


def describe_omitted(impact: Impact) -> str:
    return f"Less likely files and memories left out: {impact.omitted:,}." if impact.omitted else ""


def _only_changed_with_it(file: ImpactedFile) -> bool:
    return all(reason.startswith("changed with ") for reason in file.reasons)
