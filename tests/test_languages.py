import pytest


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
