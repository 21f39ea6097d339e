"""The `show` tool: views that need no query."""

from yaad.engine import Yaad
from yaad.hosts.tools.declaration import Menu, Names
from yaad.hosts.tools.results import bullets, data, first, line, section
from yaad.model.limits import RESULTS, check_count
from yaad.text.descriptions import (
    ago,
    counted,
    describe_anchor,
    describe_checks,
    describe_evidence,
    describe_ground,
    describe_link,
    labels,
    short,
)

show = Menu("show", "Look at what is stored.", "reads")


@show.action
def memory(memory: Yaad, id: str) -> str:
    """in full"""
    found = memory.get(id)
    marks = [found.kind, "pinned" if found.pinned else None, *labels(found)]
    fields = {
        "by": f"{found.author or 'unknown'}, {ago(found.created_at)}",
        "version": found.version,
        "etag, to give as `seen`": found.etag,
        "about": "; ".join(map(describe_anchor, found.anchors)),
        "checked by": describe_checks(found),
        "tags": ", ".join(found.tags),
        "topic": found.topic,
        "key": found.key,
        "confidence": "; ".join([str(found.confidence), *map(describe_evidence, found.evidence)]),
    }
    details = (f"{name}: {value}" for name, value in fields.items() if value)
    title = f"{short(found.id)} ({', '.join(filter(None, marks))})"
    grounds = (line for each in found.grounds for line in describe_ground(each))
    return data([title, *details, found.text, *grounds])


@show.action
def history(memory: Yaad, id: str) -> str:
    """versions and successors"""
    return data(
        line(each, f"version {each.version}", ago(each.updated_at)) for each in memory.history(id)
    )


@show.action
def subgraph(memory: Yaad, id: str, *, depth: int = 2) -> str:
    """linked memories"""
    found = memory.subgraph(id, depth=depth)
    return data([*bullets(found.memories), *section("Links", map(describe_link, found.links))])


@show.action
def list_(
    memory: Yaad,
    *,
    kinds: Names = None,
    tags: Names = None,
    topic: str | None = None,
    status: str = "active",
    limit: int = 20,
) -> str:
    """newest first; active, superseded, archived or all"""
    check_count("The limit", limit, RESULTS)
    found = memory.memories(
        kinds=kinds or (), tags=tags or (), topic=topic, status=status, limit=limit + 1
    )
    more = ["(there are more; raise the limit)"] if found[limit:] else []
    return data([*bullets(found[:limit]), *more], "No such memories.")


@show.action
def tasks(memory: Yaad, *, states: Names = None, limit: int = 20) -> str:
    check_count("The limit", limit, RESULTS)
    lines = [
        line(task.memory, *(f"waits for {short(id)}" for id in task.waiting_for))
        for task in memory.tasks(states=states or ())
    ]
    return data(first(lines, limit), "No such tasks.")


@show.action
def review(memory: Yaad, *, limit: int = 10) -> str:
    """conflicts, duplicates and doubts to settle"""
    sections = (
        section(f"{each.kind}: {each.reason}", bullets(each.memories))
        for each in memory.review(limit=limit)
    )
    found = data((text for lines in sections for text in lines), "")
    how = "Settle with `link` (supersedes), or `update` (merge, confirm, revise, forget).\n"
    return found + how if found else "Nothing needs review."


@show.action
def skill(memory: Yaad, name: str | None = None) -> str:
    """its steps, or all names"""
    if name is None:
        return data((each.name for each in memory.skills()), "No skills.")
    found = memory.skill(name).memory
    return data([" ".join([short(found.id), *labels(found)]), found.text])


@show.action
def topics(
    memory: Yaad, *, name: str | None = None, days: float | None = None, limit: int = 20
) -> str:
    """with related concepts"""
    check_count("The limit", limit, RESULTS)
    lines = [
        f"{each.name} ({each.size}{', silent' * each.silent}): {', '.join(each.related)}"
        for each in (memory.topics(days=days) if name is None else [memory.topic(name)])
    ]
    return data(first(lines, limit), "No topics.")


@show.action
def overview(memory: Yaad, *, limit: int = 20) -> str:
    """mental models and what is likely next"""
    check_count("The limit", limit, RESULTS)
    found = filter(None, [memory.forward_intent(), *memory.mental_models()])
    return data(
        first([each.text for each in found], limit), "None yet: run `maintain consolidate`."
    )


@show.action
def status(memory: Yaad) -> str:
    """counts"""
    found = memory.status()
    counts = [
        ", ".join(f"{n:,} {name}" for name, n in each.items())
        for each in (found.memories, found.kinds)
    ]
    return (
        f"Memories: {counts[0] or 'none'}; {found.refuted:,} refuted, {found.doubtful:,} doubtful.\n"
        f"Kinds: {counts[1] or 'none'}.\n"
        f"Code: {counted(found.symbols, 'symbol')} in {counted(found.files, 'file')}.\n"
    )
