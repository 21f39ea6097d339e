"""Three-way merges. Text is merged by git, a word at a time, since a memory is often one line."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from yaad.code.git import Git

T = TypeVar("T")

# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[^\s\u3000-\u9fff]+\s*|.", re.DOTALL)


def merge_value(base: T, ours: T, theirs: T) -> T:
    """Theirs, if they changed it."""
    return ours if theirs == base else theirs


def merge_list(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    kept = [each for each in ours if each in theirs or each not in base]
    return kept + [each for each in theirs if each not in base and each not in ours]


def merge_text(base: str, ours: str, theirs: str) -> str | None:
    """None when both changed the same or neighbouring words, or git is not installed."""
    if base in (ours, theirs) or ours == theirs:
        return merge_value(base, ours, theirs)
    with TemporaryDirectory(prefix="yaad-") as name:
        folder, sides = Path(name), {"ours": ours, "base": base, "theirs": theirs}
        for side, text in sides.items():
            words = _WORD.findall(f"{text} ")
            (folder / side).write_bytes("".join(f"{json.dumps(each)}\n" for each in words).encode())
        merged = Git(folder, folder).run("merge-file", "--stdout", "--quiet", *sides)
    return None if merged is None else "".join(map(json.loads, merged.splitlines())).strip()
