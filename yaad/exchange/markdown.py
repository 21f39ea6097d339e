"""Markdown as people save it: its front matter, and its blocks under their headings."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from yaad.config.files import decode
from yaad.model import limits
from yaad.model.errors import InvalidInput
from yaad.model.frozen import Frozen
from yaad.model.lazy import cached_property

_PARSER = MarkdownIt("commonmark").enable("table")
TITLE = re.compile(r"\s*#[ \xa0]+(.+)\s*")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.M)
_UNCLOSED = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+:.*\n)+)")
_FIELD = re.compile(r"^([\w-][\w -]*):[ \t]*(.*(?:\n[ \t]*- .*)*)", re.M)
_WIKILINK = re.compile(r"(?<!!)\[\[([^\[\]|#\\]++)[^\[\]]*\]\]")
_MARKUP = re.compile(r"<(?:!|/|(?:a|b|i|br|em|strong|span|img|sub|sup|kbd|code)\b)", re.I)
# The first is code, and stays.
_COMMENT = re.compile(r"(?<!`)(`++)[^`]++\1|<!--(?:(?!<!--).)*?-->", re.DOTALL)


class Block(Frozen):
    """`kind` is `heading`, `paragraph`, `item` (with all that is nested in it), `row` or `code`.

    `text` is its Markdown, less markers and comments; a row's cells are joined by ` | `.
    `headings` are those above it, outermost first; a heading is the last of its own.
    `marker` is a heading's hashes, an item's bullet or number, or `|` for a table's first row.
    """

    kind: str
    text: str
    headings: tuple[str, ...]
    marker: str = ""


class Document(Frozen):
    """`fields` hold strings, lists and dicts, as written: `1.10` and `no` stay text.

    `fault` says why the front matter is not YAML, in which case it was read line by line.
    """

    fields: dict[str, Any]
    front_matter: str
    body: str
    fault: str = ""

    def field(self, *names: str) -> str:
        """The first of these that has a value, whatever the case of its name."""
        return ", ".join(_strings(self._value(names)))

    @property
    def title(self) -> str:
        """Its opening heading, or else that of its front matter."""
        heading = TITLE.match(self.body)
        return heading[1].strip() if heading else self.field("title")

    def inner_field(self, outer: str, name: str) -> str:
        """A field that is nested under another."""
        fields = self._value((outer,))
        if self.fault:
            fields = _by_line(re.sub(r"(?m)^[ \t]+", "", self.front_matter))
        return Document(fields, "", "").field(name) if isinstance(fields, dict) else ""

    def values(self, *names: str) -> list[str]:
        """A list, whether it is written as one or with commas. Commas in braces belong to a glob."""
        value = self._value(names)
        parts = re.split(r",(?![^{]{0,500}\})", value) if isinstance(value, str) else value
        return [part.strip("\"'") for part in _strings(parts)]

    @cached_property
    def blocks(self) -> list[Block]:
        body = self.body.replace("\xa0", " ")  # a Mac types one after `#` all too easily
        lines = body.split("\n")
        above: dict[str, str] = {}  # by tag, h1 to h6
        found = []
        for kind, text, node in _blocks(SyntaxTreeNode(_PARSER.parse(body)), lines):
            if kind == "heading":
                above = {tag: each for tag, each in above.items() if tag < node.tag}
                above[node.tag] = plain(text)
            if text := (text if kind == "code" else _uncommented(text)).strip():
                found.append(Block(kind, text, tuple(above.values()), _marker(node)))
        return found

    @property
    def links(self) -> list[str]:
        """The targets of its links and wikilinks, outside code."""
        return [link for each in self.blocks if each.kind != "code" for link in links_in(each.text)]

    def _value(self, names: tuple[str, ...]) -> object:
        folded = {str(name).strip().casefold(): value for name, value in self.fields.items()}
        return next((folded[name] for name in names if folded.get(name)), "")


def read_text(path: Path, limit: int = limits.SOURCE_FILE_BYTES) -> str:
    """Errors leave naming the file to the caller."""
    limits.check_size("bytes", path.stat().st_size, limit, "Split the file")
    if "\0" in (text := decode(path.read_bytes())):
        raise InvalidInput("It is binary, or UTF-16 with no byte-order mark. Save it as UTF-8.")
    return text


def parse(text: str) -> Document:
    """`text` has its newlines folded, as `read_text` gives it. Nothing is refused."""
    closed = _FRONT_MATTER.match(text)
    if closed and re.match(r"(?:\s*#.*\n)*\s*(?:[^\s:][^:\n]*:|\Z)", closed[1]):
        fields, fault = _yaml(closed[1])
        if fields or not closed[1].strip() or not fault:
            return Document(fields, closed[1], text[closed.end() :], fault)
    if unclosed := _UNCLOSED.match(text):
        fault = "Its front matter has no closing `---`."
        return Document(_by_line(unclosed[1]), unclosed[1], text[unclosed.end() :], fault)
    return Document({}, "", text)


def outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines, by index, that are in no fence or comment, however they are indented."""
    closing = ""
    for n, line in enumerate(lines):
        bare = line.strip()
        if closing:
            is_closed = closing in bare if closing == "-->" else bare.startswith(closing)
            closing = "" if is_closed else closing
        elif fence := re.match(r"`{3,}+(?!.*`)|~{3,}|<!--(?!.*-->)", bare):
            closing = "-->" if fence[0] == "<!--" else fence[0]
        else:
            yield n, line


def plain(text: str) -> str:
    """Inline Markdown on one line, without emphasis, images or addresses. Code keeps its ticks."""
    shown = {"text": "{}", "code_inline": "`{}`", "softbreak": " ", "hardbreak": " "}
    shown["html_inline"] = "{}"  # `help_<command>` is more often a placeholder than a tag
    tokens = (
        t for t in _inline(text) if not (t.type == "html_inline" and _MARKUP.match(t.content))
    )
    pieces = (shown.get(token.type, "").format(token.content) for token in tokens)
    return " ".join("".join(pieces).split())


def links_in(text: str) -> list[str]:
    """Without their `#fragment` or label."""
    found = []
    for token in _inline(text):
        if token.type == "link_open":
            found.append(unquote(str(token.attrs["href"]).partition("#")[0]))
        elif token.type == "text":
            found += _WIKILINK.findall(token.content)
    return [each.strip() for each in found if each.strip()]


def _inline(text: str) -> list[Token]:
    return _PARSER.parseInline(text)[0].children or []


def _marker(node: SyntaxTreeNode) -> str:
    if node.type == "heading":
        return "#" * int(node.tag[1])
    if node.type == "list_item":
        return node.info + node.markup
    return "|" if node.parent and node.parent.type == "thead" else ""


def _uncommented(text: str) -> str:
    return _COMMENT.sub(lambda found: found[0] if found[1] else "", text)


def _blocks(parent: SyntaxTreeNode, lines: list[str]) -> Iterator[tuple[str, str, SyntaxTreeNode]]:
    for node in parent.children:
        source = lines[slice(*node.map)] if node.map else []
        if node.type in ("heading", "paragraph"):
            yield node.type, node.children[0].content, node
        elif node.type == "list_item":
            text = "\n".join(line.rstrip() for line in source)
            yield "item", re.sub(r"\A[>\s]*(?:[-*+]|\d+[.)])\s*", "", text), node
        elif node.type == "tr":
            yield "row", " | ".join(cell.children[0].content for cell in node.children), node
        elif node.type in ("fence", "code_block"):
            code = f"```{node.info}\n{node.content}```".split("\n")
            yield "code", "\n".join(map(str.rstrip, code)), node
        elif node.type == "html_block":
            yield "paragraph", re.sub(r"</?\w[^<>]*>", "", _uncommented(node.content)), node
        else:
            yield from _blocks(node, lines)


def _yaml(text: str) -> tuple[dict[str, Any], str]:
    try:
        fields = yaml.load(text, yaml.BaseLoader)  # builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 2}" if mark else ""
        return _by_line(text), f"Its front matter is not valid YAML{place}."
    if isinstance(fields, dict | None):
        return fields or {}, ""
    return _by_line(text), "Its front matter is not a list of `name: value` lines."


def _by_line(text: str) -> dict[str, Any]:
    """Cursor itself writes `globs: *.py`, which YAML forbids."""
    fields: dict[str, Any] = {}
    for name, value in _FIELD.findall(text):
        first, *items = (each.strip().strip("\"'") for each in re.split(r"\n[ \t]*- ", value))
        is_list = first.startswith("[") and first.endswith("]") and "[[" not in first
        fields[name] = items or (first[1:-1] if is_list else first)
    return fields


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [] if isinstance(value, Mapping) else [value]
    return [each.strip() for each in items if isinstance(each, str) and each.strip()]
