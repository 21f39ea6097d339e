"""The fast stream: turns and tool events go to the journal, and wait for no model or graph."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from yaad.model import limits
from yaad.model.arguments import check_list, check_optional, check_path
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import OUTCOMES
from yaad.model.operations import Operation, digest, now
from yaad.model.records import Observed
from yaad.model.wording import wording
from yaad.store.journals import Journals
from yaad.store.spool import Spool
from yaad.store.usage import Usage
from yaad.text.fence import unfenced
from yaad.write.ledger import Ledger, writing
from yaad.write.notes import Note, make_note
from yaad.write.reconciliation import reconcile

_KEPT_CHARACTERS = 4000
_REPEAT_WITHIN = 3600 * 10**6
_LOOKS_BACK = 200  # operations
_FILLER = frozenset(
    """ok okay k yes yeah yep no nope sure thanks thank thx ty you please hi hello hey bye lol hmm
    um uh great good nice cool fine done continue go on ahead proceed got it sounds looks lgtm
    好 好的 是 是的 对 嗯 谢谢 继续 你好 可以""".split()
)
_OWN_TOOL = re.compile(r"\W*+(?:\S*/)?yaad (?:recall|context|show|list|impact|stale|why|session)\b")
_wording = lru_cache(2 * _LOOKS_BACK)(wording)


def observe(
    journals: Journals,
    usage: Usage,
    session: str,
    text: str,
    *,
    role: str | None,
    action: str | None,
    outcome: str | None,
    files: Sequence[object],
) -> Observed:
    note = _event(journals, session, text, role, action, outcome, files)
    if isinstance(note, str):
        return Observed(None, note)
    with writing(journals, note.scope) as ledger:
        if _is_repeat(_recent(ledger), ledger.workspace, note):
            return Observed(None, "a repeat")
        memory_id, _ = reconcile(ledger, note)
    usage.note_session(session, ended=False)
    return Observed(memory_id)


def take_in(journals: Journals) -> None:
    """Move what hooks have spooled to the journal, for every workspace. Safe to kill and repeat."""
    for spool in map(Spool, journals.locations.hook_files.spools):
        if not (events := spool.events()):
            continue
        notes = {name: note for name, e in events.items() if (note := _spooled(journals, e))}
        began: dict[tuple[str, str], int] = {}
        with writing(journals, "project") as ledger:
            recent = _recent(ledger)
            for name, note in notes.items():
                ledger.workspace, id = events[name]["workspace"], digest(name)
                if not (ledger.writer.about([id]) or _is_repeat(recent, ledger.workspace, note)):
                    reconcile(ledger, note, new_id=id)
                    recent += ledger.writer.about([id])
                    began.setdefault((ledger.workspace, note.session or ""), note.at or 0)
        for (workspace, session), at in began.items():
            usage = Usage(journals.locations.usage, journals.project, workspace)
            usage.note_session(session, ended=False, started=at)
        for name in events:
            spool.remove(name)


def _spooled(journals: Journals, event: dict[str, Any]) -> Note | None:
    text, role, action, outcome = map(event.get, ("text", "role", "action", "outcome"))
    with suppress(InvalidInput):
        note = _event(
            journals, event["session"], text, role, action, outcome, event.get("files", ())
        )
        if isinstance(note, Note):
            return replace(note, at=event["at"])
    return None


def _event(
    journals: Journals,
    session: str,
    text: object,
    role: object,
    action: object,
    outcome: object,
    files: Sequence[object],
) -> Note | str:
    """Or why it is dropped."""
    if not isinstance(text, str):
        raise InvalidInput(f"The text is a {type(text).__name__}. Give a string.")
    details = {
        "action": check_optional("action", action),
        "outcome": None if outcome is None else one_of("outcome", outcome, OUTCOMES),
        "files": _inside(journals.locations.root, check_list("files", files, limits.ANCHORS)),
    }
    said = unfenced(text).replace("\0", "").encode(errors="replace").decode()
    if text.strip() and (not said or (action and _OWN_TOOL.match(said))):
        return "yaad's own output"
    if all(word[0] in _FILLER for word in re.finditer(r"\w+", said.casefold())):
        return "noise"
    metadata = {name: value for name, value in details.items() if value}
    given = {"kind": "event", "session": session, "role": role, "metadata": metadata}
    make_note({"text": "…", **given})  # a bad argument raises here, and is not taken for a secret
    try:  # before the cut, which could leave half of a secret unrecognised
        note = make_note({"text": said[: limits.TEXT_CHARACTERS // 2], **given})
    except InvalidInput:
        return "nothing but a secret"
    if len(note.text) > _KEPT_CHARACTERS:
        note.text = f"{note.text[: _KEPT_CHARACTERS - 1]}…"
    return note


def _recent(ledger: Ledger) -> list[Operation]:
    reached = ledger.writer.position().seq
    return ledger.writer.batch(max(0, reached - _LOOKS_BACK), _LOOKS_BACK)[0]


def _is_repeat(recent: list[Operation], workspace: str, note: Note) -> bool:
    """Whether the session just saw the same. A new outcome of the same action is news."""
    attempt = _wording(note.text.partition("\n")[0])
    for op in reversed(recent[-_LOOKS_BACK:]):
        seen = op.body if op.type == "remember" and op.body.get("kind") == "event" else {}
        is_ours = (seen.get("workspace", ""), seen.get("session")) == (workspace, note.session)
        if is_ours and _wording(seen["text"].partition("\n")[0]) == attempt:
            is_same = (seen.get("role"), seen.get("metadata", {})) == (note.role, note.metadata)
            is_recent = (note.at or now()) - op.at < _REPEAT_WITHIN
            return is_same and is_recent and wording(seen["text"]) == wording(note.text)
    return False


def _inside(root: Path, files: list[object]) -> list[str]:
    """From the root. Those outside the project are left out."""
    found = []
    for file in files:
        with suppress(ValueError):
            found.append((root / check_path(file)).resolve().relative_to(root).as_posix())
    return list(dict.fromkeys(found))
