import pytest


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
