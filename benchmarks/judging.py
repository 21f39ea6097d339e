"""How long it takes to judge 1,000 anchored memories after one commit that changes 50 files.

    python benchmarks/judging.py CLONE [--beside SOURCE]

The commit squashes the last changes to 50 of the clone's Python files. Each memory names a function
and two things in it. SOURCE is a checkout of another version of yaad, to be timed in the same run.
"""

import argparse
import ast
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MEMORIES, FILES, RUNS = 1000, 50, 3
STORE = "import json, sys, yaad; m = yaad.Yaad.open('.'); m.remember_many(json.load(sys.stdin)); m.stale()"


def git(root, *arguments):
    command = ["git", "-C", root, "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def rewind(root):
    """Goes back until enough files differ. Returns the head that it left, and those files."""
    [head] = git(root, "rev-parse", "HEAD")
    for commit in git(root, "rev-list", "--first-parent", "HEAD"):
        changed = git(root, "diff", "--name-only", "--diff-filter=M", commit, head, "--", "*.py")
        if len(changed) >= FILES:
            git(root, "reset", "--hard", commit)
            return head, changed[:FILES]
    sys.exit(f"Fewer than {FILES} Python files ever changed here.")


def notes(root):
    chance, found = random.Random(0), []
    for path in git(root, "ls-files", "*.py"):
        tree = ast.parse((root / path).read_bytes())
        owners = [("", tree)] + [(f"{n.name}.", n) for n in tree.body if type(n) is ast.ClassDef]
        for prefix, owner in owners:
            for node in (each for each in owner.body if type(each) is ast.FunctionDef):
                names = sorted({each.id for each in ast.walk(node) if type(each) is ast.Name})
                if len(names) > 1:
                    text = "{} depends on `{}` and `{}`".format(node.name, *chance.sample(names, 2))
                    found.append({"text": text, "about": [f"{path}::{prefix}{node.name}"]})
    return chance.sample(found, min(MEMORIES, len(found)))


def python(source, root, *arguments, given=""):
    """Its output, and the processor time that it and its children took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, "-P", *arguments],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(source)},
        input=given.encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(source, clone, root):
    git(root.parent, "clone", "--shared", clone, root)
    head, changed = rewind(root)
    stored = notes(root)
    python(source, root, "-c", STORE, given=json.dumps(stored))
    git(root, "checkout", head, "--", *changed)
    git(root, "commit", "--message", "Change fifty files")
    shutil.copytree(root, kept := root.with_suffix(".kept"))
    firsts, seconds = [], []
    for _ in range(RUNS):
        shutil.rmtree(root)
        shutil.copytree(kept, root)
        for times in (firsts, seconds):
            output, taken = python(source, root, "-m", "yaad", "stale", "--json")
            times.append(taken)
    first, second = statistics.median(firsts), statistics.median(seconds)
    print(f"{source}: {len(json.loads(output))} of {len(stored)} are marked")
    print(f"  {first:.2f} s of processor time at first, then {second:.2f} s")
    return first, second


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--beside", type=Path, metavar="SOURCE")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"YAAD_HOME": f"{folder}/home", "YAAD_EMBEDDINGS_PROVIDER": "none"}
        clone = options.clone.resolve()
        ours = measure(Path(__file__).resolve().parents[1], clone, Path(folder, "ours"))
        if options.beside:
            theirs = measure(options.beside.resolve(), clone, Path(folder, "theirs"))
            print(f"Ratios: {ours[0] / theirs[0]:.2f} at first, then {ours[1] / theirs[1]:.2f}")


if __name__ == "__main__":
    main()
