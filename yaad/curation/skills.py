"""Skills: procedures with a name and ordered steps."""

import re
from typing import Any

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model import limits
from yaad.model.arguments import check_list, check_optional, check_text
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, NotFound, suggestion
from yaad.model.records import Skill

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


def skills(projection: Projection, assessor: Assessor) -> list[Skill]:
    entries = sorted(projection.active(["skill"]).values(), key=lambda e: _name(e).casefold())
    found = []
    for entry, memory in zip(entries, assessor.show(entries), strict=True):
        purpose = entry.text.partition("\n")[0].removeprefix(f"{_name(entry)}:").strip()
        found.append(Skill(_name(entry), purpose, steps_of(entry) or [entry.text], memory))
    return found


def skill(projection: Projection, assessor: Assessor, name: str) -> Skill:
    wanted = " ".join(check_text("name", name).split()).casefold()
    known = skills(projection, assessor)
    if named := [each for each in known if each.name.casefold() == wanted]:
        return min(named, key=lambda each: each.memory.derived)
    names = [each.name for each in known]
    raise NotFound(
        f"No skill is named {name!r}.{suggestion(name, names)} `yaad skill list` names them."
    )


def _name(entry: Entry) -> str:
    named = entry.metadata.get("name") or (entry.key or "").removeprefix(_KEY)
    return str(named or entry.text.partition("\n")[0].partition(":")[0][:60])
