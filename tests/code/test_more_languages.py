"""The languages in which yaad finds symbols but follows no imports."""

from pathlib import Path
from typing import NamedTuple

import pytest

from yaad.code.languages import LANGUAGES
from yaad.code.syntax import Syntax

FIXTURES = Path(__file__).parents[1] / "fixtures" / "languages"

SYMBOLS = {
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


class Total(NamedTuple):
    """The function that every fixture has. The 3 is in its annotation, if the language has them."""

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


def fixture(language):
    return (FIXTURES / f"{language}.txt").read_text()


def definitions(language):
    syntax = Syntax(LANGUAGES[language], fixture(language))
    assert not syntax.root.has_error
    return {each.name: each for each in syntax.outline().definitions}


def anchor(repo, memory, language, source, symbol):
    path = f"cart{LANGUAGES[language].extensions[0]}"
    repo.write({path: source})
    added = memory.remember("It has to stay so", about=[f"{path}::{symbol}"]).memory
    assert added.anchors[0].symbol == symbol
    return path


def changes(memory):
    return [each.anchors[0].change.what for each in memory.stale()]


@pytest.mark.parametrize("language", SYMBOLS)
def test_the_symbols_are_found(language):
    expected = {name: kind for kind, names in SYMBOLS[language].items() for name in names.split()}
    assert {name: each.kind for name, each in definitions(language).items()} == expected


@pytest.mark.parametrize("language", TOTALS)
def test_a_symbol_has_its_lines_signature_and_doc(language):
    total = TOTALS[language]
    found = definitions(language)[total.name]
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
