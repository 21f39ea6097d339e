"""Abuses one store, and counts what was lost. The tests run the same trials, smaller.

python benchmarks/soak.py [--kills 200]
"""

import argparse
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from yaad import Yaad

# Children start from a clean process that has yaad loaded, so a kill lands in its work.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["yaad.engine", "filelock", "git"])


def concurrent_writers(root, processes, each):
    """Returns the texts that are missing or doubled, and the number of writers that failed."""
    start = PROCESSES.Barrier(processes)
    writers = [
        PROCESSES.Process(target=_write_some, args=(root, dict(os.environ), start, writer, each))
        for writer in range(processes)
    ]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    wanted = ["Said by everyone", *(_text(w, n) for w in range(processes) for n in range(each))]
    stored = [memory.text for memory in Yaad.open(root).memories()]
    wrong = {text for text in wanted + stored if wanted.count(text) != stored.count(text)}
    return sorted(wrong), sum(writer.exitcode != 0 for writer in writers)


def kills(root, count, seed):
    """Returns the number of acknowledged writes, those lost, and kills that hit a rebuild."""
    chance, memory = random.Random(seed), Yaad.open(root)
    memory.remember("The first")
    cache = Path(memory.status().cache)
    acknowledged, lost, in_rebuilds = set(), set(), 0
    for round in range(count):
        if round % 3 == 0:
            shutil.rmtree(cache)
        receiver, sender = PROCESSES.Pipe(duplex=False)
        victim = PROCESSES.Process(
            target=_write_forever, args=(root, dict(os.environ), sender, round)
        )
        victim.start()
        sender.close()
        receiver.recv()
        time.sleep(chance.uniform(0, 0.5))
        os.kill(victim.pid, signal.SIGKILL)
        victim.join()
        assert victim.exitcode == -signal.SIGKILL, "a writer failed by itself"
        in_rebuilds += (cache / "rebuild").exists()
        acknowledged |= set(_drain(receiver))
        if round % 4:  # otherwise the next victim meets the wreckage
            lost |= acknowledged - {each.id for each in memory.memories()}
    return (
        len(acknowledged),
        lost | acknowledged - {each.id for each in memory.memories()},
        in_rebuilds,
    )


def growth(root, writes, indexes):
    """The cache's size over its size when made afresh: at its largest checkpoint, and at the end."""
    memory = Yaad.open(root)
    ratios = []
    for n in range(writes):
        if n % (writes // indexes) == 0:
            Path(root, f"m{n % 7}.py").write_text(
                "".join(f"def f{n + i}(): ...\n" for i in range(30))
            )
            memory.index()
        memory.remember(_text(0, n), tags=[f"tag{n % 40}"])
        if (n + 1) % (writes // 4) == 0:
            ratios.append(memory.status().cache_bytes / _fresh_size(root))
    return max(ratios), ratios[-1]


def _fresh_size(root):
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root, Path(folder, "copy"), ignore=shutil.ignore_patterns("cache"))
        fresh = Yaad.open(copy)
        fresh.index()
        return fresh.status().cache_bytes


def _text(writer, number):
    return f"Writer w{writer} noted n{number}"


def _open(root, environment):
    os.environ.clear()
    os.environ.update(environment)
    return Yaad.open(root)


def _write_some(root, environment, start, writer, count):
    memory = _open(root, environment)
    start.wait()
    memory.remember("Said by everyone")
    for number in range(count):
        added = memory.remember(_text(writer, number)).memory
        if number % 5 == 0:
            assert memory.recall(f"w{writer} n{number}").hits[0].memory.id == added.id


def _write_forever(root, environment, pipe, round):
    memory = _open(root, environment)
    pipe.send("ready")
    for number in itertools.count():
        added = memory.remember(_text(round, number)).memory.id
        pipe.send(added)
        if number % 3 == 2:
            Path(root, "code.py").write_text(f"def f{number}(): ...\n")
            memory.index()


def _drain(pipe):
    try:
        while True:
            yield pipe.recv()
    except EOFError:
        return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    count = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(YAAD_HOME=f"{folder}/home", YAAD_EMBEDDINGS_PROVIDER="none")
        roots = [f"{folder}/{name}" for name in "abc"]
        for root in roots:
            subprocess.run(["git", "init", "--quiet", root], check=True)
        wrong, failed = concurrent_writers(roots[0], 8, 100)
        print(f"8 processes, 100 writes each: {len(wrong)} lost or doubled, {failed} failed")
        written, lost, rebuilds = kills(roots[1], count, seed=1)
        print(
            f"{count} kills, {rebuilds} in rebuilds: {len(lost)} of {written} acknowledged writes lost"
        )
        worst, last = growth(roots[2], 2000, 200)
        print(
            f"2,000 writes, 200 re-indexes: {last:.2f} times the fresh size ({worst:.2f} at worst)"
        )


if __name__ == "__main__":
    main()
