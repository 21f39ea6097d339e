"""Going through the memories that need judgement."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from yaad.cli.application import LEARNING, Report, command
from yaad.cli.dialogue import Answers, answers_on_one, choose
from yaad.cli.display import note, say, show_memories
from yaad.engine import Backstage, Yaad
from yaad.model.records import Memory
from yaad.text.outrun import UNCHECKED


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
    """Go through conflicts, and stale, doubted, proposed, duplicate and long-silent memories."""
    concerns = memory.review(limit=limit)
    asking = sys.stdin.isatty() and sys.stdout.isatty() if ask is None else ask

    def show() -> None:
        for concern in concerns:
            shown = [memory.get(each.id) if asking else each for each in concern.memories]
            if any(each.status != "active" for each in shown):
                continue  # an earlier answer settled it
            show_memories(shown, f"{concern.kind.capitalize()}: {concern.reason}")
            if not asking:
                for answer, run in concern.remedies.items():
                    say(f"{answer}: ", (run, "cyan"), indent=2)
            elif not choose(_answers(memory, concern.kind, shown)):
                return
        if not Backstage(memory).checks_code:
            note(UNCHECKED)
        elif not concerns:
            note("Nothing needs review.")

    return Report(concerns, show)


def _answers(memory: Yaad, kind: str, shown: list[Memory]) -> Answers:
    if len(shown) == 1:
        return answers_on_one(memory, shown[0])
    ids, seen = [each.id for each in shown], [each.etag for each in shown]
    backstage = Backstage(memory)
    answers: dict[str, Callable[[], object]] = {
        f"{number} keep no. {number}": partial(backstage.keep_one, id, ids, seen)
        for number, id in enumerate(ids[:9], 1)
    }
    holding = partial(backstage.keep_all, ids, seen, are_rivals=kind == "conflict")
    return answers | {"all hold" if ids[2:] else "both hold": holding}
