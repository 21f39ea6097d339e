"""How right the code graph is: `python benchmarks/wiring.py PATH`.

PATH is a clone or an unpacked sdist, and is only read. Needs `pip install grimp jedi`.
Python's imports are compared with grimp's, and a seeded sample of its calls with jedi's answers.
For a language with no such judge, `--read .kt --sample 50` prints seeded edges beside their code.
"""

import argparse
import ast
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from yaad.code.checkout import Checkout
from yaad.code.git import Git
from yaad.code.indexer import refresh
from yaad.model.outline import Definition, Use, short_name
from yaad.model.progress import silent
from yaad.store.code_index import CodeIndex, IndexedFile

Files = dict[str, IndexedFile]


def index_files(root: Path) -> Files:
    checkout = Checkout(Git(root, root / ".git" if (root / ".git").is_dir() else None))
    with tempfile.TemporaryDirectory() as folder:
        index = CodeIndex(Path(folder), timeout=10)
        refresh(checkout, index, silent)
        return index.files(index.paths())


def compare_imports(root: Path, files: Files, package: Path, verbose: bool) -> None:
    import grimp

    def path_of(module: str) -> str:
        stem = (package.parent / module.replace(".", "/")).as_posix()
        return f"{stem}/__init__.py" if f"{stem}/__init__.py" in files else f"{stem}.py"

    sys.path.insert(0, str(root / package.parent))
    graph = grimp.build_graph(package.name, cache_dir=None)
    expected = {
        (path_of(module), path_of(imported))
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module) - {module}
    }
    missed = sorted(edge for edge in expected if edge[1] not in files[edge[0]].wiring.imports)
    print(
        f"{package}: found {share(len(expected) - len(missed), len(expected))} of grimp's imports"
    )
    for importer, imported in missed if verbose else ():
        print(f"  missed: {importer} -> {imported}")


class Jedi:
    def __init__(self, root: Path, files: Files, packages: list[Path]) -> None:
        import jedi

        self._root, self._files = root, files
        folders = [str(root / package.parent) for package in packages]
        project = jedi.Project(root, added_sys_path=folders)
        self._script = lambda path: jedi.Script(
            path=root / path, project=project, environment=jedi.InterpreterEnvironment()
        )

    def verdict(self, path: str, call: Use) -> str:
        """Right if a call in the source leads to the callee; undecided if jedi cannot follow it."""
        script = self._script(path)
        source, callee = self._definition(path, call.source), self._definition(call.path, call.name)
        name = short_name(call.name)
        verdict = "undecided"
        for written, line, column in call_sites(self._root / path, source):
            try:
                answers = script.goto(line, column, follow_imports=True) + script.infer(
                    line, column
                )
            except Exception:  # jedi fails in many ways on code that it cannot model
                continue
            if any(self._is(each, call.path, callee) for each in answers):
                return "right"
            if written == name and any(each.type in ("function", "class") for each in answers):
                verdict = "wrong"
        return verdict

    def _definition(self, path: str, name: str) -> Definition:
        return next(each for each in self._files[path].outline.definitions if each.name == name)

    def _is(self, answer, path: str, definition: Definition) -> bool:
        return (
            answer.module_path == self._root / path
            and answer.name == short_name(definition.name)
            and definition.line <= (answer.line or 0) <= definition.end_line
        )


def call_sites(file: Path, source: Definition) -> list[tuple[str, int, int]]:
    """The name and the position of each thing that is called, or decorates, in a definition."""
    sites = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        callees = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", ())
        for callee in callees:
            name = getattr(callee, "attr", None) or getattr(callee, "id", None)
            if name and source.line <= callee.end_lineno <= source.end_line:
                sites.append((name, callee.end_lineno, callee.end_col_offset - 1))
    return sites


def compare_calls(jedi: Jedi, files: Files, sample: int, seed: int, verbose: bool) -> None:
    python = sorted(path for path in files if path.endswith(".py"))
    calls = [(path, call) for path in python for call in files[path].wiring.calls if call.source]
    for label, guessed in (("resolved", False), ("guessed", True)):
        population = [(path, call) for path, call in calls if call.guessed == guessed]
        chosen = sorted(random.Random(seed).sample(population, min(sample, len(population))))
        verdicts = {each: jedi.verdict(*each) for each in chosen}
        counts = Counter(verdicts.values())
        print(
            f"{label}: {share(len(population), len(calls))} of calls; "
            f"precision {share(counts['right'], counts['right'] + counts['wrong'])}; "
            f"jedi undecided on {share(counts['undecided'], len(chosen))}"
        )
        for (path, call), verdict in verdicts.items():
            if verbose and verdict != "right":
                print(f"  {verdict}: {path}::{call.source} -> {call.path}::{call.name}")


def print_sample(root: Path, files: Files, ending: str, sample: int, seed: int) -> None:
    """Edges of every kind, guesses included, each with the lines that name its far end."""
    edges = []
    for path, file in sorted(files.items()):
        if path.endswith(ending):
            edges += [(path, "Imports", Use("", each, "", False)) for each in file.wiring.imports]
            edges += [(path, kind, use) for kind, uses in file.wiring.edges.items() for use in uses]
    print(Counter(kind + "?" * use.guessed for _, kind, use in edges))
    for path, kind, use in random.Random(seed).sample(edges, min(sample, len(edges))):
        lines = (root / path).read_text(errors="replace").splitlines()
        far = files[use.path].outline.definitions
        for each in files[path].outline.definitions:
            if each.name == use.source:
                lines = lines[each.line - 1 : each.end_line]
        names = [short_name(use.name)] if use.name else [Path(use.path).stem]
        names += [] if use.name else [short_name(each.name) for each in far]
        shown = [
            line.strip()[:110]
            for name in names
            for line in lines
            if re.search(rf"\b{re.escape(name)}\b", line)
        ]
        print(f"{Path(path).name}:{use.source} {kind}{'?' * use.guessed} {use.path}:{use.name}")
        print("".join(f"    {line}\n" for line in shown[:2]), end="")


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part}/{whole})" if whole else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--sample", type=int, default=300, help="calls of each kind to check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="list each disagreement")
    parser.add_argument("--read", metavar="ENDING", help="print the edges from such files")
    options = parser.parse_args()
    root = options.path.resolve()
    files = index_files(root)
    if options.read:
        print_sample(root, files, options.read, options.sample, options.seed)
        return
    inits = sorted([*root.glob("*/__init__.py"), *root.glob("src/*/__init__.py")])
    packages = [init.parent.relative_to(root) for init in inits if init.parent.name != "tests"]
    for package in packages:
        compare_imports(root, files, package, options.verbose)
    if packages:
        jedi = Jedi(root, files, packages)
        compare_calls(jedi, files, options.sample, options.seed, options.verbose)


if __name__ == "__main__":
    main()
