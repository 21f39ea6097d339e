"""Which files there are to import, and in which format each is."""

import json
import os
import re
from pathlib import Path

from yaad.code.checkout import Checkout, is_test
from yaad.config.locations import Locations
from yaad.exchange.importers import (
    adr,
    claude_memory,
    claude_transcript,
    markdown_notes,
    mcp_memory,
    mem0,
    rules,
)
from yaad.exchange.importers.source_files import MARKDOWN, Format, SourceFile
from yaad.exchange.journal_file import MARK
from yaad.exchange.markdown import read_text
from yaad.model import limits

# The first that recognises a file reads it.
FORMATS = (
    Format("rule file", rules.recognises, rules.read),
    Format("decision record", adr.recognises, adr.read),
    Format("Claude Code memory file", claude_memory.recognises, claude_memory.read),
    Format("note", markdown_notes.recognises, markdown_notes.read),
    Format("mem0 file", mem0.recognises, mem0.read, is_whole=False),
    Format("MCP memory file", mcp_memory.recognises, mcp_memory.read),
    Format("transcript", claude_transcript.recognises, claude_transcript.read, is_whole=False),
)
_NOT_OURS = re.compile(r"(?:^|/)(?:vendor|third[-_]party|fixtures?|testdata|[\w-]+[-_]tests?)/")
_NEWEST_TRANSCRIPTS = 50
OTHER_MARKUP = (".rst", ".adoc", ".asciidoc")  # a record in one of these is named, and not read


def why_unknown(file: SourceFile) -> str:
    if not (text := read_text(file.path, limits.JSON_VALUE_BYTES)).strip():
        return "It is empty. Save it again."
    if MARK in text[:400]:
        return "It is an export with another layout or a line on top. Give it as it was written."
    if text.lstrip().startswith(("{", "[")) or file.path.suffix.lower() == ".json":
        try:
            json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":  # which is how JSON Lines look
                return f"It is not valid JSON at line {error.lineno} ({error.msg}). Mend it."
        except (ValueError, RecursionError):
            pass
    return (
        "It holds nothing that yaad reads. Give Markdown, a transcript, the memories of mem0 "
        "or of the MCP memory server, or a file written by `yaad export`."
    )


def in_project(checkout: Checkout) -> list[Path]:
    """Its decision records and rule files; not those of its tests, or of code that it carries."""
    named = checkout.text(".adr-dir").strip().removeprefix("./").rstrip("/")

    def is_wanted(path: str) -> bool:
        is_among_records = adr.PLACE.search(path) or (named and path.startswith(f"{named}/"))
        if is_among_records and path.lower().endswith(MARKDOWN + OTHER_MARKUP):
            return not is_test(path)
        return bool(rules.NAME.search(path))

    paths = [*checkout.paths, rules.PERSONAL]
    found = [p for p in paths if is_wanted(p) and not _NOT_OURS.search(p) and checkout.contains(p)]
    return [checkout.root / path for path in found if (checkout.root / path).is_file()]


def in_other_tools(locations: Locations) -> list[Path]:
    transcripts = claude_memory.project_folder(locations.root).glob("*.jsonl")
    by_age = sorted(filter(Path.is_file, transcripts), key=lambda path: path.stat().st_mtime)
    found = [*in_folder(claude_memory.memory_folder(locations)), *by_age[-_NEWEST_TRANSCRIPTS:]]
    graph = Path(os.environ.get("MEMORY_FILE_PATH", ""))
    return [*found, graph] if graph.is_file() else found


def in_folder(folder: Path) -> list[Path]:
    """Hidden folders are left out, and so are links that lead out of it."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if each[0] != "." and each != "node_modules"]
        found += [Path(parent, name) for name in names]
    return [
        path
        for path in sorted(found)
        if path.suffix.lower() in (*MARKDOWN, *OTHER_MARKUP, ".json", ".jsonl")
        and path.is_file()
        and path.resolve().is_relative_to(folder.resolve())
    ]
