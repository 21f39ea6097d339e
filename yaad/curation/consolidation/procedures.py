"""Steps that have succeeded in the same order three times become a skill."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from yaad.curation.consolidation.news import News, Plan
from yaad.curation.skills import skill_note, steps_of
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.kinds import STATUSES
from yaad.model.operations import digest
from yaad.store.search_index import Filter
from yaad.text.descriptions import one_line
from yaad.write.derivatives import derive, derived_note

Steps = tuple[str, ...]

_REPEATS = 3
_EVENTS_COMPARED = 1500
_SKILLS_COMPARED = 500
_MOST_STEPS = 8
_STEP_CHARACTERS = 200
_NAME_CHARACTERS = 60
_NOT_STEPS = ("read", "search", "edit")  # what they say differs each time, or teaches nothing
_LOOKING_AROUND = re.compile(
    r"(?:Ran:? )?\W*(?:ls|cat|cd|pwd|echo|grep|rg|find|head|tail|sed|wc|git (?:status|diff|log|show|add))\b"
)


def plan(projection: Projection, news: News) -> list[Plan]:
    if not (fresh := {event.id for event in news.events if _step(event)}):
        return []
    events, skills = projection.read(partial(_read, news.events[-1].at))
    known = [set(steps_of(skill)) for skill in skills]
    plans: list[Plan] = []
    for name, steps, origins in [*_sequences(events, fresh), *_named_actions(events, fresh)]:
        # One that shares most of its steps with another is the same habit, a step early or late.
        if all(2 * len(other & {*steps}) <= len({*steps}) for other in known):
            known.append({*steps})
            given = skill_note(name, steps, None)
            note = derived_note(f"derived:{digest(*steps)}", {**given, "key": None}, origins)
            plans.append(partial(derive, note=note, origins=origins))
    return plans


def _read(until: int, view: View) -> tuple[list[Entry], list[Entry]]:
    """The latest events, oldest first; and the skills, with those that a person turned down."""
    events = Filter(view.workspace, STATUSES, kinds=["event"], scopes=["project"], until=until + 1)
    skills = Filter(view.workspace, STATUSES, kinds=["skill"])
    recent = view.newest(events, _EVENTS_COMPARED)[::-1]
    kept = [event for event in recent if not event.is_turned_down]
    return kept, view.newest(skills, _SKILLS_COMPARED)


def _step(event: Entry) -> str:
    action = event.metadata.get("action")
    if not action or action in _NOT_STEPS or event.metadata.get("outcome") != "success":
        return ""
    line = one_line(event.text.partition("\n")[0], _STEP_CHARACTERS)
    return "" if _LOOKING_AROUND.match(line) else line


def _runs(events: list[Entry]) -> Iterator[list[Entry]]:
    """Each session's unbroken successes."""
    for _, own in groupby(sorted(events, key=lambda e: e.session or ""), lambda e: e.session):
        for failed, run in groupby(own, lambda e: e.metadata.get("outcome") == "failure"):
            if not failed:
                yield [next(same) for _, same in groupby(filter(_step, run), _step)]


def _sequences(events: list[Entry], fresh: set[str]) -> Iterator[tuple[str, Steps, list[Entry]]]:
    seen: dict[Steps, list[list[Entry]]] = defaultdict(list)
    for run in _runs(events):
        words = tuple(map(_step, run))
        for start in range(len(run)):
            for end in range(start + 2, min(start + _MOST_STEPS, len(run)) + 1):
                if len({*words[start:end]}) == end - start:
                    seen[words[start:end]].append(run[start:end])
    for steps in sorted(seen, key=lambda steps: (-len(steps), -len(seen[steps]))):
        origins = [event for occasion in seen[steps][-_REPEATS:] for event in occasion]
        if len(seen[steps]) >= _REPEATS and fresh & {e.id for each in seen[steps] for e in each}:
            yield one_line(steps[-1], _NAME_CHARACTERS), steps, origins


def _named_actions(
    events: list[Entry], fresh: set[str]
) -> Iterator[tuple[str, Steps, list[Entry]]]:
    """An action with a name of its own, such as `deploy`, is a skill by itself."""
    by_action = defaultdict(list)
    for event in filter(_step, events):
        by_action[str(event.metadata["action"])].append(event)
    for action, own in by_action.items():
        if action != "run" and len(own) >= _REPEATS and own[_REPEATS - 1].id in fresh:
            origins = own[:_MOST_STEPS]
            steps = tuple(dict.fromkeys(map(_step, origins)))
            yield one_line(action, _NAME_CHARACTERS), steps, origins
