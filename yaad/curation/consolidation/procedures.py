"""Steps that were taken three times for one kind of request become a skill."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

from yaad.curation.consolidation.news import News, Plan
from yaad.curation.consolidation.work import ON_FILES, outcome, recoveries
from yaad.curation.skills import skill_note, steps_of
from yaad.graph.projection import Projection
from yaad.model.entry import Entry
from yaad.model.kinds import STATUSES
from yaad.model.operations import digest
from yaad.store.search_index import Filter
from yaad.text.assertions import sentences
from yaad.text.commands import Shape, is_routine, shape_of, steps_in, template
from yaad.text.descriptions import one_line
from yaad.text.subjects import gist
from yaad.text.tokenizer import content_terms
from yaad.write.derivatives import derive, derived_note

_Procedure = tuple[str, list[str], list[Entry]]  # a name, steps, and the events behind it

_REPEATS = 3
_OWN_STEPS = 2  # that are no routine
_ENOUGH_ALONE = 3  # such steps, to need no word that the requests share
_COMPARED = 6
_SKILLS_COMPARED = 500
_MOST_STEPS = 12
_NAME_CHARACTERS = 60
_ANY_REQUEST = frozenset(
    content_terms("add fix update write create change test check look want time get see help ok")
)
_POLITE = re.compile(
    r"^(?:(?:ok(?:ay)?|please|now|also|then|let's|(?:it's )?time to|(?:can|could) you|(?:we )?need(?: to)?"
    r"|i (?:need|want)(?: to)?)\b[,!]? ){0,4}",
    re.IGNORECASE,
)


@dataclass(eq=False)
class _Job:
    """A request, and each step that then succeeded, with its event."""

    request: Entry | None
    steps: dict[Shape, tuple[str, Entry]] = field(default_factory=dict)

    @property
    def own(self) -> list[Shape]:
        return [shape for shape, (step, _) in self.steps.items() if not is_routine(step)]


def plan(projection: Projection, sessions: list[list[Entry]], news: News) -> list[Plan]:
    fresh = {event.id for event in news.events}
    found = [*_procedures([job for each in sessions for job in _jobs(each)], fresh)]
    found += _named_actions([event for each in sessions for event in each], fresh)
    only = Filter(projection.workspace, STATUSES, kinds=["skill"])  # those turned down too
    skills = projection.read(lambda view: view.newest(only, _SKILLS_COMPARED)) if found else []
    known = [_outline(steps_of(skill)) for skill in skills]
    plans: list[Plan] = []
    for name, steps, origins in sorted(found, key=lambda each: -len(each[1])):
        # One that shares most of its steps with another is the same habit, a step early or late.
        if all(2 * len(other & _outline(steps)) <= len(_outline(steps)) for other in known):
            known.append(_outline(steps))
            given = skill_note(name, steps, None)
            note = derived_note(f"derived:{digest(*steps)}", {**given, "key": None}, origins)
            plans.append(partial(derive, note=note, origins=origins))
    return plans


def _outline(steps: list[str]) -> set[Shape]:
    return {shape_of(re.sub(r"<\w+>", "'x'", step)) for step in steps if not is_routine(step)}


def _jobs(session: list[Entry]) -> Iterator[_Job]:
    """Each turn's; and the whole session's, since a procedure may take several turns."""
    remedies = {each.id for recovery in recoveries(session) for each in recovery.between}
    jobs, whole = [_Job(None)], _Job(None)
    for event in session:
        action = event.metadata.get("action")
        if event.role == "user" and not action:
            jobs.append(_Job(event))
        elif outcome(event) == "success" and action not in ON_FILES and event.id not in remedies:
            for step in steps_in(event.text):
                for job in (jobs[-1], whole):
                    job.steps.setdefault(shape_of(step), (step, event))
    yield from (job for job in jobs if len(job.own) >= _OWN_STEPS)
    working = [job for job in jobs if job.own]
    if len(working) > 1 and all(len(job.own) < _ENOUGH_ALONE for job in working):
        whole.request = working[0].request
        yield whole


def _procedures(jobs: list[_Job], fresh: set[str]) -> Iterator[_Procedure]:
    takers: dict[Shape, list[_Job]] = defaultdict(list)
    for job in jobs:
        if any(event.id in fresh for _, event in job.steps.values()):
            shared = Counter(
                other for shape in job.own for other in takers[shape][-5 * _COMPARED :]
            )
            alike = [other for other, count in shared.most_common(_COMPARED) if count >= _OWN_STEPS]
            skills = (_skill([*pair, job]) for pair in combinations(alike, _REPEATS - 1))
            if best := max(filter(None, skills), key=lambda each: len(each[1]), default=None):
                yield best
        for shape in job.own:
            takers[shape].append(job)


def _skill(jobs: list[_Job]) -> _Procedure | None:
    common = [shape for shape in jobs[-1].steps if all(shape in job.steps for job in jobs)]
    own = [shape for shape in jobs[-1].own if shape in common]
    is_in_order = all([shape for shape in job.own if shape in own] == own for job in jobs)
    if len(own) < _OWN_STEPS or not is_in_order or len(common) > _MOST_STEPS:
        return None
    if len({job.steps[own[0]][1].id for job in jobs}) < _REPEATS:  # a turn, and its session
        return None
    steps = [template([job.steps[shape][0] for job in jobs]) for shape in common]
    requests = [job.request for job in jobs if job.request]
    name = _name([each.text for each in requests], " ".join(steps), len(own) >= _ENOUGH_ALONE)
    if requests and not name:
        return None
    events = [job.steps[shape][1] for job in jobs for shape in common]
    return one_line(name or steps[-1], _NAME_CHARACTERS), steps, [*requests, *events]


def _name(requests: list[str], steps: str, is_evident: bool) -> str:
    """The words up to the one that most requests share. Without one, they were for different things."""
    counts = Counter(
        term for each in requests for term in sorted(gist(each).subject - _ANY_REQUEST)
    )
    named = set(content_terms(steps))
    scores = {term: count + (term in named) / 2 for term, count in counts.items() if term.isalpha()}
    best = max(scores, key=scores.__getitem__, default="")
    if scores.get(best, 0) < 2 and not (is_evident and scores.get(best, 0) > 1):
        return ""
    names = []
    said = (each for request in requests for each in sentences(request))
    for sentence in (clause for each in said for clause in re.split("[,:;] ", each)):
        words = [
            w.strip(".,:;!?") for w in _POLITE.sub("", sentence).split() if not re.search(r"\d", w)
        ]
        ends = (at for at, word in enumerate(words) if best in content_terms(word))
        if (end := next(ends, None)) is not None:
            names.append(words[: end + 1] if end < 5 else words[end : end + 1])
    name = " ".join(min(names, key=lambda words: abs(len(words) - 2.5), default=[best]))
    return name[:1].upper() + name[1:]


def _named_actions(events: list[Entry], fresh: set[str]) -> Iterator[_Procedure]:
    """An action with a name of its own, such as `deploy`, is a skill by itself."""
    by_action = defaultdict(list)
    for event in events:
        if outcome(event) == "success" and steps_in(event.text):
            by_action[event.metadata.get("action")].append(event)
    for action, own in by_action.items():
        is_named = action not in (None, "run", *ON_FILES)
        if is_named and len(own) >= _REPEATS and own[_REPEATS - 1].id in fresh:
            origins = own[:_MOST_STEPS]
            steps = list(dict.fromkeys(steps_in(each.text)[0] for each in origins))
            yield one_line(str(action), _NAME_CHARACTERS), steps, origins
