"""Recall's time beside rank-bm25's own query, and how it grows with the store.

python benchmarks/recall_speed.py TITLES.jsonl [--sizes 10000 100000] [--keep FOLDER]

Each memory is two titles joined, 900 pairs are linked, and single titles are the queries.
"""

import argparse
import json
import os
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from rank_bm25 import BM25Okapi

from yaad import Yaad

QUERIES = 60
LINKS = 900


def joined(titles, size):
    chance = random.Random(size)
    texts = {}
    while len(texts) < size:
        texts[". ".join(chance.sample(titles, 2))] = None
    return list(texts)


def fill(folder, texts):
    folder.mkdir(parents=True)
    with Yaad.open(folder) as memory:
        ids = [each.memory.id for each in memory.remember_many({"text": text} for text in texts)]
        with memory.batch():
            for cause in range(0, 2 * LINKS, 2):
                memory.link(ids[cause], "led_to", ids[cause + 1])


def milliseconds(ask, queries):
    ask(queries[0])
    times = []
    for query in queries:
        start = time.perf_counter()
        ask(query)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def time_recall(folder, queries):
    with Yaad.open(folder) as memory:
        alone = milliseconds(memory.recall, queries)
        with memory.batch():
            batched = milliseconds(memory.recall, queries)
    status = Path("/proc/self/status")  # getrusage would count the parent's peak
    if status.exists():
        return alone, batched, int(status.read_text().split("VmHWM:")[1].split()[0]) >> 10
    return alone, batched, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20


def time_rank_bm25(texts, queries):
    index = BM25Okapi([text.lower().split() for text in texts])
    return milliseconds(lambda query: index.get_top_n(query.lower().split(), texts, 10), queries)


def in_a_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("titles", type=Path, help="JSON Lines, each with a title")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="build the stores here, and use them again")
    given = parser.parse_args()
    titles = [json.loads(line)["title"] for line in given.titles.read_text().splitlines()]
    queries = random.Random(0).sample(titles, QUERIES)
    print("| Memories | rank-bm25 | recall | in a batch | Peak memory |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        os.environ["YAAD_HOME"] = scratch
        for size in given.sizes:
            folder, texts = (given.keep or Path(scratch)) / str(size), joined(titles, size)
            if not folder.exists():
                in_a_process(fill, folder, texts)
            floor = time_rank_bm25(texts, queries)
            *times, peak = in_a_process(time_recall, folder, queries)
            cells = " | ".join(f"{each:.0f} ms ({each / floor:.2f} times)" for each in times)
            print(f"| {size:,} | {floor:.0f} ms | {cells} | {peak} MB |", flush=True)


if __name__ == "__main__":
    main()
