"""Commands that set a project up: its store, its git hooks and its coding agents."""

from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, command
from yaad.cli.code_commands import describe_index
from yaad.cli.display import heading, note, say, show_rows
from yaad.cli.exchange_commands import offer
from yaad.engine import Backstage, Yaad


@command(UPKEEP)
def init(
    memory: Yaad,
    hooks: Annotated[bool, typer.Option(help="Install the git hooks.")] = True,
) -> Report:
    """Create the journal, index the code, install git hooks and fetch the embedding model."""
    from yaad.hosts.hook.project import detach

    setup = memory.set_up(hooks=hooks)
    if hooks:
        detach("search", cwd=setup.root)

    def show() -> None:
        rows = {
            "Journal": setup.journal,
            "Code": describe_index(setup.index),
            "Hooks": ", ".join(setup.hooks) or "none",
            "Model": setup.model or "none",
        }
        show_rows(rows)
        note(*setup.notes)
        note("git does not push the journal. Back it up with `yaad export --output FILE`.")
        offer(setup.importable, setup.root, memory.workspace)

    return Report(setup, show)


@command(UPKEEP)
def setup(
    memory: Yaad,
    host: Annotated[
        str | None,
        typer.Argument(
            help="claude, cursor, codex, gemini, vscode or claude-desktop. "
            "With none, does `init` and sets up those that it finds."
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take yaad out again.")] = False,
) -> Report:
    """Give a coding agent yaad's MCP server, hooks and guidance. Exits 1 if a file is skipped."""
    backstage = Backstage(memory)
    ready = None if host is not None or dry_run or remove else init(memory)
    names = backstage.hosts(only_set_up=remove) if host is None else [host]
    hosts = [backstage.set_up_host(each, dry_run=dry_run, remove=remove) for each in names]

    if hosts and not (dry_run or remove):
        backstage.prepare_for_hooks()

    def show() -> None:
        if ready:
            ready.show()
        for done in hosts:
            if host is None:
                heading(done.host)
            for file in done.files:
                say((f"{file.outcome:<11}", "bold red" if file.problem else "green"), file.path)
                if file.problem:
                    verb = "remove" if remove else "add"
                    note(
                        f"Left {file.path} alone: {file.problem}. Mend it, or {verb} this by hand:"
                    )
                if file.lines and (dry_run or file.problem):
                    say(file.lines)
            note(*[] if dry_run else done.notes)
        if not hosts:
            note("Found no coding agent. Name one, as in `yaad setup claude`.")
        elif dry_run:
            note("Nothing was written.")

    result = {"init": ready and ready.result, "hosts": hosts} if host is None else hosts[0]
    return Report(result, show, failed=any(file.problem for each in hosts for file in each.files))


@command(UPKEEP, on_workspace="explain")
def hooks(
    memory: Yaad,
    action: Annotated[str, typer.Argument(help="install, uninstall or status.")] = "status",
) -> Report:
    """Install or remove the git hooks, or show where they are."""
    found = memory.hooks(action)

    def show() -> None:
        for each in found:
            state = ("installed", "green") if each.installed else ("absent   ", "yellow")
            say(f"{each.event:<15}", state, f"  {each.path}")
        if action != "uninstall":
            note(*dict.fromkeys(each.note for each in found if each.note))

    return Report(found, show)
