"""Finds where anchored code went: a git rename, or a unique match of its body."""

from collections.abc import Sequence

from yaad.code.statements import Statement
from yaad.code.workbench import Workbench
from yaad.model.entry import Snapshot
from yaad.model.outline import Print, parent_name, short_name

Place = tuple[str, str | None]

_MAX_CANDIDATES = 40
_LIKE_AN_HEIR = 0.65  # the share of tokens in common
_SAME_NAME = 0.3


def matches(found: Print | None, accepted: Sequence[Snapshot]) -> bool:
    return found is not None and any(
        found.text_hash == snapshot.text_hash
        or (found.scheme, found.fingerprint) == (snapshot.scheme, snapshot.fingerprint)
        for snapshot in accepted
    )


def renamed(bench: Workbench, snapshot: Snapshot) -> str | None:
    """The file's path today, if it has left the snapshot's and git can follow it."""
    commit = bench.git.known(snapshot.commit)
    path = snapshot.path
    # Commit by commit, since a file that was renamed and later rewritten resembles nothing.
    since = f"{commit}..{bench.git.tip}" if commit else bench.git.tip
    history = bench.git.log("--diff-filter=R", "--max-count=1000", since, "--")
    changes = [change for each in reversed(history) for change in each.changes]
    for change in [*changes, *bench.git.differences(bench.git.tip)]:
        if change.old_path == path:
            path = change.path
    return path if path != snapshot.path and bench.today(path) else None


def unique_match(bench: Workbench, accepted: Sequence[Snapshot], path: str) -> Place | None:
    """The one new place that holds the anchored code, which is no longer at `path`."""
    latest = accepted[-1]
    commit = bench.git.known(latest.commit)
    found = [
        (other, symbol)
        for other, symbol in _candidates(bench, latest, path)
        if _is_same(bench.print(bench.today(other), symbol), accepted)
        # A twin that was there all along is not where this one went.
        and not bench.print(bench.at_commit(commit, other), symbol)
    ]
    return found[0] if len(found) == 1 else None


def heir(bench: Workbench, gone: Snapshot, old: Sequence[Statement]) -> Place | None:
    """The symbol that is most like one that was moved or renamed, and edited on the way."""
    if not (gone.symbol and old):
        return None
    index, commit = bench.current_index(), bench.git.known(gone.commit)
    name, tokens = short_name(gone.symbol), {token for each in old for token in each.tokens}
    then = bench.syntax(bench.at_commit(commit, gone.path))
    arrivals = [p for p in index.symbols("path", [gone.path]) if then and p[1] not in then.sites]
    owner = bench.statements(bench.today(gone.path), parent_name(gone.symbol) or gone.symbol)
    bases = {token for each in owner[:2] for token in each.tokens}
    likeness = {}
    for path, symbol in [*namesakes(bench, gone), *arrivals[:_MAX_CANDIDATES]]:
        others = {
            token for each in bench.statements(bench.today(path), symbol) for token in each.tokens
        }
        share = len(tokens & others) / len(tokens | others)
        is_new = not bench.print(bench.at_commit(commit, path), symbol)
        if is_new or path == gone.path:  # a twin in another file was there all along
            is_namesake = short_name(symbol).lstrip("_") == name.lstrip("_")
            is_kin = symbol == gone.symbol or parent_name(symbol) in bases
            likeness[path, symbol] = share + _SAME_NAME * is_namesake * (1 + is_kin)
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= _LIKE_AN_HEIR else None


def namesakes(bench: Workbench, gone: Snapshot) -> list[tuple[str, str]]:
    """The symbols in any file that may be its heir, likeliest first."""
    if not (name := short_name(gone.symbol or "")):
        return []
    found = bench.current_index().symbols("short", {name, f"_{name}", name.lstrip("_")})
    found.sort(key=lambda place: (place[1] != gone.symbol, place[0] != gone.path))
    return found[:_MAX_CANDIDATES]


def _is_same(found: Print | None, accepted: Sequence[Snapshot]) -> bool:
    renamed_only = found is not None and found.body and found.body in {s.body for s in accepted}
    return bool(renamed_only) or matches(found, accepted)


def _candidates(bench: Workbench, latest: Snapshot, path: str) -> list[Place]:
    index = bench.current_index()
    if not latest.symbol:
        states = index.states().items()
        return [(other, None) for other, state in states if state.hash == latest.file_hash]
    places = index.symbols("short", [short_name(latest.symbol)])
    if len(places) > _MAX_CANDIDATES:
        places = [place for place in places if place[1] == latest.symbol][:_MAX_CANDIDATES]
    if latest.body:
        places += index.symbols("path", [path])
        then = bench.syntax(bench.at_commit(bench.git.known(latest.commit), latest.path))
        if then and (sites := then.sites.get(latest.symbol)):
            places += index.symbols("shape", [then.shape(sites[0])])[:_MAX_CANDIDATES]
    return list(dict.fromkeys(places))
