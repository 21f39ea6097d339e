"""A language model reads the grounds of outrun memories, and proposes how to settle each."""

import json
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from yaad.config.settings import Settings
from yaad.curation.prompts import record, withheld
from yaad.curation.replies import Paragraph, Statement, ask_for
from yaad.model.errors import ProviderError
from yaad.model.frozen import Frozen
from yaad.model.records import Memory
from yaad.providers.language import LanguageModels
from yaad.store.journals import Journals
from yaad.text.descriptions import short

_TASK = """Each memory is a claim about code that has since changed. The records after it with the
same id give that code before and after. Decide for each memory whether it holds of the code after:
"confirm" if it does, "revise" if other words would (give the whole new text), or "forget" if there
is nothing left to say. Reply as
{"verdicts": [{"id": "...", "action": "confirm", "text": null, "reason": "one short sentence"}]}"""
_AT_ONCE = 8


class Proposal(Frozen):
    """With no `action`, `reason` says why there is none."""

    memory: Memory
    action: str | None
    text: str | None
    reason: str


class _Verdict(BaseModel):
    id: str
    action: Literal["confirm", "revise", "forget"]
    text: Paragraph | Literal[""] | None = None
    reason: Statement | Literal[""] = ""


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


def propose(
    journals: Journals, models: LanguageModels, settings: Settings, memories: Sequence[Memory]
) -> list[Proposal]:
    if (model := models.choose("ask")) is None:
        raise ProviderError(
            "Judging needs a language model. Run `yaad config set llm.model PROVIDER:MODEL`, "
            "or read the grounds yourself with `yaad stale --review`."
        )
    private = withheld(journals, settings, (each.id for each in memories))
    shown = [each for each in memories if each.id not in private]
    verdicts: dict[str, _Verdict | None] = {}
    for start in range(0, len(shown), _AT_ONCE):
        batch = shown[start : start + _AT_ONCE]
        reply = ask_for(model, _TASK, "".join(map(_records, batch)), _Verdicts)
        said = {short(each.id.strip("[] ").lower()): each for each in reply.verdicts}
        verdicts |= {each.id: said.get(short(each.id)) for each in batch}

    def proposal(memory: Memory) -> Proposal:
        if memory.id in private:
            return Proposal(memory, None, None, "It is private, so the model was not shown it.")
        verdict = verdicts[memory.id]
        if verdict is None or (verdict.action == "revise" and not verdict.text):
            return Proposal(memory, None, None, "The model gave no usable answer.")
        text = verdict.text if verdict.action == "revise" else None
        return Proposal(memory, verdict.action, text, verdict.reason)

    return list(map(proposal, memories))


def _records(memory: Memory) -> str:
    changes = (
        record(
            memory.id,
            [f"{each.path}:{each.line}", each.reason],
            json.dumps({"before": each.before, "after": each.after}, ensure_ascii=False),
        )
        for each in memory.grounds
    )
    return record(memory.id, [memory.kind, memory.severity], memory.text) + "".join(changes)
