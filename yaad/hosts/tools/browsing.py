"""The `show` tool: views that need no query."""

from yaad.engine import Yaad
from yaad.hosts.tools.arguments import Names
from yaad.hosts.tools.declaring import Tool
from yaad.hosts.tools.results import bullets, data, edge, first, line, section, short
from yaad.model.limits import RESULTS, check_count
from yaad.recall.phrasing import ago, counted, describe_anchor, labels

show = Tool("show", "Look at what is stored. Actions:", "reads")


@show.action
def memory(memory: Yaad, id: str) -> str:
    """in full"""
    found = memory.get(id)
    marks = [found.kind, "pinned" if found.pinned else None, *labels(found)]
    fields = {
        "by": f"{found.author or 'unknown'}, {ago(found.created_at)}",
        "version": found.version,
        "about": "; ".join(map(describe_anchor, found.anchors)),
        "tags": ", ".join(found.tags),
        "topic": found.topic,
        "key": found.key,
    }
    details = (f"{name}: {value}" for name, value in fields.items() if value)
    return data([f"{short(found.id)} ({', '.join(filter(None, marks))})", *details, found.text])


@show.action
def history(memory: Yaad, id: str) -> str:
    """versions and successors"""
    return data(
        line(each, f"version {each.version}", ago(each.updated_at)) for each in memory.history(id)
    )


@show.action
def subgraph(memory: Yaad, id: str, depth: int = 2) -> str:
    """linked memories"""
    found = memory.subgraph(id, depth=depth)
    return data([*bullets(found.memories), *section("Links", map(edge, found.links))])


@show.action
def list_(memory: Yaad, kinds: Names = None, status: str = "active", limit: int = 20) -> str:
    """newest first; active, superseded, archived or all"""
    check_count("The limit", limit, RESULTS)
    found = memory.memories(kinds=kinds or (), status=status, limit=limit + 1)
    more = ["(there are more; raise the limit)"] if found[limit:] else []
    return data([*bullets(found[:limit]), *more], "No such memories.")


@show.action
def tasks(memory: Yaad, states: Names = None, limit: int = 20) -> str:
    check_count("The limit", limit, RESULTS)
    lines = [
        line(task.memory, *(f"waits for {short(id)}" for id in task.waiting_for))
        for task in memory.tasks(states=states or ())
    ]
    return data(first(lines, limit), "No such tasks.")


@show.action
def status(memory: Yaad) -> str:
    """counts"""
    found = memory.status()
    counts = [
        ", ".join(f"{n:,} {name}" for name, n in each.items())
        for each in (found.memories, found.kinds)
    ]
    return (
        f"Memories: {counts[0] or 'none'}; {found.stale:,} stale.\nKinds: {counts[1] or 'none'}.\n"
        f"Code: {counted(found.symbols, 'symbol')} in {counted(found.files, 'file')}.\n"
    )
