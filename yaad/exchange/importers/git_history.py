"""Git history: reverts, and the fixes and decisions whose message gives a reason."""

import re
from collections.abc import Iterator

from yaad.code.git import Git
from yaad.code.history import History, Message
from yaad.code.workbench import Workbench
from yaad.exchange.importers import trailers
from yaad.exchange.importers.commits import changed_code, code_in
from yaad.exchange.importers.source_files import Record, shortened
from yaad.exchange.tally import Tally
from yaad.model.kinds import COMMIT_SOURCE
from yaad.model.progress import tracked
from yaad.text.commit_messages import REASON, as_a_note, is_routine

NAME = "commit"
_READ, _KEPT = 4000, 100  # the newest of each
_MOST_FILES = 12  # a sweeping change says little about any one place
_BODY_CHARACTERS = 700
_AN_EXPLANATION = 20  # words
_REVERT = re.compile(r"revert\b", re.I)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
# In a subject, the weaker cues mostly say what was done.
_BECAUSE = re.compile(r"\b(?:because|since(?! v?\d)|so that|otherwise)\b|因为", re.I)
_FIX = re.compile(r"\b(?:(?:bug|hot)?fix(?:e[sd])?|bug|crash|regression|leak|race)\b|修复", re.I)


def recent(git: Git) -> list[Message]:
    return History(git).messages(f"--max-count={_READ}", "HEAD")


def why_not(message: Message) -> str:
    """Why a commit is not worth keeping, as far as its message tells."""
    subject, body = as_a_note(message.text)
    if message.is_merge:
        return "a merge"
    if is_routine(subject) or message.author.endswith("[bot]"):
        return "a routine commit"
    words = " ".join(body).split()
    is_explained_fix = _FIX.search(subject) and len(words) >= _AN_EXPLANATION
    is_reasoned = _BECAUSE.search(subject) or REASON.search(" ".join([".", *words]))
    if _REVERT.match(subject) or is_explained_fix or is_reasoned:
        return ""
    return "a commit that gives no reason"


def read(bench: Workbench, tally: Tally) -> Iterator[Record]:
    found = recent(bench.git)
    commits = {
        each.id: each for each in History(bench.git).log(f"--max-count={_READ}", "HEAD", "--")
    }
    renamed: dict[str, str] = {}  # to today's path, from the path at the commit in hand
    undone: list[str] = []
    kept = 0
    for message in tracked(found, len(found), "Reading history", bench.progress):
        changes = commits[message.id].changes if message.id in commits else []
        code = code_in(changes)
        about: list[str] = []
        if message.id.startswith(tuple(undone)):
            reason = "a commit that was reverted"
        elif stated := list(trailers.read(bench, message, changes, renamed)):
            yield from stated
            reason = ""
        elif reason := why_not(message):
            pass
        elif not code or len(code) > _MOST_FILES:
            reason = "a sweeping commit" if code else "a commit that changes no code"
        elif kept == _KEPT:
            reason = f"a commit older than the newest {_KEPT} kept"
        elif (about := changed_code(bench, code, renamed)) or not any(e.new for e in code):
            kept += 1
            yield _record(message, about)
        else:
            reason = "a commit whose code is gone"
        if reason:
            tally.skipped[reason] += 1
        if not message.id.startswith(tuple(undone)):
            undone += _REVERTED.findall(message.text)
        moves = (each for each in changes if each.old_path != each.path)
        renamed |= {each.old_path: renamed.get(each.path, each.path) for each in moves}


def _record(message: Message, about: list[str]) -> Record:
    first, paragraphs = as_a_note(message.text)
    is_fix = _FIX.search(first) and not _REVERT.match(first)
    return Record(
        f"{COMMIT_SOURCE}{message.id}",
        f"{first}\n\n{shortened(paragraphs, _BODY_CHARACTERS)}",
        message.at,
        {"kind": "bug" if is_fix else "decision", "author": message.author or None},
        about=about,
    )
