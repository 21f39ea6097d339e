"""`yaad setup`: plugs yaad into a coding agent, and leaves the rest of its files as they were."""

import os
import shutil
import sys
from pathlib import Path

from yaad.admin.host_setup.files import HostFile, edit
from yaad.admin.host_setup.launch import Launch
from yaad.admin.host_setup.layouts import HOSTS, Layout
from yaad.admin.host_setup.parts import Exclusion, Part
from yaad.code.git import Git
from yaad.config.locations import Locations
from yaad.model.errors import one_of
from yaad.model.frozen import Frozen
from yaad.model.hosts import APPROVED_TOOLS
from yaad.store.journals import Journals
from yaad.store.registry import registered


class HostSetup(Frozen):
    host: str
    files: list[HostFile]
    notes: list[str]


def hosts_set_up(root: Path) -> list[str]:
    files = {name: root / host.hook_file for name, host in HOSTS.items() if host.hook_file}
    readable = {name: f for name, f in files.items() if os.access(f, os.R_OK) and f.is_file()}
    return [name for name, file in readable.items() if b"yaad hook " in file.read_bytes()]


def hosts_found(root: Path) -> list[str]:
    """On this machine, or in this project."""
    known = hosts_set_up(root)
    return [
        name
        for name, host in HOSTS.items()
        if name in known
        or any(map(shutil.which, host.programs))
        or any((root / Path(trace).expanduser()).exists() for trace in host.traces)
    ]


def set_up_host(journals: Journals, name: str, *, dry_run: bool, remove: bool) -> HostSetup:
    host, locations = HOSTS[one_of("host", name, HOSTS)], journals.locations
    notes = []
    # A project's files may be committed, so they name no path of this machine if they can help it.
    program: tuple[str, ...] = (Path(sys.executable).as_posix(), "-P", "-m", "yaad")
    if host.hook_file:  # the other starts with a bare PATH, and its file is the user's own
        if shutil.which("yaad"):
            program = ("yaad",)
        else:
            notes.append("`yaad` is not on PATH, so the files name this machine's interpreter.")
    launch = Launch(name, program, locations.root, journals.workspace or None)
    if not (dry_run or remove or journals.project.exists()):
        journals.create_project()
        notes.append("Created the journal. `yaad init` adds the git hooks and the embedding model.")

    private = _private(locations, name, *host.approvals(launch), remove) if host.approvals else {}
    files = [
        edit(locations.root, path, parts, dry_run=dry_run, remove=remove)
        for path, parts in (host.layout(launch) | private).items()
    ]
    tools, where = ", ".join(APPROVED_TOOLS), str(next(iter(private), ""))
    if where and not any(file.problem for file in files if file.path == where):
        notes.append(f"Approved the tools {tools} in {where}, which is not committed.")
    else:
        why = (
            "git tracks the file for it, or it cannot be edited"
            if host.approvals
            else "only you can"
        )
        notes.append(f"The tools {tools} are not approved: {why}. {host.to_approve}")
    return HostSetup(name, files, [] if remove else [*notes, host.to_trust])


def _private(locations: Locations, host: str, path: str | Path, part: Part, remove: bool) -> Layout:
    """The file for approvals, and what keeps it out of git. Nothing, if it is not ours to change."""
    if isinstance(path, Path):
        others = set(registered(locations.projects)) - {locations.root}
        is_needed = remove and any(host in hosts_set_up(each) for each in others)
        return {} if is_needed else {path: [part]}
    if locations.common_dir is None:
        return {path: [part]}
    if Git.of(locations).paths("ls-files", "-z", "--", path) != []:
        return {}
    exclude = locations.common_dir / "info/exclude"
    is_inside = exclude.is_relative_to(locations.root)
    name = exclude.relative_to(locations.root).as_posix() if is_inside else exclude
    return {path: [part], name: [Exclusion(path)]}
