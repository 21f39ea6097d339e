"""Prints an answer in sections: by default, as much of it as fits."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from yaad.cli.display import heading, say, show_memory
from yaad.model.records import ImpactedFile
from yaad.text.answers import Glimpse, Remarked, abridged
from yaad.text.budget import count_tokens
from yaad.text.descriptions import labels, short
from yaad.text.fitting import ANSWER_TOKENS, Section, fit

Item = Remarked | Glimpse | ImpactedFile | str


def show_sections(
    sections: Sequence[Section[Any]], limit: int | None, *, said: str = "", cut: str = ""
) -> None:
    """A `limit` has been applied already, and lifts the budget.

    `said` is what else the command prints, and `cut` tells what the sections never held.
    """
    if limit is None:
        sections = fit(sections, _printed, ANSWER_TOKENS - count_tokens(said))
    is_cut = bool(cut)
    for section in sections:
        if section.items and section.title:
            heading(section.title)
        for item in section.items:
            _show(shown := item if limit else _abridged(item))
            is_cut |= shown != item or (isinstance(item, Glimpse) and item.is_cut)
        if section.rest:
            say((section.rest, "dim"), indent=2)
            is_cut = True
    if is_cut:
        say((f"{cut} `--limit N` lists up to N of each, in full.".lstrip(), "dim"))


def _show(item: Item) -> None:
    if isinstance(item, Remarked):
        if item.heading:
            heading(item.heading)
        show_memory(item.memory, item.remarks, in_full=item.in_full)
    elif isinstance(item, Glimpse):
        _show_code(item)
    elif isinstance(item, ImpactedFile):
        say((item.path, "cyan"), "  ", ("; ".join(item.reasons), "dim"), indent=2)
    else:
        say(item, indent=2)


def _show_code(glimpse: Glimpse) -> None:
    hit, memories, _ = glimpse
    say((f"{hit.path}:{hit.line}", "cyan"), "  ", (hit.name, "bold"), (f"  {hit.kind}", "dim"))
    if hit.doc and hit.doc[:20] not in " ".join(hit.snippet.split()):
        say((hit.doc, "italic"), indent=4)
    say(hit.snippet, indent=4)
    for title, names in (("called by", hit.callers), ("calls", hit.callees)):
        if names:
            say((f"{title} {', '.join(names)}", "dim"), indent=2)
    for each in memories.items:
        marks = ", ".join([each.kind, *labels(each)])
        say((f"{short(each.id)} ({marks}) {each.text}", "green"), indent=2)
    if memories.rest:
        say((memories.rest, "green"), indent=2)


def _abridged(item: Item) -> Item:
    return item._replace(memory=abridged(item.memory)) if isinstance(item, Remarked) else item


def _printed(item: Item) -> str:
    with redirect_stdout(io.StringIO()) as output:
        _show(_abridged(item))
    return output.getvalue()
