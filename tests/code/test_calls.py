import random
from itertools import chain

import pytest
from wired import indexed


def case(name, files, calls, inherits=""):
    """The first file is the caller. A link is `source>path:name`, with `?` after a guess."""
    return pytest.param(files, calls.split(), inherits.split(), id=name)


def spelt(uses):
    return [f"{use.source}>{use.path}:{use.name}{'?' * use.guessed}" for use in uses]


POOL = """
def connect() -> "Pool": ...
class Pool:
    def take(self): ...
    def give_back(self): ...
"""
CASES = [
    case(
        "python: aliases, modules and re-exports",
        {
            "app.py": "import db.pool\nfrom db import connect as c\n"
            "def f(): c()\ndef g(): db.pool.Pool()\n@c\ndef h(): ...\nc()",
            "db/__init__.py": "from .pool import connect",
            "db/pool.py": POOL,
        },
        ">db/pool.py:connect f>db/pool.py:connect g>db/pool.py:Pool h>db/pool.py:connect",
    ),
    case(
        "python: parameters and variables shadow, while they last",
        {
            "app.py": "from db import connect\ndef a(connect): connect()\n"
            "def b():\n  for _, connect in x: connect()\n"
            "def c(): [connect() for connect in x]\n"
            "def d(): lambda connect: connect()\n"
            "def e():\n  lambda connect: 1\n  connect = connect()\n"
            "class K:\n  def connect(self): connect()",
            "db.py": POOL,
        },
        "K.connect>db.py:connect e>db.py:connect",
    ),
    case(
        "python: annotations, results and fields give a receiver's type",
        {
            "app.py": "from db import *\ndef a(p: Pool | None): p.take()\n"
            "def b():\n  with connect() as p: p.take()\n"
            "class K:\n  def __init__(self, p: Pool): self.pool = p\n"
            "  def c(self): self.pool.take()",
            "db.py": POOL,
        },
        "K.c>db.py:Pool.take a>db.py:Pool.take b>db.py:Pool.take b>db.py:connect",
    ),
    case(
        "python: self and super in a diamond",
        {
            "app.py": "import db\nclass Leaf(db.Left, db.Right):\n"
            "  def f(self): super().f()\n  def g(self): self.f(); self.h()",
            "db.py": "class Root:\n  def f(self): ...\n  def h(self): ...\nclass Left(Root): ...\n"
            "class Right(Root):\n  def f(self): ...",
        },
        "Leaf.f>db.py:Right.f Leaf.g>app.py:Leaf.f Leaf.g>db.py:Root.h",
        "Leaf>db.py:Left Leaf>db.py:Right",
    ),
    case(
        "python: a guess needs a distinctive name, an import and an unknown receiver",
        {
            "app.py": "import db, lib\ndef a(p): p.give_back(); p.take(); p.far_away()\n"
            "def b(): lib.make().give_back()",
            "db.py": POOL,
            "far.py": "class Far:\n  def far_away(self): ...",
        },
        "a>db.py:Pool.give_back?",
    ),
    case(
        "python: circles end",
        {"app.py": "class A(B): ...\nclass B(A):\n  def f(self): self.g(); x.f()\nx = y\ny = x"},
        "",
        "A>app.py:B B>app.py:A",
    ),
    case(
        "typescript: defaults, namespaces, this and fields",
        {
            "app.tsx": "import Base, * as db from './db'; import { Knob } from './ui'\n"
            "class App extends Base implements db.Store {\n"
            "  constructor(private store: db.Store) { super() }\n"
            "  f() { this.store.load(); [1].map(() => this.open()) }\n"
            "  g(Knob) { Knob(); each(function () { this.open() }) }\n"
            "  h() { return <Knob /> } }",
            "db.ts": "export interface Store { load(): void }\n"
            "export default class Pool { open() {} }",
            "ui.tsx": "const Round = () => 1; export { Round as Knob }",
        },
        "App.constructor>db.ts:Pool App.f>db.ts:Pool.open App.f>db.ts:Store.load App.h>ui.tsx:Round",
        "App>db.ts:Pool App>db.ts:Store",
    ),
    case(
        "javascript: CommonJS and object literals",
        {
            "app.js": "const run = require('./run'); const { api, stop: halt } = require('./db')\n"
            "function f() { run(); halt(); api.get() }\n"
            "function g() { const db = require('./db'); { const run = 1; run() } db.stop() }",
            "run.js": "module.exports = function run() {}",
            "db.js": "const api = { get() {} }; module.exports = { api, stop() {} }",
        },
        "f>db.js:api.get f>db.js:stop f>run.js:run g>db.js:stop",
    ),
    case(
        "go: packages, receivers and embedding",
        {
            "app.go": 'package app\nimport "m/db"\ntype App struct { *db.Pool }\n'
            "func (a *App) Run() { a.Take(); a.stop(); help() }\n"
            "func f(help func()) { p, err := db.New(); p.Take(); err.Take(); help() }\n"
            "func g() { p := new(App); p.Run() }\n",
            "more.go": "package app\nfunc (a App) stop() {}\nfunc help() {}\n",
            "db/new.go": "package db\ntype Pool struct{}\nfunc New() (*Pool, error) {}\n",
            "db/take.go": "package db\nfunc (p *Pool) Take() {}\n",
            "go.mod": "module m\n",
        },
        "App.Run>db/take.go:Pool.Take App.Run>more.go:App.stop App.Run>more.go:help "
        "f>db/new.go:New f>db/take.go:Pool.Take g>app.go:App.Run",
        "App>db/new.go:Pool",
    ),
    case(
        "rust: paths, impls, traits and macros",
        {
            "src/main.rs": "mod db; use db::{Pool, Store}; struct App { pool: Box<Pool> }\n"
            "impl Store for App { fn f(&self) { self.pool.take(); self.load() } }\n"
            "impl Pool { fn extra(&self) { self.take() } }\n"
            "fn g() { let p = crate::db::Pool::new()?; p.extra(); }\n"
            "mod tests { use super::*; fn t() { assert!(g()); } }",
            "src/db.rs": "pub struct Pool; pub trait Store { fn load(&self) {} }\n"
            "impl Pool { fn new() -> Result<Self> {} fn take(&self) {} }",
        },
        "App.f>src/db.rs:Pool.take App.f>src/db.rs:Store.load Pool.extra>src/db.rs:Pool.take "
        "g>src/db.rs:Pool.new g>src/main.rs:Pool.extra tests.t>src/main.rs:g",
        "App>src/db.rs:Store",
    ),
    case(
        "java: members in scope, static imports and variables",
        {
            "a/App.java": "package a; import static b.Text.*; class App extends Base { Base next;"
            "void f() { int open = open(); trim(); } void g() { next.open(); }"
            "void h() { var app = new App(); app.f(); } }",
            "a/Base.java": "package a; class Base { int open() {} }",
            "b/Text.java": "package b; class Text { static void trim() {} }",
        },
        "App.f>a/Base.java:Base.open App.f>b/Text.java:Text.trim App.g>a/Base.java:Base.open "
        "App.h>a/App.java:App App.h>a/App.java:App.f",
        "App>a/Base.java:Base",
    ),
    case(
        "c: through a header to the source",
        {
            "app.c": '#include "all.h"\nvoid f() { take(); lost(); MAX(1); }\n'
            "void g(int (*take)(void)) { take(); }",
            "all.h": '#include "db.h"\n#define MAX(a) a\n',
            "db.h": '#include "all.h"\nint take(void);\nint lost(void);',
            "src/db.c": '#include "db.h"\nint take(void) {}',
        },
        "f>all.h:MAX f>db.h:lost f>src/db.c:take",
    ),
    case(
        "c++: namespaces, bases and out-of-line methods",
        {
            "app.cc": '#include "db.h"\nclass App : public db::Pool { void f(); };\n'
            "void App::f() { take(); db::help(); std::sort(); }\n"
            "void g(std::unique_ptr<db::Pool> p) { p->take(); }\n"
            "void h(const App& app) { app.f(); }",
            "db.h": "namespace db { class Pool { void take(); }; inline void help() {} void sort(); }",
            "db.cc": '#include "db.h"\nvoid db::Pool::take() {}',
        },
        "App.f>db.cc:Pool.take App.f>db.h:help g>db.cc:Pool.take h>app.cc:App.f",
        "App>db.h:Pool",
    ),
    case(
        "c#: namespaces, global usings, partial classes and extensions",
        {
            "App.cs": "namespace Shop.Web; using static Shop.Text;\n"
            "partial class App : Base, IStore { Pool pool;\n"
            "  void F() { pool?.Take(); Trim(); Open(); More(); }\n"
            "  void G(Action Open) { Open(); var p = new Pool(); p.Drain(); new Far(); } }",
            "App.More.cs": "namespace Shop.Web; partial class App { void More() {} }",
            "Base.cs": "namespace Shop { class Base { void Open() {} }\n"
            "  static class Text { static void Trim() {} } }",
            "Db.cs": "namespace Db; interface IStore {} class Pool { void Take() {} }\n"
            "static class Pools { static void Drain(this Pool pool) {} }",
            "Far.cs": "namespace Elsewhere; class Far {}",
            "Usings.cs": "global using Db;",
        },
        "App.F>App.More.cs:App.More App.F>Base.cs:Base.Open App.F>Base.cs:Text.Trim "
        "App.F>Db.cs:Pool.Take App.G>Db.cs:Pool App.G>Db.cs:Pools.Drain",
        "App>Base.cs:Base App>Db.cs:IStore",
    ),
    case(
        "kotlin: its own package, Java's classes, companions and extensions",
        {
            "App.kt": "package k\nimport db.Pool as P\nimport db.drain\n"
            "class App(val pool: P) : Base() {\n  fun f() { pool.take(); start(); help() }\n"
            "  fun g() { val p = P.make(); p.drain(); far() }\n}\n",
            "Base.java": "package k; public class Base { void start() {} }",
            "tools.kt": "package k\nfun help() {}\n",
            "far.kt": "package other\nfun far() {}\n",
            "db.kt": "package db\nclass Pool {\n  fun take() {}\n"
            "  companion object {\n    fun make(): Pool = Pool()\n  }\n}\nfun Pool.drain() {}\n",
        },
        "App>Base.java:Base App.f>Base.java:Base.start App.f>db.kt:Pool.take App.f>tools.kt:help "
        "App.g>db.kt:Pool.drain App.g>db.kt:Pool.make",
        "App>Base.java:Base",
    ),
    case(
        "scala: selectors, enclosing packages, objects and traits",
        {
            "App.scala": "package shop\npackage web\nimport db.{Pool => P, _}\n"
            "class App(pool: P) extends Base with Store {\n"
            "  def f() = { pool.take; open(); Text.trim() }\n  def g(open: () => Int) = open()\n}\n",
            "Base.scala": "package shop\nclass Base { def open() = 1 }\nobject Text { def trim() = 1 }\n",
            "Db.scala": "package db\ntrait Store\nclass Pool { def take = 1 }\n",
        },
        "App.f>Base.scala:Base.open App.f>Base.scala:Text.trim App.f>Db.scala:Pool.take",
        "App>Base.scala:Base App>Db.scala:Store",
    ),
    case(
        "ruby: autoloaded constants, mixins, fields and super",
        {
            "app.rb": "module Shop\n  class App < Base\n    include Db::Store\n"
            "    def initialize\n      @pool = Db::Pool.new\n      super\n    end\n"
            "    def f(load)\n      @pool.take\n      open\n      load\n    end\n"
            "    def g\n      load\n    end\n  end\nend\n",
            "shop/base.rb": "class Shop::Base\n  def initialize; end\n  def open; end\nend\n",
            "db/pool.rb": "module Db\n  class Pool\n    def take; end\n  end\nend\n",
            "db/store.rb": "module Db\n  module Store\n    def load; end\n  end\nend\n",
        },
        "Shop.App.f>db/pool.rb:Db.Pool.take Shop.App.f>shop/base.rb:Shop.Base.open "
        "Shop.App.g>db/store.rb:Db.Store.load Shop.App.initialize>db/pool.rb:Db.Pool "
        "Shop.App.initialize>shop/base.rb:Shop.Base.initialize",
        "Shop.App>db/store.rb:Db.Store Shop.App>shop/base.rb:Shop.Base",
    ),
    case(
        "php: namespaces, groups, traits, promoted fields and global functions",
        {
            "App.php": "<?php namespace Shop; use Db\\{Pool as P, Loads};\n"
            "class App extends Base { use Loads; function __construct(private P $pool) {}\n"
            "  function f() { $this->pool->take(); $this->load(); parent::open(); help(); }\n"
            "  function g() { \\Db\\Pool::make()->take(); new Pool(); } }",
            "Base.php": "<?php namespace Shop; class Base { function open() {} }",
            "db.php": "<?php namespace Db; trait Loads { function load() {} }\n"
            "class Pool { function take() {} static function make(): self {} }",
            "helpers.php": "<?php function help() {}",
        },
        "App.f>Base.php:Base.open App.f>db.php:Loads.load App.f>db.php:Pool.take "
        "App.f>helpers.php:help App.g>db.php:Pool.make App.g>db.php:Pool.take",
        "App>Base.php:Base App>db.php:Loads",
    ),
    case(
        "swift: modules, extensions and protocols",
        {
            "Sources/Web/App.swift": "import Db\nclass App: Store {\n  let pool = Pool()\n"
            "  func f() { pool.take(); pool.drain(); load(); help(); far() }\n}\n",
            "Sources/Web/Tools.swift": "func help() {}\nextension Pool { func drain() {} }\n",
            "Sources/Db/Db.swift": "protocol Store {}\nextension Store { func load() {} }\n"
            "class Pool { func take() {} }\n",
            "Sources/Far/Far.swift": "func far() {}\n",
            "Package.swift": 'let targets = ["Web", "Db", "Far"]\n',
        },
        "App.f>Sources/Db/Db.swift:Pool.take App.f>Sources/Db/Db.swift:Store.load "
        "App.f>Sources/Web/Tools.swift:Pool.drain App.f>Sources/Web/Tools.swift:help "
        "App.pool>Sources/Db/Db.swift:Pool",
        "App>Sources/Db/Db.swift:Store",
    ),
]


@pytest.mark.parametrize(("files", "calls", "inherits"), CASES)
def test_calls_and_bases_are_exactly_these(repo, files, calls, inherits):
    repo.write(files)
    wiring = indexed(repo)[next(iter(files))].wiring
    assert spelt(wiring.calls) == calls
    assert spelt(wiring.inherits) == inherits


@pytest.mark.parametrize(
    ("path", "code", "uses"),
    [
        (
            "a.py",
            "N = 1\ndef v(): ...\ndef f(x=Depends(v)): return N\ndef g(v, N): v, N",
            "f>N f>v",
        ),
        ("a.py", "def v(): ...\nROUTES = {'/': v}\nrun(v, v=1)", ">v ROUTES>v"),
        (
            "a.ts",
            "const N = 1; function v() {} function f() { xs.map(v); return { N } }",
            "f>N f>v",
        ),
        ("a.go", "package a\nconst N = 1\nfunc v() {}\nfunc f() { on(N, v) }", "f>N f>v"),
        ("a.rs", "const N: u8 = 1; fn v() {} fn f() { on(N, v) }", "f>N f>v"),
        ("a.c", "#define N 1\nvoid v() {}\nvoid f() { on(N, &v); }", "f>N f>v"),
        ("A.java", "class A { static int N; int f() { return N; } }", "A.f>A.N"),
        (
            "A.cs",
            "class A { const int N = 1; void V() {} void F() { On(N, V); } }",
            "A.F>A.N A.F>A.V",
        ),
        ("a.kt", "const val N = 1\nfun v() {}\nfun f() { on(N, ::v) }\n", "f>N f>v"),
        ("a.swift", "let n = 1\nfunc v() {}\nfunc f() { on(n, then: v) }\n", "f>n f>v"),
        ("a.scala", "val N = 1\ndef v() = 1\ndef f() = on(N, v)\n", "f>N f>v"),
        ("a.rb", "N = 1\ndef f\n  on(N)\nend\n", "f>N"),
        (
            "a.php",
            "<?php class A { const N = 1; function v() {} function f() { on(self::N, [$this, 'v']); } }",
            "A.f>A.N A.f>A.v",
        ),
    ],
)
def test_what_is_read_or_passed_on_is_used(repo, path, code, uses):
    repo.write({path: code})
    assert [f"{use.source}>{use.name}" for use in indexed(repo)[path].wiring.uses] == uses.split()


def test_very_long_chains_are_cut_short_without_failing(repo):
    heirs = "".join(
        f"class C{n + 2}(C{n + 1}, C{n}):\n  def f(self): self.g()\n" for n in range(500)
    )
    repo.write({"a.py": heirs, "b.js": "function f() { a" + ".b()" * 3000 + " }"})
    assert len(indexed(repo)["a.py"].wiring.inherits) == 997


@pytest.mark.parametrize("seed", range(4))
def test_an_incremental_index_equals_a_full_one(repo, tmp_path, seed):
    chance = random.Random(seed)
    originals = {
        f"p{number}/{path}": text
        for number, each in enumerate(CASES)
        for path, text in each.values[0].items()
    }
    repo.write(originals)
    for _ in range(30):
        for path in chance.sample(sorted(originals), 3):
            words = originals[path].split(" ")
            del words[chance.randrange(len(words))]
            # Deleting or adding a file rewires everything, which would hide a missed consultation.
            texts = [originals[path], " ".join(words), "", None]
            (text,) = chance.choices(texts, weights=[20, 10, 10, (repo.root / path).exists()])
            repo.write({path: text})
        files = indexed(repo, tmp_path / "index")
        full = indexed(repo)
        assert files.keys() == full.keys()
        for path, file in files.items():
            assert (file.outline, file.wiring) == (full[path].outline, full[path].wiring), path
            assert set(file.wiring.imports) <= files.keys()
            for use in chain(*file.wiring.edges.values()):
                assert use.source in {"", *(each.name for each in file.outline.definitions)}
                assert use.name in {each.name for each in files[use.path].outline.definitions}
