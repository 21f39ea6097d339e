"""yaad beside its floors and its peers, in one run.

python benchmarks/speed.py CLONE FILE TITLES.jsonl [--peers FOLDER] [--sizes 10000 100000] [--keep FOLDER]

CLONE is copied, and FILE is the one to ask about. Each memory is two titles joined; 500 are tied to
symbols and 900 pairs are linked. Single titles are the queries. Every figure is a median.
The peers are installed by name under --peers, and run with a scratch HOME.
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from indexing import YAAD, commit, run
from rank_bm25 import BM25Okapi

from yaad import Yaad

QUERIES, RUNS, ANCHORED, LINKED = 40, 7, 500, 900
RECALL_NEEDS = "numpy, onnxruntime, tokenizers, kuzu"
FLOORS = {
    "recall": "rank-bm25",
    "yaad --version": "import typer",
    "yaad --help": "import typer",
    "yaad impact": "import kuzu",
    "yaad stale": "import kuzu",
    "yaad recall": "import what recall needs",
}


def joined(titles, size, seed):
    chance, texts = random.Random(seed), {}
    while len(texts) < size:
        texts[". ".join(chance.sample(titles, 2))] = None
    return list(texts)


def milliseconds(work, inputs):
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def in_turns(root, commands):
    """Each command's milliseconds. They take turns, after a round that warms the caches."""
    rounds = [[run(root, *each)[0] for each in commands.values()] for _ in range(RUNS + 1)]
    return dict(
        zip(commands, (1000 * median(e) for e in zip(*rounds[1:], strict=True)), strict=True)
    )


def in_a_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def fill(clone, root, texts):
    subprocess.run(["git", "clone", "--quiet", clone, root], check=True)
    with Yaad.init(root, hooks=False) as memory:
        query = (
            "MATCH (f:File)-[:Defines]->(s:Symbol) RETURN f.path + '::' + s.name AS at ORDER BY at"
        )
        places = random.Random(0).sample([row["at"] for row in memory.query(query)], ANCHORED)
        notes = ({"text": text, "about": places[n : n + 1]} for n, text in enumerate(texts))
        ids = [each.memory.id for each in memory.remember_many(notes)][ANCHORED:]
        with memory.batch():
            for cause, effect in zip(ids[: 2 * LINKED : 2], ids[1::2], strict=False):
                memory.link(cause, "led_to", effect)


def library(root, queries, fresh):
    from yaad.providers.onnx import OnnxEmbedder
    from yaad.store.graph_database import _Handle

    spent = Counter()

    def clocked(owner, method, part):
        real = getattr(owner, method)

        def call(*args, **kwargs):
            start = time.perf_counter()
            result = real(*args, **kwargs)
            spent[part] += 1000 * (time.perf_counter() - start) / len(queries)
            return result

        return patch.object(owner, method, call)

    with Yaad.open(root) as memory:
        memory.recall(queries[0])
        found = {"recall": milliseconds(memory.recall, queries)}
        with memory.batch():
            found["recall in a batch"] = milliseconds(memory.recall, queries)
        status = Path("/proc/self/status")  # getrusage would count the parent's peak
        peak = int(status.read_text().split("VmHWM:")[1].split()[0]) >> 10 if status.exists() else 0
        with ExitStack() as stack:
            for method, part in (("__init__", "open"), ("close", "close"), ("table", "Cypher")):
                stack.enter_context(clocked(_Handle, method, part))
            stack.enter_context(clocked(OnnxEmbedder, "embed", "embedding"))
            milliseconds(memory.recall, queries)
        found["remember"] = milliseconds(memory.remember, fresh)
        found["context"] = milliseconds(lambda _: memory.context(), range(RUNS))
    return found, spent, peak


def floors(root, texts, queries, fresh):
    import kuzu

    from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

    model, okapi = OnnxEmbedder(DEFAULT_MODEL), BM25Okapi([text.lower().split() for text in texts])
    fts = sqlite3.connect(":memory:")
    fts.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize = porter)")
    fts.executemany("INSERT INTO t VALUES (?)", zip(texts))
    vectors = model.embed(queries).repeat(len(texts) // len(queries), axis=0)

    def bare_search(query):
        words = " OR ".join(f'"{word}"' for word in query.replace('"', " ").split())
        fts.execute(
            "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10", [words]
        ).fetchall()
        (vectors @ model.embed([query])[0]).argpartition(-10)

    with TemporaryDirectory() as folder:
        graph = Path(folder, "graph.kuzu")
        graph.write_bytes((root / ".git/yaad/cache/graph.kuzu").read_bytes())

        def bare_insert(text):
            model.embed([text])
            with kuzu.Database(graph, max_db_size=1 << 30) as db, kuzu.Connection(db) as connection:
                connection.execute("CALL force_checkpoint_on_close=false")
                insert = "CREATE (:Memory {pk: $pk, text: $text})"
                connection.execute(insert, {"pk": hash(text), "text": text})

        return {
            "rank-bm25": milliseconds(
                lambda q: okapi.get_top_n(q.lower().split(), texts, 10), queries
            ),
            "FTS5 and the model": milliseconds(bare_search, queries),
            "Kùzu insert and the model": milliseconds(bare_insert, fresh),
        }


def batch_writes(texts):
    from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder

    def store(some, provider):
        with (
            TemporaryDirectory() as folder,
            patch.dict(os.environ, YAAD_EMBEDDINGS_PROVIDER=provider),
        ):
            notes = [{"text": text} for text in some]
            return milliseconds(Yaad.open(folder).remember_many, [notes]) / 1000

    store(texts[:10], "local")
    alone = milliseconds(OnnxEmbedder(DEFAULT_MODEL).embed, [texts[:4000]]) / 1000
    return store(texts[:4000], "local") / alone, len(texts) / store(texts, "none")


def commit_cost(root):
    """The median commit with the hook less that without. The hook's detached work is awaited."""
    times = {}
    for action in ("uninstall", "install"):
        run(root, *YAAD, "hooks", action)
        own = times[action] = []
        for _ in range(RUNS):
            who = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
            own.append(run(root, "git", *who, "commit", "--allow-empty", "--message", "Empty")[0])
            time.sleep(3 if action == "install" else 0.2)
    run(root, *YAAD, "hooks", "uninstall")
    return 1000 * (median(times["install"]) - median(times["uninstall"]))


def installed(peers, name):
    """The folder of its programs."""
    if not (peers / name).exists():
        subprocess.run([sys.executable, "-m", "venv", peers / name], check=True)
        subprocess.run([peers / name / "bin/pip", "install", "--quiet", name], check=True)
    return peers / name / "bin"


def beside_peers(programs, root, given, texts, queries):
    memory, review = programs
    store = root.with_name("kuzu-memory") / "memories.db"
    store.parent.mkdir(exist_ok=True)
    script = [
        memory / "python",
        "-P",
        Path(__file__).resolve().with_name("peer_kuzu_memory.py"),
        store,
    ]
    job = json.dumps({"texts": texts, "queries": queries})
    output = subprocess.run(
        script, input=job, cwd=store.parent, text=True, capture_output=True, check=True
    )
    theirs = json.loads(output.stdout.splitlines()[-1])
    print(
        f"kuzu-memory stored {theirs['stored']:,}; its library recall takes {theirs['recall']:.0f} ms"
    )
    run(root, review / "code-review-graph", "build")
    return {
        "kuzu-memory recall": [
            memory / "kuzu-memory",
            "--db-path",
            store,
            "memory",
            "recall",
            queries[0],
        ],
        "code-review-graph impact": [review / "code-review-graph", "impact", "--files", given.file],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("file")
    parser.add_argument("titles", type=Path, help="JSON Lines, each with a title")
    parser.add_argument("--peers", type=lambda folder: Path(folder).resolve())
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="build the stores here, and use them again")
    given = parser.parse_args()
    titles = [json.loads(line)["title"] for line in given.titles.read_text().splitlines()]
    queries = random.Random(0).sample(titles, QUERIES)
    programs = [
        installed(given.peers, n) for n in ("kuzu-memory", "code-review-graph") if given.peers
    ]
    table = {}
    with TemporaryDirectory() as scratch:
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            HOME=scratch, YAAD_HOME=scratch, DO_NOT_TRACK="1", ORT_DISABLE_TELEMETRY="1"
        )
        for size in given.sizes:
            root, texts = (given.keep or Path(scratch)) / str(size), joined(titles, size, size)
            if not root.exists():
                in_a_process(fill, given.clone, root, texts)
                commit(root)
            fresh = joined(titles, QUERIES, time.time())
            commands = {
                "import kuzu": [sys.executable, "-c", "import kuzu"],
                "import typer": [sys.executable, "-c", "import typer"],
                "import what recall needs": [sys.executable, "-c", f"import {RECALL_NEEDS}"],
                "yaad --version": [*YAAD, "--version"],
                "yaad --help": [*YAAD, "--help"],
                "yaad impact": [*YAAD, "impact", given.file],
                "yaad stale": [*YAAD, "stale"],
                "yaad recall": [*YAAD, "recall", queries[0]],
            }
            if programs and not table:
                commands |= beside_peers(programs, root, given, texts, queries)
            column = in_turns(root, commands)
            column |= in_a_process(floors, root, texts, queries, fresh)
            own, spent, peak = in_a_process(library, root, queries, fresh)
            parts = ", ".join(f"{part} {ms:.0f} ms" for part, ms in spent.items())
            print(f"At {size:,}, of a library recall: {parts}; {peak} MB at most", flush=True)
            if not table:
                print(f"The hook adds {commit_cost(root):.0f} ms to a commit")
                if shutil.which("git-lfs"):
                    (lfs,) = in_turns(root, {"": ["git", "lfs", "post-commit"]}).values()
                    print(f"Of that, the line of Git LFS takes {lfs:.0f} ms")
                ratio, rate = in_a_process(batch_writes, texts)
                print(
                    f"remember_many: {ratio:.2f} times embedding alone; {rate:,.0f} a second without"
                )
            table[size] = column | own
    print("| ms |", *(f"{size:,} |" for size in table))
    print("|---" * (len(table) + 1) + "|")
    for row in table[given.sizes[0]]:
        print(
            f"| {row} |", *(f"{each[row]:.0f} |" if row in each else "|" for each in table.values())
        )
    for row, floor in FLOORS.items():
        ratios = (f"{each[row] / each[floor]:.2f} |" for each in table.values())
        print(f"| {row}, over {floor} |", *ratios)


if __name__ == "__main__":
    main()
