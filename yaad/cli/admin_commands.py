"""Commands that look after the store and the settings."""

import json
from typing import Annotated

import typer

from yaad import engine
from yaad.cli.application import UPKEEP, Report, app, command, listing, showing
from yaad.cli.display import heading, note, say, show_rows
from yaad.engine import Yaad
from yaad.model.reports import Setting, Status
from yaad.text.descriptions import counted

_COLOURS = {"ok": "green", "fixed": "green", "warning": "yellow", "problem": "bold red"}

config = typer.Typer(no_args_is_help=True, help="Show or change settings.")
app.add_typer(config, name="config", rich_help_panel=UPKEEP)


@command(UPKEEP)
def status(memory: Yaad) -> Report:
    """Show counts, sizes and locations, and your other projects."""
    return showing(memory.status(), _show_status)


@command(UPKEEP)
def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Mend what is safe to mend.")] = False,
) -> Report:
    """Check the settings, journals, cache, hooks and model. Exits 1 if a problem remains."""
    checks = engine.doctor(fix=fix)

    def show() -> None:
        for check in checks:
            state = (f"{check.state:<9}", _COLOURS[check.state])
            say(state, (f"{check.name:<14}", "bold"), check.detail)

    return Report(checks, show, failed=any(check.state == "problem" for check in checks))


@command(UPKEEP, on_workspace="explain")
def query(memory: Yaad, cypher: Annotated[str, typer.Argument(help="One Cypher query.")]) -> Report:
    """Run read-only Cypher on the whole graph."""
    rows = memory.query(cypher)

    def show() -> None:
        heading("\t".join(rows[0])) if rows else note("No rows.")
        for row in rows:
            say("\t".join(map(str, row.values())))

    return Report(rows, show)


@command(UPKEEP, "show", group=config, on_workspace="explain")
def show_config(memory: Yaad) -> Report:
    """Show every setting, and where its value comes from."""
    return listing(memory.settings(), _show_setting)


@command(UPKEEP, "set", group=config, on_workspace="refuse")
def set_config(
    key: Annotated[str, typer.Argument(help="Such as search.default_limit.")],
    value: Annotated[str, typer.Argument(help="For a list, separate items with commas.")],
    user: Annotated[
        bool, typer.Option("--user", help="Write your own file, not the project's.")
    ] = False,
) -> Report:
    """Change a setting."""
    return showing(engine.configure(key, value, user=user), _show_setting)


def _show_setting(setting: Setting) -> None:
    say(f"{setting.key} = {json.dumps(setting.value)}", (f"  # {setting.origin}", "dim"))


def _show_status(found: Status) -> None:
    from rich.filesize import decimal

    def tally(counts: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"

    show_rows(
        {
            "Project": found.root,
            "Memories": tally(found.memories),
            "Outrun": tally({"refuted": found.refuted, "doubtful": found.doubtful}),
            "Kinds": tally(found.kinds),
            "Code": f"{counted(found.symbols, 'symbol')} in {counted(found.files, 'file')}",
            "Journal": f"{found.journal} ({decimal(found.journal_bytes)})",
            "Cache": f"{found.cache} ({decimal(found.cache_bytes)}, {found.engine})",
            "User": found.user_journal,
            "Model": found.model or "none",
            "Others": ", ".join(found.other_projects) or "none",
        }
    )
