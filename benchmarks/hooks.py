"""How long each agent hook takes as a process, against `python -c "import json, sqlite3"`.

python benchmarks/hooks.py [--memories 10000] [--runs 11]

The project is generated: 200 Python files of 10 functions. A fifth of the memories are tied to a
function, a commit has changed 20 of the files, and one more is edited. The cases take turns, and
each figure is a median. Bytecode is cached, as it is after `pip install`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from pathlib import Path
from statistics import median

from yaad import Yaad

BASE = "import json, sqlite3"
KINDS = ("decision", "convention", "bug", "fact", "fact", "spec")
WORDS = [
    a + b + c for a in "bdfgklmnprst" for b in ("al", "en", "im", "or", "un") for c in "dkmptx"
]


def commit(root):
    who = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "-m", "Change"]):
        subprocess.run(["git", *who, *arguments], cwd=root, check=True)


def write_module(root, number, step=1):
    functions = (
        f"def step_{number}_{n}(x):\n    return x + {n + 10 * (step - 1)}\n" for n in range(10)
    )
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
        text = f"step_{module}_{function} adds {function}: {text}" if about else text
        notes.append({"text": text, "kind": chance.choice(KINDS), "about": about})
    with Yaad.open(root) as memory:
        memory.remember_many(notes)
        memory.remember("Log, and never print", kind="convention", avoid=["print("])
        with memory._journals.project.write() as journal:  # or a session's end would take minutes
            journal.set_cursor("consolidated:", journal.position().seq)
        for number in range(20):
            write_module(root, number, step=2)
        commit(root)
        write_module(root, 20, step=2)
        memory.search_code("step")  # prepares what a background process would
    return [note["text"] for note in notes]


def timed(root, *arguments, stdin=""):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=root, input=stdin, text=True, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return time.perf_counter() - start, done.stdout


def one_round(root, number, texts):
    """Yields each case with its seconds, through one session and the starts of several more."""
    session, log = str(uuid.uuid4()), root / ".git/yaad/hooks.log"

    def hook(event, expected="", **payload):
        payload = json.dumps({"session_id": session, "cwd": str(root), **payload})
        seconds, reply = timed(root, "-P", "-m", "yaad", "hook", event, stdin=payload)
        assert expected in reply if expected else not reply, (event, reply)
        return seconds

    def tool(name, expected="", **given):
        return hook("post-tool", expected, tool_name=name, tool_input=given)

    def start(expected="## Decisions"):
        nonlocal session
        session = str(uuid.uuid4())
        return hook("session-start", expected)

    def await_background():
        while not log.exists():
            time.sleep(0.1)
        time.sleep(0.5)  # for that process to exit

    def in_the_background(event):
        log.unlink(missing_ok=True)
        seconds = hook(event)
        await_background()
        return seconds

    edited, in_shell, by_hand, read = (30 + 4 * number + n for n in range(4))
    yield BASE, timed(root, "-c", "import json, sqlite3")[0]
    yield "session-start", start()
    first = f"Make step_{read}_1 add more, as {texts[number * 5 + 3]}"
    yield "the first prompt", hook("prompt", "Likely files", prompt=first)
    prompt = f"{texts[number * 5 + 1]}, and then run the tests of {texts[number * 5 + 2]}"
    yield "prompt", hook("prompt", "related to this request", prompt=prompt)
    yield "subagent-start", hook("subagent-start", "## Conventions", agent_id="helper")
    yield "a read", tool("Read", "Known about", file_path=f"module_{read}.py")
    yield "a read by `cat`", tool("Bash", "Known about", command=f"cat module_{edited}.py")
    yield "a command", tool("Bash", command="make test")
    (root / "notes.py").write_text(f"ROUND = {number}\n")
    yield "an edit of a file with no memories", tool("Edit", file_path="notes.py")
    yield "stop, silent", hook("stop")
    (root / "notes.py").write_text(f"print({number})\n")
    yield "an edit that adds forbidden code", tool("Edit", "Forbidden", file_path="notes.py")
    (root / "notes.py").write_text(f"ROUND = {number}\n")
    write_module(root, edited, step=2)
    yield "an edit of an anchored file", tool("Edit", "refuted", file_path=f"module_{edited}.py")
    write_module(root, in_shell, step=2)
    yield (
        "the same by `sed -i`",
        tool("Bash", "refuted", command=f"sed -i s/a/b/ module_{in_shell}.py"),
    )
    yield "stop, asking", hook("stop", "settle")
    yield BASE, timed(root, "-c", "import json, sqlite3")[0]
    log.unlink(missing_ok=True)
    yield "session-start, the last one left open", start("## Previous session")
    await_background()
    yield "session-end", in_the_background("session-end")
    commit(root)
    yield "session-start, after a commit", start()
    decision = [f"Round {number} is timed", "--kind", "decision", "--json"]
    timed(root, "-P", "-m", "yaad", "remember", *decision)
    yield "session-start, after `remember`", start(f"Round {number}")
    write_module(root, by_hand, step=2)
    commit(root)
    yield "session-start, after a commit that refutes, with no git hook", start()
    write_module(root, by_hand)
    commit(root)
    in_the_background("post-commit")
    yield "session-start, after such a commit and its git hook", start()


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
        timed(root, "-P", "-m", "yaad", "setup", "claude", "--json")
        times = defaultdict(list)
        for number in range(arguments.runs + 1):
            for case, seconds in one_round(root, number, texts):
                times[case] += [seconds] if number else []  # the first round compiles
    base = median(times[BASE])
    for case, each in times.items():
        print(f"{case:<62}{median(each) * 1000:7.0f} ms{median(each) / base:7.1f} x")


if __name__ == "__main__":
    main()
