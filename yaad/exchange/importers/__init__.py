"""Learns from what a project and other tools already know. docs/importing.md has the formats."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from yaad.code.workbench import Workbench
from yaad.exchange import journal_file
from yaad.exchange.importers import discovery, git_history, markdown_notes, rules, trailers
from yaad.exchange.importers.harvest import Harvest, imported, keep
from yaad.exchange.importers.source_files import Record, SourceFile
from yaad.exchange.tally import Tally
from yaad.graph.embeddings import Embeddings
from yaad.graph.projection import Projection
from yaad.model.errors import InvalidInput, NotFound
from yaad.model.kinds import ORIGIN
from yaad.model.progress import tracked
from yaad.model.reports import Imported
from yaad.store.journals import Journals

_GIT = "git"  # the origin of what commits say


def import_from(
    journals: Journals,
    projection: Projection,
    embeddings: Embeddings,
    bench: Workbench,
    paths: Sequence[Path],
    *,
    discover: bool,
    dry_run: bool,
    exports: bool = True,
) -> Imported:
    """An export can purge, and reach the user's journal, so a model's call leaves `exports` out."""
    if not (paths or discover):
        raise InvalidInput("Nothing to import. Give a file or a folder, or use --discover.")
    root, tally = journals.locations.root, Tally()
    given = list(dict.fromkeys(path.resolve() for path in [*paths, *([root] * discover)]))
    if missing := next((path for path in given if not (path.is_file() or path.is_dir())), None):
        raise NotFound(f"No file or folder {missing}. Check the path.")
    folders = [path for path in given if path.is_dir() and path != root / ".git"]
    named = []
    for path in filter(Path.is_file, given):
        try:
            if not journal_file.is_export(path):
                named.append(path)
            elif exports:
                journal_file.import_file(projection, bench.progress, path, tally, dry_run=dry_run)
            else:
                raise InvalidInput(f"{path} is an export. Ask the user to run `yaad import` on it.")
        except (InvalidInput, OSError) as error:
            tally.errors.append(str(error))
    listed = discovery.in_other_tools(journals.locations) if discover else []
    for folder in folders:
        listed += (
            discovery.in_project(bench.checkout) if folder == root else discovery.in_folder(folder)
        )
    harvest = _read(bench, named, listed, folders, tally)
    if root in given or root / ".git" in given:
        harvest.records[_GIT] = list(git_history.read(bench, tally))
        tally.found[git_history.NAME] = len(harvest.records[_GIT])
    if tally.errors and not +tally.found:
        raise InvalidInput(" ".join(tally.errors[:3]))
    if keep(journals, bench, harvest, tally, dry_run=dry_run):
        embeddings.settle()
    return tally.report()


def importable(journals: Journals, bench: Workbench) -> dict[str, int]:
    """What `discover` would read that no import has, by format. It parses no code."""
    origins = _origins(journals)
    paths = [*discovery.in_project(bench.checkout), *discovery.in_other_tools(journals.locations)]
    _read(bench, [], paths, [], tally := Tally(), leave=origins)
    if _GIT not in origins:
        commits = git_history.recent(bench.git)
        worthy = [c for c in commits if trailers.stated_in(c) or not git_history.why_not(c)]
        tally.found[git_history.NAME] = len(worthy)
    return dict(+tally.found)


def follow_git(journals: Journals, embeddings: Embeddings, bench: Workbench) -> None:
    """After a git hook: keep new trailers, and read again the project's files that were imported."""
    origins, tally = _origins(journals), Tally()
    # With no branch, this is a visit to the past.
    harvest = _read_again(bench, origins, tally) if bench.git.branch else Harvest()
    harvest.records[_GIT], harvest.withdrawn = trailers.made_here(bench)
    if keep(journals, bench, harvest, tally, dry_run=False):
        embeddings.settle()


def follow_files(journals: Journals, embeddings: Embeddings, bench: Workbench) -> None:
    """After a sync: what a teammate imported on their branch follows the files checked out here."""
    if origins := _origins(journals) - {_GIT}:
        harvest = _read_again(bench, origins, tally := Tally())
        if keep(journals, bench, harvest, tally, dry_run=False):
            embeddings.settle()


def _origins(journals: Journals) -> set[str]:
    return {entry.metadata[ORIGIN] for entry in imported(journals).values()}


def _read_again(bench: Workbench, origins: set[str], tally: Tally) -> Harvest:
    root = bench.git.root
    # A teammate's memory may name any file, so one that git does not track is never read.
    tracked_files = {*(bench.git.paths("ls-files", "-z") or ()), rules.PERSONAL}
    own = [
        root / each
        for each in sorted((origins - {_GIT}) & tracked_files)
        if bench.checkout.read(each) is not None
    ]
    return _read(bench, [], own, [root], tally)


def _read(
    bench: Workbench,
    named: list[Path],
    listed: list[Path],
    folders: list[Path],
    tally: Tally,
    leave: Iterable[str] = (),
) -> Harvest:
    """A `named` file must be in some format; a `listed` one was only found in one of `folders`."""
    root, left = bench.git.root, set(leave)
    paths = dict.fromkeys(path.resolve() for path in [*named, *listed])
    files = rules.with_those_included([SourceFile(path, bench.checkout, tally) for path in paths])
    files = [file for file in files if file.name not in left]
    neighbours = defaultdict(list)
    for file in files:
        for name in markdown_notes.names(file):
            neighbours[name].append(file)
        file.release()
    records: dict[str, list[Record]] = {}
    whole = set()
    for file in tracked(files, len(files), "Reading files", bench.progress):
        file.neighbours = neighbours
        try:
            file.check_merged()
            if format := next((f for f in discovery.FORMATS if f.recognises(file)), None):
                records[file.name] = list(format.read(file))
                for record in records[file.name] if file.is_marked_private else ():
                    record.fields["private"] = True
                tally.found[format.name] += bool(records[file.name])
                whole |= {file.name} if format.is_whole and not file.is_damaged else set()
                if file.is_markdown and file.path.suffix != ".mdc" and file.document.fault:
                    file.warn(f"{file.document.fault} It was read line by line.")
            elif file.path in named:
                file.fail(discovery.why_unknown(file))
            elif file.path.suffix.lower() in discovery.OTHER_MARKUP:
                file.warn("Only Markdown is read. Convert it, with pandoc for one.")
            else:
                file.skip("a file in no known format")
        except (InvalidInput, OSError) as error:
            file.fail(str(error))
        file.release()

    def is_whole(origin: str) -> bool:
        if origin in whole or origin == _GIT:
            return origin in whole
        path = Path.home().resolve() / origin[2:] if origin.startswith("~/") else root / origin
        is_looked_for = any(map(path.is_relative_to, folders))
        is_there = os.path.exists(path)  # noqa: PTH110  (Path's raises for a name too long)
        return is_looked_for and path.suffix not in (".json", ".jsonl") and not is_there

    return Harvest(records, is_whole)
