"""Writes reference.md from the code: `make docs`."""

import dataclasses
import inspect
import json
import re
from collections import defaultdict
from pathlib import Path

import typer

import yaad
from yaad.cli import app
from yaad.config.settings import OPTIONS
from yaad.hosts.tools import TOOLS
from yaad.web.routes import ROUTERS

PAGE = Path(__file__).with_suffix(".md")
TEXT = """\
# Reference

<!-- Made by `make docs`. -->

## Commands

`--help` explains each option. Nearly all take `--workspace`, and `--json`, which prints what the method
of that name returns.
Paths are tried from the current folder, then the root. A time is a date, `3d` or words such as `yesterday`.
Results go to stdout. The exit code is 1 for an error, and 2 for wrong usage.

{commands}

## Settings

A flag comes first, then `YAAD_<SECTION>_<KEY>`, the project's `.yaad/config.toml`, your own
`config.toml`, and the default.
`yaad config show` gives each one's source. `YAAD_HOME` moves your settings and journal into one folder.

{project_settings}

Only you may set these:

{user_settings}

## Tools

Arguments are the library's; `?` marks the optional. The last four tools take an `action`. Schemas list
only the common arguments, to save tokens.
Results are cut at 20,000 characters. No tool purges, changes settings, runs Cypher or leaves its project
or workspace.

{tools}

`settle` takes up to 100 of `{{"id", "action", "text", "supersedes"}}`. The resources are `yaad://`
`instructions`, `context`, `conventions`, `decisions` and `bugs`.

## Routes

{routes}

## Methods

{methods}

## Results

{results}

The errors are {errors}.
"""


def word(parameter):
    if parameter.opts[0][0] == "-":
        return "/".join([parameter.opts[0], *parameter.secondary_opts])
    name = parameter.name.upper() + "..." * (parameter.nargs == -1)
    return name if parameter.required else f"[{name}]"


def commands(group, prefix="yaad"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            words = [
                word(each)
                for each in command.params
                if each.opts[0] not in ("--json", "--workspace") and not each.hidden
            ]
            summary = " ".join(command.help.split("\n\n")[0].split())
            yield f"`{' '.join([prefix, name, *words])}` {summary}"


def settings(*, of_project):
    for key, option in OPTIONS.items():
        values = "/".join(option.choices) or "–".join(f"{n:,}" for n in option.bounds or ())
        if option.project == of_project:
            yield f"`{key}={json.dumps(option.default)}` {option.help}{f' ({values})' * bool(values)}"


def tools():
    for name, tool in TOOLS.items():
        usages = re.findall(r"(?m)^\s*(\w+\(.*?\))", tool.manual)
        actions = ", ".join(f"`{each}`" for each in usages[1:])
        yield f"`{name}`: {actions}" if actions else f"`{usages[0]}`"


def routes():
    verbs = defaultdict(list)
    for route in (each for router in ROUTERS for each in router.routes):
        verbs[route.path_format] += route.methods
    return ", ".join(f"`{'/'.join(own)} {path}`" for path, own in verbs.items())


def signature(name, function):
    whole = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty, default=... if callable(each.default) else each.default)
        if each.default is not each.empty
        else each.replace(annotation=each.empty)
        for each in whole.parameters.values()
        if each.name != "self"
    ]
    arguments = str(inspect.Signature(parameters)).replace("Ellipsis", "…")
    result = re.sub(r"(?:\w+\.)+", "", inspect.formatannotation(whole.return_annotation))
    return f"`{name}{arguments}`" + f" → `{result}`" * (result not in ("None", "Self"))


def methods():
    for name, member in inspect.getmembers(yaad.Yaad):
        if name[0] != "_":
            yield signature(name, member) if callable(member) else f"`{name}`"


def bullets(lines):
    return "\n".join(f"- {line}" for line in lines)


def page():
    public = {name: getattr(yaad, name) for name in yaad.__all__}
    records = {name: each for name, each in public.items() if dataclasses.is_dataclass(each)}
    functions = [signature(name, each) for name, each in public.items() if inspect.isfunction(each)]
    return TEXT.format(
        commands=bullets(sorted(commands(typer.main.get_command(app)))),
        project_settings=bullets(settings(of_project=True)),
        user_settings=bullets(settings(of_project=False)),
        tools=bullets(tools()),
        routes=routes(),
        methods=f"{bullets(methods())}\n\nThese functions work even where the settings are refused:\n\n"
        + bullets(functions),
        results=bullets(
            f"`{name}`: {', '.join(each.name for each in dataclasses.fields(record))}"
            for name, record in records.items()
        ),
        errors=", ".join(
            f"`{name}`"
            for name, each in public.items()
            if isinstance(each, type) and issubclass(each, Exception)
        ),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
