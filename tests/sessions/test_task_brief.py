import re

import pytest
from support import files_containing

from yaad import Yaad
from yaad.engine import Backstage

TASK = "Make refunds wait for the ledger export"


@pytest.fixture
def refunds(shop):
    code = "def refund(order):\n    return ledger_export(order, days={})\n"
    shop.commit({"shop/refunds.py": code.format(3)}, "Add refunds")
    shop.commit({f"shop/part_{n}.py": f"def step_{n}():\n    pass\n" for n in range(12)}, "Split")
    return code


def test_pins_then_what_bears_on_the_task_and_nothing_else(memory):
    others = [f"Decision number {n} about the layout" for n in range(30)]
    memory.remember_many([{"text": each, "kind": "convention"} for each in others])
    ids = [
        memory.remember(text, kind=kind, pinned=kind == "fact").memory.id
        for text, kind in [
            ("Never push on Fridays", "fact"),
            ("Refunds that skip the ledger export are paid twice", "bug"),
            ("The ledger export runs nightly", "convention"),
        ]
    ]
    brief = memory.context(task=TASK)
    assert (brief.ids, brief.left_out, brief.omitted) == (ids, [], 30)
    assert re.findall(r"\((\w{8})", brief.text) == [id[:8] for id in ids]
    small = memory.context(task=TASK, budget=115)
    assert (small.ids, small.left_out) == (ids[:2], ids[2:])


def test_meaning_finds_what_shares_no_word(model, memory):
    found = memory.remember("Customers get their money back within five days").memory.id
    memory.remember("The logo is teal")
    assert memory.context(task="Speed up refund payments to buyers").ids == [found]


def test_a_warning_is_never_cut_and_no_absent_id_is_cited(shop, refunds, memory):
    notes = [f"Refunds wait for the ledger export in region {n}x" for n in range(20)]
    memory.remember_many([{"text": each} for each in notes])
    false = memory.remember("refund() allows 3 days", about=["shop/refunds.py::refund"]).memory.id
    task = memory.remember("Make refunds wait for the ledger", kind="task").memory.id
    memory.link(task, "depends_on", memory.remember("Hire an auditor", kind="task").memory.id)
    shop.commit({"shop/refunds.py": refunds.format(5)})
    for budget in (110, 140, 200, 300, 500, None):
        for brief in (memory.context(budget=budget), memory.context(task=TASK, budget=budget)):
            assert {*re.findall(r"\b[0-9a-f]{8}\b", brief.text)} == {id[:8] for id in brief.ids}
            assert brief.tokens <= (budget or 2000)
        assert false in brief.ids
    assert "3 is now 5" in brief.text


def test_it_says_where_to_start_and_which_commits_were_alike(shop, refunds, memory):
    token = "ghp_" + "a1B2" * 9
    shop.commit({"tests/test_refunds.py": "def test_refund_ledger_export():\n    pass\n"}, "Test")
    like = shop.commit(
        {"shop/part_7.py": "def step_7():\n    return 1\n"}, f"Delay payouts {token}"
    )
    brief = memory.context(task=TASK)
    first = brief.files[0]
    assert (first.path, first.symbols, len(brief.files)) == ("shop/refunds.py", ["refund"], 10)
    assert "its path has refunds" in first.reasons and all(each.reasons for each in brief.files)
    assert "## Where to start\n- shop/refunds.py: refund (" in brief.text
    assert shop.json("context", "--task", TASK)["files"][0] == vars(first)

    shop.git("mv", "shop/part_7.py", "shop/bank.py")
    shop.commit()
    brief = memory.context(task="Delay payouts further")
    assert brief.files[0].path == "shop/bank.py"
    assert f"- {like[:7]} Delay payouts [redacted] (shop/bank.py)" in brief.text
    assert (memory.memories(), files_containing(token, shop.root / ".git/yaad")) == ([], [])

    shop.git("reset", "--hard", f"{like}~")
    assert "payouts" not in memory.context(task="Delay payouts further").text
    memory.remember("Payouts are slow in winter", about=["shop/part_3.py"])
    assert memory.context(task="Delay payouts further").files[0].path == "shop/part_3.py"
    assert memory.context(task=f"{TASK}, in ./deploy.yaml.").files[0].path == "deploy.yaml"


def test_imported_commits_do_not_bury_a_note(memory):
    reasons = "tax audits speed safety banks auditors Europe clarity".split()
    commits = [{"text": f"{TASK}\n\nFor {n}", "source": f"commit:{n}"} for n in reasons]
    memory.remember_many(commits)
    note = memory.remember("Refunds before the ledger export are paid twice").memory.id
    brief = memory.context(task=TASK)
    assert note in brief.ids and len(brief.ids) <= 4


def test_code_is_embedded_in_the_background(model, shop, refunds, memory):
    memory.set_up(hooks=False)
    Backstage(memory).prepare_code_search()
    steps = []
    with Yaad.open(shop.root, progress=lambda *step: steps.append(step)) as later:
        assert later.search_code("give the money back")[0].name == "refund"
    assert {what for what, *_ in steps} <= {"Indexing code"}


def test_no_code_goes_unasked_to_an_embedder_that_may_be_remote(shop, refunds):
    sent = []

    def embed(texts):
        sent.extend(texts)
        return [[1.0, 0.0] for _ in texts]

    with Yaad.open(shop.root, embedder=embed, embedder_name="theirs") as memory:
        memory.set_up(hooks=False)
        Backstage(memory).prepare_code_search()
        assert memory.context(task=TASK).files[0].path == "shop/refunds.py"
    assert set(sent) == {TASK}
