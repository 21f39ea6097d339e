"""Which symbols differ between two versions of the code."""

from typing import NamedTuple

from yaad.code.fingerprint import print_of_symbol
from yaad.code.git import FileChange, Git
from yaad.code.orphans import Vanished
from yaad.code.syntax import Syntax
from yaad.code.targets import Target
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.model.errors import InvalidInput, NotFound


class Span(NamedTuple):
    """Two commits. Without a `tip` it ends at the working tree.

    It `lacks_fork` if it was to begin where two branches parted, and git cannot tell where that is.
    """

    base: str
    tip: str | None
    lacks_fork: bool = False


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


def _file_changes(git: Git, span: str | None) -> list[tuple[FileChange, bool]]:
    if span is None:
        return [(each, False) for each in git.differences(git.head or git.empty_tree, "--cached")]
    base, tip, _ = read_span(git, span)
    if tip is None:
        return [(change, True) for change in git.differences(base)]
    return [(change, False) for change in git.differences_between(base, tip)]


def read_span(git: Git, span: str) -> Span:
    """As `git diff` reads it."""
    start, dots, end = span.partition("..." if "..." in span else "..")
    base, tip = _commit(git, start), _commit(git, end) if dots else None
    fork = git.line("merge-base", base, tip) if tip and dots == "..." else base
    return Span(fork or base, tip, lacks_fork=not fork)


def _commit(git: Git, name: str) -> str:
    if commit := git.commit_id(name or "HEAD"):
        return commit
    shallow = " This clone is shallow, and lacks history: `git fetch --unshallow` gets it."
    raise NotFound(
        f"git knows no commit {name!r}. Give a range such as main...HEAD, and fetch it first."
        + shallow * git.is_shallow
    )


def narrowed(
    bench: Workbench, path: str, before: Version | None, after: Version | None
) -> list[Target]:
    old, new = bench.syntax(before), bench.syntax(after)
    if old is None or new is None or new.is_embedded:  # its template may have changed too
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
