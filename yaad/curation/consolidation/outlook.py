"""Forward intent: what will probably be needed next."""

from collections import Counter
from functools import partial

from yaad.curation.consolidation.news import News, Plan
from yaad.graph.code_view import CodeView
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.entry import Entry
from yaad.model.kinds import OUTLOOK_KEY
from yaad.model.operations import now
from yaad.model.strength import DAY
from yaad.sessions.record import Record
from yaad.store.search_index import Filter
from yaad.text.descriptions import one_line
from yaad.write.derivatives import renew

LASTS = 3 * DAY
_EVENTS_READ = 200
_TASKS_READ = 200
_OF_EACH = 3
_FEWEST_COMMITS = 2
_QUOTE_CHARACTERS = 120


def plan(projection: Projection, news: News) -> list[Plan]:
    if not (news.events or any(entry.kind == "task" for entry in news.changed)):
        return []
    lines, origins = projection.read(_predict)
    if not lines:
        return []
    given = {"text": "\n".join(lines), "key": OUTLOOK_KEY, "scope": "session"}
    return [partial(renew, given=given, origins=origins, expires=now() + LASTS)]


def _predict(view: View) -> tuple[list[str], list[Entry]]:
    tasks = view.newest(Filter(view.workspace, kinds=["task"], scopes=["project"]), _TASKS_READ)
    unfinished = {task.id for task in tasks if task.state != "done"}
    ready = [
        task
        for task in sorted(tasks, key=lambda task: task.state != "in_progress")
        if task.state in ("in_progress", "open") and unfinished.isdisjoint(task.depends_on)
    ][:_OF_EACH]
    recent = Filter(
        view.workspace, kinds=["event"], scopes=["project", "session"], since=now() - LASTS
    )
    work = Record("", None, view.newest(recent, _EVENTS_READ)[::-1], [])
    summaries = view.newest(
        Filter(view.workspace, kinds=["summary"], since=recent.since), _TASKS_READ
    )
    told = {id for summary in summaries if summary.is_handover for id in summary.derived_from}
    failing = [event for event in work.still_failing if event.id not in told][-_OF_EACH:]
    quoted = [*(("Task", task) for task in ready), *(("Failing", event) for event in failing)]
    lines = [f"{label}: {one_line(entry.text, _QUOTE_CHARACTERS)}" for label, entry in quoted]

    partners = Counter[str]()
    for found in CodeView(view).partners(work.files).values():
        for each in found:
            if each.path not in work.files and each.commits >= _FEWEST_COMMITS:
                partners[each.path] += each.commits
    edits = [event for event in work.events if event.metadata.get("files")][-_OF_EACH:]
    if partners:
        paths = ", ".join(path for path, _ in partners.most_common(_OF_EACH))
        lines.append(f"Often changed with the files lately edited: {paths}")
    elif edits and work.files:
        lines.append(f"Lately edited: {', '.join(work.files[-_OF_EACH:])}")
    return lines, [*ready, *failing, *(edits if work.files else ())]
