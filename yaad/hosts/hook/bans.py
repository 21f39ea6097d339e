"""Code that an agent adds and a memory says to avoid: told at once, and if it stays, at its stop.

The rest of yaad is loaded only for a file that a ban applies to, and that has all of its words.
"""

import os
import re

from yaad.config.hook_files import checksum
from yaad.hosts.hook.project import Project
from yaad.store.provenance import changed_at
from yaad.text.fence import fenced

_LISTED = 5
_REMEDY = "Write that another way. If it has to stay, tell the user why.\n"


def after_edit(project: Project, paths: list[str]) -> str:
    bans = project.shelf.bans() if project.files.git_dir else []
    suspects = {path: own for path in paths if (own := _suspect_lines(project, bans, path))}
    if not suspects:
        return ""
    project.notes.add(*(f"suspect {path}" for path in suspects))
    # A file with old uses is parsed again only when such a line changes, and at the stop.
    if (state := checksum((bans, suspects))) in project.notes.under("scanned"):
        return ""
    with project.backstage() as backstage:
        base, found = backstage.forbidden(None)
    lines = {name: line for path, name, line in found if path in suspects}
    project.notes.add(f"scanned {state}", *(f"forbade {base}:{name}" for name in lines))
    new = [lines[name] for name in project.untold(list(lines))]
    return fenced(f"\n## Forbidden here\n{_listing(new)}") + _REMEDY if new else ""


def after_command(project: Project) -> None:
    """Which files it wrote is left for the stop to find out."""
    if project.files.git_dir and project.shelf.bans():
        project.notes.add("suspect ")


def to_mend(project: Project) -> str:
    if not (noted := project.notes.under("suspect")):
        return ""
    bans, told = project.shelf.bans(), project.notes.under("forbade")
    paths = {*filter(None, noted), *(_written_this_turn(project) if "" in noted else ())}
    lines: dict[str, str] = {}
    if paths := {path for path in paths if _suspect_lines(project, bans, path)}:
        with project.backstage() as backstage:
            head, found = backstage.forbidden(None)
            lines = {name: line for path, name, line in found if path in paths}
            for base in {each.partition(":")[0] for each in told} - {head}:  # committed since
                found = backstage.forbidden(base)[1]
                lines |= {name: line for _, name, line in found if f"{base}:{name}" in told}
    for name in ("suspect", "forbade", "scanned"):
        project.notes.discard(name)
    if not (new := [lines[name] for name in project.unasked(lines)]):
        return ""
    return f"Your changes add code that the project forbids.\n{fenced(_listing(new))}{_REMEDY}"


def _suspect_lines(
    project: Project, bans: list[tuple[str, str, str | None]], path: str
) -> list[bytes]:
    """Those with a word of a ban, if the file has all of that ban's."""
    applying = {
        words
        for words, place, pattern in bans
        if place == "."
        or f"{path}/".startswith(f"{place}/")
        or (pattern and re.search(pattern, path))
    }
    file = os.path.join(project.files.root, path)
    if not (applying and os.path.isfile(file)):
        return []
    from yaad.model.limits import SOURCE_FILE_BYTES

    with open(file, "rb") as opened:
        data = opened.read(SOURCE_FILE_BYTES)
    present = {b"", *re.findall(rb"\w+", data)}
    each_ban = ({*re.findall(rb"\w+", words.encode())} or {b""} for words in sorted(applying))
    wanted = {word for words in each_ban if words <= present for word in words}
    return [line for line in data.splitlines() if any(w in line for w in wanted)] if wanted else []


def _written_this_turn(project: Project) -> list[str]:
    """Of the files that are not committed."""
    from pathlib import Path

    from yaad.code.git import Git

    root, since = project.files.root, int(max(project.notes.under("since"), default=0))
    git = Git(Path(root), Path(project.files.git_dir or ""))
    listed = git.paths("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return [each[3:] for each in listed or () if changed_at(f"{root}/{each[3:]}") >= since]


def _listing(lines: list[str]) -> str:
    rest = len(lines) - _LISTED
    more = f"And {rest:,} more, which `yaad check` lists.\n" if rest > 0 else ""
    return "".join(f"{line}\n" for line in lines[:_LISTED]) + more
