"""`yaad setup`: plugs yaad into a coding agent, and leaves the rest of its files as they were."""

import codecs
import difflib
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from yaad.admin.host_setup.layouts import HOSTS, Launch
from yaad.admin.host_setup.parts import Part
from yaad.config.files import write_atomically
from yaad.model.errors import one_of
from yaad.store.journals import Journals

_BYTE_ORDER_MARK = codecs.BOM_UTF8.decode()


@dataclass(frozen=True)
class HostFile:
    """`outcome` is `created`, `updated`, `deleted`, `unchanged` or `skipped`.

    `lines` are a diff; or for a skipped file, those to add or remove by hand, and `problem` says why.
    """

    path: str
    outcome: str
    lines: str = ""
    problem: str = ""


@dataclass(frozen=True)
class HostSetup:
    host: str
    files: list[HostFile]
    notes: list[str]


def set_up_host(journals: Journals, host: str, *, dry_run: bool, remove: bool) -> HostSetup:
    layout, next_step = HOSTS[one_of("host", host, HOSTS)]
    root, notes = journals.locations.root, []
    # A project's files may be committed, so they name no path of this machine if they can help it.
    program = [sys.executable, "-P", "-m", "yaad"]
    if host != "claude-desktop":  # it starts with a bare PATH, and its file is the user's own
        if shutil.which("yaad"):
            program = ["yaad"]
        else:
            notes.append("`yaad` is not on PATH, so the files name this machine's interpreter.")
    launch = Launch(host, program, root, journals.workspace or None)
    if not (dry_run or remove or journals.project.exists()):
        journals.create_project()
        notes.append("Created the journal. `yaad init` adds the git hooks and the embedding model.")
    files = [
        _edit(root, name, parts, dry_run=dry_run, remove=remove) for name, parts in layout(launch)
    ]
    return HostSetup(host, files, [] if remove else [*notes, next_step])


def _edit(
    root: Path, name: str | Path, parts: list[Part], *, dry_run: bool, remove: bool
) -> HostFile:
    path = root / name
    try:
        # A link may be a stranger's, pointing anywhere.
        if not Path(name).is_absolute() and not path.resolve().is_relative_to(root):
            raise ValueError("it is reached through a link that leaves the project")
        existed = path.exists()
        saved = path.read_bytes().decode() if existed else ""
        before = after = saved.removeprefix(_BYTE_ORDER_MARK)
        for part in parts:
            after = part.remove(after) if remove else part.add(after)
        if after == before:
            return HostFile(str(name), "unchanged")
        if not dry_run:
            _save(root, path, after and saved.removesuffix(before) + after)
    except (ValueError, OSError, RuntimeError) as error:
        wanted = ""
        for part in parts:
            wanted = part.add(wanted)
        return HostFile(str(name), "skipped", wanted, str(error))
    outcome = "deleted" if not after else "updated" if existed else "created"
    diff = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2)
    return HostFile(str(name), outcome, "\n".join(list(diff)[2:]))


def _save(root: Path, path: Path, text: str) -> None:
    if text or path.is_symlink():
        write_atomically(path, (text or "{}\n" * (path.suffix == ".json")).encode())
        return
    path.unlink()
    with suppress(OSError):  # at the first folder that holds something else
        for folder in path.parents:
            if root in folder.parents:
                folder.rmdir()
