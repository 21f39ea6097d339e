"""Reads an import from a query's match.

A query marks the statement `@import`, with its `@import.module`, `@import.name` and
`@import.alias`. `@import.default` is an alias of the name `default`, and `@import.main` a name
whose alias that is. `@import.all` takes every name of a module, `@import.beside` says that its path
starts from this file, and `@import.global` that it holds in every file. `@import.tree` is a Rust
path, and `@import.clauses` a Scala statement.
"""

import re
from collections.abc import Callable, Iterator

from yaad.code.nodes import Captures, Node
from yaad.model.outline import EVERYWHERE, Import

_PARTS = ("import.module", "import.name", "import.alias", "import.default", "import.main")
_CLAUSE = re.compile(r"(?<![\w.])([\w.]+)\.(?:\{([^}]*)|(\*|\w+(?: as \w+)?))")


def read_imports(captures: Captures, text: Callable[[Node], str], scope: str) -> list[Import]:
    if "import.tree" in captures:
        return list(_flatten(captures["import.tree"][0], text, scope))
    if "import.clauses" in captures:
        return list(_clauses(text(captures["import.clauses"][0]), scope))
    module, name, alias, default, main = (
        text(captures[label][0]) if label in captures else "" for label in _PARTS
    )
    if default:
        name, alias = "default", default
    elif main:
        name, alias = main, "default"
    if "import.beside" in captures:
        module = f"./{module.lstrip('/')}"
    if "import.global" in captures:
        scope = EVERYWHERE
    return [Import(module, "*" if "import.all" in captures else name, alias, scope)]


def _flatten(tree: Node, text: Callable[[Node], str], scope: str) -> Iterator[Import]:
    """`a::{self, b as c, d::*}` is three imports."""
    pending: list[tuple[list[str], Node]] = [([], tree)]
    while pending:
        prefix, node = pending.pop()
        if node.type == "use_list":
            items = [each for each in node.named_children if "comment" not in each.type]
            pending += [(prefix, item) for item in reversed(items)]
            continue
        path = node.child_by_field_name("path") if node.type != "scoped_identifier" else None
        written = text(path or node) if path or node.type != "scoped_use_list" else ""
        steps = [*prefix, *filter(None, map(str.strip, written.split("::")))]
        if items_node := node.child_by_field_name("list"):
            pending.append((steps, items_node))
        elif steps:
            if len(steps) > 1 and steps[-1] == "self":
                steps.pop()
            alias = node.child_by_field_name("alias")
            module, name = (steps[:-1], steps[-1]) if len(steps) > 1 else (steps, "")
            yield Import("::".join(module), name, text(alias) if alias else "", scope)


def _clauses(statement: str, scope: str) -> Iterator[Import]:
    """`import a.B, c.{D => E, _}` is three imports."""
    for module, several, one in _CLAUSE.findall(statement.replace("`", "")):
        for name, *renaming in filter(None, map(str.split, (several or one).split(","))):
            if name in ("_", "*", "given"):
                yield Import(module, "*", "", scope)
            elif renaming[-1:] != ["_"]:
                yield Import(module, name, "".join(renaming[-1:]), scope)
