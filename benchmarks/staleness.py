"""How well a fingerprint tells that a Python function changed, with `ast` as the judge.

    python benchmarks/staleness.py PATH_OF_A_CLONE [--commits 300]

Each function or method that is on both sides of a commit, in a file that the commit changed, is one
comparison. Merges are compared with their first parent. The clone is only read.
"""

import argparse
import ast
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from yaad.code.fingerprint import print_of_symbol
from yaad.code.git import Git
from yaad.code.languages import LANGUAGES
from yaad.code.syntax import Syntax
from yaad.config.files import decode

FALSE_ALARMS_ALLOWED = 0.02  # of the fingerprint's flags


class Function(NamedTuple):
    """One version, as each side sees it. There is no fingerprint if yaad did not find it."""

    tree: str
    fingerprint: str | None


class Comparison(NamedTuple):
    where: str
    changed: bool
    flagged: bool
    found: bool


def definitions(node: ast.AST, scope: str = "") -> Iterator[tuple[str, ast.AST]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield scope + child.name, child
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield from definitions(child, f"{scope}{child.name}.")
        else:
            yield from definitions(child, scope)


@lru_cache(maxsize=256)
def functions(source: bytes) -> dict[str, Function]:
    """By qualified name; overloads share one. Empty if this Python cannot parse the file."""
    text = decode(source)
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except SyntaxError:
        return {}
    trees: dict[str, str] = {}
    for name, node in definitions(module):
        trees[name] = trees.get(name, "") + ast.dump(node)
    syntax = Syntax(LANGUAGES["python"], text)
    prints = {name: print_of_symbol(syntax, name) for name in trees}
    return {name: Function(trees[name], each and each.fingerprint) for name, each in prints.items()}


def compare(git: Git, commits: int) -> Iterator[Comparison]:
    for commit in git.log(f"--max-count={commits}", "--first-parent", "HEAD"):
        for change in commit.changes:
            if not change.path.endswith(".py") or change.old == change.new:
                continue
            before, after = (functions(git.blob(id) or b"") for id in (change.old, change.new))
            for name in sorted(before.keys() & after.keys()):
                old, new = before[name], after[name]
                yield Comparison(
                    where=f"{commit.id[:8]} {change.path}::{name}",
                    changed=old.tree != new.tree,
                    flagged=old.fingerprint != new.fingerprint,
                    found=bool(old.fingerprint and new.fingerprint),
                )


def report(comparisons: list[Comparison]) -> bool:
    """Prints the figures, and returns whether they meet the target."""
    changed = sum(each.changed for each in comparisons)
    flags = sum(each.flagged for each in comparisons)
    unchanged = len(comparisons) - changed
    misses = [each for each in comparisons if each.changed and not each.flagged]
    alarms = [each for each in comparisons if each.flagged and not each.changed]
    lost = [each for each in comparisons if not each.found]
    for label, group in (("miss", misses), ("false alarm", alarms), ("not found", lost)):
        for each in group:
            print(f"{label}: {each.where}")
    print(f"compared      {len(comparisons)} functions, of which {changed} changed")
    print(f"misses        {len(misses)} of {changed} changes")
    print(f"false alarms  {share(len(alarms), flags)} flags")
    print(f"              {share(len(alarms), unchanged)} unchanged functions")
    print(f"by file       {share(unchanged, len(comparisons))} flags would be false alarms")
    return not misses and not lost and len(alarms) <= FALSE_ALARMS_ALLOWED * flags


def share(part: int, whole: int) -> str:
    return f"{part} ({part / max(whole, 1):.1%}) of {whole}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare fingerprints with Python's ast.")
    parser.add_argument("clone", type=Path)
    parser.add_argument("--commits", type=int, default=300)
    options = parser.parse_args()
    git = Git(options.clone, options.clone / ".git")
    if not git.head:
        parser.error(f"{options.clone} is not a git repository with commits")
    print(f"{options.commits} commits of the first-parent line, back from {git.head[:8]}")
    return 0 if report(list(compare(git, options.commits))) else 1


if __name__ == "__main__":
    sys.exit(main())
