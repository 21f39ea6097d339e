"""`ask`: recall, then a language model's answer, with its citations checked as it streams."""

import re
from collections.abc import Callable, Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

from yaad.config.settings import Settings
from yaad.curation.prompts import DATA_ONLY, record, withheld
from yaad.model import limits
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput, ProviderError
from yaad.model.operations import ID_LENGTH
from yaad.model.records import Answer, CodeHit, Memory, Recall
from yaad.providers.language import LanguageModels
from yaad.providers.language.thoughts import after_thoughts
from yaad.store.journals import Journals
from yaad.text.descriptions import counted, doubts, labels, printable, short
from yaad.text.fence import fenced
from yaad.text.redaction import Redactor

_INSTRUCTIONS = f"""You answer a question about a software project, or carry out a request for it,
in the light of its recorded memories and the code shown.
{DATA_ONLY}
After each claim, cite the memory that supports it by its id in square brackets.
Say so when a memory that you use is marked refuted, doubtful, superseded or in conflict.
Cite code by its path and name. What you write on request must keep the project's conventions and decisions.
If nothing shown answers a question, say that, and do not guess. Be brief."""
RULES = 20
_REQUEST = re.compile(
    r"(?:please |(?:can|could) you )?(?:write|draft|add|create|implement|make|generate|suggest|plan"
    r"|propose|review|rewrite|refactor|fix|design)\b",
    re.IGNORECASE,
)
_RECORDS_CHARACTERS = 16_000
_BRACKETS = re.compile(r"\[[^\[\]\n]{1,400}\]")
_ID = re.compile(rf"\b[0-9a-f]{{{ID_LENGTH},16}}\b", re.IGNORECASE | re.ASCII)
_SETTLED = re.compile(r".*(?:\n|[.!?] |[。！？])", re.DOTALL)
_UNFINISHED = re.compile(
    r"\[[^][\n]*\Z|-----BEGIN(?!.*?-----(?:BEGIN|END [A-Z ]+-----))", re.DOTALL
)


class Sources(NamedTuple):
    """A request must keep the `rules`, even those that share no word with it."""

    recall: Callable[[str], Recall]
    code: Callable[[Recall], list[CodeHit]]
    rules: Callable[[], list[Memory]]


def ask(
    journals: Journals,
    models: LanguageModels,
    settings: Settings,
    sources: Sources,
    question: str,
    on_text: Callable[[str], object] | None,
) -> Answer:
    question = check_text("question", question, limits.QUERY_CHARACTERS)
    if on_text is not None and not callable(on_text):
        raise InvalidInput("`on_text` is not a function. Give one that takes a piece of text.")
    if (model := models.choose("ask")) is None:
        raise ProviderError(
            "`ask` needs a language model. Run `yaad config set llm.model PROVIDER:MODEL`, "
            "or use `yaad recall`, which needs none."
        )
    found = sources.recall(question)
    rules = (
        [each for each in sources.rules() if not each.proposed] if _REQUEST.match(question) else []
    )
    memories = {each.id: each for each in [*(hit.memory for hit in found.hits), *rules]}
    shown, records, notes = _choose(journals, settings, list(memories.values()))
    notes = found.notes + notes
    for hit in (code := sources.code(found)):
        lines = Redactor().text(hit.snippet).splitlines()
        records += [
            f"Code of {hit.path}::{hit.name}\n",
            *(f"| {printable(each)}\n" for each in lines),
        ]
    if not records:
        return Answer("", [], [], [*notes, "No memory answers that, so no model was asked."])

    prompt = f"{fenced(''.join(records))}\nQuestion: {Redactor().text(question)}"
    cited: dict[str, Memory] = {}
    invented: set[str] = set()

    def verify(id: re.Match[str]) -> str:
        for memory in shown:
            if memory.id.startswith(id[0].lower()):
                cited[memory.id] = memory
                return short(memory.id)
        invented.add(id[0])
        return "unverified"

    text = ""
    for so_far in _settled(model.stream(_INSTRUCTIONS, prompt)):
        safe = printable(Redactor().text(after_thoughts(so_far)))
        clean = _BRACKETS.sub(lambda brackets: _ID.sub(verify, brackets[0]), safe).strip()
        kept = len(commonprefix([text, clean]))  # noqa: RUF071  (they are no paths)
        if on_text and (more := clean[kept:]):
            on_text(more)
        text = clean
    if not (cited or code):
        notes.append("The answer cites no memory, so nothing vouches for it.")
    if invented:
        count = counted(len(invented), "id")
        notes.append(f"The model cited {count} that it was not shown, marked [unverified].")
    return Answer(text, list(cited.values()), shown, notes)


def _choose(
    journals: Journals, settings: Settings, memories: list[Memory]
) -> tuple[list[Memory], list[str], list[str]]:
    """The memories to show, their records, and notes on those left out."""
    private = withheld(journals, settings, (each.id for each in memories))
    allowed = [memory for memory in memories if memory.id not in private]
    records, room = [], _RECORDS_CHARACTERS
    for memory in allowed:
        where = doubts(memory) or [anchor.target for anchor in memory.anchors]
        remarks = [memory.kind, f"{memory.created_at:%Y-%m-%d}", *labels(memory), *where[:3]]
        line = record(memory.id, remarks, memory.text)
        if (room := room - len(line)) < 0:
            break
        records.append(line)
    notes = []
    if private:
        notes.append(f"Kept {counted(len(private), 'private memory')} from the model.")
    if left_out := len(allowed) - len(records):
        notes.append(f"{counted(left_out, 'more memory')} did not fit in the prompt.")
    return allowed[: len(records)], records, notes


def _settled(pieces: Iterable[str]) -> Iterator[str]:
    """The reply so far, at each end of a sentence: half a secret or citation cannot be judged."""
    reply, given = "", 0
    for piece in pieces:
        reply += piece
        if (ending := _SETTLED.match(reply)) and ending.end() > given:
            given = ending.end()
            if not _UNFINISHED.search(ending[0]):
                yield ending[0]
    yield reply
