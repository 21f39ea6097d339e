"""Commands for API keys. No value is ever an argument, or printed."""

import getpass
import sys
from typing import Annotated

import typer

from yaad.cli.application import UPKEEP, Report, app, command, listing
from yaad.cli.display import note, say
from yaad.code.git import is_tracked
from yaad.config.files import read_stream
from yaad.config.locations import locate
from yaad.config.secrets import KEY_CHARACTERS, USES, Secrets, check_name

Name = Annotated[
    str, typer.Argument(help=f"One of {', '.join(USES)}.", autocompletion=lambda: list(USES))
]

secret = typer.Typer(no_args_is_help=True, help="Keep API keys, encrypted.")
app.add_typer(secret, name="secret", rich_help_panel=UPKEEP)


@command(UPKEEP, "set", group=secret, on_workspace="refuse")
def set_secret(
    name: Name, stray: Annotated[list[str] | None, typer.Argument(hidden=True)] = None
) -> Report:
    """Store a key, from a hidden prompt or from stdin."""
    if stray:  # the parser's own complaint would repeat it
        raise typer.BadParameter(
            "Other programs can see an argument. Type the key at the prompt, or pipe it in.",
            param_hint="the key",
        )
    check_name(name)
    secrets = _secrets()
    secrets.put(
        name,
        getpass.getpass(f"{name}: ")
        if sys.stdin.isatty()
        else read_stream(sys.stdin.buffer, KEY_CHARACTERS),
    )
    return Report(secrets.describe(), lambda: note(f"Stored {name}, for {USES[name]}."))


@command(UPKEEP, "list", group=secret)
def list_secrets() -> Report:
    """Show which keys are set, and where each is sent."""
    return listing(
        _secrets().describe(),
        lambda key: say(key.name, (f"  from the {key.origin}, for {key.sent_to}", "dim")),
        "No key is set.",
    )


@command(UPKEEP, "rm", group=secret, on_workspace="refuse")
def remove_secret(name: Name) -> Report:
    """Remove a stored key."""
    secrets = _secrets()
    secrets.remove(name)
    return Report(secrets.describe(), lambda: note(f"Removed {name} from the store."))


@command(UPKEEP, "rotate", group=secret, on_workspace="refuse")
def rotate_secrets() -> Report:
    """Encrypt the stored keys again, under a new encryption key."""
    secrets = _secrets()
    secrets.rotate()
    return Report(secrets.describe(), lambda: note("Encrypted under a new key."))


def _secrets() -> Secrets:
    """Without the settings, which are refused while a key is written among them."""
    return Secrets(locate(".", is_tracked))
