import json

import pytest
from wired import indexed

MONEY = "export function money(n: number) { return n.toFixed(2) }\n"
CART = """<template>
  <!-- <script>import './gone'</script> -->
  <cart-line>{{ total() }}</cart-line>
</template>
<script setup lang="ts" generic="T extends Array<number>">
import { money } from './money'
import CartLine from './CartLine.vue'
function total() {
  return money(1)
}
</script>
"""


def notebook(*cells, language="python"):
    return json.dumps(
        {
            "cells": [
                {"cell_type": kind, "source": code.splitlines(keepends=True)}
                for kind, code in cells
            ],
            "metadata": {"kernelspec": {"language": language}},
        },
        indent=1,
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", ["Cart.vue", "Cart.svelte"])
def test_a_components_script_is_read_where_it_stands(repo, path, newline):
    others = {"money.ts": MONEY, "gone.ts": "", "CartLine.vue": "<template />"}
    repo.write({path: CART.replace("\n", newline), **others})
    file = indexed(repo)[path]
    assert [(each.name, each.line, each.end_line) for each in file.outline.definitions] == [
        ("total", 8, 10)
    ]
    assert file.wiring.imports == ["CartLine.vue", "money.ts"]
    assert [(use.source, use.name) for use in file.wiring.calls] == [("total", "money")]


def test_a_notebooks_python_cells_are_read_past_their_magics(repo):
    text = notebook(
        ("markdown", "import prose"),
        ("code", "%%bash\nimport shell"),
        ("code", "!pip install x\n%matplotlib inline\nfrom lib import load"),
        ("code", "def plot():\n    %time load()\n"),
    )
    repo.write({"study.ipynb": text, "lib.py": "def load(): ...", "prose.py": "", "shell.py": ""})
    file = indexed(repo)["study.ipynb"]
    (plot,) = file.outline.definitions
    assert "def plot" in text.splitlines()[plot.line - 1]
    assert file.wiring.imports == ["lib.py"]
    assert [(use.source, use.name) for use in file.wiring.calls] == [("plot", "load")]


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("a.ipynb", "<<<<<<< HEAD\n{}", "not a notebook"),
        ("a.ipynb", "[1]", "not a notebook"),
        ("a.ipynb", notebook(("code", "x <- 1"), language="R"), "in another language"),
        ("a.vue", '<script lang="coffee">f = -> 1</script>', "in another language"),
    ],
)
def test_what_holds_no_known_script_is_skipped_and_can_be_anchored(
    repo, memory, path, text, reason
):
    repo.write({path: text})
    assert memory.index().skipped == {reason: 1}
    assert memory.remember("Kept as it is", about=[path]).memory.freshness == "fresh"


def test_a_whole_component_is_compared_as_text_and_its_function_as_code(repo, memory):
    repo.commit({"Cart.vue": CART})
    whole = memory.remember("Lines are listed", about=["Cart.vue"]).memory
    memory.remember("It is formatted", about=["Cart.vue::total"])
    repo.edit("Cart.vue", "{{ total() }}", "Sum:\n{{ total() }}")
    assert [each.id for each in memory.stale()] == [whole.id]
    assert memory.impact(diff="HEAD").targets == ["Cart.vue"]
    assert memory.search_code("sum")[0].path == "Cart.vue"
