"""How often recall finds the right memory, beside each ingredient alone and with each left out.

python benchmarks/retrieval.py [--locomo FILE] [--gitbugs FILE] [--held-out] [--quick]
"""

import argparse
import json
import os
import re
import sqlite3
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from operator import attrgetter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

from rank_bm25 import BM25Okapi

from yaad import Yaad
from yaad.providers.onnx import DEFAULT_MODEL, OnnxEmbedder
from yaad.text.tokenizer import STOP_WORDS

PATHS = ("bm25", "vector", "graph", "recency")
TOP = 10


@dataclass
class Question:
    """`answers` and `own` (left out of the results) are names of notes."""

    text: str
    answers: list[str]
    own: str | None = None
    intent: str = ""
    about_today: bool = False


@dataclass
class Collection:
    notes: dict[str, dict]
    questions: list[Question]
    links: list[list[str]] = field(default_factory=list)


def locomo(path):
    for sample in json.loads(path.read_text()):
        talk, notes = sample["conversation"], {}
        for session in (name for name in talk if re.fullmatch(r"session_\d+", name)):
            start = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
            for second, turn in enumerate(talk[session]):
                image = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                notes[turn["dia_id"]] = {
                    "text": f"{turn['speaker']}: {turn['text']}{image}",
                    "kind": "event",
                    "author": turn["speaker"],
                    "session": session,
                    "at": start + timedelta(seconds=second),
                }
        questions = []
        for each in sample["qa"]:
            cited = set(re.findall(r"D\d+:\d+", " ".join(each["evidence"]))) & notes.keys()
            if cited and each["category"] <= 4:
                questions.append(Question(each["question"], sorted(cited)))
        yield Collection(notes, questions)


def gitbugs(path):
    bugs = {str(bug["id"]): bug for bug in map(json.loads, path.read_text().splitlines())}
    questions = [
        Question(bug["title"], duplicates, own=name)
        for name, bug in bugs.items()
        if (duplicates := [str(each) for each in bug["duplicates"] if str(each) in bugs])
    ]
    notes = {name: {"text": bug["title"], "kind": "bug"} for name, bug in bugs.items()}
    yield Collection(notes, questions)


def project(held_out):
    data = json.loads(Path(__file__).with_name("project_memory.json").read_text())
    notes, links = {}, list(data["links"])
    for each in data["memories"]:
        note = {name: each[name] for name in ("text", "kind", "author", "tags")}
        notes[each["name"]] = {**note, "at": datetime.fromisoformat(each["at"])}
        if each.get("supersedes"):
            links.append([each["name"], "supersedes", each["supersedes"]])
    questions = [
        Question(each["text"], each.get("answers", []), None, each.get("intent", ""), today)
        for each in data["questions"] + data["off_topic"]
        if each["held_out"] == held_out
        for today in [each.get("about_today", False)]
    ]
    yield Collection(notes, questions, links)


@contextmanager
def stored(collection):
    """A fresh store that holds the collection: its folder, and each note's id."""
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, YAAD_HOME=f"{folder}/home"),
        Yaad.open(folder) as memory,
    ):
        written = memory.remember_many(collection.notes.values())
        ids = {name: each.memory.id for name, each in zip(collection.notes, written, strict=True)}
        with memory.batch():
            for source, relation, target in collection.links:
                memory.link(ids[source], relation, ids[target])
        yield folder, ids


def with_yaad(using=None, order="score", **settings):
    def answer(folder, texts, queries):
        for counts in Path(folder).glob(".yaad/usage*"):  # each system starts unused
            counts.unlink()
        with patch.dict(os.environ, settings), Yaad.open(folder) as memory, memory.batch():
            limit = TOP + 1 if order == "score" else 500  # enough to hold every candidate
            found = (memory.recall(query, limit=limit, using=using).hits for query in queries)
            ordered = (sorted(hits, key=attrgetter(order), reverse=True) for hits in found)
            return [[hit.memory.id for hit in hits] for hits in ordered]

    return answer


def plain_words(text):
    return re.findall(r"\w+", text.lower())


def with_fts5(folder, texts, queries):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, text, tokenize = porter)")
    db.executemany("INSERT INTO t VALUES (?, ?)", texts.items())
    select = "SELECT id FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
    found = []
    for query in queries:
        words = " OR ".join(f'"{word}"' for word in plain_words(query) if word not in STOP_WORDS)
        found.append([id for (id,) in db.execute(select, (words or '""', TOP + 1))])
    return found


def with_rank_bm25(folder, texts, queries):
    index = BM25Okapi([plain_words(text) for text in texts.values()])
    return [index.get_top_n(plain_words(query), list(texts), TOP + 1) for query in queries]


def with_vectors(folder, texts, queries):
    model, ids = OnnxEmbedder(DEFAULT_MODEL), list(texts)
    cosines = model.embed(queries) @ model.embed(list(texts.values())).T
    return [[ids[row] for row in (-each).argsort()[: TOP + 1]] for each in cosines]


SYSTEMS = {
    "yaad": with_yaad(),
    "yaad with no model": with_yaad(YAAD_EMBEDDINGS_PROVIDER="none"),
    "RRF before the rerank": with_yaad(order="fused"),
    "without intent steering": with_yaad(YAAD_SEARCH_INTENT="false"),
    **{f"without {path}": with_yaad([other for other in PATHS if other != path]) for path in PATHS},
    "FTS5 alone": with_fts5,
    "rank-bm25 alone": with_rank_bm25,
    "vectors alone": with_vectors,
}


def measures(question, found, ids, retired):
    """One question's part in each figure."""
    if not question.answers:
        return {"off-topic empty": not found}
    own = ids.get(question.own)
    found = [id for id in found if id != own][:TOP]
    answers = [ids[name] for name in question.answers]
    ranks = [found.index(id) + 1 for id in answers if id in found] + [1] * answers.count(own)
    figures = {"R@10": len(ranks) / len(answers), "MRR": 1 / min(ranks) if ranks else 0}
    if question.intent:
        figures["first"] = 1 in ranks
    if question.intent in ("why", "when"):
        figures[f"first, {question.intent}"] = 1 in ranks
    if question.about_today:
        figures["superseded first"] = bool(found) and found[0] in retired
    return figures


def run(title, collections, systems):
    figures = {system: defaultdict(list) for system in systems}
    for collection in collections:
        with stored(collection) as (folder, ids):
            texts = {ids[name]: note["text"] for name, note in collection.notes.items()}
            retired = {ids[old] for _, how, old in collection.links if how == "supersedes"}
            for system in systems:
                found = SYSTEMS[system](folder, texts, [each.text for each in collection.questions])
                for question, hits in zip(collection.questions, found, strict=True):
                    for name, value in measures(question, hits, ids, retired).items():
                        figures[system][name].append(value)
    columns = figures["yaad"]
    print(f"\n| {title} |", *(f"{name} ({len(values)}) |" for name, values in columns.items()))
    print("|---" * (len(columns) + 1) + "|")
    for system in systems:
        print(f"| {system} |", *(f"{mean(figures[system][name]):.3f} |" for name in columns))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, help="conversations in LoCoMo's format")
    parser.add_argument("--gitbugs", type=Path, help="JSON Lines of id, title and duplicates")
    parser.add_argument("--held-out", action="store_true", help="the project set's other third")
    parser.add_argument("--quick", action="store_true", help="yaad only, with and without a model")
    given = parser.parse_args()
    OnnxEmbedder(DEFAULT_MODEL).prepare()
    systems = list(SYSTEMS)[: 2 if given.quick else None]
    run("Project memory", project(given.held_out), systems)
    if given.locomo:
        run("LoCoMo", locomo(given.locomo), systems)
    if given.gitbugs:
        run("GitBugs", gitbugs(given.gitbugs), systems)


if __name__ == "__main__":
    main()
