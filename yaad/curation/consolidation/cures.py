"""A failure that the same commands have mended twice is kept, with them."""

from collections import defaultdict
from functools import partial

from yaad.curation.consolidation.news import News, Plan
from yaad.curation.consolidation.work import ON_FILES, Recovery, recoveries
from yaad.model.entry import Entry
from yaad.model.operations import digest
from yaad.text.commands import Shape, is_routine, shape_of, steps_in, template
from yaad.text.descriptions import one_line
from yaad.text.failures import names_a_cause
from yaad.text.tokenizer import content_terms
from yaad.write.derivatives import derive, derived_note
from yaad.write.ledger import Ledger

_ALIKE = 0.7  # of the shorter symptom's terms
_COMPARED = 20
_COMMAND_CHARACTERS = 80


def plan(sessions: list[list[Entry]], news: News) -> list[Plan]:
    fresh = {event.id for event in news.events}
    by_step: dict[Shape, list[Recovery]] = defaultdict(list)
    plans: list[Plan] = []
    for now in (each for session in sessions for each in recoveries(session)):
        steps = remedies(now)
        earlier = (each for shape in steps for each in by_step[shape][-_COMPARED:])
        twin = next((each for each in earlier if _is_same_failure(each, now)), None)
        if twin and now.success.id in fresh:
            plans.append(partial(_keep, twin, now))
        for shape in steps:
            by_step[shape].append(now)
    return plans


def remedies(recovery: Recovery) -> dict[Shape, tuple[str, Entry]]:
    """None where a file was edited too and the error names no cause: then that was the cure."""
    done = recovery.between
    is_edited = any(each.metadata.get("action") == "edit" for each in done)
    if not recovery.symptom or (is_edited and not names_a_cause(recovery.symptom)):
        return {}
    runs = (each for each in done if each.metadata.get("action") not in ON_FILES)
    return {
        shape_of(step): (step, each)
        for each in runs
        for step in steps_in(each.text)
        if not is_routine(step)
    }


def _is_same_failure(one: Recovery, other: Recovery) -> bool:
    first, second = ({t for t in content_terms(r.symptom) if t.isalpha()} for r in (one, other))
    is_alike = len(first & second) >= _ALIKE * min(len(first), len(second)) > 0
    # A missing module that is then installed is another failure for each module.
    then, now = remedies(one), remedies(other)
    named = (
        {*content_terms(now[shape][0])} - {*content_terms(then[shape][0])}
        for shape in then.keys() & now.keys()
    )
    is_its_own = any(each & (second - first) for each in named)
    return is_alike and not is_its_own and one.failure.session != other.failure.session


def _keep(first: Recovery, second: Recovery, ledger: Ledger) -> None:
    """Once: a later recovery from the same failure finds it among the first one's derivatives."""
    if any(each.metadata.get("cure") for each in ledger.derivatives(first.failure.id)):
        return
    then, now = remedies(first), remedies(second)
    shared = [shape for shape in now if shape in then]
    cure = [template([then[shape][0], now[shape][0]]) for shape in shared]
    symptom = min((first.symptom, second.symptom), key=len)
    command = one_line(second.failure.text.partition("\n")[0], _COMMAND_CHARACTERS)
    text = f'If `{command}` or the like fails with "{symptom}", run `{"`, then `".join(cure)}`.'
    origins = [
        first.failure,
        second.failure,
        *(s[shape][1] for s in (then, now) for shape in shared),
    ]
    given = {"text": text, "kind": "bug", "metadata": {"cure": cure}}
    shown = {*content_terms(first.symptom)} & {*content_terms(second.symptom)}
    source = f"derived:{digest(*cure, *sorted(shown))}"
    derive(ledger, derived_note(source, given, origins), origins)
