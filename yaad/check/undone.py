"""Lines that a bug fix took out, and that a change puts back where they were."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from yaad.check.change import Change
from yaad.check.past import Earlier, Past
from yaad.code.concordance import CODE, standing
from yaad.code.version import Version
from yaad.model.records import Finding
from yaad.text.descriptions import one_line
from yaad.text.redaction import Redactor

_COMMITS = 200  # of one file
_CUES = "fix|bug|crash|regression|leak|race|security|vulnerab|CVE-|修复"  # git's quick first look
_FIX = re.compile(
    r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|crash(?:es)?|regression|leaks?|race|security"
    r"|vulnerab\w+|CVE)\b|修复"
)
_CLOSES_A_BUG = re.compile(r"(?im)^fix(?:e[sd])?:? (?:\S{0,80}#|https?:)")
_NO_FIX = re.compile(
    r"(?i)^\W*(?:revert|merge|bump|release|chore|docs?|style|tests?|ci|build|feat|refactor|perf)\b"
    r"|\b(?:typos?|spelling|whitespace|formatting|lint\w*|flake8|pep ?8|mypy|typing|docstrings?)\b"
)
# Lines that say nothing of a bug by themselves: comments, imports and punctuation.
_IDLE = re.compile(
    r"\W*$|\s*(?:#(?!\w|\[)|//|/\*|\*\s|--\s|(?:import|from \S+ import|use|using)\s|\"[\w./-]+\"$)"
    r"|\W*(?:else|try|end|pass)\W*$"
)
_PATCHES = (
    *("log", "--no-walk=unsorted", "--format=%x00%H%n%B%x00", "--encoding=UTF-8", "--no-notes"),
    *("--patch", "--unified=3", "--diff-filter=M", "--no-ext-diff", "--no-textconv"),
    *("--regexp-ignore-case", "--extended-regexp", f"--grep={_CUES}"),
)
_AT_ONCE = 16


class _Removal(NamedTuple):
    """Lines that a fix took out, those that it put there, and the two that stood around them."""

    lines: list[str]
    instead: list[str]
    around: tuple[str, str]


class _Edit:
    """How a change alters one file. Lines are compared without their spaces."""

    def __init__(self, before: Version, after: Version) -> None:
        self.before, self.after = before, after
        old, new = Counter(_telling(before.lines)), Counter(_telling(after.lines))
        self.added, self.removed = new - old, old - new

    def restores(self, removal: _Removal) -> int | None:
        """The line at which it does."""
        if not (removal.lines and all(line in self.added for line in removal.lines)):
            return None
        numbered = enumerate(self.after.lines, 1)
        numbers, lines = zip(
            *((n, x) for n, text in numbered for x in _telling([text])), strict=True
        )
        padded, size = ["", *lines, ""], len(removal.lines)
        is_swapped = any(line in self.removed for line in removal.instead)
        fits = []
        for at in range(len(lines) - size + 1):
            if lines[at] == removal.lines[0] and padded[at + 1 : at + size + 1] == removal.lines:
                around = zip(removal.around, (padded[at], padded[at + size + 1]), strict=True)
                fits.append((sum(bool(then) and then == now for then, now in around), numbers[at]))
        neighbours, number = max(fits, default=(0, None))
        return number if neighbours or is_swapped else None


def undone(change: Change, past: Past) -> Iterator[Finding]:
    pairs = ((old, new) for old, new in change.files if old and new and old.path in past)
    edits = [_Edit(old, new) for old, new in pairs if standing(new.path) == CODE]
    edits = [each for each in edits if each.added]
    for at in range(0, len(edits), _AT_ONCE):
        batch = edits[at : at + _AT_ONCE]
        questions = [_question(each.before.path, past[each.before.path]) for each in batch]
        for edit, patches in zip(batch, change.working.git.run_together(*questions), strict=True):
            yield from _findings(edit, patches or b"")


def _question(path: str, commits: list[Earlier]) -> tuple[str, ...]:
    recent = commits[:_COMMITS]
    return (*_PATCHES, *(each.id for each in recent), "--", *{each.files[path] for each in recent})


def _findings(edit: _Edit, patches: bytes) -> Iterator[Finding]:
    """One for each fix, and for each line the newest fix."""
    fields, seen = iter(patches.decode(errors="replace").split("\0")[1:]), set()
    for head, patch in zip(fields, fields, strict=False):
        id, subject, *body = head.split("\n")
        is_fix = _FIX.search(subject) or _CLOSES_A_BUG.search("\n".join(body))
        if not is_fix or _NO_FIX.search(subject):
            continue
        line = next(filter(None, map(edit.restores, _removals(patch))), None)
        if line and line not in seen:
            seen.add(line)
            named = one_line(Redactor().text(subject), 200)
            message = f'This puts back what a bug fix took out: {id[:7]} "{named}".'
            yield Finding("undone", "warning", edit.after.path, line, message)


def _removals(patch: str) -> Iterator[_Removal]:
    """Not of lines that the fix only moved."""
    hunks = [each.split("\n")[1:] for each in patch.split("\n@@")[1:]]
    put = set(_telling([line[1:] for hunk in hunks for line in hunk if line[:1] == "+"]))
    for hunk in hunks:
        runs = [list(run) for _, run in groupby(hunk, lambda line: line[:1] in ("-", "+", "\\"))]
        for above, run, below in zip([[], *runs], runs, [*runs[1:], []], strict=False):
            taken, instead = (_telling([x[1:] for x in run if x[:1] == sign]) for sign in "-+")
            if not put.issuperset(taken):
                first, last = (_telling([x[1:] for x in each]) for each in (above, below))
                yield _Removal(taken, instead, ("".join(first[-1:]), "".join(last[:1])))


def _telling(lines: list[str]) -> list[str]:
    kept = (line for line in lines if not _IDLE.match(line.rstrip()))
    return ["".join(line.split()).replace("'", '"').rstrip(",;") for line in kept]
