"""Going through the memories that need judgement."""

import sys
from collections.abc import Callable, Mapping
from typing import Annotated

import typer

from yaad.cli.application import LEARNING, Report, command
from yaad.cli.display import note, say, show_memories
from yaad.engine import Yaad
from yaad.model.errors import YaadError
from yaad.model.records import Concern

Answers = Mapping[str, Callable[[], object]]


@command(LEARNING)
def review(
    memory: Yaad,
    limit: Annotated[int, typer.Option(help="The most concerns to go through.")] = 20,
    ask: Annotated[
        bool | None,
        typer.Option(
            "--ask/--list", help="Ask about each, as in a terminal; or list the commands."
        ),
    ] = None,
) -> Report:
    """Go through conflicts, and stale, doubted, duplicate and long-silent memories."""
    concerns = memory.review(limit=limit)
    asking = sys.stdin.isatty() and sys.stdout.isatty() if ask is None else ask

    def show() -> None:
        for concern in concerns:
            ids = [each.id for each in concern.memories]
            if asking and any(memory.get(id).status != "active" for id in ids):
                continue  # an earlier answer settled it
            show_memories(concern.memories, f"{concern.kind.capitalize()}: {concern.reason}")
            if not asking:
                for answer, run in concern.remedies.items():
                    say(f"{answer}: ", (run, "cyan"), indent=2)
            elif not choose(_answers(memory, concern)):
                return
        if not concerns:
            note("Nothing needs review.")

    return Report(concerns, show)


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


def answers_on_one(memory: Yaad, id: str) -> Answers:
    return {
        "confirm": lambda: memory.confirm(id),
        "revise": lambda: memory.revise(id, typer.prompt("New text", err=True)),
        "forget": lambda: memory.forget(id),
    }


def _answers(memory: Yaad, concern: Concern) -> Answers:
    if len(concern.memories) == 1:
        return answers_on_one(memory, concern.memories[0].id)
    first, second = (each.id for each in concern.memories)
    if concern.kind == "duplicate":
        return {
            "1 keep the first": lambda: memory.merge(first, second),
            "2 keep the second": lambda: memory.merge(second, first),
            "both hold": lambda: memory.link(first, "relates_to", second),
        }
    return {
        "1 keep the first": lambda: memory.link(first, "supersedes", second),
        "2 keep the second": lambda: memory.link(second, "supersedes", first),
        "both hold": lambda: memory.unlink(first, "contradicts", second),
    }
