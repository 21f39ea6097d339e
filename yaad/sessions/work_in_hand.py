"""What the branch and the changed files say of the work in hand, and which memories fit that."""

from yaad.code.checkout import in_area
from yaad.code.git import Git
from yaad.model.entry import Entry
from yaad.model.frozen import Frozen
from yaad.text.tokenizer import content_terms, terms

_TRUNKS = ("main", "master", "trunk", "develop")
_BRANCH_PREFIXES = frozenset(content_terms("feat feature fix bugfix hotfix chore wip dev release"))
# How much each says of the work in hand.
_CHANGED_FILE = 0.7
_THIS_BRANCH = 0.4
_LAST_SESSION = 0.1
_CHANGED_FILES_COMPARED = 200


class Work(Frozen):
    """`branch` is None on the trunk."""

    branch: str | None
    branch_terms: list[str]
    changed: list[str]


def read_work(git: Git) -> Work:
    branch = None if git.branch in _TRUNKS else git.branch
    changes = git.differences(git.head) if git.head else []
    return Work(
        branch,
        [term for term in content_terms(branch or "") if term not in _BRANCH_PREFIXES],
        [change.path for change in changes[:_CHANGED_FILES_COMPARED]],
    )


def fit_to_work(entries: list[Entry], work: Work, handover: Entry | None) -> dict[str, float]:
    of_branch = _matching(entries, work.branch_terms)
    places = {snapshot.path for entry in entries for snapshot in entry.snapshots}
    in_hand = {place for place in places if any(in_area(path, place) for path in work.changed)}

    def fit(entry: Entry) -> float:
        learned_here = bool(work.branch) and any(
            each.branch == work.branch for each in entry.snapshots
        )
        return (
            _CHANGED_FILE * any(each.path in in_hand for each in entry.snapshots)
            + _THIS_BRANCH * max(of_branch.get(entry.id, 0.0), learned_here)
            + _LAST_SESSION * bool(handover and entry.session == handover.session)
        )

    return {entry.id: fit(entry) for entry in entries}


def _matching(entries: list[Entry], wanted: list[str]) -> dict[str, float]:
    """Each one's BM25 score, as a share of the best."""
    if not wanted or not entries:
        return {}
    from rank_bm25 import BM25Plus

    described = ([entry.text, *entry.tags, *entry.anchors()] for entry in entries)
    documents = [terms(" ".join(parts)) or [""] for parts in described]
    # Okapi's idf is negative for a common term; Plus with no bonus for absent terms is not.
    scores = BM25Plus(documents, delta=0).get_scores(wanted)
    best = float(max(scores)) or 1.0
    return {entry.id: float(score) / best for entry, score in zip(entries, scores, strict=True)}
