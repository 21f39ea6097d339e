"""The doctor: says what is wrong and what to do, and mends what is safe to mend."""

import os
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from yaad.admin.host_setup import hosts_set_up
from yaad.admin.host_setup.layouts import HOSTS
from yaad.admin.rescue import read_cache, restore_missing
from yaad.code import hooks
from yaad.code.git import Git
from yaad.config.locations import Locations
from yaad.config.settings import Settings
from yaad.config.sources import load_settings
from yaad.exchange.arrivals import misdated
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index
from yaad.graph.projection import Projection
from yaad.model.embedder import Embedder
from yaad.model.errors import InvalidInput, ProviderError, StoreError, YaadError
from yaad.model.reports import Check
from yaad.store import salvage
from yaad.store.cache import Turn
from yaad.store.hook_log import FINISHED, HookLog
from yaad.store.journal import Journal, JournalDamaged
from yaad.store.journals import Journals
from yaad.store.passage_index import PassageIndex
from yaad.store.sqlite import delete_database
from yaad.store.usage import Usage
from yaad.store.vector_index import awaiting, put_vectors, vectors_by_text
from yaad.text.descriptions import ago, counted

_SAME_MODEL_COSINE = 0.95  # servers differ a little from run to run
_LONGEST_UPDATE = timedelta(minutes=1)  # but for the first, in a large repository

Diagnosis = tuple[str, str]  # a Check's state and detail


def examine(
    journals: Journals,
    projection: Projection,
    embedder: Embedder | None,
    assessor: Assessor,
    settings: Settings,
    of_settings: Diagnosis,
    *,
    fix: bool,
) -> list[Check]:
    checks = [Check("settings", *of_settings)]
    examinations: dict[str, Callable[[], Diagnosis]] = {
        "journal": partial(_journal, journals, projection, journals.project, fix),
        "user journal": partial(_journal, journals, projection, journals.user, fix),
        "cache": partial(_cache, journals, projection, assessor, fix),
        "hooks": lambda: _with_log(_hooks(journals, settings, fix), HookLog(journals.locations)),
        "agents": partial(_agents, journals),
        "model": partial(_model, projection, embedder, fix),
    }
    if of_settings[0] == "problem":  # the default model may not be the one that the user chose
        examinations["model"] = lambda: ("warning", "Not checked until the settings are valid.")
    for name, examination in examinations.items():
        try:
            checks.append(Check(name, *examination()))
        except YaadError as error:
            checks.append(Check(name, "problem", str(error)))
    return checks


def usable_settings(locations: Locations) -> tuple[Settings, Diagnosis]:
    warnings: list[str] = []
    try:
        settings = load_settings(locations, warnings.append)
    except InvalidInput as error:
        return Settings(), ("problem", str(error))
    return settings, ("warning", " ".join(warnings)) if warnings else ("ok", "valid")


def _journal(journals: Journals, projection: Projection, journal: Journal, fix: bool) -> Diagnosis:
    if not journal.exists():
        return "ok", "none yet; the first write creates it"
    try:
        count = salvage.verify(journal)
    except JournalDamaged:
        if not fix:
            raise
        cached = read_cache(journals, projection, journal)
        saved, kept = salvage.repair(journal)
        rescued = restore_missing(journal, cached)
        return "fixed", (
            f"Saved {saved:,} operations, and {rescued:,} more memories from the cache. Others may be "
            f"lost: if you have an export, `yaad import` it. The damaged file is kept as {kept}."
        )
    if not (os.access(journal.path, os.W_OK) and os.access(journal.path.parent, os.W_OK)):
        return "warning", f"{journal.path} is read-only. Make it writable to remember anything."
    return _clock(journal, fix) or ("ok", f"{count:,} operations in {journal.path}")


def _clock(journal: Journal, fix: bool) -> Diagnosis | None:
    with journal.read() as reader:
        if not (ahead := reader.ahead()):
            return None
    if any(op.channel for op in ahead):  # it was not in the future when it arrived
        return "warning", "This machine's clock is behind what it has received. Set it right."
    if not fix:
        return "warning", misdated(ahead)[0]
    with journal.write() as writer:
        return "fixed", f"Dated {counted(writer.redate(), 'operation')} now, from the future."


def _cache(journals: Journals, projection: Projection, assessor: Assessor, fix: bool) -> Diagnosis:
    def damaged_parts(turn: Turn) -> list[str]:
        parts = []
        if turn.graph.path.exists() and not turn.verify_graph():
            parts.append("graph")
        try:
            turn.check_search()
        except sqlite3.DatabaseError:
            parts.append("search index")
            turn.discard_search()
        return parts

    damaged = projection.cache().run(damaged_parts)
    if not assessor.bench.index.is_sound():
        damaged.append("code index")
        delete_database(assessor.bench.index.path)
    if not damaged:
        return "ok", str(journals.locations.cache)
    if fix:
        index(projection, assessor)
        return "fixed", f"Rebuilt the {' and the '.join(damaged)}."
    return "warning", f"Discarded the damaged {' and '.join(damaged)}. The next call rebuilds it."


def _hooks(journals: Journals, settings: Settings, fix: bool) -> Diagnosis:
    common_dir, git = journals.locations.common_dir, Git.of(journals.locations)
    if common_dir is None:
        return "ok", "none, since this is not a git repository"
    if not git.works:
        return "warning", git.complaint()
    if all(hook.installed for hook in hooks.status(git, common_dir)):
        due = hooks.last_due(git, common_dir) if settings.git_watch else None
        if not (due and journals.project.exists() and _never_ended(due, journals.locations)):
            return "ok", ", ".join(hooks.EVENTS)
        if not fix:
            return "warning", (
                f"They are installed, but no update ended after the commit made {ago(due)}. Run "
                "`yaad doctor --fix`; if this comes back, something skips or kills git's hooks."
            )
    if fix and journals.project.exists():
        hooks.install(git, common_dir)
    missing = [hook for hook in hooks.status(git, common_dir) if not hook.installed]
    if not missing:
        return "fixed", "Installed them."
    return "warning", f"{', '.join(hook.event for hook in missing)}: {missing[0].note}"


def _never_ended(due: datetime, locations: Locations) -> bool:
    """An update that is killed, or never started, cannot log that itself."""
    ends = [at for at, _, _ in HookLog(locations).read()]
    return datetime.now(UTC) - due > _LONGEST_UPDATE and not any(at >= due for at in ends)


def _agents(journals: Journals) -> Diagnosis:
    locations = journals.locations
    files = {locations.usage, Path(locations.hook_files.refuge(), locations.usage.name)}
    heard = {host for file in files for host in Usage(file, journals.project, "").hosts_heard()}
    if silent := [host for host in hosts_set_up(locations.root) if host not in heard]:
        said = (
            f"{host} is set up, but its hooks have never fired. {HOSTS[host].to_trust}"
            for host in silent
        )
        return "warning", " ".join(said)
    return "ok", ", ".join(sorted(heard)) or "none; `yaad setup` connects them"


def _with_log(diagnosis: Diagnosis, log: HookLog) -> Diagnosis:
    """Adds when the hooks last finished, and their last error: a warning until one finishes again."""
    (state, detail), lines = diagnosis, log.read()
    finished = [f"Last finished {ago(at)}" for at, _, outcome in lines if outcome == FINISHED]
    errors = [f"Last error {ago(at)} ({job}): {out}" for at, job, out in lines if out != FINISHED]
    news = finished[-1:] + errors[-1:]
    if lines and lines[-1][2] != FINISHED:
        state = "warning"
        news.append("`yaad index`, `yaad sync` or `yaad consolidate` may print it in full")
    return state, ". ".join([detail.rstrip("."), *news, ""]).strip() if news else detail


def _model(projection: Projection, embedder: Embedder | None, fix: bool) -> Diagnosis:
    if embedder is None:
        return "ok", "none, since embeddings.provider is none"
    try:
        fetched = _fetch_if_needed(embedder, fix)
        drifted = _has_drifted(projection, embedder)
        cache = projection.cache()
        if drifted and fix:  # the next search makes the memories' vectors and the code's again
            cache.run(lambda turn: put_vectors(turn.search, "", {}))
            delete_database(PassageIndex(cache.folder, cache.timeout).path)
        # Without catching up: the cache may hold what a damaged journal has lost.
        waiting = len(cache.run(lambda turn: awaiting(turn.search, embedder.name)))
    except ProviderError as error:
        return "warning", str(error)
    except StoreError:  # the check of the cache has said so
        return "ok", embedder.name
    if drifted and not fix:
        return "warning", (
            f"{embedder.name} no longer gives the vectors that are stored. "
            "Run `yaad doctor --fix` to discard them."
        )
    backlog = f"; the next recall embeds {waiting:,} of the memories" if waiting else ""
    return "fixed" if fetched or drifted else "ok", embedder.name + backlog


def _fetch_if_needed(embedder: Embedder, fix: bool) -> bool:
    try:
        embedder.embed(["yaad"])
    except ProviderError:
        if not fix:
            raise
        embedder.prepare()
        return True
    return False


def _has_drifted(projection: Projection, embedder: Embedder) -> bool:
    """Whether a stored text now gets another vector: a server can swap a model and keep its name."""
    stored = projection.cache().run(lambda turn: vectors_by_text(turn.search, embedder.name))
    if not stored:
        return False
    text, old = next(iter(stored.items()))
    (new,) = embedder.embed([text])
    return len(new) != len(old) or float(new @ old) < _SAME_MODEL_COSINE
