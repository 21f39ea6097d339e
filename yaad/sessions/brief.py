"""The brief for a session with no task: Markdown that never exceeds its budget."""

from collections.abc import Callable

from yaad.config.settings import Settings
from yaad.freshness.assessment import Assessment
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import update_marks
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.entry import Entry
from yaad.model.lazy import cached_property
from yaad.model.records import Brief
from yaad.sessions.first_minute import first_minute
from yaad.sessions.lines import FRAME_TOKENS, LEFT_OUT, Lines
from yaad.sessions.tiers import SECTIONS, candidates, queues
from yaad.sessions.work_in_hand import read_work
from yaad.store.usage import Usage
from yaad.text.brief_page import Page
from yaad.text.budget import count_tokens

_WARNING_TOKENS = 340
_MISSES_BEFORE_FULL = 20


def total_budget(settings: Settings, budget: int | None) -> int:
    if budget is None:
        return sum(_tiers(settings).values()) + FRAME_TOKENS
    return limits.check_count("The budget", budget, 10**7)


class Layout:
    """The candidates, ranked once for any number of pages."""

    def __init__(
        self,
        projection: Projection,
        assessor: Assessor,
        usage: Usage,
        settings: Settings,
        budget: int | None,
        session: str | None,
    ) -> None:
        self._total, self._is_scaled = total_budget(settings, budget), budget is not None
        self._tiers, self._checkout = _tiers(settings), assessor.bench.checkout
        projection.verify()
        marked = update_marks(projection, assessor)
        work = read_work(assessor.bench.git)
        entries, self._active = candidates(projection, assessor.bench, work)
        self.assessment = Assessment(entries, assessor.judge)
        self._waiting = queues(usage, entries.values(), marked, work, session)

    def brief(self) -> Brief:
        page = self.page(lambda _: True)
        shown = set(page.ids)
        behind = ([e.id for _, e in queue if e.id not in shown] for queue in self._waiting.values())
        in_turn = sorted(
            ((n, id) for ids in behind for n, id in enumerate(ids)), key=lambda e: e[0]
        )
        left_out = [id for _, id in in_turn[:LEFT_OUT]]
        return Brief(page.text, count_tokens(page.text), page.omitted, page.ids, [], left_out)

    def page(self, is_wanted: Callable[[Entry], bool]) -> Page:
        lines = Lines(self.assessment, (section.title for section in SECTIONS))
        whole = self._total - FRAME_TOKENS
        for tier, share in self._tiers.items():
            limit = min(whole, lines.spent + whole * share // sum(self._tiers.values()))
            # In a small brief, a pinned rule matters more than the tiers' proportions.
            for_pins = whole if self._is_scaled else limit
            misses = 0
            for section, entry in (each for each in self._waiting[tier] if is_wanted(each[1])):
                room = for_pins if entry.pinned else limit
                misses += not lines.add(section.title, entry.id, lines.line(entry), room)
                if misses > _MISSES_BEFORE_FULL:
                    break
        return Page(lines.sections, self._active, self._total, "" if lines.spent else self._intro)

    @cached_property
    def _intro(self) -> str:
        return first_minute(self._checkout)


def _tiers(settings: Settings) -> dict[str, int]:
    hot, warm = settings.memory_hot_token_budget, settings.memory_warm_token_budget
    return {"hot": hot, "warnings": _WARNING_TOKENS, "warm": warm}
