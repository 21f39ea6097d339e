"""Reads a text as statements: what each is about, what it denies or rejects, and its values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from yaad.model.frozen import Frozen
from yaad.model.lazy import pattern
from yaad.text.contradictions.gloss import CHANGE, GONE, NOT, OVER, PREFER, gloss
from yaad.text.contradictions.values import value_of
from yaad.text.tokenizer import CJK, STOP_WORDS, terms

_TOKEN = pattern(
    rf"§\S+|[{CJK}]|[.~]?/?[^\W{CJK}]+(?:(?:[./:@'-]|::)[^\W{CJK}]+)*(?:\+\+|#|/)?|[,:#()=]"
)
_COMPOUND = pattern(r"(?<![\w./:-])[A-Z]?[a-z]+(?:-[a-z]+)+(?![\w/-]|[.:]\w)")
_END = pattern(r";|[.!?](?=\s|$)")
_MOST_STATEMENTS = 8


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    word = re.sub(r"built$", "build", word)
    return "".join(terms(word)[-1:]) or word


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(_stem, words.split()))


_PLACING = _stems(
    "is are live located stored saved kept hosted go goes written put belong sent deployed"
)
_CHOOSING = _PLACING | _stems(
    "use run runs built managed handled target pinned processed powered provided served return call"
)
# Words that say little of the subject, so that two wordings of one claim may differ in them.
_LIGHT = _CHOOSING | _stems(
    """set must shall may need require allow accept permitted enable turn switch true always still currently
    keep stay remain last expire onto make get take listen start happen done finish fine ok okay please every
    via per within across around new existing code team project valid value number ones
    automatically entirely fully already longer going today anything ever it actually"""
)
MEANS = frozenset("in on at to onto into via through with as by".split())
_RANKING = frozenset("over than before above".split())
_SCOPING = MEANS | _RANKING | frozenset("for during when while under from of after".split())
# After these a number is a setting; after any other noun it says which one is meant.
SETTINGS = _stems(
    """port version size timeout maximum minimum length count level rate depth width threshold
    ttl retries interval 大 小 数 量 长 度 间"""
)
_NUMBERED = _stems("number no id issue ticket pr step note item rule case task phase stage part")
OPPOSITES = [
    tuple(map(_stems, poles.split("/")))
    for poles in """sync synchronous/async asynchronous, ascending/descending, public/private,
    dark/light, short brief concise terse/long detailed verbose, uppercase/lowercase, single/double,
    absolute/relative, singular/plural, static/dynamic, eager/lazy, explicit/implicit,
    stateful/stateless, 同/异, 深/浅, 升/降, 大/小, 长/短, 单/双, 手/自, 简 洁 短/详 细""".split(
        ","
    )
]
_CONDITIONS = frozenset("if when whenever that which where while 若 当".split())
_ORDINAL = pattern(r"first|second|third|fourth|fifth|\d+(?:st|nd|rd|th)")
_CODE = pattern(r"[a-z]{2,}(?:-[a-z]+)+-\d|[\w./-]+:[\w.-]+")  # a region, a tagged image


class Word(Frozen):
    """`scope` is its preposition, `follows` the word before, and `head` the one it may modify."""

    stem: str
    scope: str
    phrase: int  # where its preposition stands
    follows: str
    head: str
    is_name: bool
    verb: str  # set where it stands as an answer would: "is X", "runs on X"

    @property
    def is_choice(self) -> bool:
        return bool(self.verb)

    @property
    def weight(self) -> float:
        return 0.5 if re.fullmatch(f"[{CJK}]", self.stem) else 1  # two characters make a word


@dataclass
class Statement:
    words: list[Word] = field(default_factory=list)
    rejected: set[str] = field(default_factory=set)
    values: set[tuple[str, str]] = field(default_factory=set)
    labels: set[tuple[str, str]] = field(default_factory=set)
    negated: bool = False
    prefers: bool = False
    announces_change: bool = False

    @property
    def stems(self) -> set[str]:
        return {word.stem for word in self.words}

    def without(self, words: list[Word]) -> list[Word]:
        return [word for word in self.words if word not in words]

    @property
    def behind(self) -> set[str]:
        """What it puts second, in rank or in time."""
        return self.rejected | {word.stem for word in self.words if word.scope in _RANKING}


def read(text: str) -> list[Statement]:
    clauses: list[list[str]] = []
    spaced = _COMPOUND.sub(lambda match: match[0].replace("-", " "), gloss(text))
    for tokens in map(_TOKEN.findall, _END.split(spaced)):
        if clauses and (OVER in tokens[:1] or GONE in clauses[-1][-1:] + tokens[-1:]):
            clauses[-1] += [",", *tokens]  # "A is retired; use B" is one statement
        elif tokens:
            clauses.append(tokens)
    return [_statement(tokens) for tokens in clauses[:_MOST_STATEMENTS]]


def _statement(tokens: list[str]) -> Statement:
    found = Statement(negated=_is_negated(tokens), prefers=PREFER in tokens)
    found.announces_change = any(mark in tokens for mark in (CHANGE, OVER, GONE))
    rejected = set(_rejected(tokens))
    stems = [_stem(token.lower()) if _is_content(token) else "" for token in tokens]
    scope = follows = ""
    phrase = 0
    for at, token in enumerate(tokens):
        lower = token.lower()
        value = value_of(lower) or _place(tokens, at)
        if at in rejected:
            found.rejected |= set() if value else {stems[at]}
        elif value and _is_label(tokens, at):
            found.labels.add((stems[at - 1] if at else "", value[1]))
        elif value:
            found.values.add(value)
        elif _ORDINAL.fullmatch(lower):
            found.labels |= {(noun, lower) for noun in stems[at + 1 : at + 2] if noun}
        elif stems[at]:
            head = "".join(stems[at + 1 : at + 2])
            is_name, verb = _is_name(tokens, at), _choosing_verb(tokens, at)
            found.words.append(Word(stems[at], scope, phrase, follows, head, is_name, verb))
            follows = stems[at]
        if lower in _SCOPING or token in (",", OVER):
            scope, phrase = lower if lower in _SCOPING else "", at
    return found


def _is_negated(tokens: list[str]) -> bool:
    """Two denials cancel out, and one in a condition ("if it is not set") denies no claim."""
    negated = in_condition = False
    for token in tokens:
        in_condition = token.lower() in _CONDITIONS or (in_condition and token != ",")
        negated ^= token == NOT and not in_condition
    return negated


def _choosing_verb(tokens: list[str], at: int) -> str:
    if not at:
        return PREFER if _is_acclaimed(tokens) else ""
    if tokens[at - 1] == "=" or (tokens[at - 1] == "to" and "set" in map(str.lower, tokens[:at])):
        return "is"
    if at > 2 and tokens[at - 1] in MEANS and tokens[at - 3] in ("is", "are"):
        return _stem(tokens[at - 2])  # "is bundled with X"
    for token in reversed(tokens[max(0, at - 4) : at]):
        if token in (PREFER, CHANGE):
            return token
        if (stem := _stem(token.lower())) in _CHOOSING:
            return stem
        if token == "for" or (_is_content(token) and token.isascii() and token.islower()):
            break
    return ""


def _is_acclaimed(tokens: list[str]) -> bool:
    """Whether the first word is the choice: "X is the preferred tool"."""
    return tokens[1:2] == ["is"] and PREFER in tokens[2:5]


def _is_content(token: str) -> bool:
    lower = token.lower()
    return token[0] not in "§,:#()=" and lower not in STOP_WORDS and _stem(lower) not in _LIGHT


def _is_name(tokens: list[str], at: int) -> bool:
    token = tokens[at]
    if not token.isascii():
        return False
    among_chinese = not "".join(tokens).replace("§", "").isascii()
    letters = token if at or _is_acclaimed(tokens) else token[1:]
    return among_chinese or not (letters.islower() and letters.replace("-", "").isalpha())


def _place(tokens: list[str], at: int) -> tuple[str, str] | None:
    """A path or a code is a value where something is said to be there, and otherwise a subject."""
    word = tokens[at].lower()
    if _CODE.fullmatch(word) and _choosing_verb(tokens, at):
        return "code", word
    if "/" in word and at and tokens[at - 1] in ("in", "under", "at", "to", "into", "is"):
        is_placed = tokens[at - 1] in ("to", "into") or any(
            each == CHANGE or _stem(each.lower()) in _PLACING for each in tokens[:at]
        )
        return ("path", word.removeprefix("./").rstrip("/")) if is_placed else None
    return None


def _is_label(tokens: list[str], at: int) -> bool:
    """Whether a number says which thing is meant ("worker 3"), and not how much or which version."""
    token = tokens[at].lower()
    before = tokens[at - 1] if at else ""
    noun = _stem(before.lower())
    if before in ("#", "第") or tokens[at + 1 : at + 2] == ["号"]:
        return True
    if not re.fullmatch(r"v?[\d.-]+", token):
        return False
    if not at or noun in _NUMBERED:
        return bool(at) or not any(map(_is_content, tokens[1:2]))  # "2 approvals" counts them
    if not _is_content(before) or tokens[at + 1 : at + 3] == ["is", "the"]:
        return False
    if noun in SETTINGS or "." in token or (before.isupper() and "_" in before):
        has_verb = any(each == CHANGE or _stem(each.lower()) in _LIGHT for each in tokens[:at])
        return not has_verb and at < len(tokens) - 1  # "version 2.1 has a leak"
    if at > 1 and before.islower() and re.search("[^s]s$|ed$", before):
        return False  # a verb
    return not (_is_name(tokens, at - 1) and _choosing_verb(tokens, at - 1))  # "we use Node 20"


def _rejected(tokens: list[str]) -> Iterator[int]:
    """The places of the phrases that stand after `OVER` or before `GONE`."""
    for mark, token in enumerate(tokens):
        if token not in (OVER, GONE):
            continue
        places = range(mark + 1, len(tokens)) if token == OVER else range(mark - 1, -1, -1)
        first = ""
        for at in places:
            each = tokens[at]
            is_part = _is_content(each) or value_of(each.lower()) is not None
            if each == "," or (first and (not is_part or (first.isascii() and not each.isascii()))):
                break
            if is_part:
                first = first or each.lstrip("§")
                yield at
