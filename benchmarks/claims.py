"""How well severity tells the notes that became false from those that stayed true.

    python benchmarks/claims.py NOTES.jsonl CLONE... [--show false:nearby true:refuted]

A line of NOTES has `repo`, the commits `before` and `after`, `text`, `about` and a `label` that is
"true" or "false". Each note is remembered at `before` and read at `after`, in a copy of its clone.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

from yaad import Yaad
from yaad.freshness import doubts
from yaad.freshness.claims import read_claim

TRUE_FLAGGED = 0.24  # what the fitted weights may flag of the true notes that they were fitted on


def git(root, *arguments, check=True):
    return subprocess.run(["git", "-C", root, *arguments], check=check, capture_output=True)


def prepare(notes, clones, root):
    """Leaves `root` at the later commit, with the notes stored at the earlier."""
    before, after = notes[0]["before"], notes[0]["after"]
    source = next(c for c in clones if git(c, "cat-file", "-e", after, check=False).returncode == 0)
    git(root.parent, "clone", "--shared", "--no-checkout", source.resolve(), root)
    git(root, "checkout", "-B", "work", before)
    with Yaad.open(root) as memory:
        for note in notes:
            note["id"] = memory.remember(note["text"], about=note["about"]).memory.id
    git(root, "reset", "--hard", after)


def judge(notes, root):
    with Yaad.open(root) as memory:
        outrun = {each.id: each for each in memory.stale()}
    return [note | {"memory": outrun.get(note["id"])} for note in notes]


def judge_and_listen(notes, root):
    """Also gives each note the signals that were weighed for it."""
    heard, weigh = {}, doubts.weigh

    def listen(claim, passages):
        heard[claim] = doubts.strongest(list(doubts.signals(claim, passages)))
        return weigh(claim, passages)

    with patch.object(doubts, "weigh", listen):
        judged = judge(notes, root)
    with patch.dict(doubts.WEIGHTS, dict.fromkeys(doubts.WEIGHTS, 0)):
        by_rules = judge(notes, root)
    for note, ruled in zip(judged, by_rules, strict=True):
        note["signals"] = heard.get(read_claim(note["text"]), dict.fromkeys(doubts.WEIGHTS, 0))
        note["is_ruled"] = is_flagged(ruled)
    return judged


def fit(notes):
    """Logistic regression on the notes that no rule decides, scaled to flag few enough true ones."""
    undecided = [note for note in notes if not note["is_ruled"]]
    x = np.log1p([list(note["signals"].values()) for note in undecided])
    is_false = np.array([note["label"] == "false" for note in undecided])
    weights, bias = np.zeros(x.shape[1]), 0.0
    for _ in range(5000):
        error = 1 / (1 + np.exp(-(x @ weights + bias))) - is_false
        weights = np.maximum(weights - (x.T @ error + 0.3 * weights) / len(x), 0)
        bias -= error.mean()
    true = [note for note in notes if note["label"] == "true"]
    room = int(TRUE_FLAGGED * len(true)) - sum(note["is_ruled"] for note in true)
    scores = np.sort(x[~is_false] @ weights)[::-1]
    return dict(zip(doubts.WEIGHTS, weights / (scores[room] + 1e-6), strict=True))


def severity(note):
    return note["memory"].severity if note["memory"] else None


def is_flagged(note):
    return severity(note) in ("refuted", "doubtful")


def report(title, notes):
    def share(label, test):
        counted = [test(note) for note in notes if note["label"] == label]
        return f"{sum(counted):3} of {len(counted):3} {np.mean(counted):6.1%}"

    print(f"\n{title:<32}{'of the false':<20}of the true")
    for name, test in (
        ("refuted", lambda note: severity(note) == "refuted"),
        ("refuted or doubtful", is_flagged),
        ("no mark at all", lambda note: severity(note) is None),
    ):
        print(f"  {name:<30}{share('false', test)}   {share('true', test)}")


def show(note):
    print(f"\n[{note['label']}, {severity(note)}] {note['text']}\n  {note['about']} {note['why']}")
    for ground in note["memory"].grounds if note["memory"] else ():
        print(f"  {ground.reason}\n    - {ground.before}\n    + {ground.after}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("notes", type=Path)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--show", nargs="*", default=[], metavar="LABEL:SEVERITY")
    options = parser.parse_args()
    spans = defaultdict(list)
    for note in map(json.loads, options.notes.read_text().splitlines()):
        spans[note["repo"], note["before"], note["after"]].append(note)

    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"YAAD_HOME": f"{folder}/home", "YAAD_EMBEDDINGS_PROVIDER": "none"}
        roots = {span: Path(folder, str(number)) for number, span in enumerate(spans)}
        shipped, left_out = [], []
        for span, notes in spans.items():
            prepare(notes, options.clones, roots[span])
            shipped += judge_and_listen(notes, roots[span])
        for span, notes in spans.items():
            with patch.dict(doubts.WEIGHTS, fit([n for n in shipped if n["repo"] != span[0]])):
                left_out += judge(notes, roots[span])

    for note in shipped:
        if f"{note['label']}:{severity(note)}" in options.show:
            show(note)
    for repo in dict.fromkeys(note["repo"] for note in left_out):
        report(f"{repo}, left out", [note for note in left_out if note["repo"] == repo])
    report("All, each left out", left_out)
    report("All, the shipped weights", shipped)
    print("\nFitted on all:", {name: round(float(w), 2) for name, w in fit(shipped).items()})


if __name__ == "__main__":
    main()
