"""Compares an anchor's accepted snapshots with the checkout."""

from collections.abc import Sequence
from dataclasses import replace

from yaad.code.workbench import Workbench
from yaad.freshness.lineage import Lineage
from yaad.freshness.whereabouts import matches, renamed, unique_match
from yaad.model.entry import Snapshot
from yaad.model.frozen import Frozen
from yaad.model.outline import Print, short_name
from yaad.model.records import Anchor, Change


class Verdict(Frozen):
    """`freshness` is what the anchor makes of its memory; `evidence` identifies today's code."""

    anchor: Anchor
    lineage: Lineage
    freshness: str = "fresh"
    evidence: str = ""

    @property
    def accepted(self) -> Sequence[Snapshot]:
        return self.lineage.accepted

    @property
    def differs(self) -> bool:
        return self.anchor.change is not None or self.anchor.state == "moved"

    @property
    def is_comparable(self) -> bool:
        return self.differs or (
            self.anchor.state == "unchanged" and self.accepted[-1].tie != "area"
        )


def judge(bench: Workbench, accepted: Sequence[Snapshot]) -> Verdict:
    def verdict(path: str, symbol: str | None, state: str) -> Verdict:
        return Verdict(Anchor(path, symbol, state), Lineage(bench, accepted, path))

    latest = accepted[-1]
    if latest.tie == "area":
        if bench.checkout.has_area(latest.path):
            return verdict(latest.path, None, "unchanged")
        return _outrun(Lineage(bench, accepted, latest.path), None)

    for snapshot in reversed(accepted):
        version = bench.today(snapshot.path)
        if version and (
            version.name == snapshot.file_hash
            or matches(bench.print(version, snapshot.symbol), accepted)
        ):
            return verdict(snapshot.path, snapshot.symbol, "unchanged")

    accepted = [_comparable(bench, snapshot) for snapshot in accepted]
    path = latest.path if bench.today(latest.path) else renamed(bench, latest) or latest.path
    found = bench.print(bench.today(path), latest.symbol)
    if matches(found, accepted):
        return verdict(path, latest.symbol, "unchanged" if path == latest.path else "moved")
    if found is None and (place := unique_match(bench, accepted, path)):
        return verdict(*place, "moved")
    if _cannot_tell(bench, accepted, path, found):
        return verdict(path, latest.symbol, "unknown")
    return _outrun(Lineage(bench, accepted, path), found)


def _outrun(lineage: Lineage, found: Print | None) -> Verdict:
    accepted, latest = lineage.accepted, lineage.accepted[-1]
    anchor = Anchor(lineage.path, latest.symbol, "changed" if found else "gone")
    if not found and any(each.absent for each in accepted):
        return Verdict(anchor, lineage)
    if lineage.is_on_another_branch() or (lineage.is_foreign and not lineage.has_changed_since()):
        return Verdict(replace(anchor, state="elsewhere"), lineage)
    what = "gone" if not found else "body" if found.signature == latest.signature else "signature"
    is_loose = lineage.is_foreign or (found and all(each.tie == "named" for each in accepted))
    return Verdict(
        replace(anchor, change=Change(what)),
        lineage,
        "suspect" if is_loose else "stale",
        found.fingerprint if found else "gone",
    )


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
    # Half-way through an edit, it may be there.
    return syntax is None or syntax.root.has_error or (not syntax.sites and syntax.gave_up)
