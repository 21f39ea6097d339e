"""Which memories the brief would like to show, in which section, and in what order."""

from collections import Counter
from collections.abc import Callable, Iterable

from yaad.code.workbench import Workbench
from yaad.freshness.assessment import Assessment
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.frozen import Frozen
from yaad.model.kinds import CLAIM_KINDS, IN_DOUBT, OUTLOOK_KEY
from yaad.model.operations import now
from yaad.model.strength import DAY
from yaad.sessions.work_in_hand import Work, fit_to_work
from yaad.store.search_index import Filter
from yaad.store.usage import Usage
from yaad.text.brief_page import PREVIOUS_SESSION

CANDIDATES = 200  # of each sort
_CONVENTIONS_READ = 5000
_HALF_LIFE = 90 * DAY


class Section(Frozen):
    title: str
    tier: str
    holds: Callable[[Entry, str | None], bool]


_PREVIOUS = Section(PREVIOUS_SESSION, "warm", lambda entry, _: entry.is_handover)
# A memory goes in the first section that holds it.
SECTIONS = (
    Section("Pinned", "hot", lambda entry, _: entry.pinned),
    Section(
        "Outrun by the code: check before relying on these",
        "warnings",
        lambda _, severity: severity in IN_DOUBT,
    ),
    Section(
        "Working memory", "hot", lambda entry, _: entry.scope == "session" and not entry.derived
    ),
    Section("Conventions", "hot", lambda entry, _: entry.kind in ("convention", "preference")),
    Section("Active tasks", "hot", lambda entry, _: entry.kind == "task"),
    _PREVIOUS,
    Section("Likely next", "warm", lambda entry, _: entry.derived and entry.key == OUTLOOK_KEY),
    Section("Decisions", "warm", lambda entry, _: entry.kind == "decision"),
    Section("Bugs", "warm", lambda entry, _: entry.kind == "bug"),
    Section("Also known", "warm", lambda entry, _: True),
)


def candidates(
    projection: Projection, bench: Workbench, work: Work
) -> tuple[dict[str, Entry], int]:
    """More memories than could be shown, with their surroundings; and the count of all active."""
    stale = [id for id, mark in bench.index.marks().items() if mark.severity in IN_DOUBT]
    only = Filter(projection.workspace, kinds=[*CLAIM_KINDS, "summary"])

    def read(view: View) -> tuple[dict[str, Entry], int]:
        ids = view.search.foremost(projection.workspace, only.kinds, CANDIDATES)
        ids |= {card.id for card, _ in view.search.matching(work.branch_terms, only, CANDIDATES)}
        outrun = [*stale[:CANDIDATES], *(tie.memory for tie in view.ties(work.changed))]
        ids |= view.search.cards(outrun, only).keys()
        entries = view.entries(ids)
        if any(each.rule_file for each in entries.values()):
            entries |= _newest_of_each_rule_file(view)
        return view.with_surroundings(entries), view.search.count(projection.workspace)

    return projection.read(read)


def _newest_of_each_rule_file(view: View) -> dict[str, Entry]:
    """So that one long file hides neither the others' rules, nor those that people wrote."""
    counts = Counter[str]()
    found = {}
    for entry in view.newest(Filter(view.workspace, kinds=["convention"]), _CONVENTIONS_READ):
        counts[group := "local" if entry.is_local_rule else entry.rule_file] += 1
        if counts[group] <= CANDIDATES:
            found[entry.id] = entry
    return found


def latest_handover(entries: Iterable[Entry], session: str | None) -> Entry | None:
    handovers = (each for each in entries if each.is_handover and each.session != session)
    return max(handovers, key=lambda entry: entry.updated_at, default=None)


def may_be_shown(usage: Usage, session: str | None) -> Callable[[Entry], bool]:
    """Whether a memory could have a place in this session's brief, pins and the handover aside."""
    over = {name for name, each in usage.sittings().items() if each.ended}

    def belongs(entry: Entry) -> bool:
        if entry.scope == "session" and entry.session:
            return entry.session == session if session else entry.session not in over
        if entry.is_derived_summary:  # the others repeat what has its own place
            return entry.key == OUTLOOK_KEY and not entry.has_expired(now())
        return (
            entry.kind != "event"
            and entry.task_state != "done"
            and not (entry.is_disputed or entry.proposed)
        )

    return belongs


def queues(
    usage: Usage, found: Iterable[Entry], marked: Assessment, work: Work, session: str | None
) -> dict[str, list[tuple[Section, Entry]]]:
    """Each tier's candidates: pins and the handover, what fits the work, then each section in turn.

    `marked` has every memory that is not fresh, so the others need no judging.
    """
    everything = [entry for entry in found if entry.status == "active"]
    handover, belongs = latest_handover(everything, session), may_be_shown(usage, session)
    entries = [
        each
        for each in everything
        if each.pinned or each is handover or (belongs(each) and not each.is_from_history)
        if each.pinned or not _awaits_its_occasion(each)
    ]
    fit = fit_to_work(entries, work, handover)
    moment = now()

    def usefulness(entry: Entry) -> tuple[float, bool, float, int]:
        recency = 0.5 ** (max(0, moment - entry.at) / _HALF_LIFE)
        grounded = 0.25 * bool(entry.snapshots) + 0.25 * bool(entry.rests_on)
        is_in_hand = entry.task_state == "in_progress"
        return fit[entry.id], is_in_hand, entry.confidence + recency + grounded, entry.at

    ranked = []
    placed = dict.fromkeys(SECTIONS, 0)
    for entry in sorted(entries, key=usefulness, reverse=True):
        severity = marked.severity(entry) if entry.id in marked.entries else None
        section = next(each for each in SECTIONS if each.holds(entry, severity))
        placed[section] += 1
        turn = placed[section] * (3 if section is SECTIONS[-1] else 1)
        is_first = entry.pinned or section is _PREVIOUS
        order = (not is_first, severity != "refuted", entry.is_local_rule, -fit[entry.id], turn)
        ranked.append((order, section, entry))
    tiers: dict[str, list[tuple[Section, Entry]]] = {section.tier: [] for section in SECTIONS}
    for _, section, entry in sorted(ranked, key=lambda each: each[0]):
        tiers[section.tier].append((section, entry))
    return tiers


def _awaits_its_occasion(entry: Entry) -> bool:
    """A rule to be used on request, or whose globs match no file."""
    return entry.is_local_rule and not any(each.tie == "area" for each in entry.snapshots)
