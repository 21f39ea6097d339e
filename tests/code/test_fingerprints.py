"""What counts as a change to code, and what is only style."""

import ast
import warnings

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from yaad.code.fingerprint import print_of_file
from yaad.code.languages import language_of
from yaad.code.syntax import Syntax

TEMPLATES = {
    "go": "package a\nfunc f() {\n%s\n}\n",
    "rs": "fn f() {\n%s\n}\n",
    "java": "class A { void f() {\n%s\n} }\n",
    "cs": "class A { void F() {\n%s\n} }\n",
    "c": "void f() {\n%s\n}\n",
    "cpp": "void f() {\n%s\n}\n",
    "kt": "fun f() {\n%s\n}\n",
    "php": "<?php\n%s\n",
}

CHANGES = [
    ("py", "x = (a + b) * c", "x = a + b * c"),
    ("py", "x = a - (b - c)", "x = a - b - c"),
    ("py", "x = (a < b) < c", "x = a < b < c"),
    ("py", "x = (await a) ** b", "x = await (a ** b)"),
    ("py", "x = await a ** b", "x = await (a ** b)"),
    ("py", "x = a & b ^ c", "x = a & (b ^ c)"),
    ("py", "(x := a if b else c)", "((x := a) if b else c)"),
    ("py", "x = a is not b", "x = a is (not b)"),
    ("py", "x = (a,)", "x = (a)"),
    ("py", "(a,) = x", "(a) = x"),
    ("py", "x[a,]", "x[a]"),
    ("py", "x: T[a,]", "x: T[a]"),
    ("py", "x: (A | B)[C]", "x: A | B[C]"),
    ("py", "a,", "a"),
    ("py", "assert a, b", "assert (a, b)"),
    ("py", "match x:\n case (a,): pass", "match x:\n case (a): pass"),
    ("py", "match x:\n case a,: pass", "match x:\n case a: pass"),
    ("py", "if a:\n b\n c", "if a:\n b\nc"),
    ("py", "x = 1", "x = 1.0"),
    ("py", "x = ' '", "x = '  '"),
    ("py", "x = '# a'", "x = '# b'"),
    ("py", r"x = '\n'", r"x = r'\n'"),
    ("py", r"x = '\N{DASH}\N{EM DASH}'", r"x = '\N{DASH}\\N{EM DASH}'"),
    ("py", "x = 'a'", "x = b'a'"),
    ("py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("py", "x = f'{a} {b}'", "x = f'{a}{b} '"),
    ("py", "x = f'{a}'", "x = f'{{a}}'"),
    ("py", "x = f'{a=}'", "x = f'{a = }'"),
    ("py", "x = f'{a: >{b}}'", "x = f'{a:>{b}}'"),
    ("js", "x = (a + b) * c", "x = a + b * c"),
    ("js", "x = a == b", "x = a === b"),
    ("js", "x = (a?.b).c", "x = a?.b.c"),
    ("ts", "x = (a?.()).c", "x = a?.().c"),
    ("js", "x = new (a())", "x = new a()"),
    ("js", "x = [,]", "x = []"),
    ("js", "x = [a,,]", "x = [a,]"),
    ("js", "x = 010", "x = 10"),
    ("js", "x = 'a'", "x = a"),
    ("js", "x = / /", "x = /  /"),
    ("js", "x = `${a} ${b}`", "x = `${a}\n${b}`"),
    ("js", "if (a); b()", "if (a) b()"),
    ("js", "for (a;;) {}", "for (;;a) {}"),
    ("js", "function f() { return a }", "function f() { return\na }"),
    ("ts", "f = ({a}) => a", "f = (a) => a"),
    ("ts", "x = (a ?? b) as T", "x = a ?? b as T"),
    ("ts", "x = (a + b)!", "x = a + b!"),
    ("ts", "x = await (a as T)", "x = await a as T"),
    ("ts", "f = (a?) => a", "f = (a) => a"),
    ("ts", "let x: (new () => A) | B", "let x: new () => A | B"),
    ("ts", "let x: (A | B)[]", "let x: A | B[]"),
    ("ts", "type T = `${A} ${B}`", "type T = `${A}${B}`"),
    ("tsx", "x = <p>a <b/></p>", "x = <p>a<b/></p>"),
    ("tsx", "x = <p>{a} {b}</p>", "x = <p>{a}\n{b}</p>"),
    ("go", "x := (a + b) * c", "x := a + b*c"),
    ("go", "x := a &^ b", "x := a & ^b"),
    ("go", "x := ' '", "x := '\t'"),
    ("go", "x := ` `", "x := `\n`"),
    ("go", "for a(); ; {}", "for ; ; a() {}"),
    ("go", "//go:embed a\nvar x T", "//go:embed b\nvar x T"),
    ("rs", "a", "a;"),
    ("rs", "match a {}", "match a {};"),
    ("rs", "let x: (A,);", "let x: (A);"),
    ("rs", "m!((a,));", "m!((a));"),
    ("rs", 'r#" "#', 'r#"  "#'),
    ("java", "x = (a + b) * c;", "x = a + b * c;"),
    ("java", 'x = """\n a""";', 'x = """\n a """;'),
    ("java", "if (a); b();", "if (a) b();"),
    ("c", "x = ' ';", "x = '\t';"),
    ("c", "for (a;;) {}", "for (;a;) {}"),
    ("c", "#define A(x) x", "#define A (x) x"),
    ("cpp", "decltype((a)) x = a;", "decltype(a) x = a;"),
    ("cpp", 'x = R"( )";', 'x = R"(  )";'),
    ("cs", 'x = $"{a} {b}";', 'x = $"{a}  {b}";'),
    ("cs", 'x = $"{a: 0}";', 'x = $"{a:0}";'),
    ("cs", "x = ' ';", "x = '\t';"),
    ("kt", "x = ' '", "x = '\t'"),
    ("kt", 'x = "$a $b"', 'x = "$a  $b"'),
    ("kt", 'x = "$a// b"', 'x = "$a// c"'),
    ("kt", "x = a?.b", "x = a.b"),
    ("kt", "val x: A? = a", "val x: A = a"),
    ("rb", "x = 'a#{b}'", 'x = "a#{b}"'),
    ("rb", "x = / /", "x = /  /"),
    ("rb", "x = <<A\n#{a} #{b}\nA", "x = <<A\n#{a}  #{b}\nA"),
    ("rb", "f { |a,| a }", "f { |a| a }"),
    ("rb", "f { |;a| a }", "f { |a| a }"),
    ("rb", "x = %w[a b]", "x = %w[ab]"),
    ("php", "$x = '$a';", '$x = "$a";'),
    ("php", "$x = <<<A\n$a\n$b\nA;", "$x = <<<A\n$a\n\n$b\nA;"),
    ("php", "#[A] function f() {}", "#[B] function f() {}"),
    ("swift", r'x = "\(a) \(b)"', r'x = "\(a)  \(b)"'),
    ("swift", "x = a ?? b", "x = a ... b"),
    ("swift", "x = try? a", "x = try! a"),
    ("scala", 'val x = s"a${b}"', 'val x = s"${b}a"'),
    ("scala", 'val x = s"$a $b"', 'val x = s"$a  $b"'),
    ("sh", 'echo "$a $b"', 'echo "$a  $b"'),
    ("sh", "echo '$a'", 'echo "$a"'),
    ("sh", "echo $a $b", "echo $a$b"),
    ("sh", "echo ${a:- }", "echo ${a:-}"),
    ("sh", "a; b", "a b"),
    ("sh", "a; b", "a & b"),
    ("sh", "cat <<A\n $a\nA", "cat <<A\n$a\nA"),
    ("sh", "for ((a;;)); do b; done", "for ((;a;)); do b; done"),
    ("lua", "return (f())", "return f()"),
    ("lua", "x = [[ ]]", "x = [[  ]]"),
    ("sql", "SELECT ' ';", "SELECT '  ';"),
    ("sql", "SELECT 'a';", "SELECT 'A';"),
    ("sql", "SELECT (a OR b) AND c;", "SELECT a OR b AND c;"),
    ("sql", "COMMENT ON TABLE a IS 'b';", "COMMENT ON TABLE a IS 'c';"),
]

STYLES = [
    ("py", "f(a, b)", "f(\n    a,  # first\n    (b),\n)"),
    ("py", "a; b", "a\nb"),
    ("py", "if a: b", "if (\n  a\n):\n  b"),
    ("py", "x = a + \\\n b", "x = (a\n + b)"),
    ("py", "x = a and b or c", "x = (a and b) or c"),
    ("py", "for (a, b) in c: yield (a, b)", "for a, b in c: yield a, b"),
    ("py", "x = 1,", "x = (1,)"),
    ("py", "with a as b, c as d: pass", "with (\n a as b,\n c as d,\n): pass"),
    ("py", "from a import b, c", "from a import (\n b,\n c,\n)"),
    ("py", "x: A[b.C, D] | E | None", "x: (\n A[b.C, D,]\n | E\n | None\n)"),
    ("py", "class A(): pass", "class A: pass"),
    ("py", r"x = 'it\'s'", 'x = "it\'s"'),
    ("py", r"x = '\x1B'", r"x = '\u001b'"),
    ("py", "x = ('a '\n f'{b} {{' '}')", 'x = F"a {b} {{}}"'),
    ("py", "x = f'{a+b}'", "x = f'{a + b}'"),
    ("py", "x = 0XFF, 1E5, 1., 1_000", "x = 0xff, 1e5, 1.0, 1000"),
    ("js", "a()\nb()", "a();; /* then */ b();"),
    ("js", "f = x => ({'a': 'b'})", 'f = (x) => ({\n  a: "b",\n});'),
    ("js", "x = a && b || c % 2 * d", "x = (a && b) || (c % 2) * d"),
    ("js", "x = new A", "x = new A()"),
    ("js", "x = .50 + 0XAB", "x = 0.5 + 0xab"),
    ("js", "x = `${a+b}`", "x = `${a + b}`"),
    ("js", "class A { a = 1\n b() {}; }", "class A { a = 1; b() {} }"),
    ("ts", "f = x => x", "f = (x) => x"),
    ("ts", "type T = A | B", "type T =\n  | A\n  | B;"),
    ("ts", "interface I { a: 1, 'b': 'c' }", 'interface I {\n  a: 1;\n  b: "c";\n}'),
    (
        "tsx",
        "x = <p a='b'>c d <b/></p>",
        'x = (\n<p a="b">\n  c\n  d{" "}\n  {/* e */}<b />\n</p>\n)',
    ),
    ("go", "if (a) { b(); c() }", "if a {\n\tb() // first\n\n\tc()\n}"),
    ("go", "x := T{a: 0XFF}", "x := T{\n\ta: 0xFF,\n}"),
    ("rs", "f(a, b);", "f(\n    a, // first\n    b, /* second */\n);"),
    ("java", "int[] x = {a, b};", "int[] x = { // all\n a, /* and */ b,\n};"),
    ("c", "f(a,b);", "f( a, /* and */\n b );"),
    ("cs", "x = new[] {a, b};", "x = new[]\n{\n a, // first\n b,\n};"),
    ("kt", "f(a, b); g()", "f(\n a, // first\n b,\n)\n/* then */\ng()"),
    ("rb", "f('a', %w[b c]); g", 'f(\n "a", # first\n %w[\n b\n c\n ],\n)\n=begin\nthen\n=end\ng'),
    ("php", "f('a', [1]);", 'f(\n "a", # first\n [1,], /* second */\n);'),
    ("swift", "f([a, b]); g()", "f([\n a, // first\n b,\n])\n/* then */\ng()"),
    ("scala", "def f = { g(a, b); h }", "def f = {\n  g(\n    a, // first\n    b,\n  )\n  h\n}"),
    ("sh", "for a in b; do c d; done", "for a in b\ndo\n  # each\n  c \\\n    d\ndone"),
    ("lua", "f({'a'}); g()", 'f({\n "a", -- first\n})\n--[[ then ]] g()'),
    ("sql", "select a from b", "SELECT a -- first\n/* then */ FROM b;"),
]


def fingerprint(extension, code):
    source = TEMPLATES.get(extension, "%s\n") % code
    return print_of_file(Syntax(language_of(f"a.{extension}"), source)).fingerprint


@pytest.mark.parametrize(("extension", "before", "after"), CHANGES)
def test_a_change_of_meaning_is_seen(extension, before, after):
    assert fingerprint(extension, before) != fingerprint(extension, after)


@pytest.mark.parametrize(("extension", "before", "after"), STYLES)
def test_a_change_of_style_is_not(extension, before, after):
    assert fingerprint(extension, before) == fingerprint(extension, after)


def test_code_of_any_depth_has_a_fingerprint():
    assert fingerprint("py", "x = " + " + ".join(["a"] * 5000))


OPERATORS = "+ - * / // % @ ** << & | ^ < == in is and or".split()
FORMS = [
    *(f"_ {operator} _" for operator in OPERATORS),
    *(
        "-_",
        "~_",
        "not _",
        "await _",
        "lambda: _",
        "_ if _ else _",
        "(x := _)",
        "_.a",
        "_, _",
        "_,",
    ),
    *("_(_)", "_(*_)", "_[_]", "_[_:_]", "[_]", "[*_]", "{_: _}", "[_ for x in _ if _]"),
]
ATOMS = ["a", "b", "1", "1.0", "''", "' '", '" "', r"'\n'", r"r'\n'", "b' '", "f'{a} '", "' ' ''"]
STATEMENTS = [
    "return _",
    "x = _",
    "x += _",
    "x: _ = 1",
    "assert _",
    "yield _",
    "for x in _: pass",
    "_",
]


@st.composite
def spellings(draw):
    """A function twice, with brackets in different places and now and then another literal."""

    def fill(form, depth):
        first, *pieces = form.split("_")
        pair = [first, first]
        for piece in pieces:
            if depth and draw(st.integers(0, 3)):
                inner = fill(draw(st.sampled_from(FORMS)), depth - 1)
            else:
                atom = draw(st.sampled_from(ATOMS))
                inner = [atom, draw(st.sampled_from([atom] * 100 + ATOMS))]
            for side, text in enumerate(inner):
                pair[side] += draw(st.sampled_from(["%s", "(%s)", "( # a\n%s\n)"])) % text + piece
        return pair

    return [f"async def f():\n    {each}" for each in fill(draw(st.sampled_from(STATEMENTS)), 2)]


def tree(source):
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(source))
    except SyntaxError:
        return None


@settings(max_examples=500)
@given(spellings())
def test_no_change_to_pythons_own_tree_is_missed(pair):
    before, after = pair
    assume(tree(before) and tree(after))
    if tree(before) != tree(after):
        assert fingerprint("py", before) != fingerprint("py", after)
