"""A workspace's memories as one Markdown document, to read or to hand over."""

from yaad.exchange.output import write_export
from yaad.exchange.vault.note_files import Content
from yaad.exchange.vault.snapshot import Snapshot, is_raw
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import KINDS
from yaad.model.operations import to_datetime
from yaad.model.reports import Exported
from yaad.store.journals import Journals
from yaad.text.descriptions import counted, one_line, printable, short

_HEADER = "<!-- Written by `yaad export --format markdown` -->"
_FACT_CHARACTERS = 1000


def export(journals: Journals, output: object, scope: str, all_workspaces: bool) -> Exported:
    if all_workspaces:
        raise InvalidInput("A document holds one workspace. Export each, or use the jsonl format.")
    journal = Snapshot(journals, one_of("scope", scope, ("project", "user")))
    shown = {
        id: entry
        for id, entry in sorted(journal.entries.items(), key=lambda each: each[1].at)
        if not (entry.forgotten or entry.private or is_raw(entry))
    }
    name = "your projects" if scope == "user" else one_line(journals.locations.root.name, 200)
    parts = [_HEADER, f"# Memory of {name}"]
    for kind in dict.fromkeys([*KINDS, *(entry.kind for entry in shown.values())]):
        if entries := [entry for entry in shown.values() if entry.kind == kind]:
            parts += [f"## {kind.capitalize()}", *(_section(e, journal, shown) for e in entries)]
    notes = []
    if left_out := len(journal.entries) - len(shown):
        notes.append(f"Left out {counted(left_out, 'memory')}: archived, private or of a session.")
    text = "\n\n".join(parts) + "\n"
    path = write_export(journals, output, text, ".md", _HEADER)
    return Exported(path, 0, notes, len(shown))


def _section(entry: Entry, journal: Snapshot, shown: dict[str, Entry]) -> str:
    """The text is quoted, so that its own headings and open code fences end with it."""
    content = Content.of(entry)
    state = [entry.status] * (entry.status != "active") + ["pinned"] * entry.pinned
    facts = [", ".join([to_datetime(entry.at).date().isoformat(), *state])]
    facts += [f"about `{target}`" for target in content.about]
    facts += [f"tags: {', '.join(entry.tags)}"] if entry.tags else []
    facts += [f"avoid: {', '.join(entry.avoid)}"] if entry.avoid else []
    facts += [
        f"{link.label or link.relation} [{short(link.target)}](#{short(link.target)})"
        for link in journal.links[entry.id]
        if link.target in shown
    ]
    quoted = "\n".join(f"> {line}".rstrip() for line in printable(content.text).split("\n"))
    listed = "\n".join(f"- {one_line(fact, _FACT_CHARACTERS)}" for fact in facts)
    return f"### {short(entry.id)}\n\n{quoted}\n\n{listed}"
