"""The page's files, and the reads that only it needs. They are no part of the promised API."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse

from yaad.engine import Backstage
from yaad.model.limits import check_size
from yaad.model.records import Memory, Why
from yaad.web.dependencies import Served
from yaad.web.explorer import STATIC
from yaad.web.explorer.picture import Picture, picture

_EXPANDED = 15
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


@router.get("/yaad/explorer/graph")
def graph(
    memory: Served,
    id: Annotated[tuple[str, ...], Query()] = (),
    file: Annotated[tuple[str, ...], Query()] = (),
    overview: bool = False,
) -> Picture:
    check_size("expanded nodes", len(id) + len(file), _EXPANDED, "Go back, and centre on one")
    return picture(Backstage(memory).neighbourhood(id, file, overview=overview or not (id or file)))


@router.get("/yaad/explorer/causes/{id}")
def causes(memory: Served, id: str) -> Why:
    return Backstage(memory).behind(id)


@router.get("/yaad/explorer/diffs/{id}")
def diffs(memory: Served, id: str) -> Memory:
    return Backstage(memory).with_diffs(id)
