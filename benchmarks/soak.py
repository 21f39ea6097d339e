"""Abuses one store, and counts what was lost. The tests run the same trials, smaller.

python benchmarks/soak.py [--kills 2000] [--writers 32]
"""

import argparse
import itertools
import json
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from yaad import StoreBusy, Yaad

# Children start from a clean process that has yaad loaded, so a kill lands in its work.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["yaad.engine", "filelock", "git"])
_GIT = ["git", "-c", "user.name=soak", "-c", "user.email=soak@example.com", "-C"]
_KILLS_A_STORE = 200  # in a larger one, few writers would live to see a rebuild end


def concurrent_writers(root, processes, each, hooks=0):
    """Returns the texts that are missing or doubled, and the number of writers that failed.

    `hooks` of the writers are an agent's hook, and then one more process commits, for git's.
    """
    if hooks:
        Yaad.init(root)
    jobs = [_hook_some] * hooks + [_write_some] * (processes - hooks) + [_commit_some] * bool(hooks)
    start = PROCESSES.Barrier(len(jobs))
    writers = [
        PROCESSES.Process(target=job, args=(root, dict(os.environ), start, writer, each))
        for writer, job in enumerate(jobs)
    ]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    wanted = ["Said by everyone", *(_text(w, n) for w in range(processes) for n in range(each))]
    stored = Counter(memory.text for memory in Yaad.open(root).memories())
    stored.subtract(wanted)
    wrong = sorted(text for text, surplus in stored.items() if surplus)
    return wrong, sum(writer.exitcode != 0 for writer in writers)


def kills(root, count, seed):
    """Returns the number of acknowledged writes, those lost, and kills that hit a rebuild."""
    chance, memory = random.Random(seed), Yaad.open(root)
    memory.remember("The first")
    cache = Path(memory.status().cache)
    acknowledged, lost, in_rebuilds = set(), set(), 0
    for round in range(count):
        is_cold = round % 3 == 0
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        receiver, sender = PROCESSES.Pipe(duplex=False)
        job = _hook_forever if round % 5 == 4 else _write_forever
        victim = PROCESSES.Process(target=job, args=(root, dict(os.environ), sender, round))
        victim.start()
        sender.close()
        receiver.recv()
        if not is_cold:  # or on a busy machine most would die before their first write
            acknowledged.add(receiver.recv())
        time.sleep(chance.uniform(0, 0.5 if is_cold else 0.2))
        os.killpg(victim.pid, signal.SIGKILL)
        victim.join()
        assert victim.exitcode == -signal.SIGKILL, "a writer failed by itself"
        in_rebuilds += (cache / "rebuild").exists()
        acknowledged |= set(_drain(receiver))
        if round % 4 == 0 or round == count - 1:  # otherwise the next victim meets the wreckage
            lost |= acknowledged - {each.text for each in memory.memories()}
    return len(acknowledged), lost, in_rebuilds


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


def _adopt(environment):
    os.environ.clear()
    os.environ.update(environment)


def _write_some(root, environment, start, writer, count):
    _adopt(environment)
    memory = Yaad.open(root)
    start.wait()
    memory.remember("Said by everyone")
    gave_up = False
    for number in range(count):
        added = memory.remember(_text(writer, number)).memory
        if number % 5 == 0:
            try:
                assert memory.recall(f"w{writer} n{number}").hits[0].memory.id == added.id
            except StoreBusy:  # it goes on, or what it never wrote would count as lost
                gave_up = True
    sys.exit(gave_up)


def _hook_some(root, environment, start, writer, count):
    _adopt(environment)
    start.wait()
    for number in range(count):
        _hook(root, writer, number)


def _commit_some(root, environment, start, writer, count):
    _adopt(environment)
    start.wait()
    for number in range(0, count, 5):
        Path(root, "code.py").write_text(f"def f{number}(): ...\n")
        subprocess.run([*_GIT, root, "add", "code.py"], check=True)
        subprocess.run([*_GIT, root, "commit", "--quiet", "--message", "Change"], check=True)
        time.sleep(1)


def _write_forever(root, environment, pipe, round):
    _adopt(environment)
    os.setpgid(0, 0)
    memory = Yaad.open(root)
    pipe.send("ready")
    for number in itertools.count():
        pipe.send(memory.remember(_text(round, number)).memory.text)
        if number % 3 == 2:
            Path(root, "code.py").write_text(f"def f{number}(): ...\n")
            memory.index()


def _hook_forever(root, environment, pipe, round):
    _adopt(environment)
    os.setpgid(0, 0)
    pipe.send("ready")
    for number in itertools.count():
        pipe.send(_hook(root, round, number))


def _hook(root, writer, number):
    """A hook always exits 0, so its ending is all the acknowledgement there is."""
    prompt = _text(writer, number)
    payload = json.dumps({"session_id": f"s{writer}", "cwd": str(root), "prompt": prompt})
    command = [sys.executable, "-P", "-m", "yaad", "hook", "prompt"]
    subprocess.run(command, input=payload, text=True, stdout=subprocess.DEVNULL, check=True)
    return prompt


def _drain(pipe):
    try:
        while True:
            yield pipe.recv()
    except EOFError:
        return


def _repository(folder, name):
    root = Path(folder, name)
    subprocess.run(["git", "init", "--quiet", root], check=True)
    return root


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=2000)
    parser.add_argument("--writers", type=int, default=32, help="a quarter of them are hooks")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(YAAD_HOME=f"{folder}/home", YAAD_EMBEDDINGS_PROVIDER="none")
        if writers := options.writers:
            root = _repository(folder, "writers")
            wrong, failed = concurrent_writers(root, writers, 50, hooks=writers // 4)
            print(
                f"{writers} writers, 50 writes each: {len(wrong)} lost or doubled, {failed} failed"
            )
        for seed, done in enumerate(range(0, options.kills, _KILLS_A_STORE)):
            count = min(_KILLS_A_STORE, options.kills - done)
            written, lost, rebuilds = kills(_repository(folder, f"kills{seed}"), count, seed)
            print(f"{count} kills, {rebuilds} in rebuilds: {len(lost)} of {written} writes lost")
        worst, last = growth(_repository(folder, "growth"), 2000, 200)
        print(
            f"2,000 writes, 200 re-indexes: {last:.2f} times the fresh size ({worst:.2f} at worst)"
        )


if __name__ == "__main__":
    main()
