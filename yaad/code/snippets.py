"""Finds a piece of code in a file: as tokens, or as plain text where the file is not parsed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate

from yaad.code.nodes import Node
from yaad.code.statements import QUOTED, role_of
from yaad.code.syntax import Syntax
from yaad.code.version import Version

_LEXEME = re.compile(r"\w+|\S")
_LEXEME_OR_STRING = re.compile(r"""("{3}|'{3}|["'`])((?:\\.|(?!\1)[^\\\n])*+)\1|\w+|\S""")
_QUOTES = "\"'`"
_CLOSERS = (")", "]", "}")
_PROSE = ("jsx_text", "text", "regex_pattern", "heredoc_content", "nowdoc_body")


class Snippet:
    """Layout, quote style and trailing commas do not count. A string matches only as a whole."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._words = re.findall(r"\w+", code)
        leaves = [
            _string("", each[2]) if each[1] else _lexemes(each[0])
            for each in _LEXEME_OR_STRING.finditer(code.rstrip("; ") or code)
        ]
        self._tokens = [token for leaf, _ in _needed([(x, 0) for x in leaves]) for token in leaf]

    def may_be_in(self, version: Version) -> bool:
        text = "\n".join(version.lines)
        return bool(text) and all(word in text for word in self._words)

    def lines_in(self, version: Version, parse: Callable[[Version], Syntax | None]) -> list[int]:
        """Where each use begins."""
        if not self.may_be_in(version):
            return []
        syntax = parse(version)
        return self._in_code(syntax) if syntax else self._in_text(version.lines)

    def _in_code(self, syntax: Syntax) -> list[int]:
        first = "[\"'`]" if self._tokens[0] == '"' else _bounded(self._tokens[0])
        starts = [each.start() for each in re.finditer(first.encode(), syntax.source)]
        leaves = _needed(list(_leaves(syntax, starts, reach=2 * len(self._tokens))))
        pieces = [_joined(tokens) for tokens, _ in leaves]
        text, wanted = "".join(pieces), _joined(self._tokens)
        # A use begins and ends where the grammar's tokens do: `==` is not in `===`.
        edges = list(accumulate(map(len, pieces), initial=0))
        ends = set(edges)
        return [
            line
            for at, (_, line) in zip(edges, leaves, strict=False)
            if at + len(wanted) in ends and text.startswith(wanted, at)
        ]

    def _in_text(self, lines: list[str]) -> list[int]:
        pattern = r"\s*".join(map(_bounded, _LEXEME.findall(self.code)))
        ends = list(accumulate(len(line) + 1 for line in lines))
        found = re.finditer(pattern, "\n".join(lines))
        return [bisect_left(ends, each.start() + 1) + 1 for each in found]


def _leaves(syntax: Syntax, starts: list[int], reach: int) -> Iterator[tuple[list[str], int]]:
    """The tokens of each leaf, and its line: of those at `starts`, and so many after each."""
    pending, owed = [syntax.root], 0
    while pending:  # not recursive: trees can be deep
        node = pending.pop()
        has_start = bisect_left(starts, node.start_byte) < bisect_left(starts, node.end_byte)
        if not (has_start or owed) or (role := role_of(node.type)) == "comment":
            continue
        line = node.start_point[0] + 1
        if role == "string" and node.is_named:
            source = syntax.text(node)
            quoted = QUOTED.match(source)
            tokens = _string(source[: quoted.start(1)], quoted[2]) if quoted else ["\2"]
            yield from (([token], line) for token in tokens)
            pending += reversed(_holes(node))
        elif node.type in _PROSE:
            yield from [(["\2"], line)] * bool(syntax.text(node).strip())
        elif node.child_count:
            pending += reversed(node.children)
            continue
        elif tokens := _lexemes(syntax.text(node)):
            yield tokens, line
        else:
            continue
        owed = reach if has_start else owed - 1


def _holes(string: Node) -> list[Node]:
    """The code inside a string."""
    return [
        each
        for each in string.children
        if role_of(each.type) == "interpolation" or each.type == "command_substitution"
    ]


def _needed(leaves: list[tuple[list[str], int]]) -> list[tuple[list[str], int]]:
    following = [*(tokens[0] for tokens, _ in leaves[1:]), ""]
    return [
        leaf
        for leaf, after in zip(leaves, following, strict=False)
        if not (leaf[0] == [","] and after in _CLOSERS)
    ]


def _string(prefix: str, content: str) -> list[str]:
    return [*_lexemes(prefix), '"', f"\2{content}", '"']


def _lexemes(text: str) -> list[str]:
    return ['"' if each in _QUOTES else each for each in _LEXEME.findall(text)]


def _bounded(lexeme: str) -> str:
    return rf"(?<!\w){lexeme}(?!\w)" if re.match(r"\w", lexeme) else re.escape(lexeme)


def _joined(tokens: list[str]) -> str:
    return "".join(f"{token}\0" for token in tokens)
