"""The `maintain` tool."""

import os
from pathlib import Path

from yaad.engine import Backstage, Yaad
from yaad.hosts.tools.declaration import Menu
from yaad.hosts.tools.results import bullets, data
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput
from yaad.text.descriptions import counted, describe_import, one_line

maintain = Menu("maintain", "Upkeep, when the user asks.", "changes")


@maintain.action
def index(memory: Yaad) -> str:
    """update the code graph"""
    report = memory.index()
    return (
        f"{counted(report.symbols, 'symbol')} in {counted(report.files, 'file')}; "
        f"{report.indexed:,} read, {report.unchanged:,} unchanged, {report.removed:,} removed. "
        f"{counted(report.stale, 'stale memory')}."
    )


@maintain.action
def gc(memory: Yaad, *, dry_run: bool = False) -> str:
    """archive what has expired"""
    expired = memory.gc(dry_run=dry_run)
    verb = "Would archive" if dry_run else "Archived"
    return f"{verb} {counted(len(expired), 'memory')}.\n{data(bullets(expired), '')}"


@maintain.action
def consolidate(memory: Yaad) -> str:
    """learn from new events"""
    done = memory.consolidate()
    totals = f"Read {counted(done.events, 'event')}; found {counted(done.conflicts, 'conflict')}."
    return "\n".join([totals, *done.notes, data(bullets(done.added), "Nothing was added.")])


@maintain.action
def compact(memory: Yaad, *, dry_run: bool = False) -> str:
    """fold weak memories into summaries"""
    made = memory.compact(dry_run=dry_run)
    folded = counted(sum(len(each.folded) for each in made), "memory")
    return f"{'Would fold' if dry_run else 'Folded'} {folded}.\n{data((e.text for e in made), '')}"


@maintain.action
def export(memory: Yaad, path: str) -> str:
    """to a new .jsonl file in the project"""
    file = _inside_project(memory, path)
    if file.suffix != ".jsonl" or os.path.lexists(file):
        raise InvalidInput(f"Cannot export to {path}. Name a .jsonl file that does not exist yet.")
    return f"Exported {counted(memory.export(file).operations, 'operation')}."


@maintain.action
def import_(memory: Yaad, path: str = "", *, dry_run: bool = False) -> str:
    """ADRs, rules, git history"""
    source = memory.root if path in ("", ".") else _inside_project(memory, path)
    done = Backstage(memory).import_for_a_model(source, dry_run=dry_run)
    remarks = data((one_line(each, 400) for each in [*done.errors, *done.notes]), "")
    return "\n".join([*describe_import(done, dry_run=dry_run), remarks]).strip()


def _inside_project(memory: Yaad, given: str) -> Path:
    """Every path that a model gives for reading or writing goes through this."""
    path = Path(os.path.realpath(memory.root / check_text("path", given)))
    parts = path.relative_to(memory.root).parts if path.is_relative_to(memory.root) else ()
    if not parts or ".git" in map(str.lower, parts):
        raise InvalidInput(f"{given} is outside the project. Give a path inside {memory.root}.")
    return path
