"""Reads a file as statements: the smallest pieces that a memory can be said to speak of.

A parameter, a keyword argument, an entry of a mapping and a setting are each one too. Comments,
docstrings, layout and type annotations are left out.
"""

import re
from dataclasses import dataclass, field
from functools import cache

from yaad.code.nodes import Node
from yaad.code.syntax import Syntax

_HOLDER = re.compile(
    r"block|body|statements|(statement|declaration|parameter|spec)_list|parameters|module|program"
    r"|_file|_unit|chunk|compound_statement|dictionary|^object$|^hash$|^then$|^else$"
)
_STATEMENT = re.compile(
    r"(_statement|_case|(else|elif|except|catch|finally)_clause|decorator|keyword_argument|pair"
    r"|keyed_element|match_arm|attribute_item|marker_annotation)$"
)
_STRING = re.compile(r"^(?!keyword_)(\w*string(_literal)?|char(acter)?_literal|heredoc_body)$")
_INTERPOLATION = re.compile(r"interpolat(ion|ed_expression)$|template_substitution|expansion$")
_COMMENT = re.compile(r"(?!keyword_)\w*comment|marginalia|line_continuation")
_ANNOTATIONS = {"python": "type", "typescript": "type_annotation", "tsx": "type_annotation"}
_LAYOUT = frozenset({",", ";", ":", "(", ")", "{", "}", "->", ""})
QUOTED = re.compile(r"""^[\w@$]{0,3}#*("{3}|'{3}|["'`])(.*)\1#*$""", re.DOTALL)

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|\d+(?:\.\d+)*\b|[\w-]*\w|[^\w\s]""")
_UNQUOTED = (".yaml", ".yml", ".ini", ".cfg", ".properties")
_BARE_VALUE = re.compile(r"""^([ -]*+[\w.-]++ ?[:=] *+)([^\s"'\[{#]++ [^"\\#]++)$""")
_HEADING = re.compile(r"\[.*\]$|#+ ")


@dataclass(eq=False, slots=True)
class Statement:
    """`tokens` and the lines are its own, not those of what it governs. A string keeps its `"`.

    `symbol` is the definition that it is in, less the name of the one that was read.
    """

    parent: "Statement | None" = None
    symbol: str = ""
    tokens: list[str] = field(default_factory=list)
    line: int = 0
    end_line: int = 0

    def take(self, token: str, line: int, end_line: int) -> None:
        self.tokens.append(token)
        self.line, self.end_line = self.line or line, end_line

    def lineage(self) -> list["Statement"]:
        """Those that govern it, nearest first."""
        found, above = [], self.parent
        while above:
            found += [above] if above.tokens else []
            above = above.parent
        return found


def of_code(syntax: Syntax, symbol: str | None = None) -> list[Statement]:
    sites = syntax.sites.get(symbol, []) if symbol else []
    roots = [node for site in sites for node in site.extent] if symbol else [syntax.root]
    owners = {
        node.id: site.name.removeprefix(symbol or "") or "."
        for name, sites in syntax.sites.items()
        if not symbol or f"{name}.".startswith(f"{symbol}.")
        for site in sites
        for node in site.statement
    }
    annotation = _ANNOTATIONS.get(syntax.language.name)
    found: list[Statement] = []
    pending = [(node, Statement(), True) for node in reversed(roots)]
    while pending:  # not recursive: trees can be deep
        node, statement, is_held = pending.pop()
        role = role_of(node.type)
        if role == "comment" or (node.type == annotation and node.is_named):
            continue
        if node.is_named and (is_held or role == "statement" or node.id in owners):
            if role == "string" and annotation == "type":
                continue  # a docstring
            found.append(statement := Statement(statement, owners.get(node.id, statement.symbol)))
        if role == "string" or not node.child_count:
            token = _string(syntax, node) if role == "string" else syntax.text(node).strip()
            if token not in _LAYOUT:
                statement.take(token, node.start_point[0] + 1, node.end_point[0] + 1)
            holes = [each for each in node.children if role_of(each.type) == "interpolation"]
            pending += [(hole, statement, False) for hole in reversed(holes)]
        else:
            pending += [(child, statement, role == "holder") for child in reversed(node.children)]
    return [each for each in found if each.tokens]


def of_text(path: str, lines: list[str]) -> list[Statement]:
    """A line, under its heading and the less indented lines above it. In JSON, a member."""
    found: list[Statement] = []
    above: list[tuple[int, Statement]] = []
    depth, is_json = 0, ".json" in path.lower()
    if path.lower().endswith(_UNQUOTED):
        lines = [_BARE_VALUE.sub(r'\1"\2"', line.rstrip()) for line in lines]
    for number, line in enumerate(lines, 1):
        for piece in _members(line) if is_json else [line]:
            tokens = _TOKEN.findall(piece)
            level = depth if is_json else len(piece) - len(piece.lstrip())
            level = -1 if not is_json and _HEADING.match(piece) else level
            depth += tokens.count("{") - tokens.count("}")
            if tokens := [each for each in tokens if each not in _LAYOUT and each != "'"]:
                while above and above[-1][0] >= level:
                    above.pop()
                found.append(Statement(above[-1][1] if above else None, "", tokens, number, number))
                above.append((level, found[-1]))
    return found


def _members(line: str) -> list[str]:
    return re.findall(r"""(?:"(?:[^"\\]|\\.)*+"?|[^",{}])*+[,{}]?""", line)


@cache
def role_of(kind: str) -> str:
    """A kind of node's: `comment`, `interpolation`, `string`, `holder`, `statement` or none."""
    if _COMMENT.fullmatch(kind):
        return "comment"
    if _INTERPOLATION.search(kind):
        return "interpolation"
    patterns = {"string": _STRING, "holder": _HOLDER, "statement": _STATEMENT}
    return next((role for role, pattern in patterns.items() if pattern.search(kind)), "")


def _string(syntax: Syntax, node: Node) -> str:
    if not node.is_named:  # the name of a type
        return syntax.text(node)
    parts = node.named_children if node.type == "concatenated_string" else [node]
    texts = (syntax.text(part) for part in parts if role_of(part.type) != "comment")
    return '"{}"'.format("".join(QUOTED.sub(r"\2", text) for text in texts))
