from pathlib import Path
from typing import NamedTuple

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
    "csharp": {
        "class": "State Line Cart Cart.Slot",
        "interface": "IPriced",
        "type": "Paid",
        "method": "IPriced.Total Cart.Owner Cart.Cart Cart.Total",
        "constant": "Cart.Limit Cart.Settled",
    },
    "kotlin": {
        "class": "State Cart Till",
        "interface": "Priced",
        "type": "Sku",
        "method": "Priced.total Cart.total Cart.empty Till.open Cart.isEmpty",
        "constant": "LIMIT Cart.lines",
    },
    "ruby": {
        "class": "Shop Shop.Cart Shop.Till",
        "method": "Shop.Cart.total Shop.Cart.empty Shop.Cart.owner= Shop.Cart.load"
        " Shop.Cart.empty? Shop.Till.open",
        "function": "checkout",
        "constant": "Shop.LIMIT",
    },
    "php": {
        "class": "State Logs Cart",
        "interface": "Priced",
        "method": "Priced.total Logs.log Cart.total",
        "function": "checkout",
        "constant": "LIMIT Cart.CURRENCY Cart.lines",
    },
    "swift": {
        "class": "State Cart",
        "interface": "Priced",
        "type": "Sku",
        "method": "Priced.total Cart.init Cart.total Cart.isEmpty Cart.clear",
        "function": "checkout",
        "constant": "limit Priced.owner Cart.owner",
    },
    "scala": {
        "class": "State Cart Till",
        "interface": "Priced",
        "type": "Sku",
        "method": "Priced.total Cart.total Till.open",
        "constant": "Cart.lines Till.Limit Till.order",
    },
    "bash": {"function": "total cart::clear", "constant": "LIMIT CURRENCY"},
    "lua": {
        "method": "Cart.total Cart.new Cart.clear shop.orders.checkout",
        "function": "round Till.open",
        "constant": "Cart LIMIT Cart.currency Till",
    },
    "sql": {
        "class": "carts owners sizes",
        "type": "state",
        "function": "total audit",
        "constant": "cart_ids carts_by_owner",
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


class Total(NamedTuple):
    """The function that these fixtures have. The 3 is in its annotation, if the language has them."""

    name: str
    lines: tuple[int, int]
    signature: str
    comment: str = "//"


TOTALS = {
    "csharp": Total("Cart.Total", (28, 33), "[Retry(3)] public int Total()"),
    "kotlin": Total("Cart.total", (18, 22), "@Retry(3) override fun total(): Int"),
    "ruby": Total("Shop.Cart.total", (11, 14), "def total(rate = 3)", "#"),
    "php": Total("Cart.total", (30, 35), "#[Retry(3)] public function total(): int"),
    "swift": Total("Cart.total", (25, 29), "@Retry(3) func total() -> Int"),
    "scala": Total("Cart.total", (17, 21), "@retry(3) def total(): Int"),
    "bash": Total("total", (7, 10), "total()", "#"),
    "lua": Total("Cart.total", (6, 9), "function Cart:total(rate)", "--"),
    "sql": Total("total", (18, 20), "CREATE FUNCTION total(net numeric(3)) RETURNS integer", "--"),
}


def anchor(repo, memory, language, source, symbol):
    path = f"cart{LANGUAGES[language].extensions[0]}"
    repo.write({path: source})
    added = memory.remember("It has to stay so", about=[f"{path}::{symbol}"]).memory
    assert added.anchors[0].symbol == symbol
    return path


def changes(memory):
    return [each.anchors[0].change.what for each in memory.stale()]


@pytest.mark.parametrize("language", TOTALS)
def test_the_total_has_its_lines_signature_and_doc(language):
    total = TOTALS[language]
    assert not Syntax(LANGUAGES[language], fixture(language)).root.has_error
    found = definitions(language, fixture(language))[total.name]
    assert (found.line, found.end_line) == total.lines
    assert (found.signature, found.doc) == (total.signature, "Adds the tax.")


@pytest.mark.parametrize("language", TOTALS)
def test_a_memory_ages_with_the_code_and_not_with_its_looks(repo, memory, language):
    total, source = TOTALS[language], fixture(language)
    path = anchor(repo, memory, language, source, total.name)

    restyled = source.replace("Adds the tax", "Adds VAT").replace(" + 7", "   +  7")
    restyled = restyled.replace("20", "40").replace("\n", f" {total.comment} note\n\n")
    repo.write({path: restyled})
    assert changes(memory) == []

    repo.write({path: source.replace("+ 7", "- 7")})
    assert changes(memory) == ["body"]

    repo.write({path: source.replace("3", "4").replace("(rate)", "(rate, cap)")})
    assert changes(memory) == ["signature"]


@pytest.mark.parametrize(
    ("language", "source", "symbol"),
    [
        ("kotlin", "import a.B\n\n@Retry(1)\nfun f() = 2\n", "f"),
        ("kotlin", "class A {\n  val x: Int\n    get() = 1\n}\n", "A.x"),
        ("kotlin", "val A.x: Int\n  get() = 1\n", "A.x"),
        ("kotlin", "class A {\n  constructor(a: Int) { f(1) }\n}\n", "A.constructor"),
        ("ruby", "QUERY = <<~SQL.freeze\n  SELECT 1\nSQL\n", "QUERY"),
        ("ruby", "module A\n  QUERY = <<~SQL\n    SELECT 1\n  SQL\nend\n", "A.QUERY"),
        ("ruby", "class A::B::C\n  def f = 1\nend\n", "A.B.C.f"),
        ("swift", "extension A.B {\n  func f() -> Int { 1 }\n}\n", "A.B.f"),
        ("csharp", "namespace N;\nclass A { int X { get; } = 1; }\n", "A.X"),
        ("bash", "usage() { cat; } <<END\n1\nEND\n", "usage"),
        ("sql", "CREATE TABLE t (a int) PCTFREE 1;\n", "t"),
        (
            "sql",
            "CREATE FUNCTION f() RETURNS int AS $$ BEGIN IF a THEN RAISE 'e1'; END IF;"
            " RETURN 0; END; $$ LANGUAGE plpgsql;\n",
            "f",
        ),
    ],
)
def test_a_change_is_seen_where_the_grammar_makes_it_hard(repo, memory, language, source, symbol):
    path = anchor(repo, memory, language, source, symbol)
    repo.edit(path, "1", "2")
    assert len(memory.stale()) == 1
