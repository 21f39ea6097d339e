"""The one module that imports Kùzu. docs/architecture.md gives the reason for each rule here."""

import csv
import importlib.util  # Kùzu needs this imported before it binds parameters
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from yaad.config.resources import resource
from yaad.model.errors import InvalidInput, StoreError
from yaad.model.operations import random_id
from yaad.store.idle import Idle
from yaad.store.native_paths import for_engine
from yaad.store.seal import Seal
from yaad.store.tables import Patch, Row, tables

_MEGABYTE = 1 << 20
_CHECKPOINT_AT_LOG_BYTES = 64 << 10  # sooner bloats the file, later slows opening
_CHECKPOINT_AT_SHARE = 0.003  # of the fresh size, if that is more
_REBUILD_AT_GROWTH = 2.5  # the file never shrinks
_QUERY_TIMEOUT_MILLISECONDS = 20_000
_SPARE_DISK_BYTES = 32 * _MEGABYTE


class GraphError(Exception):
    """The engine failed. The graph is no longer trusted."""


class Graph:
    """The graph's files. The caller holds the cache's lock from first use to `close`."""

    def __init__(self, folder: Path, engine: str) -> None:
        self.path = folder / "graph.kuzu"
        self._log = folder / "graph.kuzu.wal"
        self._seal = Seal(folder / "graph.seal", [self.path, self._log], checksums=True)
        self._engine = _import_engine(engine)
        schema = zlib.crc32(resource("schema/graph.cypher").encode())
        self.engine = f"{self._engine.__name__} {self._engine.__version__}"
        self._version = f"{self.engine} {schema}"
        self._handle: _Handle | None = None
        self._written = False

    def is_sound(self, *, thorough: bool = False) -> bool:
        """False if it is missing, damaged, left by a killed process, or of another version."""
        if thorough:
            self.close()
        return self._handle is not None or (
            self._seal.is_intact(thorough=thorough)
            and self._seal.facts.get("version") == self._version
        )

    def is_bloated(self) -> bool:
        return bool(_size(self.path) > _REBUILD_AT_GROWTH * self._seal.facts["fresh_size"])

    def run(self, query: str, /, **parameters: object) -> list[Row]:
        """Run the query of this name in queries/graph/."""
        cypher = resource(f"queries/graph/{query}.cypher")
        if parameters:
            return self.execute(cypher, parameters)
        if query not in (answers := self._open().answers):
            answers[query] = self.execute(cypher)
        return list(answers[query])

    def execute(self, cypher: str, parameters: Mapping[str, object] | None = None) -> list[Row]:
        return self._open().execute(cypher, parameters)

    def ask(self, cypher: str, parameters: Mapping[str, object]) -> list[dict[str, Any]]:
        """Run a user's query on a handle that cannot write, so that its failure harms nothing."""
        self.close()
        idle_graph.drop()
        handle = _Handle(self._engine, self.path, _size(self.path), read_only=True)
        try:
            handle.connection.set_query_timeout(_QUERY_TIMEOUT_MILLISECONDS)
            columns, rows = handle.table(cypher, parameters)
        except GraphError as error:
            raise InvalidInput(
                f"The query failed: {error} docs/storage.md lists the tables."
            ) from None
        finally:
            handle.close(checkpoint=False)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """After any failure the graph is discarded: a handle that rolled back is not reliable."""
        _require_space(self.path.parent, _size(self.path))
        try:
            self.execute("BEGIN TRANSACTION")
            yield
            self.execute("COMMIT")
        except BaseException:
            self.discard()
            raise
        self._open().answers.clear()
        self._written = True

    def rebuild(self, contents: Patch) -> None:
        """COPY into a fresh file, close it, and swap it in."""
        self.discard()
        workshop = self.path.with_name("rebuild")
        workshop.mkdir(parents=True)
        try:
            # One at a time: the results of several in one call segfault when closed.
            schema = resource("schema/graph.cypher").split(";\n")[:-1]
            statements = [*schema, *_write_csv(contents, workshop)]
            size = sum(_size(file) for file in workshop.iterdir())
            _require_space(workshop, 3 * size)
            handle = _Handle(self._engine, workshop / self.path.name, 2 * size)
            checkpoint = False
            try:
                for statement in statements:
                    handle.execute(statement)
                checkpoint = True
            finally:
                handle.close(checkpoint=checkpoint)
            (workshop / self.path.name).replace(self.path)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
        self._seal.facts = {"version": self._version, "fresh_size": _size(self.path)}
        self._seal.renew()

    def rest(self) -> None:
        """Between the calls of a batch: close, if the log has grown enough to checkpoint."""
        if self._wants_checkpoint():
            self.close()

    def leave(self) -> None:
        """At the end of a turn: as `close`, but the next turn may find the handle open."""
        if self._handle is None or self._wants_checkpoint():
            self.close()
            return
        handle, self._handle = self._handle, None
        # Closing any descriptor of a file ends the process's POSIX lock on it: here, the engine's.
        with suppress(OSError):
            self.path.open("rb").close()
        idle_graph.keep((self.engine, self._seal.stamp()), handle)
        self._seal.renew()

    def close(self) -> None:
        handle, self._handle = self._handle, None
        if handle:
            handle.close(checkpoint=self._wants_checkpoint())
            self._seal.renew()
        self._written = False

    def discard(self) -> None:
        handle, self._handle = self._handle, None
        if handle:
            handle.close(checkpoint=False)
        delete_graph(self.path.parent)

    def _open(self) -> "_Handle":
        if self._handle is None:
            self._seal.remove()
            kept = idle_graph.take((self.engine, self._seal.stamp()))
            self._handle = kept or _Handle(self._engine, self.path, _size(self.path))
        return self._handle

    def _wants_checkpoint(self) -> bool:
        """A checkpoint copies whole columns, so a larger graph waits for a longer log."""
        if not self._written:
            return False
        share = int(self._seal.facts["fresh_size"] * _CHECKPOINT_AT_SHARE)
        return _size(self._log) > max(_CHECKPOINT_AT_LOG_BYTES, share)


def delete_graph(folder: Path) -> None:
    idle_graph.drop()
    for file in [folder / "graph.seal", *folder.glob("graph.*")]:
        file.unlink(missing_ok=True)
    shutil.rmtree(folder / "rebuild", ignore_errors=True)


class _Handle:
    """An open database. It checkpoints only as it closes, since using one afterwards segfaults."""

    def __init__(self, engine: Any, path: Path, size: int, *, read_only: bool = False) -> None:
        self.answers: dict[str, list[Row]] = {}  # to queries without parameters, until a write
        options = {"throw_on_wal_replay_failure": False} if engine.__name__ == "ladybug" else {}
        with _translated():
            self._database = engine.Database(
                str(for_engine(path)),
                buffer_pool_size=max(384 * _MEGABYTE, 3 * size),
                max_db_size=max(512 * _MEGABYTE, 1 << (4 * size).bit_length()),
                max_num_threads=1,
                auto_checkpoint=False,
                read_only=read_only,
                **options,
            )
            self.connection = engine.Connection(self._database)
        self.execute("CALL force_checkpoint_on_close=false")

    def execute(self, cypher: str, parameters: Mapping[str, object] | None = None) -> list[Row]:
        return self.table(cypher, parameters or {})[1]

    def table(self, cypher: str, parameters: Mapping[str, object]) -> tuple[list[str], list[Row]]:
        with _translated():
            result = self.connection.execute(cypher, dict(parameters))
            found = result.get_column_names(), [tuple(row) for row in result.get_all()]
            result.close()
            return found

    def close(self, *, checkpoint: bool) -> None:
        try:
            if checkpoint:
                self.execute("CALL force_checkpoint_on_close=true")
        finally:
            with _translated():
                self.connection.close()
                self._database.close()


def _let_go(handle: _Handle) -> None:
    with suppress(GraphError):
        handle.close(checkpoint=False)


idle_graph = Idle(_let_go)


@contextmanager
def _translated() -> Iterator[None]:
    """The engine's C++ exceptions arrive as several built-in types."""
    try:
        yield
    except (RuntimeError, ValueError, IndexError, MemoryError) as error:
        raise GraphError(" ".join(str(error).split())) from error


def _import_engine(wanted: str) -> Any:
    for name in ("kuzu", "ladybug") if wanted == "auto" else (wanted,):
        if importlib.util.find_spec(name):
            return importlib.import_module(name)
    raise StoreError(
        f"The graph engine ({wanted}) is not installed. "
        "Run `pip install kuzu==0.11.3`, or `pip install ladybug==0.22.0` where it has no wheel."
    )


def _write_csv(contents: Patch, folder: Path) -> Iterator[str]:
    """Write a file for each table, nodes first, and yield the statement that loads it."""
    for number, table in enumerate(tables()):
        if rows := contents.rows.get(table):
            file = folder / f"{number}.csv"
            with file.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
            yield fill(
                "table_copy",
                table=table.name,
                ends=f"from='{table.source}', to='{table.target}', " if table.source else "",
                null=f"'{random_id()}'",
                file=_path_literal(for_engine(file)),
            )


def _path_literal(file: Path) -> str:
    """COPY takes no parameter, and reads its path as a glob."""
    path = "".join(f"[{char}]" if char in "[*?" else char for char in file.as_posix())
    return "'{}'".format(path.replace("\\", "\\\\").replace("'", "\\'"))


def fill(template: str, **names: str) -> str:
    text = resource(f"queries/graph/{template}.cypher")
    for name, value in names.items():
        text = text.replace(f"<{name}>", value)
    return text


def _require_space(folder: Path, needed: int) -> None:
    """On a full disk the engine aborts the process."""
    if shutil.disk_usage(folder).free < needed + _SPARE_DISK_BYTES:
        raise OSError(f"too little free space in {folder}")


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
