"""`yaad ask`: the answer is printed as it arrives."""

from typing import Annotated

import typer

from yaad.cli.application import LEARNING, Report, command
from yaad.cli.display import note, show_memories
from yaad.engine import Yaad


@command(LEARNING)
def ask(
    memory: Yaad,
    question: Annotated[str, typer.Argument(help="A question about the project, or a request.")],
    limit: Annotated[int | None, typer.Option(help="The most memories to answer from.")] = None,
    as_json: bool = False,
) -> Report:
    """Have a language model answer from the memories, citing their ids."""
    printed = []

    def write(text: str) -> None:
        printed.append(text)
        print(text, end="", flush=True)

    try:
        answer = memory.ask(question, limit=limit, on_text=None if as_json else write)
    finally:
        if printed:
            print()

    def show() -> None:
        show_memories(answer.cited, "\nCited")
        note(*answer.notes)

    return Report(answer, show)
