"""From the notes to the journal. Each change goes through the same pipeline as any write."""

from dataclasses import replace

from yaad.exchange.markdown import parse, read_date
from yaad.exchange.vault.merges import merge_list, merge_text, merge_value
from yaad.exchange.vault.note_files import Content, NoteFile
from yaad.exchange.vault.titles import Names
from yaad.model.errors import InvalidInput
from yaad.model.relations import Link
from yaad.write import edits, revisions
from yaad.write.ledger import writing
from yaad.write.notes import make_note
from yaad.write.pipeline import Pipeline

Edge = tuple[str, str]  # a relation, and the id of its target


def arguments_for(note: NoteFile) -> dict[str, object]:
    """What to remember of a new note. Raises if that would be refused."""
    content = note.content()
    if content.kind == "event":
        raise InvalidInput("Events are not kept in a vault. Give it another kind.")
    date = note.document.field("created", "date")
    given = {**vars(content), "kind": content.kind or None, "at": read_date(date) if date else None}
    make_note(given)
    return given


def revise(pipeline: Pipeline, id: str, base: Content, theirs: Content) -> bool:
    """Apply what the note changed of `base`. False if its text had to become a second memory."""
    ours = Content.of(pipeline.journals.find(id))
    text = merge_text(base.text, ours.text, theirs.text)
    merged = Content(
        text or ours.text,
        merge_value(base.kind, ours.kind, theirs.kind),
        merge_list(base.tags, ours.tags, theirs.tags),
        merge_list(base.about, ours.about, theirs.about),
        merge_value(base.pinned, ours.pinned, theirs.pinned),
        merge_value(base.private, ours.private, theirs.private),
    )
    changes = {name: value for name, value in vars(merged).items() if value != getattr(ours, name)}
    if fields := {name: value for name, value in changes.items() if name != "pinned"}:
        revisions.revise(pipeline, id, fields)
    if "pinned" in changes:
        edits.switch(pipeline.journals, id, "pin" if merged.pinned else "unpin")
    is_known = make_note({"text": theirs.text}).text == ours.text  # less its secrets
    if not text and not is_known:
        _keep_beside(pipeline, id, replace(merged, text=theirs.text, about=[], pinned=False))
    return bool(text) or is_known


def links_of(note: NoteFile, names: Names) -> tuple[set[Edge], list[tuple[str, str]]]:
    """The links among its properties that reach a memory, and as written, those that do not."""
    found = [(relation, name, names.find(name)) for relation, name in note.links()]
    edges = {(relation, id) for relation, _, id in found if id}
    return edges, [(relation, name) for relation, name, id in found if not id]


def mentioned(text: str, names: Names) -> set[Edge]:
    links = parse(f"text\n\n{text}").links if "[" in text else []  # the text has no front matter
    return {("relates_to", id) for name in links if (id := names.find(name))}


def _keep_beside(pipeline: Pipeline, id: str, content: Content) -> None:
    """It is `derived_from` the other, whose words it shares, so that a purge reaches both."""
    given = {**vars(content), "role": "user"}
    if (rival := pipeline.remember(given).memory.id) != id:
        with writing(pipeline.journals, "project") as ledger:
            known = {(each.relation, each.target) for each in ledger.links_of(rival)}
            for relation in ("derived_from", "contradicts"):
                if (relation, id) not in known:
                    ledger.link(Link(rival, relation, id))
