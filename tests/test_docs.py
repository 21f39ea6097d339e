"""The manual names everything public, and its links lead somewhere."""

import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest
import typer

import yaad
from yaad.cli import app
from yaad.config.settings import OPTIONS

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", (ROOT / page).read_text(encoding="utf-8"))


def lines_naming(name, page):
    """The lines with a code span that is `name`, or that begins with it."""
    pattern = rf"`(?:Yaad\.)?{re.escape(name)}[`( ]"
    return "\n".join(line for line in prose(page).splitlines() if re.search(pattern, line))


def unmentioned(names, text):
    return [name for name in names if not re.search(rf"(?<![\w-]){name}(?![\w-])", text)]


def commands(group, prefix="yaad"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield f"{prefix} {name}", command


def test_every_command_has_help_and_is_documented_with_its_options():
    missing = []
    for name, command in commands(typer.main.get_command(app)):
        assert command.help, name
        options = {flag for each in command.params for flag in each.opts if flag[:2] == "--"}
        wanted = [name, *sorted(options - {"--json", "--workspace"})]
        missing += [(name, each) for each in unmentioned(wanted, lines_naming(name, "docs/cli.md"))]
    assert missing == []


def test_every_setting_is_documented_with_its_default():
    rows = {key: lines_naming(key, "docs/configuration.md") for key in OPTIONS}
    defaults = {key: f"`{json.dumps(option.default)}`" for key, option in OPTIONS.items()}
    assert [(key, default) for key, default in defaults.items() if default not in rows[key]] == []


def test_every_exported_name_is_documented_with_its_fields():
    missing = []
    for name in yaad.__all__:
        exported = getattr(yaad, name)
        fields = dataclasses.fields(exported) if dataclasses.is_dataclass(exported) else ()
        text = lines_naming(name, "docs/library.md") if fields else prose("docs/library.md")
        missing += [(name, each) for each in unmentioned([name, *(f.name for f in fields)], text)]
    assert missing == []


def test_every_method_is_documented_with_its_arguments():
    missing = []
    for name, member in inspect.getmembers(yaad.Yaad):
        if name.startswith("_"):
            continue
        arguments = set(inspect.signature(member).parameters) if callable(member) else set()
        page = "docs/library.md"
        text = prose(page) if name == "remember" else lines_naming(name, page)  # it has a table
        missing += [(name, each) for each in unmentioned([name, *arguments - {"self"}], text)]
    assert missing == []


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = prose("README.md")
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme
    ] == []
