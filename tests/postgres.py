"""A real PostgreSQL of a test's or a benchmark's own, on a free port of the loopback."""

import os
import shutil
import socket
import subprocess
from glob import glob
from pathlib import Path
from tempfile import mkdtemp

import psycopg

PASSWORD = "tr0ub4dor"


def programs():
    """The folder of the server's programs, or None."""
    found = shutil.which("pg_ctl") or max(glob("/usr/lib/postgresql/*/bin/pg_ctl"), default=None)  # noqa: PTH207
    return found and Path(found).parent


class Server:
    def __init__(self):
        self._folder = Path(mkdtemp(prefix="yaad-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._databases = 0
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb",
            "data",
            "--no-sync",
            "-E",
            "UTF8",
            "-U",
            "team",
            "-A",
            "md5",
            "--pwfile=password",
        )
        self.start()

    def start(self):
        options = f"-p {self.port} -k '' -h 127.0.0.1"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self._folder)

    def url(self, database, role="team"):
        return f"postgresql://{role}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        self._databases += 1
        with psycopg.connect(self.url("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE d{self._databases} TEMPLATE {template}")
        return self.url(f"d{self._databases}")

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)
