"""Many clients converge through a real PostgreSQL, and an idle sync costs the same however long the history.

PYTHONPATH=tests python benchmarks/team.py [--clients 20] [--operations 100000]
"""

import argparse
import os
import sqlite3
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from postgres import Server

from yaad import Yaad


def write(count, folder):
    folder.mkdir()
    with Yaad.open(folder) as memory:
        memory.remember_many({"text": f"Client {folder.name} notes item {n}"} for n in range(count))


def sync(url, project, folder):
    with Yaad.open(folder) as memory:
        return memory.sync(remote=url, project=project)


def journal(folder):
    """The count and a hash of its operations, of which its memories are a pure function."""
    with closing(sqlite3.connect(folder / ".yaad/journal.sqlite")) as db:
        lines = [line for (line,) in db.execute("SELECT line FROM operations ORDER BY id")]
    return len(lines), sha256("\n".join(lines).encode()).hexdigest()


def idle_milliseconds(url, project, folder):
    times = []
    for _ in range(21):
        start = time.perf_counter()
        sync(url, project, folder)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--operations", type=int, default=100_000)
    given = parser.parse_args()
    server = Server()
    try:
        with TemporaryDirectory() as scratch:
            os.environ.update(YAAD_HOME=scratch, YAAD_EMBEDDINGS_PROVIDER="none")
            url = server.new_database()
            folders = [Path(scratch, str(n)) for n in range(given.clients)]
            with ProcessPoolExecutor(given.clients) as pool:
                list(pool.map(partial(write, given.operations // given.clients), folders))
                start = time.perf_counter()
                for _ in range(2):
                    list(pool.map(partial(sync, url, "large"), folders))
                seconds = time.perf_counter() - start
                states = set(pool.map(journal, folders))
            counts = sorted(count for count, _ in states)
            print(
                f"{given.clients} clients, {seconds:.0f} s: {len(states)} state of {counts} operations"
            )
            write(100, small := Path(scratch, "small"))
            few, many = (
                idle_milliseconds(url, *e) for e in (("small", small), ("large", folders[0]))
            )
            print(
                f"Idle: {few:.0f} ms at 100 operations, {many:.0f} ms at these: {many / few:.2f} times"
            )
    finally:
        server.remove()


if __name__ == "__main__":
    main()
