"""`yaad graph`: a subgraph as a diagram."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import typer

from yaad.cli.application import CURATING, Report, command
from yaad.cli.markdown import mermaid_label
from yaad.cli.options import Id
from yaad.config.extras import require_extra
from yaad.engine import Yaad
from yaad.model.records import Memory, Subgraph
from yaad.text.descriptions import labels, one_line, short

_DOUBT_COLOURS = {"refuted": "#d1242f", "doubtful": "#bf8700"}


class Format(StrEnum):
    mermaid = "mermaid"
    dot = "dot"
    html = "html"


@command(CURATING)
def graph(
    memory: Yaad,
    id: Id,
    depth: Annotated[int, typer.Option(help="Links to follow.")] = 2,
    format: Annotated[Format, typer.Option(help="The diagram's language.")] = Format.mermaid,
) -> Report:
    """Draw the memories around one, their links, and the code that they are tied to."""
    found = memory.subgraph(id, depth=depth)
    draw = {Format.mermaid: _mermaid, Format.dot: _dot, Format.html: _html}[format]
    return Report(found, lambda: print("\n".join(draw(found))))


def _mermaid(found: Subgraph) -> Iterator[str]:
    yield "flowchart LR"
    for memory in found.memories:
        style = f":::{memory.severity}" if memory.severity in _DOUBT_COLOURS else ""
        label = "<br>".join(map(mermaid_label, _caption(memory)))
        yield f'    m{memory.id}["{label}"]{style}'
    for target, name in _code(found).items():
        yield f'    {name}[/"{mermaid_label(target)}"/]'
    for source, label, target, is_anchor in _edges(found):
        yield f'    {source} {"-.->" if is_anchor else "-->"}|"{mermaid_label(label)}"| {target}'
    for severity, colour in _DOUBT_COLOURS.items():
        yield f"    classDef {severity} stroke:{colour},stroke-width:3px"


def _dot(found: Subgraph) -> Iterator[str]:
    yield "digraph yaad {"
    yield "    rankdir=LR;"
    yield "    node [shape=box, style=rounded];"
    for memory in found.memories:
        colour = _DOUBT_COLOURS.get(memory.severity or "")
        style = f', color="{colour}", penwidth=3' if colour else ""
        yield f"    m{memory.id} [label={_quoted(*_caption(memory))}{style}];"
    for target, name in _code(found).items():
        yield f"    {name} [label={_quoted(target)}, shape=note];"
    for source, label, target, is_anchor in _edges(found):
        style = ", style=dashed" if is_anchor else ""
        yield f"    {source} -> {target} [label={_quoted(label)}{style}];"
    yield "}"


def _html(found: Subgraph) -> Iterator[str]:
    require_extra("web", "networkx")
    from yaad.web.explorer.standalone import as_html

    yield as_html(found)


def _caption(memory: Memory) -> tuple[str, str]:
    return f"{short(memory.id)} {', '.join([memory.kind, *labels(memory)])}", memory.text


def _code(found: Subgraph) -> dict[str, str]:
    """A node's name for each anchored file or symbol."""
    targets = dict.fromkeys(anchor.target for each in found.memories for anchor in each.anchors)
    return {target: f"c{number}" for number, target in enumerate(targets)}


def _edges(found: Subgraph) -> Iterator[tuple[str, str, str, bool]]:
    for link in found.links:
        yield f"m{link.source}", link.label or link.relation, f"m{link.target}", False
    code = _code(found)
    for memory in found.memories:
        for anchor in memory.anchors:
            label = anchor.state if anchor.change else "about"
            yield f"m{memory.id}", label, code[anchor.target], True


def _quoted(*lines: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"{}"'.format("\\n".join(one_line(line, 90).translate(escapes) for line in lines))
