"""How long each agent hook takes as a process, against `python -c "import kuzu"`.

python benchmarks/session_start.py [--memories 10000] [--runs 11]

The project is generated: 200 Python files of 10 functions. A fifth of the memories are tied to a
function, a commit has changed 20 of the files, and one more is edited. The cases take turns, and
each figure is a median. Bytecode is cached, as it is after `pip install`.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from pathlib import Path
from statistics import median

from yaad import Yaad

KINDS = ("decision", "convention", "bug", "fact", "fact", "spec")
WORDS = [
    a + b + c for a in "bdfgklmnprst" for b in ("al", "en", "im", "or", "un") for c in "dkmptx"
]


def commit(root):
    who = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "-m", "Change"]):
        subprocess.run(["git", *who, *arguments], cwd=root, check=True)


def write_module(root, number, step=1):
    functions = (f"def step_{number}_{n}(x):\n    return x + {n * step}\n" for n in range(10))
    (root / f"module_{number}.py").write_text("\n\n".join(functions))


def build(root, count):
    """Returns the memories' texts."""
    chance = random.Random(0)
    for number in range(200):
        write_module(root, number)
    commit(root)
    notes = []
    for n in range(count):
        module, function = chance.randrange(200), chance.randrange(10)
        about = [f"module_{module}.py::step_{module}_{function}"] if n % 5 == 0 else []
        text = " ".join(chance.sample(WORDS, 14))
        notes.append({"text": text, "kind": chance.choice(KINDS), "about": about})
    with Yaad.open(root) as memory:
        memory.remember_many(notes)
        memory.consolidate()  # minutes of work, which the first session's end would otherwise do
        for number in range(20):
            write_module(root, number, step=2)
        commit(root)
        write_module(root, 20, step=2)
        memory.index()
    return [note["text"] for note in notes]


def timed(root, *arguments, stdin=""):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=root, input=stdin, text=True, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return time.perf_counter() - start, done.stdout


def one_round(root, number, prompt):
    """Yields each case with its seconds, through one session and into the next."""
    session, briefs = str(uuid.uuid4()), root / ".git/yaad/cache/briefs"

    def hook(event, expected, **payload):
        payload = json.dumps({"session_id": session, "cwd": str(root), **payload})
        seconds, reply = timed(root, "-P", "-m", "yaad", "hook", event, stdin=payload)
        assert expected in reply, (event, reply)
        return seconds

    def tool(name, expected, **given):
        return hook("post-tool", expected, tool_name=name, tool_input=given)

    def end():
        shutil.rmtree(briefs, ignore_errors=True)
        seconds = hook("session-end", "")
        while not any(briefs.glob("[!.]*")):
            time.sleep(0.1)
        time.sleep(0.5)  # for that process to exit
        return seconds

    yield "import kuzu", timed(root, "-c", "import kuzu")[0]
    shutil.rmtree(briefs, ignore_errors=True)
    yield "session-start, not prepared", hook("session-start", "## Decisions")
    yield "prompt", hook("prompt", "related to this request", prompt=prompt)
    file = f"module_{100 + number}.py"
    yield "post-tool, a read", tool("Read", "Known about", file_path=file)
    write_module(root, 100 + number, step=2)
    yield "post-tool, an edit", tool("Edit", "Made stale", file_path=file)
    yield "post-tool, a command", tool("Bash", "", command="make test")
    yield "session-end", end()
    session = str(uuid.uuid4())
    yield "session-start, prepared", hook("session-start", "## Previous session")
    end()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        os.environ |= {"YAAD_HOME": f"{scratch}/home", "YAAD_EMBEDDINGS_PROVIDER": "none"}
        root = Path(scratch, "project").resolve()
        root.mkdir()
        texts = build(root, arguments.memories)
        timed(root, "-P", "-m", "yaad", "context")
        times = defaultdict(list)
        for number in range(arguments.runs + 1):
            for case, seconds in one_round(root, number, texts[number * 5 + 1]):
                times[case] += [seconds] if number else []  # the first round compiles
    base = median(times["import kuzu"])
    for case, each in times.items():
        print(f"{case:<30}{median(each) * 1000:7.0f} ms{median(each) / base:7.1f} x")


if __name__ == "__main__":
    main()
