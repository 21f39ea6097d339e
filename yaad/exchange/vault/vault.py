"""What one sync works on: the folder's notes, matched to the journal's memories."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yaad.exchange.vault import folder as disk
from yaad.exchange.vault.folder import Record
from yaad.exchange.vault.note_files import NoteFile
from yaad.exchange.vault.snapshot import Snapshot
from yaad.exchange.vault.titles import Names
from yaad.model import limits
from yaad.model.errors import InvalidInput, NotFound
from yaad.model.reports import VaultSync
from yaad.write.pipeline import Pipeline


class Vault:
    """`notes` are by their memory's id. Those whose paths are `untouchable` had a problem."""

    def __init__(
        self, pipeline: Pipeline, folder: Path, missing: str | None, dry_run: bool
    ) -> None:
        self.pipeline = pipeline
        self.progress = pipeline.assessor.bench.progress
        self.folder = folder
        self.dry_run = dry_run
        self.journal = Snapshot(pipeline.journals)
        self.state = disk.load(
            pipeline.journals, folder, self.journal, may_be_gone=missing == "restore"
        )
        self.report = VaultSync(str(folder))
        self.notes: dict[str, NoteFile] = {}
        self.purged: list[NoteFile] = []
        self.paths: list[str] = []
        self.untouchable: set[str] = set()
        self.is_partly_unread = False
        self._former = {id: record.path for id, record in self.state.notes.items()}

    def scan(self) -> list[NoteFile]:
        """Match the notes to memories, by their ids or else their paths. Returns the new ones."""
        owners = {path: id for id, path in self._former.items()}
        arrivals = []
        # Of copies, the one in the old place is the note. One with an id goes before one without.
        for note in sorted(self._read(), key=lambda n: (not n.id, owners.get(n.path) != n.id)):
            id = note.id or owners.get(note.path, "")
            if id in self.journal.purged:
                self.purged.append(note)
            elif id and id not in self.notes:
                self.notes[id] = note
            else:
                arrivals.append(note)
        return arrivals

    def record(self, id: str) -> Record:
        """The last sync's, unless the note was written at another time than that one knows of."""
        note, record = self.notes[id], self.state.notes.get(id)
        if record and note.stamp in (record.stamp, ""):
            return record
        return Record(note.path, note.stamp, note.stamp)

    def places(self) -> dict[str, str]:
        """The path of each memory's note, those missing for now included."""
        paths = {id: record.path for id, record in self.state.notes.items()}
        paths |= {id: note.path for id, note in self.notes.items()}
        return {id: path for id, path in paths.items() if id not in self.journal.purged}

    def names(self, planned: dict[str, str] | None = None) -> Names:
        return Names(self.places() | (planned or {}), self._former)

    def save(self) -> None:
        if not self.dry_run:
            disk.save(self.folder, self.state)

    @contextmanager
    def about(self, path: str) -> Iterator[None]:
        """What is wrong with one note is reported, and stops no other."""
        try:
            yield
        except (InvalidInput, NotFound) as error:
            self._leave(path, str(error))
        except OSError as error:
            self._leave(path, f"{error.strerror}. Check its permissions and the free space.")

    def _leave(self, path: str, problem: str) -> None:
        self.untouchable.add(path)
        self.report.problems.append(f"{path}: {problem}")

    def _read(self) -> Iterator[NoteFile]:
        faults: list[OSError] = []
        for file in disk.walk(self.folder, faults) if self.folder.exists() else ():
            if disk.DRAFT.fullmatch(file.name) and not self.dry_run:
                file.unlink()
            elif disk.is_note(file):
                self.paths.append(path := file.relative_to(self.folder).as_posix())
                with self.about(path):
                    size = file.stat().st_size
                    limits.check_size("bytes", size, limits.SOURCE_FILE_BYTES, "Split the note")
                    try:
                        yield NoteFile(path, file.read_bytes())
                    except OSError:
                        self.is_partly_unread = True
                        raise
        for fault in faults:
            self.is_partly_unread = True
            self._leave(fault.filename, f"{fault.strerror}. Check its permissions.")
