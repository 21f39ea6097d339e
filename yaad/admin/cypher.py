"""The owner's own Cypher. A read-only handle still lets it touch files and the network."""

import re
from collections.abc import Mapping
from typing import Any

from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import update_marks
from yaad.graph.projection import Projection
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput
from yaad.model.limits import QUERY_CHARACTERS

_QUOTED_OR_COMMENT = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\r\n]*|/\*.*?\*/"""
    r"""|((?:['"`]|/\*).*)""",  # what is never closed stays in view
    re.DOTALL,
)
_READS = re.compile(r"\s*(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN|CALL)\b", re.IGNORECASE)
_REACHES_OUT = re.compile(
    r"LOAD\s+(?:FROM|WITH)\b|CALL\b(?!\s+(?:show_tables|table_info|show_connection)\s*\()|;\s*\S",
    re.IGNORECASE,
)


def query(
    projection: Projection, assessor: Assessor, cypher: str, parameters: Mapping[str, object]
) -> list[dict[str, Any]]:
    cypher = check_text("query", cypher, QUERY_CHARACTERS)
    bare = _QUOTED_OR_COMMENT.sub(r" \1", cypher)
    if not _READS.match(bare) or _REACHES_OUT.search(bare):
        raise InvalidInput("Only one query that reads the graph is allowed. Begin it with MATCH.")
    update_marks(projection, assessor)
    return projection.read(lambda view: view.graph.ask(cypher, parameters))
