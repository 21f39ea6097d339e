"""The page's files, and the routes that only it needs. They are no part of the promised API."""

from collections import Counter
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse

from yaad.engine import Backstage
from yaad.engine.exploration import Exploration
from yaad.freshness.excerpts import Excerpt
from yaad.model.frozen import Frozen
from yaad.model.limits import RESULTS, check_size
from yaad.model.records import Memory, Subgraph, Why
from yaad.model.relations import Link
from yaad.text.descriptions import printable
from yaad.text.outrun import UNCHECKED
from yaad.web.dependencies import Served, project_id
from yaad.web.explorer import STATIC
from yaad.web.explorer.agenda import Agenda, agenda
from yaad.web.explorer.picture import Picture, picture

Many = Annotated[tuple[str, ...], Query()]
Count = Annotated[int, Query(ge=0, le=RESULTS)]

_EXPANDED = 60
# Not left to `mimetypes`: on some systems it calls a script text, which a browser then refuses.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {f.relative_to(STATIC).as_posix(): f for f in STATIC.rglob("*") if f.suffix in _TYPES}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def page() -> FileResponse:
    return FileResponse(STATIC / "index.html", media_type="text/html")


@router.get("/static/{name:path}")
async def static_file(name: str) -> FileResponse:
    if name not in _FILES:
        raise HTTPException(404)
    return FileResponse(_FILES[name], media_type=_TYPES[_FILES[name].suffix])


class Project(Frozen):
    """`warning` is set when no memory is checked against the code."""

    id: str
    name: str
    root: str
    warning: str | None


class Portrait(Frozen):
    memory: Memory
    why: Why
    code: dict[str, list[Excerpt]]  # of the memory, and of its rivals
    around: Subgraph
    history: list[Memory]


class Stretch(Frozen):
    memories: list[Memory]
    total: int


@router.get("/yaad/explorer/project")
def project(memory: Served) -> Project:
    name = " · ".join(filter(None, [memory.root.name, memory.workspace]))
    warning = None if Backstage(memory).checks_code else UNCHECKED
    return Project(project_id(memory), printable(name), printable(str(memory.root)), warning)


@router.get("/yaad/explorer/totals")
def totals(memory: Served) -> dict[str, int]:
    return Counter(each.severity or "" for each in memory.stale(severity="doubtful"))


@router.get("/yaad/explorer/graph")
def graph(
    memory: Served, id: Many = (), file: Many = (), expand: Many = (), overview: bool = False
) -> Picture:
    check_size("expanded cards", len(id + file + expand), _EXPANDED, "Centre on one, and go on")
    overview = overview or not (id or file)
    return picture(Exploration(memory).neighbourhood(id, file, expand, overview=overview))


@router.get("/yaad/explorer/memories/{id}")
def portrait(memory: Served, id: str) -> Portrait:
    own, exploration = Backstage(memory).with_diffs(id), Exploration(memory)
    around = memory.subgraph(own.id, depth=1)
    judged = [own, *(each for each in around.memories if each.id in own.conflicts_with)]
    code = {each.id: exploration.excerpts(each) for each in judged}
    return Portrait(own, exploration.behind(own.id), code, around, memory.history(own.id))


@router.get("/yaad/explorer/agenda")
def review(memory: Served, limit: Count = 20, nearby: bool = False) -> Agenda:
    return agenda(memory, limit, nearby=nearby)


@router.post("/yaad/explorer/confirm")
def confirm(memory: Served, seen: dict[str, str]) -> list[Memory]:
    return Backstage(memory).confirm_all(list(seen), list(seen.values()))


@router.post("/yaad/explorer/keep")
def keep(memory: Served, seen: dict[str, str], one: str = "", rivals: bool = False) -> list[Link]:
    """One of a group, or all. Returns the links that this made or removed."""
    backstage, group, etags = Backstage(memory), list(seen), list(seen.values())
    if not one:
        return backstage.keep_all(group, etags, are_rivals=rivals)
    backstage.keep_one(one, group, etags)
    return [Link(one, "supersedes", other) for other in group if other != one]


@router.get("/yaad/explorer/timeline")
def timeline(
    memory: Served,
    kinds: Many = (),
    status: str = "all",
    until: datetime | None = None,
    offset: Count = 0,
    limit: Count = 50,
) -> Stretch:
    window = slice(offset, offset + limit)
    return Stretch(*Exploration(memory).timeline(kinds, status, until, window))


@router.get("/yaad/explorer/completions")
def completions(memory: Served, typed: str = "") -> list[str]:
    return Exploration(memory).completions(typed)
