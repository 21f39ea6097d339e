"""Keeps the code search index up with the code index. No hook waits for this."""

from collections.abc import Iterator

from yaad.code.checkout import SECRET_FILE, is_test
from yaad.code.languages import LANGUAGES, language_of
from yaad.code.workbench import Workbench
from yaad.model.outline import FUNCTION_KINDS, Definition, short_name
from yaad.store.passage_index import Passage, PassageIndex, Source
from yaad.text.tokenizer import terms

WINDOW_LINES = 30
_BODY_LINES = 80
_MAX_WINDOWS = 200  # of one file: beyond that it is data
_FILES_A_STEP = 200


def current_passages(bench: Workbench) -> PassageIndex:
    passages = PassageIndex(bench.index.path.parent, bench.index.timeout)
    states = bench.current_index().states()
    wanted = {p: s.hash for p, s in states.items() if not s.skipped and not SECRET_FILE.search(p)}
    stored = passages.hashes()
    changed = sorted(
        path for path in wanted.keys() | stored.keys() if wanted.get(path) != stored.get(path)
    )
    for start in range(0, len(changed), _FILES_A_STEP):
        step = changed[start : start + _FILES_A_STEP]
        sources: dict[str, Source | None] = dict.fromkeys(step)
        for path, file in bench.index.files(path for path in step if path in wanted).items():
            lines = bench.checkout.text(path).split("\n")
            found = (
                list(_symbols(path, file.outline.definitions, lines))
                if file.outline.definitions
                else []
            )
            if not found or LANGUAGES[file.state.language].embeds:
                found += _windows(path, lines)
            sort = "test" if is_test(path) else "code" if language_of(path) else "text"
            (contents,) = _fields("\n".join(lines[: WINDOW_LINES * _MAX_WINDOWS]))
            sources[path] = Source(file.state.hash, sort, contents, found)
        passages.replace(sources)
        bench.progress("Preparing code search", start + len(step), len(changed))
    return passages


def _symbols(
    path: str, definitions: list[Definition], lines: list[str]
) -> Iterator[tuple[Passage, list[str]]]:
    for each, following in zip(definitions, [*definitions[1:], None], strict=True):
        # A class's body ends where its first member begins: the members are passages themselves.
        end = min(each.end_line, each.line + _BODY_LINES)
        if following and each.kind not in FUNCTION_KINDS and each.line < following.line <= end:
            end = following.line - 1
        passage = Passage(
            path, each.name, each.kind, each.line, each.end_line, each.signature, each.doc
        )
        about = f"{path} {each.name} {each.signature} {each.doc}"
        yield passage, _fields(short_name(each.name), about, "\n".join(lines[each.line - 1 : end]))


def _windows(path: str, lines: list[str]) -> Iterator[tuple[Passage, list[str]]]:
    for start in range(0, len(lines), WINDOW_LINES)[:_MAX_WINDOWS]:
        window = lines[start : start + WINDOW_LINES]
        if text := "\n".join(window).strip():
            passage = Passage(path, path.rpartition("/")[2], "text", start + 1, start + len(window))
            yield passage, _fields("", path, text)


def _fields(*texts: str) -> list[str]:
    return [" ".join(terms(text)) for text in texts]
