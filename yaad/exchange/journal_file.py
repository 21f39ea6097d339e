"""A journal as JSON Lines: a header, then one operation a line. docs/storage.md has the format."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

from yaad.config.files import read_lines
from yaad.exchange.arrivals import accept, is_from_the_future, misdated, read_line
from yaad.exchange.output import is_marked, write_export
from yaad.exchange.tally import Tally
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.errors import InvalidInput, one_of
from yaad.model.operations import Operation, compact_json, in_order
from yaad.model.progress import Progress, tracked
from yaad.model.reports import Exported
from yaad.store.journals import Journals
from yaad.text.redaction import Redactor
from yaad.write.ledger import rehearsing, writing
from yaad.write.purge import scrub

_FORMAT = "yaad-journal"
MARK = f'"{_FORMAT}"'
_VERSION = 1
_JOURNALS = ("project", "user")


def export(
    journals: Journals, output: str | os.PathLike[str] | TextIO, scope: str, all_workspaces: bool
) -> Exported:
    if all_workspaces and journals.workspace:
        raise InvalidInput("A workspace cannot export the others. Leave the workspace out.")
    journal = journals.of(one_of("scope", scope, _JOURNALS))
    with journal.read() as reader:
        operations = in_order(reader.since())
    notes = []
    if not all_workspaces:
        homes = _workspaces(operations)
        if not journals.workspace and any(homes.values()):
            notes.append("Other workspaces were left out. --all-workspaces includes them.")
        operations = [op for op in operations if _home(op, homes) == journals.workspace]
    header = {
        "format": _FORMAT,
        "version": _VERSION,
        "journal": scope,
        "operations": len(operations),
    }
    text = "".join(
        f"{line}\n" for line in [compact_json(header), *map(Operation.to_json, operations)]
    )
    memories = len({op.memory for op in operations if op.type == "remember"})
    path = write_export(journals, output, text, ".jsonl", MARK)
    return Exported(path, len(operations), notes + misdated(operations), memories)


def is_export(path: Path) -> bool:
    return is_marked(path, MARK)


def import_file(
    projection: Projection, progress: Progress, path: Path, tally: Tally, *, dry_run: bool
) -> None:
    journals, redactor, notes = projection.journals, Redactor(), tally.notes
    header, operations = _read(progress, path, redactor)
    timely = [op for op in operations if not is_from_the_future(op)]
    added: list[Operation] = []
    if timely:
        with (rehearsing if dry_run else writing)(journals, header["journal"]) as ledger:
            if journals.workspace:
                known = ledger.writer.about({end for op in timely for end in op.ends})
                _refuse_other_workspaces(path, [*known, *timely], journals.workspace)
            added = accept(ledger, timely)

    if not dry_run and any(op.type == "purge" for op in added):
        unreached = scrub(projection, journals.of(header["journal"]))
        notes += [f"A purge in it did not reach {place}" for place in unreached]
    if header.get("operations", len(operations)) != len(operations):
        notes.append(
            f"{path} has {len(operations)} of its {header['operations']} operations. Was it cut short?"
        )
    if held_back := len(operations) - len(timely):
        tally.skipped["an operation dated in the future"] += held_back
        notes.append(
            f"{held_back} dated in the future were held back. Check the clock, and import it again; "
            "or run `yaad doctor --fix` where it was exported, and export again."
        )
    if header["journal"] == "user":
        notes.append("These are user-scope memories: they show in all your projects.")
    if others := sorted(set(_workspaces(added).values()) - {journals.workspace}):
        notes.append(f"Some memories went to their own workspaces: {', '.join(others)}.")
    if redactor.removed:
        notes.append(f"Removed before storing: {', '.join(dict.fromkeys(redactor.removed))}.")
    projection.settle()
    created = {op.memory for op in added if op.type == "remember"}
    changed = {op.memory for op in added} - created
    same = {op.memory for op in timely if op.type == "remember"} - created - changed
    tally.found["export"] += 1
    tally.outcomes.update(added=len(created), revised=len(changed), known=len(same))
    tally.redacted += len(redactor.removed)


def _read(
    progress: Progress, path: Path, redactor: Redactor
) -> tuple[dict[str, Any], list[Operation]]:
    limits.check_size(f"bytes in {path}", path.stat().st_size, limits.IMPORT_FILE_BYTES, "Split it")
    try:
        count = sum(1 for _ in read_lines(path, limits.OPERATION_BYTES))
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error} Nothing was imported.") from None
    lines = read_lines(path, limits.OPERATION_BYTES)
    header = _header(path, next(lines, (1, ""))[1])
    operations = []
    for number, line in tracked(lines, count - 1, "Reading operations", progress):
        try:
            op = read_line(line, redactor)
            if op.type == "remember" and (op.body.get("scope") == "user") != (
                header["journal"] == "user"
            ):
                raise InvalidInput("Its scope is not the file's.")
        except InvalidInput as error:
            raise InvalidInput(
                f"{path}, line {number}: {error} Nothing was imported; mend or remove the line."
            ) from None
        operations.append(op)
    return header, operations


def _header(path: Path, line: str) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise InvalidInput(
            f"{path} does not begin as an export does. Give a file written by `yaad export`."
        )
    if not isinstance(header.get("version"), int | float):
        raise InvalidInput(f"{path}, line 1: Its version is not a number. Mend the line.")
    if header["version"] != _VERSION:
        raise InvalidInput(
            f"{path} has format {header.get('version')}, from a newer yaad. Upgrade yaad-memory."
        )
    one_of(f"journal in {path}:", header.get("journal"), _JOURNALS)
    return header


def _workspaces(operations: Sequence[Operation]) -> dict[str, str]:
    founding = (op for op in operations if op.type in ("remember", "purge"))
    return {op.memory: op.body.get("workspace", "") for op in founding}


def _home(op: Operation, workspaces: dict[str, str]) -> str:
    return str(op.body.get("workspace") or workspaces.get(op.memory, ""))


def _refuse_other_workspaces(path: Path, operations: Sequence[Operation], workspace: str) -> None:
    homes = _workspaces(operations)
    founders = [
        op.body.get("workspace", "") for op in operations if op.type in ("remember", "purge")
    ]
    if {*founders, *(_home(op, homes) for op in operations)} - {workspace}:
        raise InvalidInput(
            f"{path} reaches outside the workspace {workspace}. Import it with no workspace."
        )
