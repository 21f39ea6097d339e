"""Mental models: a summary of each cluster of memories, and one of the project."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from yaad.curation.consolidation.news import News, Plan
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.kinds import CLAIM_KINDS, MODEL_KEY, PROJECT_MODEL
from yaad.model.operations import now
from yaad.model.strength import DAY
from yaad.store.search_index import Filter
from yaad.text.descriptions import one_line
from yaad.text.subjects import say_the_same
from yaad.text.tokenizer import content_terms, overlap
from yaad.write.derivatives import renew

_SMALLEST = 3
_QUOTED = 8
_QUOTE_CHARACTERS = 160
_COMPARED = 40
_STRETCH = 500  # claims
_CLAIMS_READ, _SUBJECTS = 100, 30  # of each
_ALIKE = 0.2  # the share of terms in common
_RESTS_FOR = 14 * DAY  # a model that is still true is not rewritten for every addition
_PROJECT_PARTS = {
    "Conventions": ["convention"],
    "Decisions": ["decision"],
    "Open work": ["task"],
    "Preferences": ["preference"],
}
_QUOTED_IN_A_PART = 5
_STACK_NAMED = 8


@dataclass
class _Draft:
    subject: str
    lines: list[str]
    origins: list[Entry]


def plan(projection: Projection, news: News) -> list[Plan]:
    # A withdrawn model is among the changed, and is made again from what still holds.
    withdrawn = (e for e in news.changed if e.retired_because not in ("", "renewed"))
    subjects = [e.key.removeprefix(MODEL_KEY) for e in withdrawn if e.is_mental_model and e.key]
    if not (news.claims or subjects):
        return []
    claims = [entry for entry in news.claims if not entry.proposed]
    stretches = (claims[start : start + _STRETCH] for start in range(0, len(claims), _STRETCH))
    named = [name for each in stretches for name in projection.read(partial(_commonest, each))]

    def gather(view: View) -> list[Plan]:
        standing = view.newest(Filter(view.workspace, kinds=["summary"], tags=["model"]), 10_000)
        current = {entry.key: entry for entry in standing if entry.derived}
        due: list[_Draft] = []
        for subject in dict.fromkeys([*named, *subjects, PROJECT_MODEL]):
            draft = _project(view) if subject == PROJECT_MODEL else _cluster(view, subject)
            if draft and _is_due(draft, current, due):
                due.append(draft)
        return [_plan(view, draft) for draft in due]

    return projection.read(gather)


def _plan(view: View, draft: _Draft) -> Plan:
    stack = _stack(view) if draft.subject == PROJECT_MODEL else []
    text = "\n".join([f"About {draft.subject}:", *stack, *draft.lines])
    given = {"text": text, "key": MODEL_KEY + draft.subject, "tags": ["model"]}
    return partial(renew, given=given, origins=draft.origins)


def _is_due(draft: _Draft, current: dict[str | None, Entry], planned: list[_Draft]) -> bool:
    cited = {entry.id for entry in draft.origins}
    if own := current.get(MODEL_KEY + draft.subject):
        news = len(cited - {*own.derived_from})
        return news > 0 and (2 * news >= len(own.derived_from) or now() - own.at > _RESTS_FOR)
    others = [{*e.derived_from} for key, e in current.items() if key != MODEL_KEY + PROJECT_MODEL]
    others += [{entry.id for entry in each.origins} for each in planned]
    return draft.subject == PROJECT_MODEL or all(2 * len(cited & o) <= len(cited) for o in others)


def _claims(view: View, kinds: list[str] | None = None) -> Filter:
    return Filter(view.workspace, kinds=kinds or CLAIM_KINDS, scopes=["project"])


def _commonest(claims: list[Entry], view: View) -> list[str]:
    labelled = [entry for entry in claims if entry.topic or entry.tags]
    counts = Counter(n for e in [*labelled, *claims[-_CLAIMS_READ:]] for n in _subjects(view, e))
    named = (name for name, _ in counts.most_common(_SUBJECTS))
    return [name for name in named if len(name) <= _QUOTE_CHARACTERS]  # it must fit in a key


def _subjects(view: View, entry: Entry) -> Iterator[str]:
    """Its topic or first tag; else a word that it shares with the memories most like it."""
    if label := entry.topic or next(iter(entry.tags), None):
        yield label.casefold()
        return
    cards = view.search.matching(
        view.search.telling(content_terms(entry.text)[:50]), _claims(view), _QUOTED
    )
    texts = view.search.texts(card.id for card, _ in cards).values()
    alike = [{*content_terms(text)} for text in texts if overlap(text, entry.text) >= _ALIKE]
    words = (word.strip(".,:;()`'\"").casefold() for word in entry.text.split())
    terms = {word: {*content_terms(word)} for word in words if len(word) > 2 and not word.isdigit()}
    shares = {word: sum(own <= each for each in alike) for word, own in terms.items() if own}
    if shares and max(shares.values()) >= _SMALLEST:
        yield max(shares, key=shares.__getitem__)


def _cluster(view: View, subject: str) -> _Draft | None:
    wanted = content_terms(subject)
    cards = view.search.matching(wanted, _claims(view), _COMPARED)
    held = view.search.terms_of(card.doc for card, _ in cards)
    entries = view.entries(card.id for card, _ in cards if {*wanted} <= {*held[card.doc]})
    members = _best(list(entries.values()), _QUOTED)
    if len(members) < _SMALLEST:
        return None
    return _Draft(subject, list(map(_quote, members)), members)


def _project(view: View) -> _Draft | None:
    parts = {
        title: _best(view.newest(_claims(view, kinds), _COMPARED), _QUOTED_IN_A_PART)
        for title, kinds in _PROJECT_PARTS.items()
    }
    origins = [entry for quoted in parts.values() for entry in quoted]
    if len(origins) < _SMALLEST:
        return None
    lines = []
    for title, quoted in parts.items():
        lines += [f"{title}:", *map(_quote, quoted)] if quoted else []
    return _Draft(PROJECT_MODEL, lines, origins)


def _stack(view: View) -> list[str]:
    stack = [name for name, _ in view.graph.run("languages")]
    libraries = Counter(
        name
        for entry in view.newest(_claims(view), 5 * _COMPARED)
        for name, sort in entry.entities.items()
        if sort == "library" and not entry.private
    )
    stack += [name for name, _ in libraries.most_common(_STACK_NAMED)]
    return [f"Stack: {', '.join(stack)}"] if stack else []


def _best(entries: list[Entry], count: int) -> list[Entry]:
    """Of those that conflict the newest, and of those that say the same one."""
    sound = [e for e in entries if e.task_state != "done" and not (e.is_disputed or e.proposed)]
    times = {entry.id: entry.at for entry in sound}
    sound = [e for e in sound if all(times.get(rival, 0) <= e.at for rival in e.contradicts)]
    chosen: list[Entry] = []
    for entry in sorted(sound, key=lambda e: (e.pinned, e.confidence, e.at, e.id), reverse=True):
        if len(chosen) < count and not any(_clash(entry, each) for each in chosen):
            chosen.append(entry)
    return chosen


def _clash(one: Entry, other: Entry) -> bool:
    return other.id in one.contradicts or say_the_same(one.text, other.text)


def _quote(entry: Entry) -> str:
    return f"- {one_line(entry.text, _QUOTE_CHARACTERS)}"
