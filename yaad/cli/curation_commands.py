"""Commands that make the memory better over time."""

from contextlib import suppress
from typing import Annotated

import typer

from yaad.cli.application import LEARNING, Report, app, command, listing, showing
from yaad.cli.display import heading, note, say, show_memories, show_memory
from yaad.cli.options import DryRun
from yaad.engine import Yaad
from yaad.model.errors import YaadError
from yaad.model.records import Skill, Topic
from yaad.model.repetition import repeated
from yaad.model.reports import Consolidated
from yaad.text.descriptions import counted, describe_link, one_line, short

skill_app = typer.Typer(help="Store procedures, and fetch them by name.", no_args_is_help=True)
app.add_typer(skill_app, name="skill", rich_help_panel=LEARNING)

SkillName = Annotated[str, typer.Argument(help="The skill's name.")]
_LINKS_SHOWN = 10


@command(LEARNING)
def consolidate(memory: Yaad) -> Report:
    """Derive memories, skills, links and summaries from what is new."""
    return showing(memory.consolidate(), _show_consolidated)


@command(LEARNING)
def worker(
    memory: Yaad,
    interval: Annotated[float, typer.Option(min=1, help="Seconds between runs.")] = 300,
) -> Report:
    """Consolidate again and again, until interrupted."""
    runs = 0
    with suppress(KeyboardInterrupt):
        for done in repeated(memory.consolidate, interval, YaadError):
            if isinstance(done, Exception):  # the cursor has not moved, so the next run tries again
                note(f"yaad: {done}")
                continue
            runs += 1
            if done.events or done.added or done.links or done.conflicts:
                note(_totals(done))
    return Report({"runs": runs}, lambda: note(f"Stopped after {counted(runs, 'run')}."))


@command(LEARNING)
def gc(memory: Yaad, dry_run: DryRun = False) -> Report:
    """Archive the events that have faded and the session memories that have expired."""
    expired = memory.gc(dry_run=dry_run)

    def show() -> None:
        show_memories(expired if dry_run else [])
        say(f"{'Would archive' if dry_run else 'Archived'} {counted(len(expired), 'memory')}.")

    return Report(expired, show)


@command(LEARNING)
def compact(memory: Yaad, dry_run: DryRun = False) -> Report:
    """Fold weak, old memories into summaries, and archive them."""
    made = memory.compact(dry_run=dry_run)

    def show() -> None:
        for each in made:
            say((short(each.id or "(dry run)"), "cyan"), "  ", each.text)
        folded = counted(sum(len(each.folded) for each in made), "memory")
        undoing = " `yaad forget` unfolds a summary." if made else ""
        note(f"Would fold {folded}." if dry_run else f"Folded {folded}.{undoing}")

    return Report(made, show)


@command(LEARNING)
def overview(memory: Yaad) -> Report:
    """Show the mental models, and what is likely to be needed next."""
    models, ahead = memory.mental_models(), list(filter(None, [memory.forward_intent()]))

    def show() -> None:
        show_memories(models)
        show_memories(ahead, "Likely next")
        if not (models or ahead):
            note("None yet. `yaad consolidate` makes them.")

    return Report(models + ahead, show)


@command(LEARNING)
def topics(
    memory: Yaad,
    name: Annotated[str | None, typer.Argument(help="Show this one in full.")] = None,
    silent: Annotated[bool, typer.Option("--silent", help="Only those long unused.")] = False,
    days: Annotated[float | None, typer.Option(help="Only those unused for so many days.")] = None,
) -> Report:
    """List the topics and tags, strongest first."""
    if name is not None:
        one = memory.topic(name)

        def show_one() -> None:
            _show_topic(one)
            say(f"Related: {', '.join(one.related) or 'nothing'}")
            show_memory(one.central)

        return Report(one, show_one)
    advice = "No such topics. `yaad remember --topic` or `--tag` gives a memory one."
    return listing(memory.topics(silent=silent, days=days), _show_topic, advice)


@command(LEARNING, "add", skill_app)
def add_skill(
    memory: Yaad,
    name: SkillName,
    steps: Annotated[list[str], typer.Argument(help="Its steps, in order.")],
    description: Annotated[str | None, typer.Option(help="What it is for.")] = None,
) -> Report:
    """Store a skill, in place of any of that name."""
    return _skill_report(memory.store_skill(name, steps, description=description))


@command(LEARNING, "show", skill_app)
def show_skill(memory: Yaad, name: SkillName) -> Report:
    """Show a skill's steps."""
    return _skill_report(memory.skill(name))


@command(LEARNING, "list", skill_app)
def list_skills(memory: Yaad) -> Report:
    """List the skills."""
    return listing(memory.skills(), _show_skill, "No skills. `yaad skill add` stores one.")


def _show_skill(skill: Skill) -> None:
    steps = counted(len(skill.steps), "step")
    say((skill.name, "bold"), f"  {steps}  ", one_line(skill.description, 60))


def _skill_report(skill: Skill) -> Report:
    return Report(skill, lambda: show_memory(skill.memory))


def _show_topic(topic: Topic) -> None:
    share = "" if topic.user_share is None else f", {topic.user_share:.0%} from the user"
    figures = f"  {counted(topic.size, 'memory')}, strength {topic.strength:.1f}{share}"
    say((topic.name, "bold"), figures, (" [silent]" if topic.silent else "", "yellow"))


def _totals(done: Consolidated) -> str:
    return (
        f"Read {counted(done.events, 'event')}: added {counted(len(done.added), 'memory')}, "
        f"retired {len(done.retired)}, inferred {counted(len(done.links), 'link')}, "
        f"found {counted(done.conflicts, 'conflict')}."
    )


def _show_consolidated(done: Consolidated) -> None:
    heading(_totals(done))
    show_memories(done.added)
    for link in done.links[:_LINKS_SHOWN]:
        say(describe_link(link))
    note(*done.notes)
    if done.conflicts:
        note("`yaad review` goes through conflicts.")
