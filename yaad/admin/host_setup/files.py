"""Edits one of a host's files, or says why it cannot."""

import codecs
import difflib
from contextlib import suppress
from pathlib import Path

from yaad.admin.host_setup.parts import Part, written
from yaad.config.files import write_atomically
from yaad.model.frozen import Frozen

_BYTE_ORDER_MARK = codecs.BOM_UTF8.decode()


class HostFile(Frozen):
    """`outcome` is `created`, `updated`, `deleted`, `unchanged` or `skipped`.

    `lines` are a diff; or for a skipped file, those to add or remove by hand, and `problem` says why.
    """

    path: str
    outcome: str
    lines: str = ""
    problem: str = ""


def edit(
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
        return HostFile(str(name), "skipped", written(parts), str(error))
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
