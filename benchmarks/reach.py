"""Impact's walks to callers and importers: a hop at a time in Python, against recursive Cypher.

python benchmarks/reach.py CLONE [CLONE ...]

Each clone is indexed in place. Both ways must reach the same code. The graph is open, what ranking
reads anyway (every import, and the direct callers) is not counted, and times are the best of three.
"""

import argparse
import random
import time
from statistics import median

from yaad import Yaad
from yaad.graph.code_view import CodeView
from yaad.store.tables import pk

HOPS, SAMPLES = 3, 11
IMPORTERS = f"""
MATCH (imported:File)<-[:Imports* SHORTEST 1..{HOPS}]-(importer:File)
WHERE imported.pk IN $pks RETURN DISTINCT importer.path"""
USERS = (
    "MATCH (b:Symbol)<-[:Calls|Uses|Inherits{}]-(a:Symbol) WHERE b.pk IN $pks RETURN DISTINCT a.pk"
)


def by_hops(frontier, users_of):
    """From the first hop's finds."""
    reached = set(frontier)
    for _ in range(HOPS - 1):
        frontier = users_of(frontier) - reached
        reached |= frontier
    return reached


def timed(walk, seeds, first):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        reached = walk(seeds, first)
        times.append(1000 * (time.perf_counter() - start))
    return min(times), reached - seeds


def compare(view):
    code = CodeView(view)

    def callers(keys, steps=""):
        rows = view.graph.execute(USERS.format(steps), {"pks": list(keys)}) if keys else []
        return {key for (key,) in rows}

    def callers_by_cypher(seeds, _):
        return callers(seeds, f"* SHORTEST 1..{HOPS}")

    def importers(files):
        return {path for each in files for path in code.importers.get(each, ())}

    def importers_by_cypher(seeds, _):
        return {path for (path,) in view.graph.execute(IMPORTERS, {"pks": list(map(pk, seeds))})}

    symbols = sorted({pk(*use.used[:2]) for use in code.usages_of(code.churn)})
    pick = random.Random(0).sample
    for users_of, by_cypher, among, sizes in (
        (callers, callers_by_cypher, symbols, (1, 30, 200)),
        (importers, importers_by_cypher, sorted(code.importers), (1, 10)),
    ):
        for size in sizes:
            loops, queries = [], []
            for _ in range(SAMPLES):
                seeds = set(pick(among, size))
                first = users_of(seeds)
                loop, expected = timed(lambda _, f, step=users_of: by_hops(f, step), seeds, first)
                query, found = timed(by_cypher, seeds, first)
                assert found == expected, seeds
                loops.append(loop)
                queries.append(query)
            print(
                f"  {users_of.__name__:>9} of {size:<3}"
                f"   loop {median(loops):6.1f} ms (worst {max(loops):6.1f})"
                f"   Cypher {median(queries):6.1f} ms (worst {max(queries):6.1f})"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    for clone in parser.parse_args().clones:
        with Yaad.open(clone) as memory:
            print(f"{clone}: {memory.index().symbols:,} symbols")
            memory._projection.read(compare)
