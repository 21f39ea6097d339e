"""`yaad demo`: the whole story, told by the real commands in a throw-away repository."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from yaad.cli.application import UPKEEP, AsJson, app, one_line_errors
from yaad.cli.display import say
from yaad.model.errors import YaadError
from yaad.text.descriptions import short

_CLIENT = """\
MAX_RETRIES = 3


def send(request, transport):
    for attempt in range(MAX_RETRIES):
        response = transport(request)
        if response.ok:
            break
    return response


def describe(request):
    return f"{request.method} {request.url}"
"""
_CHECKOUT = """\
from shop.client import send


def pay(order, transport):
    return send(order, transport)
"""
_FILES = {
    "shop/__init__.py": "",
    "shop/client.py": _CLIENT,
    "shop/checkout.py": _CHECKOUT,
    "tests/test_checkout.py": "from shop.checkout import pay\n",
}


@app.command(rich_help_panel=UPKEEP)
def demo(as_json: AsJson = False) -> None:
    """See yaad work, in a small repository that is deleted afterwards."""
    with (
        one_line_errors(),
        TemporaryDirectory(prefix="yaad-demo-", ignore_cleanup_errors=True) as folder,
    ):
        if not shutil.which("git"):
            raise YaadError("The demo needs git. Install it, and run `yaad demo` again.")
        stale = _tell(_Stage(Path(folder), quiet=as_json))
    if as_json:
        print(json.dumps({"stale": stale}, indent=2))


class _Stage:
    """A repository with a home of its own, so that the user's memories and git settings stay out."""

    def __init__(self, folder: Path, *, quiet: bool) -> None:
        self.root = folder / "shop"
        self._quiet = quiet
        self._environment = {
            name: value for name, value in os.environ.items() if not name.startswith("GIT_")
        }
        self._environment |= {
            "YAAD_HOME": str(folder / "home"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def narrate(self, text: str) -> None:
        if not self._quiet:
            say("\n", (f"# {text}", "bold blue"))

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def run(self, program: str, *arguments: str, shown: bool = True, code: int = 0) -> str:
        shown = shown and not self._quiet
        if shown:
            say((f"$ {shlex.join([program, *arguments])}", "bold"))
            sys.stdout.flush()
        launcher = [sys.executable, "-P", "-m", "yaad"] if program == "yaad" else [program]
        done = subprocess.run(
            [*launcher, *arguments],
            cwd=self.root,
            env=self._environment,
            capture_output=not shown,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode != code:
            raise YaadError(
                f"The demo stopped at `{program} {arguments[0]}`. {done.stderr or 'See above.'}"
            )
        return done.stdout or ""

    def remember(self, text: str, kind: str, *options: str) -> str:
        self.run("yaad", "remember", text, "--kind", kind, *options)
        return short(json.loads(self.run("yaad", "list", "--json", shown=False))[0]["id"])


def _tell(stage: _Stage) -> Any:
    for path, text in _FILES.items():
        stage.write(path, text)
    for line in (
        "init",
        "config user.name demo",
        "config user.email demo@example.com",
        "add .",
        "commit -m Start",
    ):
        stage.run("git", *line.split(), shown=False)

    stage.narrate("A small shop, with an HTTP client in shop/client.py.")
    stage.run("yaad", "init")
    stage.narrate("Remember a bug, the decision that it led to, and what rests on that.")
    bug = stage.remember("The payment gateway drops one connection in fifty", "bug")
    decision = stage.remember(
        "The client retries each request three times", "decision", "--about", "shop/client.py::send"
    )
    rule = stage.remember("Every order must carry an idempotency key", "convention")
    stage.run("yaad", "link", bug, "led_to", decision)
    stage.run("yaad", "link", decision, "led_to", rule)
    stage.remember("`describe` must never print the body of a request", "convention")
    stage.narrate("A rule that can be put as code is enforced.")
    stage.remember("Use the logger: the till reads stdout", "convention", "--avoid", "print(")

    stage.narrate("Ask why. The cause shares no word with the question.")
    stage.run("yaad", "recall", "why does the client retry?", "--explain", "--limit", "2")
    stage.narrate(
        "Someone raises MAX_RETRIES, which send() reads, and adds a type hint to describe()."
    )
    stage.write(
        "shop/client.py", _CLIENT.replace("= 3", "= 5").replace("(request):", "(request) -> str:")
    )
    stage.write("shop/checkout.py", _CHECKOUT.replace("    return", "    print(order)\n    return"))
    stage.narrate("They also leave a print() in pay(). Before they commit, the memory objects.")
    stage.run("yaad", "check", code=1)
    stage.narrate("They take out the print(), and commit the rest.")
    stage.write("shop/checkout.py", _CHECKOUT)
    stage.run("git", "commit", "--quiet", "-am", "Retry more often")
    stage.narrate(
        "The decision is refuted and its rule is in doubt. The note on describe() still holds."
    )
    stage.run("yaad", "stale")
    stage.narrate("What else does a change to the client reach?")
    stage.run("yaad", "impact", "shop/client.py")
    stage.narrate("The next session starts with this.")
    stage.run("yaad", "context")
    return json.loads(stage.run("yaad", "stale", "--json", shown=False))
