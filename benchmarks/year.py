"""A simulated year of daily sessions: what the store, the brief and recall look like as it grows.

python benchmarks/year.py [--days 365]

The project set's memories are learned in order, spread over the year, among routine turns and commands.
"""

import argparse
import os
import random
import time
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from retrieval import project

from yaad import Yaad

DAY_NANOSECONDS = 86_400 * 10**9
AREAS = "quote label pickup webhook invoice tracking customs address return courier".split()
CHORES = ["Fix the failing {} test", "Rename the {} helper", "Add logging to the {} handler"]
RELEASE = ["make build", "make migrate", "make release"]


def work(memory, session, chance):
    for area in chance.sample(AREAS, 3):
        memory.observe(session, chance.choice(CHORES).format(area), role="user")
        memory.observe(session, "ok, thanks", role="user")
        for outcome in ("failure", "success"):
            memory.observe(session, f"edit {area}.py", action="edit", files=[f"{area}.py"])
            memory.observe(session, f"pytest -k {area}", action="run", outcome=outcome)
        memory.observe(session, f"I changed {area}.py and its tests pass", role="agent")
    for command in RELEASE if chance.random() < 0.2 else ():
        memory.observe(session, command, action="run", outcome="success")


def learn(memory, session, collection, name, ids):
    note = {**collection.notes[name], "at": None, "session": session}
    ids[name] = memory.remember(**note).memory.id
    for source, relation, target in collection.links:
        if name in (source, target) and source in ids and target in ids:
            memory.link(ids[source], relation, ids[target])


def answered_first(memory, collection, ids):
    """Of the questions about today whose answers have been learned."""
    asked = [q for q in collection.questions if q.about_today and set(q.answers) <= ids.keys()]
    found = ((q, memory.recall(q.text).hits[:1]) for q in asked)
    right = [bool(hits) and hits[0].memory.id in map(ids.get, q.answers) for q, hits in found]
    return f"{sum(right)} of {len(right)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    days = parser.parse_args().days
    (collection,) = project(held_out=False)
    names = sorted(collection.notes, key=lambda name: collection.notes[name]["at"])
    chance, ids, seconds, clock, day = random.Random(0), {}, [], time.time_ns, 0
    print(
        "| Day | Active | Events | Derived | Journal | Brief | Answer first | Consolidation, CPU |"
    )
    print("|---" * 8 + "|")
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, YAAD_HOME=f"{folder}/home"),
        patch("time.time_ns", lambda: clock() + (day - days) * DAY_NANOSECONDS),
        Yaad.open(folder) as memory,
    ):
        for day in range(1, days + 1):
            session = f"day-{day}"
            work(memory, session, chance)
            for name in names[len(ids) : len(names) * day // days]:
                learn(memory, session, collection, name, ids)
            memory.end_session(session)
            start = time.process_time()
            memory.consolidate()
            seconds.append(time.process_time() - start)
            if day % 30 == 0:
                memory.gc()
                memory.compact()
            if day in (30, 90, 180, 270, days):
                active = memory.memories()
                cells = [
                    day,
                    len(active),
                    sum(each.kind == "event" for each in active),
                    sum(each.derived for each in active),
                    f"{memory.status().journal_bytes / 1e6:.1f} MB",
                    f"{memory.context().tokens:,} tokens",
                    answered_first(memory, collection, ids),
                    f"{median(seconds[-30:]):.2f} s",
                ]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
