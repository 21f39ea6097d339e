"""Where to start on a session's first prompt: from words and prepared data, and only if sure."""

import os
import sqlite3
import time
from contextlib import closing, suppress

from yaad.hosts.hook.project import Project
from yaad.recall.clues import Clues
from yaad.store.leads import PASSAGES_FILE, Leads
from yaad.text.fence import fenced

MOST = 3
_CHARACTERS, _TERMS = 2000, 24
_WAIT_SECONDS = 0.05
_CPU_SECONDS = 0.15  # in a vast project, silence is better than delay


def where_to_start(project: Project, prompt: str) -> str:
    index = os.path.join(project.files.cache, PASSAGES_FILE)
    if not os.path.isfile(index):
        return ""
    end = time.thread_time() + _CPU_SECONDS
    with suppress(sqlite3.Error), closing(sqlite3.connect(index, timeout=_WAIT_SECONDS)) as db:
        db.set_progress_handler(lambda: time.thread_time() > end, 10_000)
        clues = clues_to(db, prompt)
        lines = [
            f"- {path}{': ' * bool(clues.symbols[path])}{', '.join(clues.symbols[path])}"
            for path in clues.likeliest(MOST)
            if os.path.isfile(os.path.join(project.files.root, path))
        ]
        if listed := "".join(f"{line[:300]}\n" for line in lines if line.isprintable()):
            return fenced(f"\n## Likely files for this request\n{listed}")
    return ""


def clues_to(db: sqlite3.Connection, prompt: str) -> Clues:
    return Clues(Leads(db), prompt[:_CHARACTERS], _TERMS)
