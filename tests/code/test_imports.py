import pytest
from wired import indexed


@pytest.mark.parametrize(
    ("importer", "source", "imported"),
    [
        ("backend/app.py", "from services.sync import f", "backend/services/sync.py"),
        ("backend/app.py", "import pkg.db", "backend/pkg/db.py"),
        ("backend/pkg/views.py", "from . import accounts", "backend/pkg/accounts.py"),
        ("lib/a/b/c.py", "def f():\n    from ..d import e", "lib/a/d.py"),
        ("tests/test_a.py", "from lib.a import f", "src/lib/a.py"),
        ("web/a.ts", "import { b } from './b.js'", "web/b.ts"),
        ("web/a.tsx", "export * from '../ui'", "ui/index.tsx"),
        ("web/a.js", "const b = require('./b')", "web/b.js"),
        (
            "cmd/main.go",
            'package main\nimport "example.com/m/store"\nvar x = store.F',
            "store/db.go",
        ),
    ],
)
def test_an_import_is_resolved_to_its_file(repo, memory, importer, source, imported):
    defined = "package store\nfunc F() {}\n" if imported.endswith(".go") else ""
    repo.write({importer: source, imported: defined, "go.mod": "module example.com/m\n"})
    found = {file.path: file.reasons for file in memory.impact(imported).files}
    assert f"imports {imported}" in found[importer]


def test_the_standard_library_is_not_mistaken_for_a_sibling(repo, memory):
    repo.write({"app/__init__.py": "", "app/json.py": "", "app/main.py": "import json"})
    assert memory.impact("app/json.py").files == []


def case(name, files, expected):
    """The first file is the importer."""
    return pytest.param(files, expected.split(), id=name)


GO_MOD = {"go.mod": "module example.com/m\n"}
CASES = [
    case(
        "python: a re-export reaches the package and the definition",
        {
            "app.py": "from web import Route",
            "web/__init__.py": "from .routes import Route\nfrom .pages import Page",
            "web/routes.py": "class Route: ...",
            "web/pages.py": "class Page: ...",
        },
        "web/__init__.py web/routes.py",
    ),
    case(
        "python: an attribute of a module, through a wildcard",
        {
            "app.py": "import web\nKIND = web.Route",
            "web/__init__.py": "from .routes import *",
            "web/routes.py": "class Route: ...",
        },
        "web/__init__.py web/routes.py",
    ),
    case(
        "python: re-exports that go round in a circle",
        {"a.py": "from b import f", "b.py": "from c import f", "c.py": "from b import f"},
        "b.py",
    ),
    case(
        "typescript: a barrel",
        {
            "app.ts": "import { Knob as K } from './ui'",
            "ui/index.ts": "export * from './all'; export * from './dial'",
            "ui/all.ts": "export { default as Knob } from './knob'",
            "ui/knob.ts": "export default class Knob {}",
            "ui/dial.ts": "export class Dial {}",
        },
        "ui/index.ts ui/knob.ts",
    ),
    case(
        "typescript: paths and baseUrl, inherited from a file with comments",
        {
            "web/src/app.ts": "import '@/db'; import 'src/log'",
            "web/tsconfig.json": '{"extends": "../base", /* a comment */}',
            "base.json": '{"compilerOptions": { // "x"\n'
            '"baseUrl": "web", "paths": {"@/*": ["none/*", "src/lib/*"],},}}',
            "web/src/lib/db.ts": "",
            "web/src/log/index.ts": "",
        },
        "web/src/lib/db.ts web/src/log/index.ts",
    ),
    case(
        "typescript: broken and circular settings say nothing",
        {
            "app.ts": "import 'db'; import './log'",
            "tsconfig.json": '{"extends": ["./tsconfig", 1], "compilerOptions": {"paths": []}}',
            "package.json": "{",
            "log.ts": "",
        },
        "log.ts",
    ),
    case(
        "javascript: workspace packages and private names",
        {
            "apps/web/app.js": "import '@shop/ui'; import '@shop/ui/knob'; import '#db'",
            "apps/web/package.json": '{"imports": {"#db": "./db.js"}}',
            "apps/web/db.js": "",
            "ui/package.json": '{"name": "@shop/ui", "exports": '
            '{".": {"import": "./dist/main.js"}, "./*": "./src/parts/*.js"}}',
            "ui/src/main.ts": "",
            "ui/src/parts/knob.js": "",
        },
        "apps/web/db.js ui/src/main.ts ui/src/parts/knob.js",
    ),
    case(
        "go: only the files that define what is used",
        {
            "main.go": 'package main\nimport "example.com/m/go-db"\n'
            "func f(db *db.Pool, unused int) { g(Row{Size: limit}, unused) }\n",
            "limit.go": "package main\nconst limit = 1\n",
            "other.go": "package main\nvar unused, Size, Pool int\n",
            "go-db/a.go": "package db\nfunc Other() {}\n",
            "go-db/pool.go": "package db\ntype Pool struct{}\n",
            **GO_MOD,
        },
        "go-db/pool.go limit.go",
    ),
    case(
        "go: an import for its side effects",
        {
            "main.go": 'package main\nimport _ "example.com/m/db"\n',
            "db/a.go": "package db\n",
            "db/a_test.go": "package db\n",
            **GO_MOD,
        },
        "db/a.go",
    ),
    case(
        "rust: mod, crate, super and pub use",
        {
            "src/net/tcp.rs": "mod frame; use crate::{Level, log::{self}}; use super::*;",
            "src/net/tcp/frame.rs": "",
            "src/net/mod.rs": "mod tcp;",
            "src/lib.rs": "mod net; mod log; mod level; pub use level::Level;",
            "src/log.rs": "",
            "src/level.rs": "pub enum Level {}",
        },
        "src/level.rs src/lib.rs src/log.rs src/net/mod.rs src/net/tcp/frame.rs",
    ),
    case(
        "rust: another crate, and super in an inline module",
        {
            "cli/src/run.rs": "fn f(_: shop_core::db::Pool) {} mod tests { use super::*; }",
            "cli/src/main.rs": "mod run;",
            "core/Cargo.toml": '[package]\nname = "shop-core"',
            "core/src/lib.rs": "pub mod db;",
            "core/src/db.rs": "pub struct Pool;",
        },
        "core/src/db.rs",
    ),
    case(
        "java: its own package, a class, a wildcard and a static member",
        {
            "test/shop/CartTest.java": "package shop; import db.Pool; import ui.*;"
            "import static util.Text.trim; class CartTest { Cart cart; Knob knob; }",
            "main/shop/Cart.java": "package shop; class Cart {}",
            "main/other/Cart.java": "package other; class Cart {}",
            "main/db/Pool.java": "package db; class Pool {}",
            "main/ui/Knob.java": "package ui; class Knob {}",
            "main/ui/Dial.java": "package ui; class Dial {}",
            "main/util/Text.java": "package util; class Text { static void trim() {} }",
        },
        "main/db/Pool.java main/shop/Cart.java main/ui/Knob.java main/util/Text.java",
    ),
    case(
        "c: beside the file, on a search path, and not the system's",
        {
            "src/a.c": '#include "a.h"\n#include "../b.h"\n#include <shop/db.h>\n#include <time.h>\n',
            "src/a.h": "",
            "a.h": "",
            "b.h": "",
            "include/shop/db.h": "",
            "src/time.h": "",
        },
        "b.h include/shop/db.h src/a.h",
    ),
]


@pytest.mark.parametrize(("files", "expected"), CASES)
def test_imports_reach_exactly_these_files(repo, files, expected):
    repo.write(files)
    assert indexed(repo)[next(iter(files))].wiring.imports == expected


@pytest.mark.parametrize(
    ("path", "source", "library"),
    [
        ("a.py", "import os, httpx.auth", "httpx"),
        ("a.ts", "import 'fs'; import '@scope/ui/knob'", "@scope/ui"),
        ("a.go", 'package a\nimport ("fmt"; "example.com/who/cobra/v2")\n', "cobra"),
        ("a.rs", "use std::io; use serde::Serialize; mod gone;", "serde"),
        ("A.java", "import java.util.List; import org.junit.Test;", "junit"),
        ("a.c", "#include <sys/stat.h>\n#include <curl/curl.h>\n", "curl"),
    ],
)
def test_an_import_of_no_file_names_a_library(repo, path, source, library):
    repo.write({path: source})
    assert indexed(repo)[path].wiring.libraries == [library]
