"""Where an export goes: to a stream, or to a file that holds nothing else."""

import io
from pathlib import Path

from yaad.config.files import decode, write_atomically
from yaad.model.arguments import check_path
from yaad.model.errors import InvalidInput
from yaad.store.journals import Journals


def write_export(journals: Journals, output: object, text: str, suffix: str, mark: str) -> str:
    """Returns the path, or `-` for a stream. Beside a journal, a name must have the `suffix`.

    A file is replaced only if it is empty, or is an earlier export: `mark` is in its first line.
    """
    if isinstance(output, io.TextIOBase):
        output.write(text)
        return "-"
    path = check_path(output)
    is_in_store = any(path.resolve().is_relative_to(each.path.parent) for each in journals)
    is_replaceable = path.is_file() and (not path.stat().st_size or is_marked(path, mark))
    if (is_in_store and path.suffix != suffix) or (path.exists() and not is_replaceable):
        raise InvalidInput(
            f"{path} is not an earlier export, so it is not overwritten. Give another path."
        )
    write_atomically(path, text.encode())
    return str(path)


def is_marked(path: Path, mark: str) -> bool:
    with path.open("rb") as file:
        return mark in decode(file.read(400)).lstrip().partition("\n")[0]
