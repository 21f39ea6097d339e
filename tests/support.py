"""Real repositories and real processes, for tests."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"


@dataclass
class Repo:
    root: Path

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "--quiet")
        return repo

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text or bytes by path; None deletes."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        self.write({path: text.replace(old, new)})

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def yaad(self, *arguments, code=0, cwd=".", stdin="", env=None, **options):
        done = subprocess.run(
            [sys.executable, "-P", "-m", "yaad", *arguments],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            text=True,
            env={**os.environ, **(env or {})},
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.yaad(*arguments, "--json", **options).stdout)


def texts(found):
    """The texts of a list of memories, or of a recall's hits."""
    return [getattr(each, "memory", each).text for each in getattr(found, "hits", found)]


def eventually(condition, seconds=60):
    """Wait for what a background process does."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def files_containing(needle, *folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file for file in files if needle.encode() in file.read_bytes()]


def clock_ahead(days):
    true = time.time_ns
    return patch("time.time_ns", lambda: true() + days * 86_400 * 10**9)


def require(program):
    """Skips the test where the real tool is missing, but never in CI."""
    if not (shutil.which(program) or os.environ.get("CI")):
        pytest.skip(f"{program} is not installed")
    return shutil.which(program) or program
