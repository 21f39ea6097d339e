"""One tokenizer for stored text and for queries."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import Stemmer

from yaad.model.lazy import pattern

TOKENIZER = "2"  # raise it when the same text gives other terms, to rebuild the indexes
CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_MARKS = "\u0900-\u0dff\u0e31-\u0e4e"  # Indic and Thai vowel signs, which \w leaves out
_WORD = r"{0}+(?:(?:[./\\'-]|::?){0}+)*(?:\+\+|#(?!\w))?"
_SIGNS = "%$@&*=<>|~^+#"
_LETTER = rf"(?:[^\W{CJK}]|[{_MARKS}])"
# Each finds CJK, a word or a sign. The first is far quicker, to compile and to run.
_ASCII_TOKEN = pattern(f"()({_WORD.format('[A-Za-z0-9_]')})|([{_SIGNS}])")
_TOKEN = pattern(
    f"([{CJK}]+)|({_WORD.format(_LETTER)})|([{_SIGNS}\u2190-\u2bff\U0001f000-\U0001faff])"
)
_SEPARATOR = pattern(r"[./\\:-]+")
_HUMP = pattern(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = pattern("(?<![иИ])[\u0300-\u036f]")  # й is a letter of its own
_VERSION = pattern(r"(?<![\d.])\d+(?:\.\d+)+")
_CLITIC = pattern(r"'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)
_SIGN = "§"

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could did do does doing don't doesn't didn't during each for from had has have
    having he her here hers him his how i if in into is isn't it its just me more most my no nor
    not of on once only or other our ours out over own same she should so some such than that the
    their them then there these they this those through to too under until up us very was we were
    what when where which while who whom whose why will with would you your
    什么 为什 怎么 如何 我们 哪个 时候 是什 么时 么样 一个 可以
    а без бы был была были было быть в во вы где да для до если есть же за зачем и из или как какой
    когда кто ли мне мы на над наш не нет но ну о об он она они от по под почему при про с сколько
    со так то только у уже что чтобы это я
    어떻 떻게 무엇 언제 어디 우리 한다 하는 하다
    합니 니다 나요 인가 가요 에서 으로 있다 있는 입니 습니""".split()
)

_english, _russian = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("russian", 0)


def _stem(word: str) -> str:
    return str((_english if word.isascii() else _russian).stemWord(word))


_STOP_TERMS = frozenset(_stem(word.replace("'", "")) for word in STOP_WORDS)


def terms(text: str) -> list[str]:
    """Every term under which `text` is found."""
    return list(_terms(text, single_characters=True))


def query_terms(text: str) -> list[str]:
    """The distinct terms that carry the meaning of `text`; all of them, if none does."""
    return content_terms(text) or list(dict.fromkeys(_terms(text, single_characters=False)))


def content_terms(text: str) -> list[str]:
    found = dict.fromkeys(_terms(text, single_characters=False))
    return [term for term in found if term not in _STOP_TERMS and term[0] != _SIGN]


def overlap(one: str, other: str) -> float:
    """The share of their terms that two texts have in common."""
    first, second = set(query_terms(one)), set(query_terms(other))
    return len(first & second) / max(1, len(first | second))


def _terms(text: str, *, single_characters: bool) -> Iterator[str]:
    tokens = _ASCII_TOKEN.findall(text) if text.isascii() else _TOKEN.findall(_plain(text))
    for cjk, word, sign in tokens:
        if word:
            yield from _word_terms(word)
        elif sign:
            yield f"{_SIGN}{ord(sign):x}"
        else:
            yield from map("".join, pairwise(cjk))
            if single_characters or len(cjk) == 1:
                yield from cjk


def _plain(text: str) -> str:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return unicodedata.normalize("NFC", bare)


@lru_cache(maxsize=65_536)
def _word_terms(word: str) -> tuple[str, ...]:
    """The stems of a word's parts, and each whole that they make up."""
    word = _CLITIC.sub("", word).replace("'", "")
    found = []
    for version in _VERSION.findall(word):
        numbers = version.split(".")
        found += [".".join(numbers[:length]) for length in range(2, min(len(numbers), 4) + 1)]
    names = [name for name in _SEPARATOR.split(_VERSION.sub("-", word)) if name.strip("_")]
    for name in names:
        parts = [part.casefold() for part in _HUMP.split(name) if part]
        found += map(_stem, parts + (["".join(parts)] if len(parts) > 1 else []))
    if len(names) > 1:
        found.append(_stem("".join(names).replace("_", "").casefold()))
    return tuple(found)
