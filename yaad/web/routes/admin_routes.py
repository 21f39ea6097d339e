"""The store as a whole: its state, its settings, and its journal in and out."""

import io
from dataclasses import dataclass, replace
from inspect import getdoc
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response
from fastapi.encoders import jsonable_encoder
from pydantic import BaseModel

from yaad import __version__
from yaad.config.settings import OPTIONS
from yaad.engine import Yaad, configure
from yaad.exchange.journal_file import is_export
from yaad.model.errors import InvalidInput, Overtaken
from yaad.model.frozen import Frozen
from yaad.model.reports import Imported, Setting
from yaad.web.dependencies import Served
from yaad.web.routes.endpoints import Router

upkeep = Router(tags=["upkeep"])
upkeep.expose("GET /status", Yaad.status)
upkeep.expose("POST /consolidate", Yaad.consolidate)

_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "markdown": "text/markdown"}
_TEXT = {"schema": {"type": "string"}}
_AN_EXPORT = {"content": {_MEDIA_TYPES["jsonl"]: _TEXT}}
_ANY_EXPORT = {"content": dict.fromkeys(_MEDIA_TYPES.values(), _TEXT)}


class Health(Frozen):
    status: str
    version: str


@dataclass(frozen=True)
class ServedSetting(Setting):
    """Only an `editable` one, which a project may set, can be written here."""

    editable: bool


class SettingValue(BaseModel, extra="forbid"):
    """It is refused if the value in force is no longer the one `seen`."""

    value: bool | int | float | str | list[str]
    seen: bool | int | float | str | list[str] | None = None


@upkeep.get("/health", openapi_extra={"security": []})
async def health() -> Health:
    """Whether the server is up. It needs no token, and does not touch the store."""
    return Health("ok", __version__)


@upkeep.get("/settings", description=getdoc(Yaad.settings))
def settings(memory: Served) -> list[ServedSetting]:
    return [ServedSetting(**vars(s), editable=OPTIONS[s.key].project) for s in memory.settings()]


@upkeep.put("/settings/{key}", name="configure")
def write_setting(memory: Served, key: str, body: SettingValue) -> ServedSetting:
    """Write to the project's file. Returns what is in force, which the environment may decide."""
    if key in OPTIONS and not OPTIONS[key].project:
        raise HTTPException(403, f"A project may not set {key}. Use `yaad config set`.")
    for each in memory.settings():
        if each.key == key and body.seen not in (None, jsonable_encoder(each.value)):
            raise Overtaken(f"{key} has become {each.value} since you saw it. Save it again.")
    configure(key, body.value, path=memory.root)
    return next(each for each in settings(memory) if each.key == key)


@upkeep.get(
    "/export",
    description=getdoc(Yaad.export),
    response_class=Response,
    responses={200: _ANY_EXPORT},
)
def export(
    memory: Served, scope: str = "project", all_workspaces: bool = False, format: str = "jsonl"
) -> Response:
    output = io.StringIO()
    memory.export(output, scope=scope, all_workspaces=all_workspaces, format=format)
    return Response(output.getvalue(), media_type=_MEDIA_TYPES[format])


async def _whole_body(request: Request) -> bytes:
    return await request.body()


@upkeep.post("/import", name="import", openapi_extra={"requestBody": _AN_EXPORT})
def import_export(
    memory: Served, body: Annotated[bytes, Depends(_whole_body)], dry_run: bool = False
) -> Imported:
    """Read an export from the body, all or none. Reading it again adds nothing."""
    with TemporaryDirectory(prefix="yaad-") as folder:
        file = Path(folder).resolve() / "body.jsonl"
        file.write_bytes(body)
        if not is_export(file):  # other formats are known by their path, which a body lacks
            raise InvalidInput("The body is no export. Send what /yaad/export gave.")

        def unfiled(text: str) -> str:
            return text.replace(str(file), "The body")

        try:
            imported = memory.import_from(file, dry_run=dry_run)
        except InvalidInput as error:
            raise InvalidInput(unfiled(str(error))) from None
    return replace(imported, notes=list(map(unfiled, imported.notes)))
