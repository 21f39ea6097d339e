"""Skills: procedures with a name and ordered steps."""

import re
from collections.abc import Sequence
from typing import Any

from yaad.model import limits
from yaad.model.checks import check_list, check_optional, check_text
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, NotFound, suggestion
from yaad.model.records import Skill
from yaad.projection.store import Store
from yaad.recall.reading import show_all

_STEP = re.compile(r"^\d+\. (.*(?:\n   .*)*)", re.MULTILINE)
_KEY = "skill:"


def skill_note(name: object, steps: object, description: object) -> dict[str, Any]:
    """The text is the one copy of the steps, so that revising it revises them."""
    name = " ".join(check_text("name", name, 200).split())
    given = [check_text("step", each, 10_000) for each in check_list("steps", steps, limits.TAGS)]
    if not given:
        raise InvalidInput("The skill has no steps. Give at least one.")
    purpose = " ".join((check_optional("description", description) or "").split())
    lines = [f"{n}. " + step.replace("\n", "\n   ") for n, step in enumerate(given, 1)]
    text = "\n".join([f"{name}: {purpose}".rstrip(), *lines])
    return {
        "text": text,
        "kind": "skill",
        "key": _KEY + name.casefold(),
        "metadata": {"name": name},
    }


def steps_of(entry: Entry) -> list[str]:
    return [step.replace("\n   ", "\n") for step in _STEP.findall(entry.text)]


def skills(store: Store) -> list[Skill]:
    entries = store.read(lambda view: view.listing(store.workspace, ["active"], ["skill"]))
    return _shown(store, sorted(entries.values(), key=lambda entry: _name(entry).casefold()))


def skill(store: Store, name: str) -> Skill:
    wanted = " ".join(check_text("name", name).split()).casefold()
    known = skills(store)
    if named := [each for each in known if each.name.casefold() == wanted]:
        return min(named, key=lambda each: each.memory.derived)
    names = [each.name for each in known]
    raise NotFound(
        f"No skill is named {name!r}.{suggestion(name, names)} `yaad skill list` names them."
    )


def _name(entry: Entry) -> str:
    named = entry.metadata.get("name") or (entry.key or "").removeprefix(_KEY)
    return str(named or entry.text.partition("\n")[0].partition(":")[0][:60])


def _shown(store: Store, entries: Sequence[Entry]) -> list[Skill]:
    found = []
    for entry, memory in zip(entries, show_all(store, entries), strict=True):
        purpose = entry.text.partition("\n")[0].removeprefix(f"{_name(entry)}:").strip()
        found.append(Skill(_name(entry), purpose, steps_of(entry) or [entry.text], memory))
    return found
