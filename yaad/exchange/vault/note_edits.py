"""From the notes to the journal. Each change goes through the same pipeline as any write."""

import json
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from yaad.code.git import Git
from yaad.exchange.markdown import parse
from yaad.exchange.vault.note_files import Content, NoteFile
from yaad.exchange.vault.titles import Names
from yaad.exchange.written_dates import read_date
from yaad.model.errors import InvalidInput
from yaad.model.relations import Link
from yaad.write import edits, revisions
from yaad.write.ledger import writing
from yaad.write.notes import make_note
from yaad.write.pipeline import Pipeline

T = TypeVar("T")
Edge = tuple[str, str]  # a relation, and the id of its target

# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[^\s\u3000-\u9fff]+\s*|.", re.DOTALL)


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
    text = _merge_text(base.text, ours.text, theirs.text)
    merged = Content(
        text or ours.text,
        _merge_value(base.kind, ours.kind, theirs.kind),
        _merge_list(base.tags, ours.tags, theirs.tags),
        _merge_list(base.about, ours.about, theirs.about),
        _merge_value(base.pinned, ours.pinned, theirs.pinned),
        _merge_value(base.private, ours.private, theirs.private),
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


def _merge_value(base: T, ours: T, theirs: T) -> T:
    """Theirs, if they changed it."""
    return ours if theirs == base else theirs


def _merge_list(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    kept = [each for each in ours if each in theirs or each not in base]
    return kept + [each for each in theirs if each not in base and each not in ours]


def _merge_text(base: str, ours: str, theirs: str) -> str | None:
    """None when both changed the same or neighbouring words, or git is not installed."""
    if base in (ours, theirs) or ours == theirs:
        return _merge_value(base, ours, theirs)
    # A word at a time, since a memory is often one line.
    with TemporaryDirectory(prefix="yaad-") as name:
        folder, sides = Path(name), {"ours": ours, "base": base, "theirs": theirs}
        for side, text in sides.items():
            words = _WORD.findall(f"{text} ")
            (folder / side).write_bytes("".join(f"{json.dumps(each)}\n" for each in words).encode())
        merged = Git(folder, folder).run("merge-file", "--stdout", "--quiet", *sides)
    return None if merged is None else "".join(map(json.loads, merged.splitlines())).strip()
