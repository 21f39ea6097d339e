"""How well a task's brief finds the files that the task went on to change.

python benchmarks/starting_points.py CLONE [CLONE ...] [--back 300]

Each clone is copied and frozen that many first-parent commits before its head. The subject of each of
the next 300 is a task. The answer is the 1 to 5 source files, not tests, that it changed and that
existed then. BM25 ranks only such files; yaad's first five may be any files.
"""

import argparse
import re
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean

from impact import SOURCE, git
from rank_bm25 import BM25Okapi, BM25Plus

from yaad import Yaad
from yaad.code.checkout import is_test
from yaad.engine import Backstage
from yaad.hosts.hook.first_prompt import MOST, clues_to
from yaad.store.leads import PASSAGES_FILE
from yaad.text.tokenizer import query_terms, terms

_LATER = 300


def freeze(clone, folder, back):
    """Returns the source files, and the tasks with their answers."""
    frozen = git(clone, "rev-parse", f"HEAD~{back}").strip()
    git(folder, "init", "--quiet")
    git(folder, "fetch", "--quiet", "--no-tags", clone, frozen)
    git(folder, "checkout", "--quiet", "-b", "frozen", frozen)
    sources = [p for p in git(folder, "ls-files").splitlines() if p.endswith(SOURCE)]
    sources = [path for path in sources if not is_test(path)]
    span = f"{frozen}..HEAD~{max(back - _LATER, 0)}"
    log = git(clone, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x01%s", span)
    commits = (each.splitlines() for each in log.split("\x01")[1:])
    tasks = [(subject, {*paths} & {*sources}) for subject, *paths in commits]
    return sources, [(subject, answer) for subject, answer in tasks if 1 <= len(answer) <= 5]


def plain_words(text):
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)]


def bm25(folder, sources, make, of_text, of_task, path_weight):
    """Contents and paths are scored apart, each as a share of its best."""
    texts = [Path(folder, path).read_text(errors="replace") for path in sources]
    indexes = [make([of_text(each) or [""] for each in field]) for field in (texts, sources)]

    def rank(task):
        contents, paths = (each.get_scores(of_task(task)).clip(0) for each in indexes)
        scores = contents / (contents.max() or 1) + path_weight * paths / (paths.max() or 1)
        return [sources[n] for n in (-scores).argsort(kind="stable")]

    return rank


def measure(clone, folder, back):
    sources, tasks = freeze(clone, folder, back)
    plain = bm25(folder, sources, BM25Okapi, plain_words, plain_words, 0.5)
    stemmed = bm25(folder, sources, lambda d: BM25Plus(d, delta=0), terms, query_terms, 0.8)
    figures = defaultdict(list)
    with Yaad.open(folder) as memory:
        memory.set_up(hooks=False)
        Backstage(memory).prepare_code_search()
        for task, answer in tasks:
            with closing(sqlite3.connect(Path(folder, ".git/yaad/cache", PASSAGES_FILE))) as db:
                clues = clues_to(db, task)
            rankings = {
                "BM25": plain(task),
                "BM25, stemmed": stemmed(task),
                "Brief": [each.path for each in memory.context(task=task).files],
                "Words alone": list(clues.scores()),
            }
            for name, ranking in rankings.items():
                figures[name].append(len(answer & {*ranking[:5]}) / len(answer))
            figures["Brief, right first"].append(rankings["Brief"][0] in answer)
            said = clues.likeliest(MOST)
            figures["Hook speaks"].append(bool(said))
            figures["Hook, R@5"].append(len(answer & {*said}) / len(answer))
            figures["Hook right, if it speaks"] += [bool(answer & {*said})] * bool(said)
    return len(tasks), {name: mean(values) for name, values in figures.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--back", type=int, default=_LATER)
    given, rows = parser.parse_args(), []
    for clone in given.clones:
        with tempfile.TemporaryDirectory() as folder:
            count, figures = measure(str(clone.resolve()), folder, given.back)
        if not rows:
            print("| Clone | Tasks |", " | ".join(figures), "|")
        rows.append(figures)
        print(f"| {clone} | {count} |", " | ".join(f"{x:.3f}" for x in figures.values()), "|")
    print("| Mean | |", " | ".join(f"{mean(r[name] for r in rows):.3f}" for name in rows[0]), "|")


if __name__ == "__main__":
    main()
