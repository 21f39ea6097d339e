"""Mental models and forward intent in a model's words, in place of the quotations."""

from functools import partial

from pydantic import BaseModel, Field

from yaad.curation.consolidation.assisted.backlog import Run, Step
from yaad.curation.consolidation.news import News, Plan, carry_out
from yaad.curation.consolidation.outlook import LASTS
from yaad.curation.replies import Paragraph, Statement, cited, consult
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.errors import ProviderError
from yaad.model.kinds import OUTLOOK_KEY
from yaad.model.operations import now
from yaad.store.search_index import Filter
from yaad.text.descriptions import one_line
from yaad.write.derivatives import renew
from yaad.write.ledger import Ledger, writing

_EVENTS = 16
_TASKS = 6
_TASKS_READ = 200
_SUMMARY = """The first record is a rough summary about a software project, made of the others.
Write what a new colleague should understand of its subject, in at most six sentences: how the
parts fit together, and why. Use nothing but these records. Reply as {"summary": "…"}."""
_PREDICTION = """These are a software project's unfinished tasks and latest events, oldest first.
Predict up to three things that the next session will probably need to do or to know, a short
sentence each, the likeliest first. Cite the records that suggest each. Give none rather than guess.
Reply as {"next": [{"text": "…", "records": ["id"]}]}."""


class _Summary(BaseModel):
    summary: Paragraph


class _Need(BaseModel):
    text: Statement
    records: list[str] = Field(min_length=1)


class _Prediction(BaseModel):
    next: list[_Need] = Field(max_length=5)


def _drafts(news: News) -> list[Entry]:
    models = (e for e in news.changed if e.is_mental_model)
    return [e for e in models if e.status == "active" and "model" not in e.metadata]


def _summarise(run: Run, entries: list[Entry]) -> list[Plan]:
    (draft,) = entries
    if not (draft.is_unvouched and (model := run.models.choose("mental_models"))):
        return []
    origins = list(run.projection.read(lambda view: view.entries(draft.derived_from)).values())
    summary = consult(model, _SUMMARY, [draft, *origins], _Summary).summary
    heading = draft.text.partition("\n")[0]
    given = {"text": f"{heading}\n{summary}", "key": draft.key, "tags": draft.tags}

    def replace_draft(ledger: Ledger) -> None:
        today = ledger.state(draft.id).entries.get(draft.id)
        if today and today.status == "active" and today.is_unvouched:
            renew(ledger, given, origins, model=model.name)

    return [replace_draft]


def predict(run: Run) -> None:
    """Once for all that is new, since only the latest prediction is of use."""
    cursor = f"predicted:{run.journals.workspace}"
    recent = run.projection.read(_recent)
    private = run.withheld(entry.id for entry in recent)
    shown = [entry for entry in recent if entry.id not in private]
    latest = max((entry.updated_at for entry in shown), default=0)
    with run.journals.project.read() as reader:
        reached = reader.cursor(cursor)
    if latest <= reached or not (model := run.models.choose("forward_intent")):
        return
    try:
        needs = consult(model, _PREDICTION, shown, _Prediction).next
        origins = cited(model, (id for need in needs for id in need.records), shown)
    except ProviderError as error:
        run.notes.append(f"The forward intent waits for the next run. {error}")
        return
    origins += [entry for entry in shown if entry.private]  # cited or not, it may tell of them
    text = "\n".join(one_line(need.text, 200) for need in needs)
    given = {"text": text, "key": OUTLOOK_KEY, "scope": "session"}
    plan = partial(renew, given=given, origins=origins, expires=now() + LASTS, model=model.name)
    with writing(run.journals, "project") as ledger:
        if ledger.writer.cursor(cursor) == reached:
            run.written += carry_out([plan] if needs else [], ledger)
            ledger.writer.set_cursor(cursor, latest)


def _recent(view: View) -> list[Entry]:
    tasks = view.newest(Filter(view.workspace, kinds=["task"], scopes=["project"]), _TASKS_READ)
    events = Filter(view.workspace, kinds=["event"], scopes=["project"], since=now() - LASTS)
    unfinished = [task for task in tasks if task.state != "done"][:_TASKS]
    return [*unfinished[::-1], *view.newest(events, _EVENTS)[::-1]]


STEP = Step("summarising", _drafts, _summarise, 1)
