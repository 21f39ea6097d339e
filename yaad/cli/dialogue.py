"""Asking a person how to settle a memory, for `review` and `stale --review`."""

from collections.abc import Callable, Mapping

import typer

from yaad.cli.display import note
from yaad.engine import Yaad
from yaad.model.errors import YaadError
from yaad.model.records import Memory

Answers = Mapping[str, Callable[[], object]]


def choose(answers: Answers) -> bool:
    """Ask until an answer, known by its first character, has been carried out. False means quit."""
    names = [*answers, "skip", "quit"]
    while True:
        typed = typer.prompt(", ".join(f"({name[0]}){name[1:]}" for name in names), "s", err=True)
        chosen = next((name for name in names if name[0] == typed.strip().lower()[:1]), None)
        if chosen in ("skip", "quit"):
            return chosen == "skip"
        try:
            if chosen:
                answers[chosen]()
                return True
        except YaadError as error:
            note(str(error))


def answers_on_one(memory: Yaad, shown: Memory) -> Answers:
    id, seen = shown.id, shown.etag
    return {
        "confirm": lambda: memory.confirm(id, seen=seen),
        "revise": lambda: memory.revise(id, typer.prompt("New text", err=True), seen=seen),
        "forget": lambda: memory.forget(id, seen=seen),
    }
