"""Where an export goes: to a stream, or to a file that holds nothing else."""

import io
from collections.abc import Callable
from pathlib import Path

from yaad.config.files import write_atomically
from yaad.model.arguments import check_path
from yaad.model.errors import InvalidInput
from yaad.store.journals import Journals


def write_export(
    journals: Journals, output: object, text: str, suffix: str, may_replace: Callable[[Path], bool]
) -> str:
    """Returns the path, or `-` for a stream. Beside a journal, a name must have the `suffix`."""
    if isinstance(output, io.TextIOBase):
        output.write(text)
        return "-"
    path = check_path(output)
    is_in_store = any(path.resolve().is_relative_to(each.path.parent) for each in journals)
    if (is_in_store and path.suffix != suffix) or not _is_free(path, may_replace):
        raise InvalidInput(
            f"{path} is not an earlier export, so it is not overwritten. Give another path."
        )
    write_atomically(path, text.encode())
    return str(path)


def _is_free(path: Path, may_replace: Callable[[Path], bool]) -> bool:
    return may_replace(path) if path.is_file() else not path.exists()
