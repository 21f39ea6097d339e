"""What differs between two versions of the code: which symbols, and the text of the difference."""

import os
import re
from collections.abc import Sequence
from difflib import unified_diff

from yaad.code.fingerprint import print_of_symbol
from yaad.code.git import FileChange, Git
from yaad.code.history import History
from yaad.code.orphans import Vanished
from yaad.code.syntax import Syntax
from yaad.code.targets import Target
from yaad.code.workbench import Version, Workbench
from yaad.config.files import decode, is_binary
from yaad.model.entry import Snapshot
from yaad.model.errors import InvalidInput, NotFound


def changed_targets(bench: Workbench, span: str | None) -> tuple[list[Target], list[Vanished]]:
    """What changed in a range of commits as `git diff` reads it, or with None, what is staged.

    Also the files of that change that the checkout no longer has.
    """
    if not bench.git.works:
        raise InvalidInput("There is no git repository to compare here. Name the files instead.")
    targets, vanished = [], []
    for change, in_working_tree in _file_changes(bench.git, span):
        before = bench.blob(change.old_path, change.old)
        after = bench.today(change.path) if in_working_tree else bench.blob(change.path, change.new)
        if (
            before
            and (after is None or change.old_path != change.path)
            and not bench.today(before.path)
        ):
            vanished.append(Vanished(before, change.path))
        if change.old_path != change.path:
            targets.append(Target(change.path))
        elif bench.fingerprint(before, None) != bench.fingerprint(after, None):
            targets += narrowed(bench, change.path, before, after)
    return targets, vanished


def diff_of_anchor(bench: Workbench, accepted: Sequence[Snapshot], path: str) -> str:
    """From the code that was vouched for, to today's."""
    latest = accepted[-1]
    then = History(bench, accepted, path).accepted_version()
    if then is None:
        return "The version that was anchored is not in git's history."
    before, after = (_lines(bench, version, latest.symbol) for version in (then, bench.today(path)))

    def in_file(start: re.Match[str]) -> str:
        """difflib counts from the symbol's first line."""
        numbers = list(before if start[1] == "-" else after)
        return f"{start[1]}{numbers[int(start[2]) - 1] if numbers else 0}"

    old, new = list(before.values()), list(after.values())
    return "\n".join(
        re.sub(r"([-+])(\d+)", in_file, line) if line.startswith("@@") else line
        for line in unified_diff(old, new, f"a/{then.path}", f"b/{path}", lineterm="")
    )


def _file_changes(git: Git, span: str | None) -> list[tuple[FileChange, bool]]:
    if span is None:
        base = git.head or git.line("hash-object", "-t", "tree", os.devnull) or ""
        return [(change, False) for change in git.differences(base, "--cached")]
    start, dots, end = span.partition("..." if "..." in span else "..")
    base = _commit(git, start)
    if not dots:
        return [(change, True) for change in git.differences(base)]
    tip = _commit(git, end)
    if dots == "...":
        base = git.line("merge-base", base, tip) or base
    return [(change, False) for change in git.differences_between(base, tip)]


def _commit(git: Git, name: str) -> str:
    if commit := git.commit_id(name or "HEAD"):
        return commit
    raise NotFound(
        f"git knows no commit {name!r}. Give a range such as main...HEAD, and fetch it first."
    )


def narrowed(
    bench: Workbench, path: str, before: Version | None, after: Version | None
) -> list[Target]:
    old, new = bench.syntax(before), bench.syntax(after)
    if old is None or new is None:
        return [Target(path)]
    changed = [name for name in {**old.sites, **new.sites} if _differs(old, new, name)]
    innermost = [
        name for name in changed if not any(other.startswith(f"{name}.") for other in changed)
    ]
    return [Target(path, name) for name in innermost] or [Target(path)]


def _differs(old: Syntax, new: Syntax, name: str) -> bool:
    if _source(old, name) == _source(new, name):
        return False
    one, other = print_of_symbol(old, name), print_of_symbol(new, name)
    return not (one and other and one.fingerprint == other.fingerprint)


def _source(syntax: Syntax, name: str) -> list[str]:
    return [syntax.text(node) for site in syntax.sites.get(name, ()) for node in site.extent]


def _lines(bench: Workbench, version: Version | None, symbol: str | None) -> dict[int, str]:
    """By their number in the file."""
    if version is None:
        return {}
    if symbol is None:
        if is_binary(version.data):
            return {1: f"(binary, {version.name})"}
        return dict(enumerate(decode(version.data).splitlines(), 1))
    syntax = bench.syntax(version)
    if syntax is None:
        return {}
    lines = syntax.source.decode().split("\n")
    return {
        row + 1: lines[row]
        for site in syntax.sites.get(symbol, ())
        for row in range(site.extent[0].start_point[0], site.node.end_point[0] + 1)
    }
