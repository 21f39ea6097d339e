"""Ten times the work may cost at most twelve times as much. Exits 1 if anything costs more.

python benchmarks/growth.py [--size 500] [--only recall revise]
python benchmarks/growth.py --once 1000000

Every public operation runs in a generated project of SIZE memories and SIZE / 25 files, and in one
ten times as large. Figures are CPU seconds, git's included, with vectors off: means of twelve small
runs and three large. `--once` fills one store, and reports the time and peak memory of everyday operations.
"""

import argparse
import gc
import inspect
import os
import random
import resource
import subprocess
import sys
import time
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from yaad import Yaad
from yaad.model.limits import BATCH_NOTES

MOST = 12
ROUNDS = 3
SMALL_RUNS = 4  # a round, since a short run feels each change in the machine's pace
MOST_FILES = 2000
SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
KINDS = ["fact", "decision", "convention", "bug"]
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
EVERYDAY = "remember recall get revise context impact stale status".split()
WITHOUT_WORK = {"batch", "close"}


class Project:
    """A tenth of its memories are anchored, and a tenth are linked in pairs."""

    def __init__(self, root, size):
        self.root, self.size, self.files = root, size, min(max(size // 25, 2), MOST_FILES)
        self.chance, self.numbers = random.Random(0), count()
        self.words = ["".join(self.chance.choices(SYLLABLES, k=3)) for _ in range(3000)]
        subprocess.run([*GIT, "init", "--quiet", root], check=True)
        for number in range(self.files):
            self.write(number, 1)
        subprocess.run([*GIT, "add", "."], cwd=root, check=True)
        subprocess.run([*GIT, "commit", "--quiet", "--message", "Begin"], cwd=root, check=True)
        self.memory = Yaad.init(root, hooks=False)

    def write(self, number, step):
        below = f"from module_{number // 2} import task_{number // 2}\n" if number else ""
        body = f"task_{number // 2}(x) + {step}" if number else f"x + {step}"
        code = f"{below}def task_{number}(x):\n    return {body}\n"
        (self.root / f"module_{number}.py").write_text(code)

    def text(self):
        return " ".join(self.chance.choices(self.words, k=9)).capitalize()

    def note(self, number):
        file = number // 10 % self.files
        return {
            "text": self.text(),
            "kind": KINDS[number % len(KINDS)],
            "tags": [self.words[number % 20]],
            "about": [] if number % 10 else [f"module_{file}.py::task_{file}"],
            "at": datetime.now() - timedelta(days=number % 100 * 4),  # as many are old at any size
        }

    def fill(self):
        self.ids = []
        for start in range(0, self.size, BATCH_NOTES):
            notes = map(self.note, range(start, min(start + BATCH_NOTES, self.size)))
            self.ids += [each.memory.id for each in self.memory.remember_many(notes)]
        for number in range(0, min(self.size, 20_000), 20):
            self.memory.link(self.ids[number], "led_to", self.ids[number + 1])
        self.write(1, 2)

    def sync_vault(self):
        return self.memory.sync_vault(self.root.with_suffix(".vault"))

    def empty(self, name):
        """Another store, so that what is repeated ten times as often is ten times the work, no more."""
        (folder := self.root.with_suffix(f".{name}")).mkdir()
        return Yaad.open(folder)

    def revise_one(self):
        with self.empty("revised") as memory:
            memory_id = memory.remember("The limit is 0").memory.id
            for number in range(self.size // 5):
                memory.revise(memory_id, text=f"The limit is {number + 1}")

    def remember_under_one_key(self):
        with self.empty("keyed") as memory:
            for number in range(self.size // 5):
                memory.remember(f"The quota is {number}", key="quota")

    def consolidate_on_one_symbol(self):
        about = ["module_0.py::task_0"]
        self.memory.remember_many(
            {"text": self.text(), "about": about} for _ in range(self.size // 5)
        )
        self.memory.consolidate()


def operations(project):
    """In an order in which each finds what it needs. The first word is the public method."""
    memory, ids, text, root = project.memory, project.ids, project.text, project.root
    export, made = root.with_suffix(".jsonl"), {}

    def import_elsewhere():
        with project.empty("other") as empty:
            empty.import_from(export)

    def watch_vault():
        memory.remember(text())
        next(memory.watch_vault(root.with_suffix(".vault")))

    return {
        "set_up": lambda: memory.set_up(hooks=False),
        "index": memory.index,
        "remember": lambda: made.update(task=memory.remember(text(), kind="task").memory.id),
        "recall": lambda: memory.recall(text()),
        "ask": lambda: Yaad.open(root, llm=lambda *_, **__: "I cannot tell.").ask(text()),
        "get": lambda: memory.get(ids[0]),
        "memories": memory.memories,
        "history": lambda: memory.history(ids[0]),
        "subgraph": lambda: memory.subgraph(ids[0]),
        "strength": lambda: memory.strength(ids[0]),
        "topics": memory.topics,
        "topic": lambda: memory.topic(project.words[0]),
        "query": lambda: memory.query("MATCH (m:Memory) RETURN count(*)"),
        "impact": lambda: memory.impact("module_1.py"),
        "why": lambda: memory.why("module_1.py"),
        "stale": memory.stale,
        "check": memory.check,
        "search_code": lambda: memory.search_code("task"),
        "context": memory.context,
        "revise": lambda: memory.revise(ids[2], text=text()),
        "confirm": lambda: memory.confirm(ids[10]),
        "feedback": lambda: memory.feedback(ids[2], "helpful"),
        "pin": lambda: memory.pin(ids[2]),
        "unpin": lambda: memory.unpin(ids[2]),
        "link": lambda: memory.link(ids[2], "led_to", ids[3]),
        "unlink": lambda: memory.unlink(ids[2], "led_to", ids[3]),
        "merge": lambda: memory.merge(ids[4], ids[8]),
        "forget": lambda: memory.forget(ids[5]),
        "restore": lambda: memory.restore(ids[5]),
        "start_session": lambda: memory.start_session("one"),
        "observe": lambda: memory.observe("one", text()),
        "end_session": lambda: memory.end_session("one"),
        "recap": lambda: memory.recap("one"),
        "replay": lambda: memory.replay("one"),
        "sessions": memory.sessions,
        "tasks": memory.tasks,
        "update_task": lambda: memory.update_task(made["task"], "done"),
        "store_skill": lambda: memory.store_skill("release", ["Build", "Upload"]),
        "skill": lambda: memory.skill("release"),
        "skills": memory.skills,
        "review": memory.review,
        "consolidate": memory.consolidate,
        "mental_models": memory.mental_models,
        "forward_intent": memory.forward_intent,
        "status": memory.status,
        "settings": memory.settings,
        "hooks": lambda: memory.hooks("status"),
        "export": lambda: memory.export(export),
        "import_from": import_elsewhere,
        "sync": lambda: memory.sync(git=True),
        "sync_vault": project.sync_vault,
        "watch_vault": watch_vault,
        "gc": memory.gc,
        "compact": memory.compact,
        "forget, purging": lambda: memory.forget(ids[6], purge=True),
        "consolidate, a fifth as many on one symbol": project.consolidate_on_one_symbol,
        "revise, one memory a fifth as many times": project.revise_one,
        "remember, under one key a fifth as many times": project.remember_under_one_key,
    }


def cpu(work):
    def spent():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    gc.collect()  # or it pays for the garbage of others
    start = spent()
    work()
    return spent() - start


def measured(folder, size, only):
    project = Project(folder / str(size), size)
    yield "remember_many", cpu(project.fill)
    table = operations(project)
    public = {name for name, _ in inspect.getmembers(Yaad, inspect.isfunction) if name[0] != "_"}
    if missing := public - table.keys() - WITHOUT_WORK - {"remember_many"}:
        sys.exit(f"Add these to the benchmark: {', '.join(sorted(missing))}")
    for name, work in table.items():
        if not only or name.partition(",")[0] in only:
            yield name, cpu(work)
    project.memory.close()


def compare(folder, size, only):
    dict(measured(folder, 50, only))  # so that no row pays for an import
    rounds = {size: [], 10 * size: []}
    for number in range(ROUNDS):
        for run, each in enumerate([size] * SMALL_RUNS + [10 * size]):
            rounds[each].append(dict(measured(folder / f"{number}.{run}", each, only)))
    over = []
    print(f"| CPU seconds | {size:,} | {10 * size:,} | Ratio |\n|---|---|---|---|")
    for name in rounds[size][0]:
        small, large = (mean(each[name] for each in results) for results in rounds.values())
        if (ratio := large / small) > MOST:
            over.append(name)
        print(f"| {name} | {small:.3f} | {large:.3f} | {ratio:.1f} |")
    if over:
        sys.exit(f"Over {MOST} times: {'; '.join(over)}")


def once(folder, size):
    print("| | CPU seconds | Peak so far, MB |\n|---|---|---|")
    project = Project(folder / str(size), size)

    def report(name, work):
        seconds = cpu(work)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak >> (20 if sys.platform == "darwin" else 10)
        print(f"| {name} | {seconds:,.2f} | {megabytes:,} |", flush=True)

    report(f"Storing {size:,}", project.fill)
    table = operations(project)
    for name in EVERYDAY:
        report(name, table[name])
        report(f"{name}, again", table[name])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--only", nargs="+", default=[], metavar="METHOD")
    parser.add_argument("--once", type=int, metavar="SIZE")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ.update(YAAD_HOME=f"{scratch}/home", YAAD_EMBEDDINGS_PROVIDER="none")
        if given.once:
            once(Path(scratch), given.once)
        else:
            compare(Path(scratch), given.size, given.only)


if __name__ == "__main__":
    main()
