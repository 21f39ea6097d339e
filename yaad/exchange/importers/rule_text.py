"""Divides a rule file into rules that each stand alone.

Under "Never", "Commit secrets" means its opposite. So a rule begins with all that governs it,
outermost first, where cutting a long one short cannot lose it. Layout decides what governs;
English cues only ever add to that.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from textwrap import dedent
from typing import NamedTuple

from yaad.exchange.markdown import Block, Document, outside_code, plain
from yaad.model import limits

BAN = re.compile(
    r"(?i)\b(?:never|not?|none|don['’]?ts?|avoid\w*|forbid\w*|prohibit\w*|ban(?:s|ned)?|bad|wrong"
    r"|disallow\w*|anti\W?patterns?|mistakes?|pitfalls?|deprecated|off.limits)\b|n['’]t\b|[❌🚫⛔✗]"
)
_ORDER = re.compile(r"(?i)\b(?:always|dos?|must|should|prefer\w*|allowed|good|ask|instead)\b|[✅✓]")
_POINTS_ON = re.compile(
    r"(?i)\b(?:following|follows?|below|these|th(?:is|e next) (?:section|list|file)|here)\b"
)
_POINTS_BACK = re.compile(
    r"(?i)\b(?:above|preceding|foregoing)\b|\b(?:do|of|are|is) (?:this|that|these|those|them)\b"
    r"|\A\W*(?:all |both )?(?:these|those|they|this is|that is)\b"
)
_GOES_ON = re.compile(r"(?i)\W*(?:also|and|n?or|likewise|similarly|in addition|(?:the )?same)\b")
_TAG = re.compile(r"\s*<(/?)([A-Za-z][\w:.-]*+)([^<>]*)>\s*")
_LAYOUT_TAGS = frozenset("details div p ul ol section tabs center blockquote".split())
_NAMES_THE_FILE = re.compile(r"(?i)\.md\b|\b(?:agents?|claude|copilot|cursor|gemini)\b")
_GENERIC = frozenset(
    "agent agents ai and claude code coding for general guide guidelines instructions md memory project "
    "repo repository rules".split()
)
_PREAMBLE = re.compile(r"(?i)this (?:file|document) (?:provides|contains|gives|describes) ")
_PATH = re.compile(r"\[[^\[\]]*\]\([^()]*\)|(?<![\w@./~-])[@\w./~-]+")
# With only these around it, a file's name is a pointer and no rule.
_POINTING = frozenset(
    """additional agent agents all also and are at check context conventions details file follow for
    full guidance guidelines in information instructions is more of please project read refer
    repository rules see the this to""".split()
)
_BRIEF = 200  # characters: a longer lead is not repeated, and its list stays whole
_STEPS = 400
_LABEL_WORDS = 6
_TAG_DEPTH, _LABEL_DEPTH = 0, 7  # headings lie between
_DEEPEST = 20
_MOST_ABOVE = 10_000


class Rule(NamedTuple):
    """`written` is how it begins in the file."""

    context: tuple[str, ...]
    words: str
    written: str
    topic: str = ""

    @property
    def text(self) -> str:
        leads = (each if each[-1] in ".:!?。：" else f"{each}:" for each in self.context)
        return " ".join([*leads, self.words])


class _Entry(NamedTuple):
    """An item of a list, or a row with its column's names."""

    text: str
    written: str
    marker: str = "-"


@dataclass
class _Governor:
    """A tag, a heading, or a paragraph that introduces more than one block."""

    depth: int
    words: str
    written: str
    is_used: bool = False


def rules_in(body: str, context: Sequence[str] = ()) -> list[Rule]:
    blocks = _with_their_code(list(_blocks(body)))
    titles = [each for each in blocks if each.marker == "#"]
    if len(titles) == 1 and _NAMES_THE_FILE.search(titles[0].text) and not _directs(titles[0].text):
        blocks.remove(titles[0])
    return _Outline(context).read([list(run) for _, run in groupby(blocks, attrgetter("kind"))])


def is_pointer(words: str) -> bool:
    names = _PATH.findall(words)
    others = [n for n in names if n[0] != "@" and not n.rstrip(").").lower().endswith(".md")]
    is_bare = _POINTING.issuperset(each.strip(".-").lower() for each in others if each.strip(".-"))
    return is_bare and len(others) < len(names)


class _Outline:
    def __init__(self, context: Sequence[str]) -> None:
        self._context = context
        self._governors: list[_Governor] = []
        self._rules: list[Rule] = []

    def read(self, runs: list[list[Block]]) -> list[Rule]:
        """A run is the items of a list, the rows of a table, or paragraphs in a row."""
        kinds = [*(run[0].kind for run in runs), "", ""]
        lead: list[str] = []
        for n, run in enumerate(runs):
            if kinds[n] == "paragraph":
                leads_a_list = kinds[n + 1] in ("item", "row")
                lead = self._prose(run, lead, leads_a_list=leads_a_list)
            elif kinds[n] in ("item", "row"):
                after = runs[n + 1] if kinds[n + 1] == "paragraph" else []
                is_next_lead = len(after) == 1 and kinds[n + 2] in ("item", "row")
                verdict = after and not is_next_lead and _looks_back(after[0].text)
                self._list(run, [*lead, _unwrapped(after.pop(0).text)] if verdict else lead)
            else:
                lead = []
                for block in run:
                    self._boundary(block)
        self._leave(0)
        return self._rules

    def _boundary(self, block: Block) -> None:
        depths = [each.depth for each in self._governors]
        inside_tag = max((n + 1 for n, d in enumerate(depths) if d == _TAG_DEPTH), default=0)
        if block.kind == "close":
            self._leave(max(0, inside_tag - 1))
        elif block.kind == "open":
            self._governors.append(_Governor(_TAG_DEPTH, block.text, block.text, is_used=True))
        else:
            depth = len(block.marker)
            peers = (n for n in range(inside_tag, len(depths)) if depth <= depths[n] < _LABEL_DEPTH)
            if (peer := next(peers, None)) is not None:
                self._leave(peer)
            elif (last := self._last_label()) and _is_label(last.written):
                self._governors.pop()
            words = plain(block.text).rstrip(": ")
            is_generic = _GENERIC.issuperset(re.findall(r"\w+", words.lower()))
            words = "" if is_generic and not _directs(words) else words
            self._governors.append(_Governor(depth, words, block.text))

    def _prose(self, run: list[Block], earlier: list[str], *, leads_a_list: bool) -> list[str]:
        """Returns the lead of the list that follows. `earlier` was that of the list before."""
        texts = [_unwrapped(each.text) for each in run]
        start = len(run) - (_length_of_lead(texts) if leads_a_list else 0)
        for block, text in zip(run[:start], texts, strict=False):
            if (words := _introduction(text)) != text:
                self._add([], text, block.text)
            if words:
                if len(self._governors) > 2 * _DEEPEST:  # or each rule would repeat the whole file
                    self._leave(2 * _DEEPEST)
                self._displace(words)
                self._governors.append(
                    _Governor(_LABEL_DEPTH, _bare(words), block.text, words != text)
                )
        lead = texts[start:]
        if lead and _GOES_ON.match(lead[0]) and not _directs(lead[0]):
            return [*earlier[:_DEEPEST], *lead]
        if lead and _introduction(lead[0]):
            self._displace(lead[0], is_lead=True)
        return lead

    def _displace(self, text: str, *, is_lead: bool = False) -> None:
        """A label ends the one before it, unless that says do or don't and this only says where."""
        while last := self._last_label():
            is_lesser = _directs(last.words) and not _directs(text)
            if is_lesser or (is_lead and not _directs(text) and not _is_label(text)):
                return
            self._governors.pop()

    def _last_label(self) -> _Governor | None:
        """If it has had rules of its own."""
        return next(
            (e for e in self._governors[-1:] if e.depth == _LABEL_DEPTH and e.is_used), None
        )

    def _list(self, run: list[Block], lead: list[str]) -> None:
        lead = list(map(_bare, lead))
        entries = list(_rows(run) if run[0].kind == "row" else _items(run))
        whole = "".join(f"\n{each.marker} {each.text}" for each in entries)
        are_steps = run[0].marker[:1].isdigit() and len(entries) > 1 and len(whole) <= _STEPS
        if are_steps or len("".join(lead)) > _BRIEF:
            self._add(lead, whole.lstrip(), run[0].text)
            return
        label: list[str] = []
        for each in entries:
            if each is not entries[-1] and _heads_its_siblings(each.text):
                is_lesser = label and _directs(label[0]) and not _directs(each.text)
                label = [*label[: bool(is_lesser)], _bare(each.text)]
            else:
                number = f"{each.marker} " if each.marker[:1].isdigit() else ""
                self._add([*lead, *label], number + each.text, each.written)

    def _add(self, lead: Sequence[str], words: str, written: str) -> None:
        governors = self._governors
        above = sum(len(each.words) for each in governors)
        limits.check_size("characters above one rule", above, _MOST_ABOVE, "Shorten its headings")
        for each in governors:
            each.is_used = True
        context = tuple(filter(None, [*self._context, *(e.words for e in governors), *lead]))
        topics = [each.words for each in governors if _TAG_DEPTH < each.depth < _LABEL_DEPTH]
        self._rules.append(Rule(context, words, written, "".join(topics[-1:])))

    def _leave(self, kept: int) -> None:
        """What governed nothing may be a rule itself."""
        while len(self._governors) > kept:
            last = self._governors.pop()
            least = 2 if _directs(last.words) or last.depth == _LABEL_DEPTH else 4
            if not last.is_used and len(last.words.split()) >= least:
                self._add([], last.words, last.written)


def _blocks(body: str) -> Iterator[Block]:
    """Markdown's own, and an `open` and a `close` for each pair of tags on lines of their own."""
    lines = body.split("\n")
    closed = set(re.findall(r"</([\w:.-]+)", body))
    opened: list[str] = []
    start, item_indent = 0, None
    for n, line in outside_code(lines):
        indent = len(line) - len(line.lstrip())
        if line.strip() and (item_indent is None or indent <= item_indent):
            item_indent = indent if re.match(r"\s*(?:[-*+]|\d+[.)]) ", line) else None
        if not (tag := _TAG.fullmatch(line)):
            continue
        name = tag[2]
        if name in opened if tag[1] else name in closed and item_indent is None:
            yield from _markdown(lines[start:n])
            start = n + 1
            if tag[1]:
                yield from [Block("close", "", ())] * (depth := opened[::-1].index(name) + 1)
                del opened[-depth:]
            elif len(opened) < _DEEPEST:
                opened.append(name)
                words = "" if name.lower() in _LAYOUT_TAGS else name
                yield Block("open", f"{words}{tag[3]}".strip(), ())
    yield from _markdown(lines[start:])


def _markdown(lines: list[str]) -> Iterator[Block]:
    for block in Document({}, "", dedent("\n".join(lines))).blocks:
        # With no blank line above it, Markdown takes the next list's label for part of an item.
        item, *rest = re.split(r"\n(?=[^\sa-z>])", block.text, maxsplit=1)
        if block.kind == "item" and rest and (_introduction(rest[0]) or _directs(rest[0])):
            yield from (replace(block, text=item), Block("paragraph", rest[0], ()))
        elif not _PREAMBLE.match(block.text) or BAN.search(block.text):
            yield block


def _with_their_code(blocks: list[Block]) -> list[Block]:
    """Code is one block with the words before it, and with those after that go on about it."""
    groups: list[list[Block]] = []
    for block in blocks:
        last = groups[-1] if groups and groups[-1][0].kind in ("paragraph", "item", "code") else []
        goes_on = block.text[:1].islower() or _GOES_ON.match(block.text) or _looks_back(block.text)
        is_after_code = last and last[-1].kind == "code" and block.kind == "paragraph"
        if last and (block.kind == "code" or (is_after_code and goes_on)):
            last.append(block)
        else:
            groups.append([block])
    return [
        replace(
            first,
            kind="paragraph" if first.kind == "code" else first.kind,
            text="\n".join([_unwrapped(first.text), *(each.text for each in rest)]),
        )
        if rest or first.kind == "code"
        else first
        for first, *rest in groups
    ]


def _length_of_lead(paragraphs: list[str]) -> int:
    """How many of those before a list belong to it alone: the last, and others while in doubt."""
    length = 0
    for count, text in enumerate(reversed(paragraphs)):
        length += len(text)
        is_apart = _introduction(text) or (length > _BRIEF and not BAN.search(text))
        if is_pointer(text) or (count and is_apart):
            return count
    return len(paragraphs)


def _items(run: list[Block]) -> Iterator[_Entry]:
    return (_Entry(_unwrapped(each.text), each.text, each.marker) for each in run)


def _rows(run: list[Block]) -> Iterator[_Entry]:
    header: list[str] = []
    for row in run:
        cells = [cell.strip() for cell in re.split(r"(?<= )\|(?= )", f" {row.text} ")]
        if row.marker:
            header = cells
        elif len(header) > 1 and not "".join(cells[1:]) and cells[0].startswith("**"):
            yield _Entry(f"{_bare(cells[0])}:", row.text)
        else:
            named = (f"{a}: {b}" if a else b for a, b in zip(header, cells, strict=False) if b)
            yield _Entry("; ".join(named), row.text)


def _unwrapped(text: str) -> str:
    if "```" in text:
        return text
    return re.sub(r" {2,}(?=[^\s*+-])", " ", re.sub(r"\n(?!\s*(?:[-*+]|\d+[.)]) )\s*", " ", text))


def _bare(text: str) -> str:
    return plain(text).rstrip(": ") if _is_label(text) else text


def _directs(text: str) -> bool:
    return bool(BAN.search(text) or _ORDER.search(text))


def _is_label(text: str) -> bool:
    """A few words that are no sentence."""
    if len(text) > _BRIEF or "```" in text or len(words := plain(text).split()) > _LABEL_WORDS:
        return False
    is_terse = len(words) <= 2 and _directs(text) and not re.search("[`/@]", text)
    is_set_off = is_terse or text.endswith(("**", "__")) or (text.isupper() and len(text) > 1)
    ending = "".join(words)[-1:]
    return ending in (":", "：") or (is_set_off and (ending not in ".。" or len(words) == 1))


def _introduction(text: str) -> str:
    """Those of a paragraph's words that speak of what comes after it."""
    if "```" in text or _is_label(text):
        return "" if "```" in text else text
    sentences = re.split(r"(?<=[.!?]) (?=[A-Z*])", text)
    is_open = text.rstrip("*_ ").endswith((":", "：", "...", "…"))
    bans = [e for e in sentences if BAN.search(e) and (is_open or _POINTS_ON.search(e))]
    telling = " ".join(dict.fromkeys([*bans, *sentences[-1:] * is_open]))
    return text if telling and len(text) <= _BRIEF else telling


def _heads_its_siblings(item: str) -> bool:
    is_one_word = len(item.split()) == 1 and _directs(item) and "`" not in item
    return (
        "\n" not in item
        and len(item) <= 2 * _BRIEF
        and (item.rstrip("*_ ").endswith((":", "：")) or is_one_word)
    )


def _looks_back(text: str) -> bool:
    is_verdict = len(text) <= _BRIEF and _POINTS_BACK.search(text) and BAN.search(text)
    return bool(is_verdict) and not text.rstrip("*_ ").endswith(":")
