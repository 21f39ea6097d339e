"""The fast stream: turns and tool events go to the journal, and wait for no model or graph."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from yaad.model import limits
from yaad.model.arguments import check_list, check_optional, check_path
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import OUTCOMES
from yaad.model.operations import now
from yaad.model.records import Observed
from yaad.model.wording import wording
from yaad.store.journals import Journals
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
_OWN_TOOL = re.compile(r"\W*(?:\S*/)?yaad (?:recall|context|show|list|impact|stale|why|session)\b")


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
    if not isinstance(text, str):
        raise InvalidInput(f"The text is a {type(text).__name__}. Give a string.")
    details = {
        "action": check_optional("action", action),
        "outcome": None if outcome is None else one_of("outcome", outcome, OUTCOMES),
        "files": _inside(journals.locations.root, check_list("files", files, limits.ANCHORS)),
    }
    said = unfenced(text).replace("\0", "").encode(errors="replace").decode()
    if text.strip() and (not said or (action and _OWN_TOOL.match(said))):
        return Observed(None, "yaad's own output")
    if all(word[0] in _FILLER for word in re.finditer(r"\w+", said.casefold())):
        return Observed(None, "noise")
    metadata = {name: value for name, value in details.items() if value}
    given = {"kind": "event", "session": session, "role": role, "metadata": metadata}
    make_note({"text": "…", **given})  # a bad argument raises here, and is not taken for a secret
    try:  # before the cut, which could leave half of a secret unrecognised
        note = make_note({"text": said[: limits.TEXT_CHARACTERS // 2], **given})
    except InvalidInput:
        return Observed(None, "nothing but a secret")
    if len(note.text) > _KEPT_CHARACTERS:
        note.text = f"{note.text[: _KEPT_CHARACTERS - 1]}…"
    with writing(journals, note.scope) as ledger:
        if _is_repeat(ledger, note):
            return Observed(None, "a repeat")
        memory_id, _ = reconcile(ledger, note)
    usage.note_session(session, ended=False)
    return Observed(memory_id)


def _is_repeat(ledger: Ledger, note: Note) -> bool:
    """Whether the session just saw the same. A new outcome of the same action is news."""
    reached = ledger.writer.position().seq
    recent, _ = ledger.writer.batch(max(0, reached - _LOOKS_BACK), _LOOKS_BACK)
    attempt = wording(note.text.partition("\n")[0])
    for op in reversed(recent):
        seen = op.body if op.type == "remember" and op.body.get("kind") == "event" else {}
        is_ours = (seen.get("workspace", ""), seen.get("session")) == (
            ledger.workspace,
            note.session,
        )
        if is_ours and wording(seen["text"].partition("\n")[0]) == attempt:
            is_same = (seen.get("role"), seen.get("metadata", {})) == (note.role, note.metadata)
            is_recent = now() - op.at < _REPEAT_WITHIN
            return is_same and is_recent and wording(seen["text"]) == wording(note.text)
    return False


def _inside(root: Path, files: list[object]) -> list[str]:
    """From the root. Those outside the project are left out."""
    found = []
    for file in files:
        with suppress(ValueError):
            found.append((root / check_path(file)).resolve().relative_to(root).as_posix())
    return list(dict.fromkeys(found))
