"""How well `impact` predicts which files later commits change together.

python benchmarks/impact.py CLONE [CLONE ...]

Each clone is checked out anew 300 commits before its head, with no later commit reachable. For each
later non-merge commit that touches 2 to 10 of the source files that existed then, every one of them
is asked about. Recall@10 is the share of the others among the first ten source files, averaged by commit.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path
from statistics import mean

from yaad import Yaad

_LATER = 300
SOURCE = tuple(
    ".py .go .rs .ts .tsx .js .jsx .java .c .h .cc .cpp .cs .kt .rb .php .swift .scala .vue".split()
)


def git(root, *arguments):
    return subprocess.run(
        ["git", "-C", root, *arguments], check=True, capture_output=True, text=True
    ).stdout


def commits(root, *arguments):
    log = git(
        root, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x01", *arguments
    )
    return [set(filter(None, each.splitlines())) for each in log.split("\x01")[1:]]


def freeze(clone, folder, back):
    """Returns the later commits, as sets of source files."""
    frozen = git(clone, "rev-list", "--max-count=1", f"--skip={back}", "HEAD").strip()
    git(folder, "init", "--quiet")
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    Path(folder, ".git/objects/info/alternates").write_text(objects)
    git(folder, "checkout", "--quiet", "-b", "frozen", frozen)
    sources = {path for path in git(folder, "ls-files").splitlines() if path.endswith(SOURCE)}
    until = git(
        clone, "rev-list", "--max-count=1", f"--skip={max(back - _LATER, 0)}", "HEAD"
    ).strip()
    later = [touched & sources for touched in commits(clone, f"{frozen}..{until}")]
    return [touched for touched in later if 2 <= len(touched) <= 10]


def plain_counts(folder):
    """For each file, the others by how many commits of at most 30 files they shared with it."""
    shared = defaultdict(Counter)
    for touched in commits(folder, "HEAD"):
        for one, other in permutations(sorted(touched), 2) if len(touched) <= 30 else ():
            shared[one][other] += Path(folder, other).exists()
    return lambda path: [other for other, count in shared[path].most_common() if count]


def recall_at_10(later, ranking):
    asked = {path for touched in later for path in touched}
    top = {
        path: [other for other in ranking(path) if other.endswith(SOURCE)][:10] for path in asked
    }
    return mean(
        mean(len(touched & {*top[p]}) / (len(touched) - 1) for p in touched) for touched in later
    )


def measure(clone, back):
    with tempfile.TemporaryDirectory() as folder:
        later = freeze(clone, folder, back)
        with Yaad.open(folder).batch() as memory:
            ours = recall_at_10(
                later, lambda path: [file.path for file in memory.impact(path).files]
            )
        return len(later), ours, recall_at_10(later, plain_counts(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--back", type=int, default=300)
    arguments = parser.parse_args()
    print(f"{'':12}commits  impact  plain co-change")
    with tempfile.TemporaryDirectory() as home:
        os.environ["YAAD_HOME"] = home
        for clone in arguments.clones:
            count, ours, plain = measure(clone.resolve(), arguments.back)
            print(f"{clone.name:12}{count:7}  {ours:6.3f}  {plain:6.3f}")


if __name__ == "__main__":
    main()
