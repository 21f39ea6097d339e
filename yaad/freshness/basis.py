"""What a claim rests on beyond its anchors: helpers that bear on it, and what it quotes.

It is journalled with the memory. For one written without it, git gives the code of that time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from yaad.code.helpers import helpers_named
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.freshness.claims import Claim, read_claim
from yaad.freshness.quotations import earlier_quotations, quotations_today
from yaad.freshness.vocabulary import stated, terms_of
from yaad.model.entry import Entry, Snapshot
from yaad.model.outline import place_name

_MOST_HELPERS = 8
_MOST_READ = 40
_LARGEST = 120  # statements: anything longer is a subject of its own, not a helper
_SHARED_TERMS = 2


def basis_today(bench: Workbench, text: str, anchors: Sequence[Snapshot]) -> list[Snapshot]:
    """To journal. Uncommitted code is kept in the cache, since git will never have seen it."""
    claim = read_claim(text)
    places = dict.fromkeys(
        place for anchor in anchors for place in _helpers(bench, claim, anchor, bench.today)
    )
    own = {(each.path, each.symbol) for each in anchors}
    used = [bench.snapshot("used", *place) for place in places if place not in own]
    for each in [*anchors, *used[:_MOST_HELPERS]]:
        if each.file_hash:
            bench.keep_draft(each.path)
    return used[:_MOST_HELPERS] + quotations_today(bench, claim, anchors)


def basis_of(bench: Workbench, entry: Entry) -> list[Snapshot]:
    if entry.basis is not None:
        return entry.basis
    anchors = [accepted[-1] for accepted in entry.anchors().values()]
    confirmed = [each["at"] for each in entry.evidence if each["what"] == "confirmed"]
    at = max([entry.updated_at, *confirmed])

    def work_out() -> list[dict[str, object]]:
        claim = read_claim(entry.text)
        found = [each for anchor in anchors for each in _earlier_helpers(bench, claim, anchor)]
        found = [each for each in found if each.anchor not in entry.anchors()][:_MOST_HELPERS]
        return [each.to_fields() for each in found + earlier_quotations(bench, claim, anchors, at)]

    question = ("basis", entry.text, repr(anchors), str(at))
    return [Snapshot.from_fields(each, at) for each in bench.answers.recalled(question, work_out)]


def _earlier_helpers(bench: Workbench, claim: Claim, anchor: Snapshot) -> Iterator[Snapshot]:
    commit = bench.git.known(anchor.commit)
    for path, symbol in _helpers(bench, claim, anchor, lambda path: bench.at_commit(commit, path)):
        if found := bench.print(bench.at_commit(commit, path), symbol):
            helper = Snapshot(place_name(path, symbol), "used", path, symbol, commit, anchor.branch)
            yield replace(helper, **found._asdict())


def _helpers(
    bench: Workbench, claim: Claim, anchor: Snapshot, version: Callable[[str], Version | None]
) -> list[tuple[str, str]]:
    """Those that hold most of what the claim states, best first."""
    if anchor.tie == "area" or not (syntax := bench.syntax(version(anchor.path))):
        return []
    own = bench.statements(version(anchor.path), anchor.symbol)
    if not anchor.symbol:  # all its helpers in the file are anchored with it
        own = [each for each in own if len(terms_of(each) & claim.terms) >= _SHARED_TERMS]
    names = [token for each in own for token in each.tokens]
    places = helpers_named(bench, anchor.path, anchor.symbol or "", names)
    # Today's index lacks those that have since left the file.
    places += [(anchor.path, name) for name in dict.fromkeys(names) if name in syntax.sites]
    bearing = {}
    for path, symbol in list(dict.fromkeys(places))[:_MOST_READ]:
        is_inside = path == anchor.path and f"{symbol}.".startswith(f"{anchor.symbol or symbol}.")
        statements = [] if is_inside else bench.statements(version(path), symbol)
        if 0 < len(statements) <= _LARGEST:
            facts = {fact for each in statements for fact in stated(claim, each)}
            shared = claim.terms & frozenset().union(*map(terms_of, statements))
            if facts or len(shared) >= min(_SHARED_TERMS, len(statements)):
                bearing[path, symbol] = _SHARED_TERMS * len(facts) + len(shared)
    return sorted(bearing, key=lambda place: -bearing[place])
