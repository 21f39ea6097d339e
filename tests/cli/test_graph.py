"""`yaad graph`."""

import pytest
from typer.testing import CliRunner

from yaad.cli import app


@pytest.fixture
def draw(shop, memory, monkeypatch):
    """Draws a stale decision, and its effect. Their ids are shown as A and B."""
    a = memory.remember("Three tries", kind="decision", about=["shop/client.py::send"]).memory.id
    b = memory.remember('Say "no" <b>\n&amp; \\N"]', kind="fact").memory.id
    memory.link(a, "led_to", b)
    shop.edit("shop/client.py", "range(3)", "range(5)")
    monkeypatch.chdir(shop.root)

    def run(*arguments):
        shown = CliRunner().invoke(app, ["graph", a, *arguments], catch_exceptions=False).stdout
        for id, name in ((a, "A"), (b, "B"), (a[:8], "A"), (b[:8], "B")):
            shown = shown.replace(id, name)
        return [line.strip() for line in shown.splitlines()]

    return run


def test_mermaid(draw):
    assert draw()[:6] == [
        "flowchart LR",
        'mA["A decision, refuted<br>Three tries"]:::refuted',
        'mB["B fact, doubtful<br>Say #34;no#34; #60;b#62; #38;amp; #92;N#34;]"]:::doubtful',
        'c0[/"shop/client.py::send"/]',
        'mA -->|"led_to"| mB',
        'mA -.->|"changed"| c0',
    ]
    assert "mB" not in "".join(draw("--depth", "0"))


def test_dot(draw):
    assert draw("--format", "dot")[3:] == [
        r'mA [label="A decision, refuted\nThree tries", color="#d1242f", penwidth=3];',
        r'mB [label="B fact, doubtful\nSay \"no\" <b> &amp;amp; \\N\"]", color="#bf8700", penwidth=3];',
        'c0 [label="shop/client.py::send", shape=note];',
        'mA -> mB [label="led_to"];',
        'mA -> c0 [label="changed", style=dashed];',
        "}",
    ]
