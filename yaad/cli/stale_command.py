"""`yaad stale`: what the code has outrun, worst first, by the change that did it."""

from collections.abc import Mapping
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from yaad.cli import options
from yaad.cli.application import DAILY, Report, command
from yaad.cli.dialogue import answers_on_one, choose
from yaad.cli.display import note, say, show_memory
from yaad.cli.sections import show_sections
from yaad.engine import Backstage, Yaad
from yaad.model.kinds import IN_DOUBT
from yaad.model.records import Memory
from yaad.text.answers import Remarked
from yaad.text.descriptions import counted, short
from yaad.text.fitting import Section
from yaad.text.outrun import UNCHECKED, by_cause, describe_nearby

if TYPE_CHECKING:
    from yaad.curation.proposals import Proposal

_HOW_TO_SETTLE = """\
Still true? `yaad confirm ID...`. If not, `yaad revise ID TEXT` or `yaad forget ID`.
`yaad stale --review` goes through them."""


class Severity(StrEnum):
    refuted = "refuted"
    doubtful = "doubtful"
    nearby = "nearby"


@command(DAILY)
def stale(
    memory: Yaad,
    targets: Annotated[
        list[str] | None, typer.Argument(help="Only about these files, folders or path::symbols.")
    ] = None,
    severity: Annotated[Severity | None, typer.Option(help="Only those at least so bad.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 1 if one is stale, or as bad as --severity.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show the whole change.")] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Confirm, revise or forget each in turn.")
    ] = False,
    judge: Annotated[
        bool, typer.Option("--judge", help="Have a language model propose what to do with each.")
    ] = False,
    limit: options.Unfitted = None,
) -> Report:
    """List the memories that the code has refuted or put in doubt, with the grounds."""
    located = options.targets(targets, memory.root)
    found = memory.stale(*located, diffs=diff, severity=severity)
    is_complete = check or diff or review or severity == "nearby"
    listed = [each for each in found if is_complete or each.severity in IN_DOUBT]
    proposals = {p.memory.id: p for p in Backstage(memory).propose(listed)} if judge else {}
    if review:
        _review(memory, listed, proposals, diff)
        found = memory.stale(*located, diffs=diff, severity=severity)

    def show() -> None:
        if not Backstage(memory).checks_code:
            note(UNCHECKED)
        elif review:
            note(f"{counted(len(found), 'memory')} left." if found else "Nothing is stale.")
        else:
            show_list()

    def show_list() -> None:
        items = [
            Remarked(m, _proposed(proposals.get(m.id)), "" if at else title, m.severity == "nearby")
            for title, memories in by_cause(listed).items()
            for at, m in enumerate(memories)
        ]
        nearby = [each for each in found if not is_complete and each.severity == "nearby"]
        rest = f"{describe_nearby(nearby)} `--severity nearby` shows them." if nearby else ""
        most = limit or (len(items) if check or diff or judge else None)
        show_sections([Section("", items).first(most)], most, said=rest + _HOW_TO_SETTLE)
        if rest:
            say((rest, "dim"))
        if listed or not found:
            note(_HOW_TO_SETTLE if listed else "Nothing is stale.")

    failed = check and any(severity or each.freshness == "stale" for each in found)
    return Report(list(proposals.values()) if judge and not review else found, show, failed)


def _proposed(proposal: "Proposal | None") -> list[str]:
    if proposal is None or proposal.action is None:
        return [proposal.reason] if proposal else []
    verdict = f"Proposed: {proposal.action} {short(proposal.memory.id)}. {proposal.reason}"
    return [verdict, *([f"New text: {proposal.text}"] if proposal.text else [])]


def _review(
    memory: Yaad, outrun: list[Memory], proposals: Mapping[str, "Proposal"], diffs: bool
) -> None:
    for id in (each.id for memories in by_cause(outrun).values() for each in memories):
        each = Backstage(memory).with_diffs(id) if diffs else memory.get(id)
        if each.freshness == "fresh":  # an earlier answer settled it
            continue
        proposal = proposals.get(each.id)
        show_memory(each, _proposed(proposal), in_full=True)
        answers = answers_on_one(memory, each)
        if proposal and proposal.action:
            reworded = partial(memory.revise, each.id, proposal.text, seen=each.etag)
            accepted = reworded if proposal.text else answers[proposal.action]
            answers = {"accept": accepted, **answers}
        if not choose(answers):
            return
