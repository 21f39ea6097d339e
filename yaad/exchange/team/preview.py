"""What the shared folder would add to the journal, read without storing any of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from yaad.code.version import Version
from yaad.config.files import decode
from yaad.exchange.team.shared_files import alteration, promised_id
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.fold import fold
from yaad.store.journals import Journals
from yaad.text.descriptions import counted
from yaad.text.redaction import Redactor


def preview(journals: Journals, files: Mapping[str, Version]) -> tuple[dict[str, Entry], list[str]]:
    """The memories that these files, by name, add or alter; and a note on any that are unfit."""
    if journals.workspace or not files:
        return {}, []
    with journals.project.read() as reader:
        ids = reader.ids()
        unread = {
            n: f for n, f in files.items() if n.endswith(".json") and promised_id(n) not in ids
        }
        stored = reader.since() if unread else []
    if not unread:
        return {}, []
    # Here, since they are slow to load and a clone that is in step never needs them.
    from yaad.exchange.arrivals import is_from_the_future, read_line
    from yaad.exchange.team.policy import check_incoming

    known, redactor, news = fold(stored), Redactor(), []
    for name, file in unread.items():
        with suppress(InvalidInput):
            if not alteration(name, text := decode(file.data), None):
                check_incoming(op := read_line(text, redactor), known)
                news += [] if is_from_the_future(op) else [replace(op, channel="git")]
    state = fold([*news, *stored])
    entries = {
        id: state.entries.get(id) or Entry(id, forgotten=True) for op in news for id in op.ends
    }
    skipped = counted(len(unread) - len(news), "file")
    note = f"Skipped {skipped} in .yaad/shared. `yaad sync --dry-run` says why."
    return entries, [note] * (len(unread) > len(news))
