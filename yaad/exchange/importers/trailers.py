"""`Decision:`, `Convention:` and `Bug:` lines in a commit's message."""

import re
from collections.abc import Iterator, Mapping, Sequence

from yaad.code.git import FileChange
from yaad.code.history import History, Message
from yaad.code.workbench import Workbench
from yaad.exchange.importers.commits import changed_code, code_in
from yaad.exchange.importers.source_files import Record
from yaad.model.operations import digest
from yaad.model.wording import wording

_TRAILER = re.compile(r"(?im)^(decision|convention|bug):[ \t]*(\S.*(?:\n[ \t]+\S.*)*)")
# Many projects write `Bug: 4711` to name a ticket.
_TICKET = re.compile(r"(?i)\A(?>[!-~]*?[\d/])[!-~]*|none")
_MADE_HERE = re.compile(
    r"commit|cherry-pick|revert|.*\((?:pick|reword|edit|squash|fixup|continue)\)"
)
_REFLOG, _STANDING = 50, 500


def read(
    bench: Workbench, message: Message, changes: Sequence[FileChange], renamed: Mapping[str, str]
) -> Iterator[Record]:
    for source, (kind, text) in stated_in(message).items():
        # A convention outlives the lines that first followed it.
        about = [] if kind == "convention" else changed_code(bench, code_in(changes), renamed)
        fields = {"kind": kind, "author": message.author or None}
        yield Record(source, text, message.at, fields, {"commit": message.id}, about)


def made_here(bench: Workbench) -> tuple[list[Record], set[str]]:
    """The trailers of commits lately made in this checkout, and the sources of those amended away.

    The reflog leaves out what was only fetched or checked out, which may be a stranger's.
    """
    history = History(bench.git)
    reflog = history.messages("--walk-reflogs", f"--max-count={_REFLOG}", "HEAD")
    own = {each.id: each for each in reflog if _MADE_HERE.match(each.action) and stated_in(each)}
    if not own:
        return [], set()
    standing = history.messages(f"--max-count={_STANDING}", "--branches", "HEAD")
    # Amending and rebasing keep a commit's author and date.
    stamps, ids = {(each.author, each.at) for each in standing}, {each.id for each in standing}
    live = {source for each in standing for source in stated_in(each)}
    records, withdrawn = [], set()
    for message in own.values():
        stated = set(stated_in(message))
        gone = (
            stated - live
            if message.id not in ids and (message.author, message.at) in stamps
            else set()
        )
        withdrawn |= gone
        changes = [c for commit in history.log("-1", message.id, "--") for c in commit.changes]
        records += [each for each in read(bench, message, changes, {}) if each.source not in gone]
    return records, withdrawn


def stated_in(message: Message) -> dict[str, tuple[str, str]]:
    """By source. The words make that, because amending and rebasing change the commit's id."""
    body = message.text.partition("\n")[2]
    found = [(kind.lower(), " ".join(text.split())) for kind, text in _TRAILER.findall(body)]
    return {
        f"trailer:{digest(kind, wording(text))}": (kind, text)
        for kind, text in found
        if not all(map(_TICKET.fullmatch, text.split()))
    }
