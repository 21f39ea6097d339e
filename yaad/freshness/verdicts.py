"""Compares an anchor's accepted snapshots with the checkout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from yaad.code.workbench import Workbench
from yaad.freshness.lineage import Lineage
from yaad.freshness.whereabouts import matches, renamed, unique_match
from yaad.model.entry import Snapshot
from yaad.model.operations import to_datetime
from yaad.model.outline import Print, short_name
from yaad.model.records import Anchor, Change


@dataclass(frozen=True)
class Verdict:
    """`freshness` is what the anchor makes of its memory; `evidence` identifies today's code."""

    anchor: Anchor
    freshness: str = "fresh"
    evidence: str = ""


def judge(bench: Workbench, accepted: Sequence[Snapshot]) -> Verdict:
    latest = accepted[-1]
    if latest.tie == "area":
        if bench.checkout.has_area(latest.path):
            return Verdict(Anchor(latest.path, None, "unchanged"))
        return _outrun(bench, accepted, latest.path, None)

    for snapshot in reversed(accepted):
        version = bench.today(snapshot.path)
        if version and (
            version.name == snapshot.file_hash
            or matches(bench.print(version, snapshot.symbol), accepted)
        ):
            return Verdict(Anchor(snapshot.path, snapshot.symbol, "unchanged"))

    accepted = [_comparable(bench, snapshot) for snapshot in accepted]
    path = latest.path if bench.today(latest.path) else renamed(bench, latest) or latest.path
    found = bench.print(bench.today(path), latest.symbol)
    if matches(found, accepted):
        return Verdict(Anchor(path, latest.symbol, "unchanged" if path == latest.path else "moved"))
    if found is None and (place := unique_match(bench, accepted, path)):
        return Verdict(Anchor(*place, "moved"))
    if _cannot_tell(bench, accepted, path, found):
        return Verdict(Anchor(path, latest.symbol, "unknown"))
    return _outrun(bench, accepted, path, found)


def _outrun(
    bench: Workbench, accepted: Sequence[Snapshot], path: str, found: Print | None
) -> Verdict:
    latest = accepted[-1]
    state = "changed" if found else "gone"
    if not found and any(each.absent for each in accepted):
        return Verdict(Anchor(path, latest.symbol, state))
    evidence = found.fingerprint if found else "gone"
    lineage = Lineage(bench, accepted, path)
    if lineage.is_elsewhere():
        return Verdict(Anchor(path, latest.symbol, "elsewhere"))

    def last_change() -> list[object]:
        commit = lineage.last_change()
        return [commit.id, commit.author, commit.subject, commit.at] if commit else []

    question = ("last change", repr(latest), path, evidence, bench.git.head or "")
    change = Change(
        "gone" if not found else "body" if found.signature == latest.signature else "signature"
    )
    if commit := bench.recalled(question, last_change):
        change = Change(
            change.what, commit[0], commit[1], commit[2], to_datetime(commit[3] * 10**6)
        )
    only_named = found and all(each.tie == "named" for each in accepted)
    anchor = Anchor(path, latest.symbol, state, change)
    return Verdict(anchor, "suspect" if only_named else "stale", evidence)


def _comparable(bench: Workbench, snapshot: Snapshot) -> Snapshot:
    """A snapshot taken with another grammar, fingerprinted again if git still has its text."""
    today = bench.print(bench.today(snapshot.path), snapshot.symbol)
    if today is None or today.scheme == snapshot.scheme:
        return snapshot
    version = bench.at_commit(bench.git.known(snapshot.commit), snapshot.path)
    then = bench.print(version, snapshot.symbol)
    if then and then.text_hash == snapshot.text_hash:
        return replace(snapshot, **then._asdict())
    return snapshot


def _cannot_tell(
    bench: Workbench, accepted: Sequence[Snapshot], path: str, found: Print | None
) -> bool:
    symbol = accepted[-1].symbol
    if found:
        # A file renamed into another language was rewritten, whatever the schemes say.
        comparable = any(each.scheme in (found.scheme, "") for each in accepted)
        return not comparable and path == accepted[-1].path
    version = bench.today(path)
    if not (version and symbol) or short_name(symbol).encode() not in version.data:
        return False
    syntax = bench.syntax(version)
    return syntax is None or syntax.root.has_error  # half-way through an edit, it may be there
