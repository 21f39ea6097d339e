"""Finds code from a name or a description, with enough around it that the file need not be read."""

from contextlib import suppress
from textwrap import dedent

from yaad.code.checkout import is_test
from yaad.code.targets import Target
from yaad.code.workbench import Workbench
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index_and_mark
from yaad.graph.code_view import CodeView, Usage
from yaad.graph.projection import Projection
from yaad.graph.view import Tie, View
from yaad.model import limits
from yaad.model.arguments import check_text
from yaad.model.embedder import Embedder
from yaad.model.errors import ProviderError
from yaad.model.outline import short_name
from yaad.model.progress import Progress
from yaad.model.records import CodeHit
from yaad.recall.code_vectors import description, vectors_of, worth_embedding
from yaad.recall.passages import current_passages
from yaad.store.passage_index import Passage, PassageIndex
from yaad.text.tokenizer import query_terms, terms

_CANDIDATES = 150
_COSINE_FLOOR = 0.3
_MEANING = 1.5
_EXACT_NAME = 2.0
_TEST_OR_TEXT = 0.6  # people who describe behaviour mostly want the code that has it
_SNIPPET_LINES = 20
_SNIPPET_CHARACTERS = 1600
_MOST_NEIGHBOURS = 12


def search_code(
    projection: Projection, embedder: Embedder | None, assessor: Assessor, query: str, limit: int
) -> list[CodeHit]:
    query = check_text("query", query, limits.QUERY_CHARACTERS)
    limits.check_count("The limit", limit, limits.RESULTS)
    wanted = query_terms(query)[: limits.QUERY_TERMS]
    bench = assessor.bench
    index_and_mark(projection, assessor)
    index = current_passages(bench)
    scores = _scores(embedder, bench.progress, index, query, wanted, max(limit, _CANDIDATES))
    best = sorted(scores, key=lambda passage: (-scores[passage], passage))[:limit]
    paths = {passage.path for passage in best}

    def surroundings(view: View) -> tuple[list[Usage], list[Usage], list[Tie]]:
        code = CodeView(view)
        return code.usages_of(paths), code.usages_by(paths), view.ties(paths)

    incoming, outgoing, ties = projection.read(surroundings)
    tied = projection.entries({tie.memory for tie in ties})
    assessment, hits = assessor.assess(tied.values()), []
    for passage in best:
        here = Target(passage.path, None if passage.kind == "text" else passage.name)
        about = (
            t.memory for t in ties if t.path == here.path and not t.area and here.overlaps(t.symbol)
        )
        entries = (tied.get(id) for id in sorted(set(about)))
        own = [
            e for e in entries if e and e.status == "active" and e.workspace == projection.workspace
        ]
        hits.append(
            CodeHit(
                **passage._asdict(),
                snippet=_snippet(bench, passage, wanted),
                callers=_names([(use.user, use) for use in incoming if use.used == here]),
                callees=_names([(use.used, use) for use in outgoing if use.user == here]),
                memories=list(map(assessment.show, own)),
                score=scores[passage],
            )
        )
    return hits


def _scores(
    embedder: Embedder | None,
    progress: Progress,
    index: PassageIndex,
    query: str,
    wanted: list[str],
    depth: int,
) -> dict[Passage, float]:
    lexical = index.matching(wanted, depth)
    top = max((score for _, score in lexical), default=1.0)
    scores = {passage: score / top for passage, score in lexical}
    with suppress(ProviderError):
        if embedder:
            meaning = embedder.embed([query])[0]
            symbols = {*worth_embedding(index), *(each for each in scores if each.kind != "text")}
            vectors = vectors_of(embedder, index, map(description, symbols), progress)
            for passage in symbols:
                cosine = float(vectors[description(passage)] @ meaning)
                if passage in scores or cosine >= _COSINE_FLOOR:
                    scores[passage] = scores.get(passage, 0.0) + _MEANING * max(cosine, 0.0)
    for passage in scores:
        if (
            query.removesuffix("()") in (passage.name, short_name(passage.name))
            and passage.kind != "text"
        ):
            scores[passage] += _EXACT_NAME
        if passage.kind == "text" or (is_test(passage.path) and "test" not in wanted):
            scores[passage] *= _TEST_OR_TEXT
    return scores


def _snippet(bench: Workbench, passage: Passage, wanted: list[str]) -> str:
    lines = bench.checkout.text(passage.path).split("\n")[passage.line - 1 : passage.end_line]
    if passage.kind == "text":  # begin just above the line that matches best
        matched = [len({*terms(line)} & {*wanted}) for line in lines]
        lines = lines[max(0, matched.index(max(matched)) - 2) :] if lines else []
    snippet = dedent("\n".join(lines[:_SNIPPET_LINES])).strip("\n")
    is_cut = len(lines) > _SNIPPET_LINES or len(snippet) > _SNIPPET_CHARACTERS
    return snippet[:_SNIPPET_CHARACTERS] + ("\n…" if is_cut else "")


def _names(neighbours: list[tuple[Target, Usage]]) -> list[str]:
    calls = [
        (use.guessed, is_test(each.path), each) for each, use in neighbours if use.verb == "calls"
    ]
    return [
        f"{each} (guess)" if guessed else str(each)
        for guessed, _, each in sorted(calls)[:_MOST_NEIGHBOURS]
    ]
