"""How often `yaad check` speaks, how often it is right, and what it costs.

    python benchmarks/check.py history CLONE...
    python benchmarks/check.py claims NOTES.jsonl CLONE...
    python benchmarks/check.py speed CLONE

`history` checks each of a clone's last commits with only its past, whole and with each file taken
out in turn. `claims` stores the notes of benchmarks/claims.py, and checks every commit of their
spans. `speed` sets it beside `yaad impact`. All work in a copy of the clone.
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from claims import git, prepare

from yaad import Yaad
from yaad.check.change import read_change
from yaad.check.left_behind import left_behind
from yaad.check.past import past_of
from yaad.check.undone import undone


def lines(root, *arguments):
    return git(root, *arguments).stdout.decode().splitlines()


def copy(clone, root):
    git(root.parent, "clone", "--shared", clone.resolve(), root)
    Yaad.open(root).index()


def history(options, folder):
    whole = Counter()
    for number, clone in enumerate(options.clones):
        copy(clone, root := folder / str(number))
        memory, tally = Yaad.open(root), Counter()
        for commit in lines(root, "rev-list", "--no-merges", f"-{options.commits}", "HEAD"):
            with memory._assessor() as assessor:
                tally.update(
                    replay(read_change(assessor.bench, diff=f"{commit}^..{commit}"), options)
                )
        report_history(clone, tally)
        whole.update(tally)
    report_history("All", whole)


def replay(change, options):
    past = past_of(change)
    found = [*undone(change, past), *left_behind(change, past)]
    for each in found if options.show else ():
        print(f"  {change.after.git.tip[:8]} {each.path}:{each.line} {each.message}")
    tally = Counter({"commits", *(each.kind for each in found), *["spoke"] * bool(found)})
    for file in change.files if len(change.files) > 1 else ():
        others = [each for each in change.files if each != file]
        named = [each.path for each in left_behind(replace(change, files=others), past)]
        share = 1 / len(change.files)  # so that each commit counts once
        tally["trials"] += share
        tally["named"] += share * bool(named)
        tally["right"] += share * (named[:1] == [(file.after or file.before).path])
    return tally


def report_history(title, tally):
    print(
        f"{title}: spoke on {tally['spoke'] / tally['commits']:.1%} of {tally['commits']} commits "
        f"(undone {tally['undone']}, left_behind {tally['left_behind']}). With a file taken out of "
        f"{tally['trials']:.0f}: {tally['named'] / tally['trials']:.1%}, "
        f"naming it first in {tally['right'] / (tally['named'] or 1):.1%}",
        flush=True,
    )


def claims(options, folder):
    """An error is false if its note is labelled true at the span's end."""
    spans, whole = defaultdict(list), Counter()
    for note in map(json.loads, options.notes.read_text().splitlines()):
        spans[note["repo"], note["before"], note["after"]].append(note)
    for number, ((name, before, after), notes) in enumerate(spans.items()):
        prepare(notes, options.clones, root := folder / str(number))
        by_id, memory, tally = {note["id"]: note for note in notes}, Yaad.open(root), Counter()
        for commit in lines(root, "rev-list", "--first-parent", "--reverse", f"{before}..{after}"):
            git(root, "reset", "--hard", commit)
            found = [each for each in memory.check(diff="HEAD^..HEAD") if each.memory]
            tally.update(["commits", *((f.kind, by_id[f.memory.id]["label"]) for f in found)])
            for each in found if options.show else ():
                print(
                    f"  {commit[:8]} {each.kind} [{by_id[each.memory.id]['label']}] {each.message}"
                )
        report_claims(name, tally)
        whole.update(tally)
    report_claims("All", whole)


def report_claims(title, tally):
    false, per = tally["refuted", "true"], 100 / tally["commits"]
    doubts = tally["doubtful", "true"] + tally["doubtful", "false"]
    print(
        f"{title}: {tally['commits']} commits, {tally['refuted', 'false']} errors on false notes and "
        f"{false} on true ones ({false * per:.2f} in 100 commits); {doubts * per:.1f} doubts in 100",
        flush=True,
    )


def speed(options, folder):
    """Ten files that have memories are edited anew before each command."""
    copy(options.clones[0], root := folder / "project")
    changed = Counter(lines(root, "log", "-1000", "--format=", "--name-only", "--", "*.py"))
    files = [path for path, _ in changed.most_common() if (root / path).exists()][:200]
    with Yaad.open(root) as memory:
        memory.remember_many({"text": f"Keep {p} free of I/O", "about": [p]} for p in files)
        memory.remember("Log, and never print", avoid=["print("])
    edited = random.Random(0).sample(files[:50], 10)
    for flags in ([], ["--staged"]):
        seconds = defaultdict(list)
        for round in range(options.runs + 1):
            for command in ("impact", "check"):
                for path in edited:
                    with (root / path).open("a") as file:
                        file.write(f"\nprint({command}_{round}, {len(flags)})\n")
                git(root, "add", "--", *edited)
                seconds[command].append(timed(root, command, *flags))
        for at, clock in enumerate(("elapsed", "CPU")):
            impact, check = (statistics.median(t[at] for t in ts[1:]) for ts in seconds.values())
            print(
                f"{flags} {clock}: check {check:.2f} s, impact {impact:.2f} s: {check / impact:.2f}"
            )


def timed(root, *arguments):
    def now():
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began = now()
    done = subprocess.run([sys.executable, "-m", "yaad", *arguments], cwd=root, capture_output=True)
    assert done.stdout, done.stderr
    return [end - start for start, end in zip(began, now(), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    commands = parser.add_subparsers(required=True)
    for run in (history, claims, speed):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        if run is claims:
            command.add_argument("notes", type=Path)
        if run is history:
            command.add_argument("--commits", type=int, default=300)
        if run is speed:
            command.add_argument("--runs", type=int, default=7)
        else:
            command.add_argument("--show", action="store_true", help="print each finding")
        command.add_argument("clones", type=Path, nargs=1 if run is speed else "+")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"YAAD_HOME": f"{folder}/home", "YAAD_EMBEDDINGS_PROVIDER": "none"}
        options.run(options, Path(folder))


if __name__ == "__main__":
    main()
