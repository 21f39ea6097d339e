"""The project's functions and constants that a piece of code names, found by name alone."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import dirname

from yaad.code.checkout import is_test
from yaad.code.workbench import Workbench
from yaad.model.outline import parent_name, short_name

Place = tuple[str, str]


def helpers_named(
    bench: Workbench, path: str, symbol: str, names: Iterable[str], *, meanings: int = 1
) -> list[Place]:
    """Each name means the nearest definition: in the same type, file, imports, folder or project.

    One that has more than so many `meanings` has none.
    """
    index = bench.current_index()
    wanted = dict.fromkeys(name for name in names if name.replace("$", "_").isidentifier())
    options = defaultdict(list)
    for other, name in index.symbols("short", wanted):
        is_itself = other == path and f"{name}.".startswith(f"{symbol}.")
        if not is_itself and (is_test(path) or not is_test(other)):
            options[short_name(name)].append((other, name))
    wiring = file.wiring if (file := bench.indexed(path)) else None
    near = {*wiring.imports, *wiring.consulted} if wiring else set()

    def distance(place: Place) -> int:
        other, name = place
        if other == path:
            return int(parent_name(name) != parent_name(symbol))
        return 2 if other in near else 3 if dirname(other) == dirname(path) else 4

    found = []
    for name in wanted:
        nearest = min(map(distance, options[name]), default=0)
        places = [place for place in options[name] if distance(place) == nearest]
        if len(places) > meanings:  # a bare name is more often meant than a member
            places = [place for place in places if place[1] == name]
        # A plain word that is defined far away is more likely a local, or a library's.
        if len(places) <= meanings and (nearest < 4 or not (name.isalpha() and name.islower())):
            found += places
    return found
