"""A real PostgreSQL of a test's or a benchmark's own, on a free port of the loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from tempfile import mkdtemp

import psycopg

PASSWORD = "tr0ub4dor"


def programs():
    """The folder of the server's programs, or None."""
    found = shutil.which("pg_ctl") or max(glob("/usr/lib/postgresql/*/bin/pg_ctl"), default=None)  # noqa: PTH207
    return found and Path(found).parent


def pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self):
        self._folder = Path(mkdtemp(prefix="yaad-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._databases = 0
        self.port = _free_port()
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

    @contextmanager
    def pooled(self, url):
        """The address of a PgBouncer that lends one connection to all, a transaction at a time."""
        port = _free_port()
        (self._folder / "users").write_text(f'"team" "{PASSWORD}"\n')
        (self._folder / "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = md5\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 1\n"
            "log_connections = 0\nlog_disconnections = 0\n"
        )
        options = {"cwd": self._folder, "user": self._user, "stderr": subprocess.PIPE}
        with subprocess.Popen([pgbouncer(), "pool.ini"], **options) as pool:
            try:
                assert any(b"process up" in line for line in pool.stderr)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pool.kill()

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)
