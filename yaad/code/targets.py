"""Reads `path`, `path::Class.method`, a folder or a glob, as `about` and `impact` take them."""

import os
import re
from difflib import get_close_matches
from pathlib import Path
from posixpath import basename
from typing import NamedTuple

from yaad.code.checkout import is_glob
from yaad.code.workbench import Workbench
from yaad.model.errors import InvalidInput, NotFound, suggestion
from yaad.model.outline import place_name, short_name

# As editors, compilers and code hosts write it: :12, :12:5, :12-20, #L12, #L12-L20.
_LINES = re.compile(r"(?:(?<!:):|#L)([0-9]{1,9})(?::[0-9]+|-L?([0-9]{1,9}))?:?$")


class Target(NamedTuple):
    path: str
    symbol: str | None = None
    is_area: bool = False

    def __str__(self) -> str:
        return place_name(self.path, self.symbol)

    def overlaps(self, symbol: str | None) -> bool:
        """Whether a symbol of the same file is this, is inside it or encloses it."""
        own, other = f"{self.symbol}.", f"{symbol}."
        return not (self.symbol and symbol) or own.startswith(other) or other.startswith(own)


def split_lines(given: str) -> tuple[str, str]:
    """`a.py:12` as `a.py` and `:12`."""
    found = _LINES.search(given)
    return (given[: found.start()], found[0]) if found else (given, "")


def find_line(bench: Workbench, given: object) -> Target:
    """Like `find_target`, but `path:line` is the innermost symbol around that line, or lines."""
    if not isinstance(given, str) or not (lines := _LINES.search(given)) or bench.today(given):
        return find_target(bench, given)
    target = find_target(bench, given[: lines.start()])
    if target.is_area:
        raise InvalidInput(f"{target} is not one file, so it has no lines. Give path:line.")
    first, last = sorted((int(lines[1]), int(lines[2] or lines[1])))
    length = len(bench.checkout.text(target.path).splitlines())
    if first < 1 or last > length:
        raise NotFound(f"{target.path} has {length} lines. Give one of them.")
    syntax = bench.syntax(bench.today(target.path))
    around = [
        site
        for sites in (syntax.sites.values() if syntax else ())
        for site in sites
        if first in site.lines and last in site.lines
    ]
    return Target(
        target.path, max(around, key=lambda s: s.node.start_byte).name if around else None
    )


def find_target(bench: Workbench, given: object) -> Target:
    """Raises NotFound, with suggestions, for one that does not exist."""
    spelled = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(spelled, str) or not spelled.strip() or not spelled.isprintable():
        raise InvalidInput(f"{given!r:.80} is not a target. Give a path, or path::Class.method.")
    named, _, symbol = spelled.partition("::")
    path = from_root(bench.checkout.root, named)
    if bench.today(path):
        return Target(path, _find_symbol(bench, path, symbol) if symbol else None)
    if not symbol and bench.checkout.has_area(path):
        return Target(path, is_area=True)
    if is_glob(path):
        raise NotFound(f"No file matches {named}. Globs are relative to {bench.checkout.root}.")
    raise NotFound(f"No file {named} in {bench.checkout.root}.{_near_paths(bench, path)}")


def from_root(root: Path, named: str) -> str:
    resolved = Path(os.path.realpath(root / named.replace("\\", "/")))
    if not resolved.is_relative_to(root):
        raise InvalidInput(f"{named} is outside the project. Give a path inside {root}.")
    return resolved.relative_to(root).as_posix()


def _find_symbol(bench: Workbench, path: str, given: str) -> str:
    syntax = bench.syntax(bench.today(path))
    if syntax is None:
        raise NotFound(
            f"yaad reads no symbols in {path}. Leave out ::{given} to name the whole file."
        )
    symbol = given if given in syntax.sites else given.replace("::", ".").removesuffix("()")
    if symbol in syntax.sites:
        return symbol
    endings = [name for name in syntax.sites if name.endswith(f".{symbol}")]
    if len(endings) == 1:
        return endings[0]
    if endings:
        raise InvalidInput(f"{path} has several {symbol}. Use one of: {', '.join(endings[:10])}.")
    near = get_close_matches(short_name(symbol), set(map(short_name, syntax.sites)))
    names = [name for name in syntax.sites if short_name(name) in near][:3]
    hint = f" Did you mean {' or '.join(names)}?" if names else " Leave it out to name the file."
    raise NotFound(f"No symbol {symbol} in {path}.{hint}")


def _near_paths(bench: Workbench, path: str) -> str:
    paths = [each for each in bench.checkout.paths if each != path]
    names = get_close_matches(basename(path), set(map(basename, paths)), n=1, cutoff=0.7)
    near = [each for each in paths if basename(each) in names][:3]
    symbols = bench.current_index().symbols("short", [short_name(path)])
    near += [f"{p}::{name}" for p, name in symbols if f".{name}".endswith(f".{path}")][:3]
    if near:
        return f" Did you mean {' or '.join(near)}?"
    return suggestion(path, paths) or " Give a path from there, or an absolute one."
