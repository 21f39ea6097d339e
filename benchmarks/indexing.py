"""Indexing a large project, as whole processes, beside its floor and a peer.

python benchmarks/indexing.py PATH FILE [--peer EXECUTABLE]

PATH is a clone or an unpacked sdist, and is copied. FILE is the one to change and to ask about.
The peer is `code-review-graph`, installed in an environment of its own.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from yaad.code.languages import language_of
from yaad.code.syntax import Syntax
from yaad.config.files import decode

YAAD = [sys.executable, "-P", "-m", "yaad"]


def run(root, *command):
    """Wall seconds, CPU seconds with its children, and its largest process in megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def parse_and_query(root):
    files = [(language_of(path.name), path) for path in root.rglob("*") if path.is_file()]
    started = time.perf_counter()
    for language, path in files:
        if language and ".min." not in path.name:
            _ = Syntax(language, decode(path.read_bytes())).matches
    return time.perf_counter() - started


def commit(root):
    identity = [
        "-c",
        "user.name=benchmark",
        "-c",
        "user.email=benchmark@example.com",
        "-c",
        "gc.auto=0",
    ]
    run(root, "git", "add", "--all")
    run(root, "git", *identity, "commit", "--message", "Change")


def measure(root, file, peer):
    tools = {"yaad": ([*YAAD, "index"], [*YAAD, "index"], [*YAAD, "impact", file])}
    if peer:
        tools["peer"] = ([peer, "build"], [peer, "update"], [peer, "impact", "--files", file])
    floor = parse_and_query(root)
    full = {name: run(root, *commands[0]) for name, commands in tools.items()}
    times = {name: {"one changed file": [], "one impact query": []} for name in tools}
    for number in range(3):
        with (root / file).open("a") as stream:
            stream.write(f"\n\ndef added_{number}():\n    return {number}\n")
        commit(root)
        for name, commands in tools.items():
            for step, command in zip(times[name], commands[1:], strict=True):
                times[name][step].append(run(root, *command)[0])

    wall, cpu, megabytes = full["yaad"]
    print(f"bare parse and query: {floor:.1f} s")
    print(
        f"full index: {wall / floor:.2f} times that ({cpu / floor:.2f} in CPU time), {megabytes:.0f} MB"
    )
    if peer:
        print(f"full index: {full['peer'][0] / wall:.1f} times faster than the peer")
    for step, seconds in times["yaad"].items():
        versus = (
            f", {median(times['peer'][step]) / median(seconds):.1f} times faster than the peer"
            if peer
            else ""
        )
        print(f"{step}: {median(seconds):.2f} s{versus}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("file")
    parser.add_argument("--peer", type=os.path.abspath)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, YAAD_HOME=f"{folder}/yaad")
        root, history = Path(folder, "project"), shutil.ignore_patterns(".git")
        shutil.copytree(arguments.path, root, symlinks=True, ignore=history)
        run(root, "git", "init")
        commit(root)
        measure(root, arguments.file, arguments.peer)


if __name__ == "__main__":
    main()
