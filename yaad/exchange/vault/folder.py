"""The vault on disk: whose it is, what it held after the last sync, and its files."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from yaad.config.files import decode, write_atomically
from yaad.exchange.vault.snapshot import Snapshot
from yaad.model.errors import InvalidInput, NotFound
from yaad.model.operations import digest
from yaad.store.journals import Journals
from yaad.store.registry import registered

MARKER = ".yaad-vault.json"
# What a killed `write_atomically` leaves.
DRAFT = re.compile(rf"\A\.(?:.+\.md|{re.escape(MARKER)})\.[0-9a-f]{{8}}", re.IGNORECASE)


@dataclass
class Record:
    """A note as the last sync left it.

    `base` is the moment at which it agreed with its memory, so the journal supplies the third
    text of a merge. That holds while the note bears `stamp`: one that an editor put back from
    earlier is merged from its own. A `held` note vanished together with many others.
    """

    path: str
    stamp: str = ""
    base: str = ""
    links: list[tuple[str, str]] = field(default_factory=list)
    held: bool = False


@dataclass
class State:
    """The journal is known by its `place`; or once moved, by having `head` as its `length`th.

    A teammate's has the same operations in another order, which would give merges a wrong base.
    `arriving` holds the source given to each new note, so that a second attempt finds the first.
    """

    place: str
    workspace: str
    head: str = ""
    length: int = 0
    notes: dict[str, Record] = field(default_factory=dict)
    arriving: dict[str, str] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    registry: str = ""  # where its journal lists its vaults, which tells a copy from a move


def load(journals: Journals, folder: Path, journal: Snapshot, *, may_be_gone: bool) -> State:
    if journals.locations.root.is_relative_to(folder):
        raise InvalidInput(f"{folder} holds the whole project. Give the vault a folder of its own.")
    if folder.exists() and not folder.is_dir():
        raise InvalidInput(f"{folder} is a file. Give a folder.")
    place, marker = digest(os.fsencode(journals.project.path)), folder / MARKER
    registry = str(journals.project.vaults)
    if not marker.exists():
        if folder in registered(journals.project.vaults) and not may_be_gone:
            raise NotFound(
                f"The vault {folder} is gone or has lost its {MARKER}, so nothing was changed. "
                "Mount it, or write it anew with `yaad vault sync --missing restore`."
            )
        return State(place, journals.workspace, registry=registry)
    try:
        state = TypeAdapter(State).validate_python(json.loads(decode(marker.read_bytes())))
    except ValueError:
        raise InvalidInput(
            f"{marker} is damaged. Delete it, and run `yaad vault sync --missing restore`."
        ) from None
    if state.place != place and journal.order.get(state.head) != state.length - 1:
        raise InvalidInput(
            f"{folder} is the vault of another project or clone. Give another folder."
        )
    if state.place != place and state.registry and folder in registered(Path(state.registry)):
        raise InvalidInput(
            f"{folder} is the vault of {Path(state.registry).parent}, of which this project is a "
            "copy. Give another folder, or remove the original first."
        )
    if state.workspace != journals.workspace:
        raise InvalidInput(f"{folder} is the vault of another workspace. Give another folder.")
    state.place, state.registry = place, registry
    return state


def save(folder: Path, state: State) -> None:
    data, marker = json.dumps(asdict(state), sort_keys=True).encode(), folder / MARKER
    if not marker.exists() or marker.read_bytes() != data:
        write_atomically(marker, data)


def walk(folder: Path, faults: list[OSError]) -> Iterator[Path]:
    """Every file outside hidden folders, symbolic links and other vaults."""
    for parent, folders, files in os.walk(folder, onerror=faults.append):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not os.path.lexists(here / name / MARKER)
        )
        yield from (here / name for name in sorted(files) if not (here / name).is_symlink())


def is_note(file: Path) -> bool:
    return file.suffix.lower() == ".md" and not file.name.startswith(".") and file.is_file()
