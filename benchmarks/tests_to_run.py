"""How well `impact` lists the tests that execute a function, judged by coverage.

python benchmarks/tests_to_run.py CLONE [CLONE ...]

Each clone holds the `.coverage` of `pytest --cov=PACKAGE --cov-context=test`. Needs `coverage`.
Every function outside the tests whose body some test executes is asked about.
"""

import argparse
import ast
import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from coverage import CoverageData

from yaad import Yaad
from yaad.code.checkout import is_test


def functions(node, scope=""):
    """Each qualified name with the lines of its body, less those that run when it is defined."""
    for child in ast.iter_child_nodes(node):
        name = scope
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            name = f"{scope}.{child.name}".lstrip(".")
            if not isinstance(child, ast.ClassDef):
                yield name, range(max(child.body[0].lineno, child.lineno + 1), child.end_lineno + 1)
        yield from functions(child, name)


def executed(root):
    """The test files that execute each function."""
    data = CoverageData(root / ".coverage")
    data.read()
    found = defaultdict(set)
    for file in map(Path, sorted(data.measured_files())):
        path = file.relative_to(root).as_posix()
        contexts = data.contexts_by_lineno(str(file))
        for name, lines in () if is_test(path) else functions(ast.parse(file.read_bytes())):
            tests = {each.partition("::")[0] for line in lines for each in contexts.get(line, ())}
            found[f"{path}::{name}"] |= tests - {""}
    return {target: tests for target, tests in found.items() if tests}


def report(name, truth, listed):
    suite = set().union(*truth.values())
    found = {target: len(tests.intersection(listed[target])) for target, tests in truth.items()}
    running, named = sum(map(len, truth.values())), sum(map(len, listed.values()))
    ratios = [len(listed[target]) / len(tests) for target, tests in truth.items()]
    first = mean(bool(tests.intersection(listed[target][:1])) for target, tests in truth.items())
    print(
        f"{name}: {len(truth)} functions, {len(suite)} test files\n"
        f"  found {sum(found.values()) / running:.1%} in all, "
        f"{mean(found[each] / len(truth[each]) for each in truth):.1%} by function\n"
        f"  listed {named / running:.3f} times those that execute it in all; "
        f"by function, median {median(ratios):.2f} and mean {mean(ratios):.2f}\n"
        f"  that is {named / len(truth) / len(suite):.0%} of the suite; the first executes it for {first:.0%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    with tempfile.TemporaryDirectory() as home:
        os.environ["YAAD_HOME"] = home
        for clone in parser.parse_args().clones:
            truth = executed(clone.resolve())
            with Yaad.open(clone).batch() as memory:
                report(clone.name, truth, {each: memory.impact(each).tests for each in truth})


if __name__ == "__main__":
    main()
