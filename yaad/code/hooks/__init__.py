"""Installs yaad's lines in git's hooks, beside whatever is there, and takes them out again."""

import re
from datetime import UTC, datetime
from pathlib import Path

from yaad.code.git import Git
from yaad.code.hooks import blocks, launcher, lfs, scripts
from yaad.code.hooks.launcher import command
from yaad.code.hooks.routes import Route, Routes, lefthook_entry
from yaad.model.errors import YaadError
from yaad.model.reports import HookStatus

__all__ = ["EVENTS", "command", "install", "last_due", "status", "uninstall"]

EVENTS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")

_EXCLUDE = "info/exclude"
_REMEDY = "Run `yaad init`."
_UNREADABLE = "Check its permissions."


def install(git: Git, common_dir: Path) -> tuple[list[str], list[str]]:
    """Returns the hooks installed, and notes on the others and on anything out of the ordinary."""
    routes = Routes(git, common_dir)
    try:
        launcher.write(common_dir)
        _withdraw(routes)  # from wherever a manager has moved the lines since
    except OSError as error:
        return [], [f"The git hooks cannot be written: {error}. Fix that, and run `yaad init`."]
    installed, notes = [], []
    for event in EVENTS:
        try:
            route = routes.to(event)
            if not _is_open(route, event):
                is_new = not route.path.exists()
                notes += [route.note, _open(route, event)]
                if is_new and route.path.exists() and routes.is_in_checkout(route.path):
                    pattern = re.sub(r"[\\*?[]", r"\\\g<0>", routes.relative(route.path))
                    blocks.add(common_dir / _EXCLUDE, f"/{pattern}")
            if _is_open(route, event):
                installed.append(event)
        except (YaadError, OSError) as error:
            notes.append(f"{str(error).rstrip('.')}. Make {event} run: {command(event)}")
    return installed, list(dict.fromkeys(filter(None, notes)))


def uninstall(git: Git, common_dir: Path) -> None:
    """Restore what `install` changed, in every worktree."""
    others = [Git(root, root / ".git") for root in git.worktrees() if (root / ".git").exists()]
    try:
        for each in [git, *others]:
            _withdraw(Routes(each, common_dir))
        blocks.remove(common_dir / _EXCLUDE)
        launcher.remove(common_dir)
    except OSError as error:
        raise YaadError(f"The git hooks cannot be removed: {error}.") from error


def status(git: Git, common_dir: Path) -> list[HookStatus]:
    """Whether each event would reach yaad if it happened now, in this checkout."""
    routes = Routes(git, common_dir)
    found = []
    for event in EVENTS:
        try:
            route = routes.to(event)
            fault = _fault(routes, route, event, common_dir)
        except OSError as error:
            found.append(HookStatus(event, False, str(error.filename), f"{error}. {_UNREADABLE}"))
            continue
        note = fault or ("" if route.way == "manual" else route.note)
        found.append(HookStatus(event, not fault, str(route.path), note))
    return found


def last_due(git: Git, common_dir: Path) -> datetime | None:
    """When a commit in this checkout last had to start an update."""
    listed = git.line("reflog", "-1", "--grep-reflog=^commit", "--date=unix", "--format=%gd")
    at = re.search(r"\{(\d+)\}$", listed or "")
    if at and int(at[1]) > launcher.written_at(common_dir):
        return datetime.fromtimestamp(int(at[1]), UTC)
    return None


def _fault(routes: Routes, route: Route, event: str, common_dir: Path) -> str:
    if _is_open(route, event):
        broken = launcher.fault(common_dir) or lfs.fault(route.path)
        return broken and f"{broken} {_REMEDY}"
    if route.way == "manual":
        return route.note
    for path in routes.ever_taken(event):
        if launcher.is_called(path, event):
            return f"yaad's line is in {path}, which no longer runs. {_REMEDY}"
    return f"Not installed. {_REMEDY} {route.note}".rstrip()


def _is_open(route: Route, event: str) -> bool:
    must_be_executable = route.way in ("executed", "manual") and route.path.stem == event
    return launcher.is_called(route.path, event) and (
        scripts.is_enabled(route.path) or not must_be_executable
    )


def _open(route: Route, event: str) -> str:
    """Returns a note, if there is anything to say."""
    if route.way == "executed":
        return scripts.join(route.path, command(event))
    if route.way == "sourced":
        blocks.add(route.path, command(event), executable=True)
    elif route.way == "lefthook":
        blocks.add(route.path, lefthook_entry(event))
    return ""


def _withdraw(routes: Routes) -> None:
    for path in [path for event in EVENTS for path in routes.ever_taken(event)]:
        scripts.leave(path)
