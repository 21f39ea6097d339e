"""The symbols that answer a question which no memory does."""

from collections.abc import Sequence

from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.model.outline import place_name
from yaad.model.records import CodeHit, Hit
from yaad.text.descriptions import one_line
from yaad.text.tokenizer import content_terms

_ABOUT_CODE = ("how ", "where ", "what ", "which ")
_ASKING = "work happe done code imple handl defin live mani much long often".split()
_STEM = 5  # "verification" and "verify" have different stems
_COMPARED, _NAMED = 10, 3
_INDEXED_AT_ONCE = 500  # files: a larger project's code is searched once that has been asked for


def code_answers(
    projection: Projection, assessor: Assessor, question: str, hits: Sequence[Hit]
) -> list[CodeHit]:
    wanted = _stems(question).difference(_ASKING)

    def answers(text: str) -> bool:
        return 2 * len(wanted & _stems(text)) > len(wanted)

    if not wanted or (hits and not question.lower().startswith(_ABOUT_CODE)):
        return []
    if any(answers(hit.memory.text) for hit in hits if hit.memory.kind != "event"):
        return []
    from yaad.recall.code_search import search_code
    from yaad.store.passage_index import PassageIndex

    bench = assessor.bench
    is_prepared = PassageIndex(bench.index.path.parent, bench.index.timeout).path.exists()
    if not (is_prepared or 0 < len(bench.checkout.paths) <= _INDEXED_AT_ONCE):
        return []
    found = search_code(projection, None, assessor, question, _COMPARED)
    symbols = (each for each in found if each.kind != "text")
    return [each for each in symbols if answers(f"{each.path} {each.name} {each.doc}")][:_NAMED]


def describe(found: Sequence[CodeHit]) -> list[str]:
    named = ", ".join(f"{place_name(each.path, each.name)} (line {each.line})" for each in found)
    return [one_line(f"The code may answer that: {named}.", 600)] if found else []


def _stems(text: str) -> set[str]:
    return {term[:_STEM] for term in content_terms(text)}
