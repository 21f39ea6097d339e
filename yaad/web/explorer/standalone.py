"""A graph as one HTML file, which draws itself with the explorer's code and needs no server."""

import json
import re
from base64 import b64encode
from dataclasses import asdict
from hashlib import sha256

from yaad.model.limits import check_size
from yaad.model.records import Subgraph
from yaad.model.relations import Link
from yaad.recall.neighbourhood import FILE, Neighbourhood
from yaad.web.explorer import STATIC
from yaad.web.explorer.picture import picture

_MODULES = ("dom.js", "viewport.js", "drawing.js", "standalone.js")  # each after those it imports
_STYLES = ("theme.css", "drawing.css")
_NODES = 400  # from 500, networkx needs SciPy


def as_html(subgraph: Subgraph) -> str:
    ties = sorted({(m.id, anchor.path) for m in subgraph.memories for anchor in m.anchors})
    files = sorted({path for _, path in ties})
    links = [*subgraph.links, *(Link(id, "touches", FILE + path) for id, path in ties)]
    size = len(subgraph.memories)
    check_size(
        "nodes to draw", size + len(files), _NODES, "Give a smaller --depth, or --format dot"
    )
    found = Neighbourhood(subgraph.memories, files, links, unseen={}, total=size)
    script = re.sub(r"(?m)^import .*\n", "", _joined(_MODULES))
    style = _joined(_STYLES)
    data = json.dumps(asdict(picture(found))).replace("<", "\\u003c")  # so no text ends the element
    policy = f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width">
<title>yaad graph</title>
<style>{style}</style>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</html>"""


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
