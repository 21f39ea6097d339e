"""Claude Code's memory folder: MEMORY.md, and a file for each topic."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from yaad.config.locations import Locations
from yaad.exchange.importers.rule_text import rules_in
from yaad.exchange.importers.source_files import Record, SourceFile
from yaad.exchange.markdown import links_in, read_text
from yaad.model.errors import YaadError

_INDEX = "MEMORY.md"
_KINDS = {"user": "preference", "feedback": "convention", "reference": "fact"}


def project_folder(root: Path) -> Path:
    """Where Claude Code keeps a project's transcripts."""
    return _home() / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(root))


def memory_folder(locations: Locations) -> Path:
    """Only the user's own settings can move it: a project's may be a stranger's."""
    with suppress(OSError, ValueError, LookupError, TypeError, RuntimeError, YaadError):
        settings = json.loads(read_text(_home() / "settings.json"))
        return Path(settings["autoMemoryDirectory"]).expanduser()
    common = locations.common_dir  # worktrees share the main checkout's
    return (
        project_folder(common.parent if common and common.name == ".git" else locations.root)
        / "memory"
    )


def recognises(file: SourceFile) -> bool:
    return file.is_markdown and (_is_index(file) or (file.path.parent / _INDEX).is_file())


def read(file: SourceFile) -> Iterator[Record]:
    document = file.document
    at = file.date(document.field("modified") or document.inner_field("metadata", "modified"))
    if _is_index(file):
        for rule in rules_in(document.body):
            if any(link.endswith(".md") and "://" not in link for link in links_in(rule.words)):
                file.skip("a template or an index")
            else:
                fields = {"topic": rule.topic or None, "private": True}
                yield Record(file.part(rule.text), rule.text, at, fields)
    elif body := document.body.strip():
        sort = document.inner_field("metadata", "type") or document.field("type")
        fields = {"kind": _KINDS.get(sort.lower()), "private": True}
        yield Record(file.name, body, at, {**fields, "topic": document.field("name") or None})
    else:
        file.skip("an empty file")


def _is_index(file: SourceFile) -> bool:
    return file.path.stem == "MEMORY"


def _home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
