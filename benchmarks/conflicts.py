"""How many contradictions `remember` reports, and how many false alarms it raises.

python benchmarks/conflicts.py [--held-out] [--gitbugs FILE] [--show]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from retrieval import Collection, stored

from yaad import Yaad


def load(name):
    return json.loads(Path(__file__).with_name(name).read_text())


def standing_project_notes():
    memories = load("project_memory.json")["memories"]
    superseded = {each.get("supersedes") for each in memories}
    return [
        {"text": each["text"], "kind": each["kind"]}
        for each in memories
        if each["name"] not in superseded
    ]


def count_reversals():
    """The project set's notes that supersede another, told without saying which."""
    memories = {each["name"]: each for each in load("project_memory.json")["memories"]}
    reversals = [each for each in memories.values() if each.get("supersedes")]
    found = 0
    with stored(Collection({}, [])) as (folder, _), Yaad.open(folder) as memory, memory.batch():
        for each in reversals:
            older = memory.remember(memories[each["supersedes"]]["text"]).memory
            found += older.id in memory.remember(each["text"]).memory.conflicts_with
    print(f"Project memory: {found} of {len(reversals)} reversals found")


def judge_pairs(pairs, show):
    """Each newer note meets every pair's older one, and is forgotten before the next arrives."""
    olders = {number: {"text": pair["older"]} for number, pair in enumerate(pairs)}
    asked, flagged, merged, strays = Counter(), Counter(), 0, 0
    with stored(Collection(olders, [])) as (folder, ids), Yaad.open(folder) as memory:
        for number, pair in enumerate(pairs):
            result = memory.remember(pair["newer"])
            reported = {each.id for each in result.conflicts}
            group = pair["contradicts"], pair["type"]
            asked[group] += 1
            flagged[group] += ids[number] in reported
            strays += len(reported - {ids[number]})
            if result.outcome == "added":
                memory.forget(result.memory.id)
            else:
                merged += 1
            if show and (ids[number] in reported) != pair["contradicts"]:
                print(f"    wrong: {pair['older']} | {pair['newer']}")
    for contradicts, title in ((True, "Contradictions found"), (False, "Compatible pairs flagged")):
        groups = [group for group in asked if group[0] == contradicts]
        hits, total = (sum(counts[group] for group in groups) for counts in (flagged, asked))
        print(f"{title}: {hits} of {total} ({hits / total:.1%})")
        for group in groups:
            print(f"  {group[1]}: {flagged[group]} of {asked[group]}")
    print(f"Merged: {merged}\nFlagged against another pair's note: {strays}")


def count_alarms(title, notes, show):
    alarms = 0
    with stored(Collection({}, [])) as (folder, _), Yaad.open(folder) as memory, memory.batch():
        for note in notes:
            result = memory.remember(**note)
            for other in result.conflicts if result.outcome == "added" else ():
                alarms += 1
                if show:
                    print(f"    {other.text} | {note['text']}")
    print(f"{title}: {alarms} pairs flagged among {len(notes):,} notes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="the pairs that were not tuned on")
    parser.add_argument("--gitbugs", type=Path, help="JSON lines, each with a title")
    parser.add_argument("--show", action="store_true", help="print the mistakes and the alarms")
    options = parser.parse_args()
    pairs = load("conflict_pairs.json")["pairs"]
    judge_pairs([pair for pair in pairs if pair["held_out"] == options.held_out], options.show)
    count_alarms("Project memory", standing_project_notes(), options.show)
    count_reversals()
    if options.gitbugs:
        bugs = map(json.loads, options.gitbugs.read_text().splitlines())
        count_alarms(
            "GitBugs", [{"text": bug["title"], "kind": "bug"} for bug in bugs], options.show
        )


if __name__ == "__main__":
    main()
