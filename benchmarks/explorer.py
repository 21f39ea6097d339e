"""How long the explorer's graphs take, read and laid out, against a recall in the same store.

python benchmarks/explorer.py [--memories 10000] [--links 300] [--runs 5]

The project is that of hooks.py, with random links added. The cases take turns, and each
figure is a median.
"""

import argparse
import os
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from hooks import build
from yaad import Yaad
from yaad.web.explorer.explorer_routes import graph


def measure(root, options):
    texts = build(root, options.memories)
    chance = random.Random(0)
    with Yaad.open(root) as memory:
        ids = [each.id for each in memory.memories(limit=options.links)]
        with memory.batch():
            for _ in range(options.links):
                source, target = chance.sample(ids, 2)
                memory.link(source, "relates_to", target)
        cases = {
            "recall": lambda: memory.recall(texts[0][:30]),
            "overview": lambda: graph(memory),
            "around a memory": lambda: graph(memory, id=(source,)),
            "around a file": lambda: graph(memory, file=("module_3.py",)),
        }
        seconds = defaultdict(list)
        for name in list(cases) * options.runs:
            start = time.perf_counter()
            cases[name]()
            seconds[name].append(time.perf_counter() - start)
    return {name: median(each) for name, each in seconds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--links", type=int, default=300)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as home:
        os.environ.update(YAAD_HOME=home, YAAD_EMBEDDINGS_PROVIDER="none")
        medians = measure(Path(root), options)
    for name, seconds in medians.items():
        print(f"{name:16} {seconds * 1000:6.0f} ms {seconds / medians['recall']:5.1f}")


if __name__ == "__main__":
    main()
