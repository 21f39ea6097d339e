from pathlib import Path

import pytest

from yaad.code.languages import LANGUAGES
from yaad.code.syntax import Syntax

FIXTURES = Path(__file__).parents[1] / "fixtures" / "languages"


@pytest.mark.parametrize(
    ("path", "source", "symbol"),
    [
        ("a.py", "class A:\n    @staticmethod\n    async def f(): return 1\n", "A.f"),
        ("a.py", "if X:\n    LIMIT: int = 1\n", "LIMIT"),
        ("a.js", "export default class A { f() { return 1 } }", "A.f"),
        ("a.js", "export const f = () => 1, g = 3", "f"),
        ("a.js", "A.prototype.f = function () { return 1 }", "A.f"),
        ("a.ts", "export class A { @retry(1) f(): void {} }", "A.f"),
        ("a.ts", "namespace N { export interface I { n: 1 } }", "N.I"),
        ("a.tsx", "export function View() { return <b>1</b> }", "View"),
        ("a.go", "package a\nfunc (s *S) F() int { return 1 }\n", "S.F"),
        ("a.go", "package a\nconst (\n\tLimit = 1\n)\n", "Limit"),
        ("a.js", "export default function () { return 1 }", "default"),
        ("a.js", "const api = { get: () => 1 }", "api.get"),
        ("a.rs", "impl A { #[retry(1)] fn f() {} }", "A.f"),
        ("A.java", "class A { static final int N = 1; }", "A.N"),
        ("a.c", "#define NEXT(n) (n + 1)\n", "NEXT"),
        ("a.cpp", "template <int N = 1> int *A<N>::f() { return 0; }", "A.f"),
    ],
)
def test_a_symbol_is_anchored_and_goes_stale(repo, memory, path, source, symbol):
    repo.write({path: source})
    added = memory.remember("It is one", about=[f"{path}::{symbol}"]).memory
    assert added.anchors[0].symbol == symbol
    repo.write({path: "\n\n" + source})
    assert memory.stale() == []
    repo.edit(path, "1", "2")
    assert [each.id for each in memory.stale()] == [added.id]


@pytest.mark.parametrize(
    ("path", "source", "separator"),
    [("a.go", "package a\nconst (\nA = iota\nB\nC\n)\n", "\n"), ("a.c", "enum { A, B, C };", ",")],
)
def test_a_constant_goes_stale_when_its_position_changes(repo, memory, path, source, separator):
    repo.write({path: source})
    added = memory.remember("It is one", about=[f"{path}::B"]).memory
    repo.edit(path, "C", f"Later{separator}C")
    assert memory.stale() == []
    repo.edit(path, "B", f"Earlier{separator}B")
    assert [each.id for each in memory.stale()] == [added.id]


SYMBOLS = {
    "python": {
        "constant": "LIMIT low high first second Pool.size",
        "function": "fetch fetch.retry",
        "class": "Pool Pool.Full",
        "method": "Pool.idle",
    },
    "javascript": {
        "constant": "LIMIT api Pool.size",
        "function": "fetchPage legacy modern default",
        "class": "Pool",
        "method": "api.get api.post Pool.#drain Pool.close Pool.open",
    },
    "typescript": {
        "interface": "Store",
        "type": "Page Level",
        "function": "fetchPage",
        "class": "Pool default",
        "method": "Store.load Pool.load Pool.drain default.run",
        "module": "Limits",
        "constant": "Pool.size Limits.MAX",
    },
    "tsx": {"type": "Props", "function": "Header Page"},
    "go": {
        "constant": "Limit Low High ErrFull ErrShut",
        "type": "Level",
        "interface": "Store",
        "class": "Pool",
        "method": "Store.Load Pool.Take",
        "function": "New",
    },
    "rust": {
        "constant": "LIMIT NAME",
        "type": "Page Level",
        "class": "Pool",
        "interface": "Store",
        "method": "Store.load Pool.take Pool.load",
        "macro": "retry",
        "module": "tests",
        "function": "tests.takes",
    },
    "java": {
        "class": "Pool Page",
        "constant": "Pool.LIMIT Pool.low Pool.high Pool.Level.LOW",
        "method": "Pool.Pool Pool.take Store.load",
        "type": "Pool.Level",
        "interface": "Store",
    },
    "c": {
        "constant": "LIMIT level.LOW level.HIGH name",
        "macro": "MAX",
        "class": "pool pool_t",
        "type": "visitor level",
        "function": "drain take",
    },
    "cpp": {
        "type": "Page",
        "class": "Pool Shelf",
        "constant": "Pool.kLimit",
        "method": "Pool.Pool Pool.~Pool Pool.operator== Pool.take Queue.push Shelf.fill",
        "function": "drain load",
    },
}


def fixture(language):
    return (FIXTURES / f"{language}.txt").read_text()


def definitions(language, text):
    return {each.name: each for each in Syntax(LANGUAGES[language], text).outline().definitions}


@pytest.mark.parametrize("language", SYMBOLS)
def test_every_symbol_is_found_with_its_kind(language):
    found = {name: each.kind for name, each in definitions(language, fixture(language)).items()}
    assert found == {n: kind for kind, names in SYMBOLS[language].items() for n in names.split()}


GETS, WAITS = "Get one page.", "Waits for an item."


@pytest.mark.parametrize(
    ("language", "name", "lines", "signature", "doc"),
    [
        ("python", "fetch", (8, 15), "def fetch(url: str) -> bytes", GETS),
        ("javascript", "fetchPage", (4, 6), "async function fetchPage(url)", GETS),
        (
            "typescript",
            "fetchPage",
            (8, 11),
            "function fetchPage(url: string): Promise<Page>",
            GETS,
        ),
        ("tsx", "Header", (4, 4), "Header = ({ title }: Props)", "The top of a page."),
        ("go", "High", (9, 9), "High", "High is the most."),
        ("go", "Pool", (20, 22), "Pool[T any] struct", ""),
        ("rust", "Pool.take", (18, 22), "pub fn take(&mut self) -> Option<T>", WAITS),
        ("java", "Pool.take", (11, 14), "@Override public T take(boolean wait)", WAITS),
        ("c", "take", (15, 17), "static char **take(pool_t *pool)", WAITS),
        ("c", "MAX", (4, 4), "#define MAX(a, b)", ""),
        ("cpp", "Pool.take", (19, 22), "T& Pool<T>::take(bool wait)", WAITS),
    ],
)
def test_a_symbol_has_its_lines_signature_and_doc(language, name, lines, signature, doc):
    found = definitions(language, fixture(language))[name]
    assert ((found.line, found.end_line), found.signature, found.doc) == (lines, signature, doc)


@pytest.mark.parametrize("language", SYMBOLS)
def test_what_parsed_is_kept_beside_a_syntax_error(language):
    text = fixture(language)
    *earlier, _beside_the_error = definitions(language, text)
    assert definitions(language, f"{text}\n) = ( [\n").keys() >= set(earlier)
    for end in range(0, len(text), 7):
        assert all(definitions(language, text[:end]))
