"""Chooses the weights of impact's signals, and judges them on a repository that was left out.

python benchmarks/impact_weights.py CLONE CLONE [CLONE ...]

The weights maximise a smooth recall@10, by the protocol of impact.py, with each clone frozen 300, 600
and 900 commits before its head. Each is then ranked with the weights that the others chose.
"""

import argparse
import os
import tempfile
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from impact import SOURCE, freeze, git, plain_counts, recall_at_10

from yaad import Yaad
from yaad.impact import ranking

BACKS = (300, 600, 900)
SIGNALS = list(ranking.WEIGHTS)
CANDIDATES, ROUNDS, SHRINKAGE = 60, 150, 0.003


class Trial(NamedTuple):
    """`asked` holds, for each file asked about, the arguments with which it was ranked."""

    later: list[set[str]]
    asked: dict[str, tuple]
    baseline: float

    def recall(self, weights):
        with patch.dict(ranking.WEIGHTS, zip(SIGNALS, weights, strict=True)):
            return recall_at_10(
                self.later, lambda path: [each.path for each in ranking.ranked(*self.asked[path])]
            )

    def examples(self):
        """For each file asked about, its candidates' signals and what each adds to recall."""
        gains = {}
        for touched in self.later:
            for pair in permutations(touched, 2):
                share = 1 / (len(touched) * (len(touched) - 1) * len(self.later))
                gains[pair] = gains.get(pair, 0) + share
        for path, (evidence, *_) in self.asked.items():
            best = (p for p in ranking.scores(evidence) if p.endswith(SOURCE))
            rows = dict(zip(best, range(CANDIDATES), strict=False))
            signals, gain = np.zeros((CANDIDATES, len(SIGNALS))), np.zeros(CANDIDATES)
            for each in evidence:
                if each.path in rows:
                    signals[rows[each.path], SIGNALS.index(each.signal)] += each.strength
                    gain[rows[each.path]] = gains.get((path, each.path), 0)
            yield signals, gain


def trial(clone, back):
    with tempfile.TemporaryDirectory() as folder:
        later, asked = freeze(clone, folder, back), {}
        with (
            Yaad.open(folder).batch() as memory,
            patch.object(ranking, "ranked", wraps=ranking.ranked) as ranked,
        ):
            for path in sorted(set().union(*later)):
                memory.impact(path)
                asked[path] = ranked.call_args.args
        return Trial(later, asked, recall_at_10(later, plain_counts(folder)))


def choose(examples):
    """Gradient ascent, in which a file's place among the first ten is a sigmoid of its lead."""
    signals, gains = map(np.array, zip(*examples, strict=True))
    weights, speed, size = np.full(len(SIGNALS), 3.0), 0, 0
    for round in range(ROUNDS):
        scores = signals @ weights
        border = np.sort(scores)[:, -11:-9].mean(axis=1, keepdims=True)
        slope = 0.25 / np.cosh((scores - border) / 2) ** 2
        displaced = np.average(gains, axis=1, weights=slope, keepdims=True)
        gradient = np.tensordot(slope * (gains - displaced), signals) - SHRINKAGE * weights
        speed, size = 0.8 * speed + 0.2 * gradient, 0.95 * size + 0.05 * gradient**2
        step = 0.2 * (1 - round / ROUNDS) * speed / np.sqrt(size + 1e-12)
        weights = np.maximum(weights + step, 0.2)  # every signal has a reason to show
    return weights


def report(trials):
    examples = {name: [e for t in own for e in t.examples()] for name, own in trials.items()}
    gains = []
    print(f"{'':18}commits  left out  plain co-change")
    for name, own in trials.items():
        weights = choose([e for other in trials if other != name for e in examples[other]])
        gains.append([each.recall(weights) - each.baseline for each in own])
        baseline = own[0].baseline
        print(f"{name:18}{len(own[0].later):7}{baseline + gains[-1][0]:10.3f}{baseline:7.3f}")
    print(f"mean gain {mean(each[0] for each in gains):.3f}", end="; ")
    print(f"at all freeze points {mean(gain for each in gains for gain in each):.3f}")
    weights = choose([each for own in examples.values() for each in own])
    print(dict(zip(SIGNALS, weights.round(1).tolist(), strict=True)))


def trials_of(clone):
    length = int(git(clone, "rev-list", "--count", "HEAD"))
    return [trial(clone, back) for back in BACKS if back < length]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    with tempfile.TemporaryDirectory() as home:
        os.environ["YAAD_HOME"] = home
        report({each.name: trials_of(each.resolve()) for each in parser.parse_args().clones})
