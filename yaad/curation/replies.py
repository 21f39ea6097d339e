"""Asks a language model for JSON, and trusts none of it unchecked."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from yaad.curation.prompts import DATA_ONLY, record
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.operations import to_datetime
from yaad.providers.failures import Unusable
from yaad.providers.language.chat import LanguageModel
from yaad.providers.language.thoughts import after_thoughts
from yaad.text.descriptions import printable, short
from yaad.text.fence import fenced
from yaad.write.notes import make_note

T = TypeVar("T", bound=BaseModel)


def _clean(text: str) -> str:
    return printable(make_note({"text": text}).text)


Statement = Annotated[str, Field(max_length=600), AfterValidator(_clean)]
Paragraph = Annotated[str, Field(max_length=2000), AfterValidator(_clean)]


def consult(model: LanguageModel, task: str, entries: Iterable[Entry], shape: type[T]) -> T:
    return ask_for(model, task, "".join(map(_record, entries)), shape)


def ask_for(model: LanguageModel, task: str, records: str, shape: type[T]) -> T:
    instructions = (
        f"{task}\n{DATA_ONLY}\nWrite in the language of the records. Reply in JSON alone."
    )
    reply = "".join(model.stream(instructions, fenced(records)))
    reply = after_thoughts(reply)
    try:  # from the first brace, since models like to add a greeting or a code fence
        return shape.model_validate(json.JSONDecoder().raw_decode(reply, reply.index("{"))[0])
    except (ValueError, RecursionError, InvalidInput):
        raise Unusable(
            f"The reply of {model.name} is not the JSON that was asked for. Try another model."
        ) from None


def cited(model: LanguageModel, ids: Iterable[str], shown: Sequence[Entry]) -> list[Entry]:
    """In the order shown. A reply that invents one id is not trusted for the others."""
    wanted = {short(id.strip("[] ").lower()) for id in ids}
    if not wanted <= {short(entry.id) for entry in shown}:
        raise Unusable(f"The reply of {model.name} cites what it was not shown. Try another model.")
    return [entry for entry in shown if short(entry.id) in wanted]


def _record(entry: Entry) -> str:
    details = [str(entry.metadata.get(name, "")) for name in ("action", "outcome", "files")]
    remarks = [entry.kind, f"{to_datetime(entry.at):%Y-%m-%d}", entry.role, entry.task_state]
    return record(entry.id, [*remarks, *(details if entry.kind == "event" else ())], entry.text)
