"""The async facade, the loop helpers and the examples."""

import asyncio
import inspect
import runpy
import threading
from pathlib import Path

import pytest
from support import texts

from yaad import AsyncYaad, NotFound, Yaad
from yaad.hosts.loop import format_for_prompt, should_recall, should_reflect
from yaad.text.budget import count_tokens

ROOT = Path(__file__).parents[2]
PRINTED = {
    "async_memory": "rounded half up",
    "tool_calling": "rounded half up",
    "agent_loop": "Always round invoices half up",
    "langgraph_nodes": "I prefer invoices as PDF",
    "langgraph_tools": "Invoices go by post",
    "langgraph_store": "Wants invoices as PDF",
}


@pytest.mark.parametrize("name", PRINTED)
def test_an_example_runs_and_is_in_the_manual(name, repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.root)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert PRINTED[name] in capsys.readouterr().out
    assert f"examples/{name}.py" in (ROOT / "docs" / "library.md").read_text()


def test_the_async_facade_has_every_method(memory):
    facade = AsyncYaad(memory)
    for name, _ in inspect.getmembers(Yaad, callable):
        if not name.startswith("_") and name != "batch":
            assert inspect.iscoroutinefunction(getattr(AsyncYaad, name)), name
            assert inspect.signature(getattr(facade, name)) == inspect.signature(
                getattr(memory, name)
            )
    assert not hasattr(facade, "nothing")


def test_async_calls_leave_the_loop_free(repo):
    loop_ran = threading.Event()

    def embed(batch):
        assert loop_ran.wait(30)
        return [[1.0, 0.0] for _ in batch]

    async def work():
        async with await AsyncYaad.open(repo.root, embedder=embed, embedder_name="x") as memory:
            async with memory.batch():
                asyncio.get_running_loop().call_later(0.05, loop_ran.set)
                await asyncio.gather(*(memory.remember(f"Note {n}") for n in range(3)))
            with pytest.raises(NotFound):
                await memory.get("nothing")
            return await memory.recall("note")

    found = asyncio.run(work())
    assert sorted(texts(found)) == ["Note 0", "Note 1", "Note 2"] and found.notes == []
    assert len(repo.json("list")) == 3  # the batch gave the store up


@pytest.mark.parametrize(
    ("message", "history", "expected"),
    [
        ("Fix the retry loop", [], True),
        ("Thanks, go ahead", [], False),
        ("Fix the retry loop again", ["The retry loop is wrong"], False),
        ("Now the invoice rounding", ["The retry loop is wrong"], True),
        ("Fix the retry loop like last time", ["Fix the retry loop like so"], True),
        ("上次的重试", ["上次的重试"], True),
    ],
)
def test_when_to_recall(message, history, expected):
    assert should_recall(message, history) is expected


@pytest.mark.parametrize(
    ("message", "turns", "expected"),
    [
        ("From now on, use tabs", 0, True),
        ("我喜欢简短的回答", 0, True),
        ("Never mind", 0, False),
        ("What do I prefer?", 0, False),
        ("Run the tests", 5, False),
        ("Run the tests", 6, True),
    ],
)
def test_when_to_reflect(message, turns, expected):
    assert should_reflect(message, turns) is expected


def test_text_for_a_prompt_keeps_to_its_budget(memory):
    memory.remember_many({"text": f"发票按第{n}条规则四舍五入"} for n in range(20))
    text = format_for_prompt(memory.memories(), budget=150)
    assert 0 < text.count("发票") < 20 and count_tokens(text) <= 150
    assert format_for_prompt(memory.memories(), budget=5) == format_for_prompt([]) == ""


def test_an_async_watch_leaves_the_loop_free_and_ends_when_cancelled(memory, tmp_path):
    async def work():
        facade, written = AsyncYaad(memory), asyncio.Queue()

        async def watch():
            async for synced in await facade.watch_vault(tmp_path / "vault", interval=0.01):
                written.put_nowait(synced.written)

        watching = asyncio.create_task(watch())
        await written.get()
        await facade.remember("Keys expire hourly")
        assert await written.get() == ["fact/Keys expire hourly.md"]
        watching.cancel()

    asyncio.run(work())  # which waits for every worker thread
