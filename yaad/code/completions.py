"""The files, folders and symbols that someone may be typing."""

from heapq import nsmallest
from posixpath import basename, dirname

from yaad.code.checkout import is_test
from yaad.code.workbench import Workbench
from yaad.model.outline import place_name, short_name

_OFFERED = 12
_SHORTEST_NAME = 2


def completions(bench: Workbench, typed: str) -> list[str]:
    """Those whose own name starts so come first, and tests last."""
    index, paths = bench.current_index(), bench.checkout.paths
    path, is_symbol, wanted = typed.strip().rpartition("::")
    if is_symbol:
        symbols, paths = index.symbols("path", [path]), []
    else:
        paths = [*paths, *filter(None, set(map(dirname, paths)))]
        symbols = index.symbols_containing(wanted) if len(wanted) >= _SHORTEST_NAME else []
    wanted = wanted.casefold()
    found = [(each, basename(each)) for each in paths if wanted in each.casefold()]
    found += [(place_name(p, n), short_name(n)) for p, n in symbols if wanted in n.casefold()]

    def order(option: tuple[str, str]) -> tuple[bool, bool, int, str]:
        target, name = option
        is_aside = is_test(target.partition("::")[0])
        return not name.casefold().startswith(wanted), is_aside, len(target), target

    return [target for target, _ in nsmallest(_OFFERED, found, key=order)]
