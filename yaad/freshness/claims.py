"""What a memory's text states, in the forms that code can bear out."""

import re
from functools import cache, lru_cache

from yaad.model.lazy import cached_property, pattern
from yaad.text.tokenizer import content_terms

# From one of these to the end of its clause, a text says what is not so.
_DENIAL = pattern(
    r"(?<![\w-])(?:no|not|never|nor|without|nothing|none of|cannot|avoid\w*|instead of|rather than|unlike"
    r"|used to|formerly|previously|no longer|dropped|removed|replaced|stop(?:ped)? using|ban(?:ned)?"
    r"|(?:moved|switched|migrated|renamed)(?: \w+)? from)(?![\w-])|n['’]t\b|不|没有|禁止|别用",
    re.IGNORECASE,
)
_BYGONE = pattern(
    r"\b(?:is|are|was|were|been) (?:deprecated|banned|forbidden|gone|removed|dropped|replaced|renamed)\b",
    re.IGNORECASE,
)
_CLAUSE_END = pattern(r"[,;:!?](?=\s)|\.(?=\s|$)|\b(?:so|because|but|since|unless)\b|[\n，。；]")
_ABSOLUTES = [
    pattern(cue, re.IGNORECASE)
    for cue in (
        r"(?<![\w-])(?:only|never|always|no way)(?![\w-])|只|仅|从不|总是",
        r"(?<![\w-])(?:every|no|not|nothing|without|at most|regardless|exactly|\w{1,7}n['’]t)"
        r"(?![\w-])|不会|没有",
    )
]
_SNIPPET = pattern(r"`([^`\n]{1,200})`")
_PHRASE = pattern(r"""(?<!\w)(?:"([^"\n]{2,200})"|“([^“”\n]{2,200})”|'([^'\n]{2,200})')(?!\w)""")
_WORD = pattern(
    r"(?<![\w-])--[a-z][\w-]*|[A-Za-z_]\w*|(?<![A-Za-z]-)(?<!\d)\d+(?:[.,_]\d+)*", re.ASCII
)
_NAME_SHAPE = pattern(r"^--|[^\W_]_|_[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_IN_CODE = pattern(r"(?<![\w/.-])[A-Za-z_]\w+(?:\.[A-Za-z_]\w+)+|\b\w+(?=\(|=[^\s=])", re.ASCII)
_NUMBER = pattern(r"\d+(?:[,_]\d{3})*(?:\.\d+)?")
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SPELLED = {
    **{word: number for number, word in enumerate(_UNITS)},
    **{word: 20 + 10 * number for number, word in enumerate(_TENS)},
    **{f"{t}-{_UNITS[u]}": 20 + 10 * n + u for n, t in enumerate(_TENS) for u in range(1, 10)},
    "twice": 2,
    "thrice": 3,
    "hundred": 100,
    "thousand": 1000,
}
# Prose and each language have their own word for these.
_SYNONYMS = (
    "raise throw",
    "none nil null",
    "error err",
    "argument arg",
    "parameter param",
    "config configuration",
)
_CHARACTERS = 2000  # a longer text is a document, and its opening says what it is about


class Claim:
    """`words`, `names`, `values` and `snippets` are what it affirms, as written; `names` look like code.

    `terms` are the stems of all that it says, and `denied` those that it says are not so.
    """

    def __init__(self, text: str) -> None:
        self._text = text[:_CHARACTERS]
        self.affirmed, self._denied = _sides(self._text)
        self.snippets = tuple(_SNIPPET.findall(self.affirmed))
        words = words_in(self.affirmed)
        coded = " ".join([*self.snippets, *_IN_CODE.findall(self.affirmed)])
        names = [word for word in words if is_shaped_like_code(word)] + words_in(coded)
        self.words = frozenset(words)
        self.names = tuple(dict.fromkeys(name for name in names if not name[0].isdigit()))

    # The rest is wanted only once its code has changed.

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_in(self._text)

    @cached_property
    def denied(self) -> frozenset[str]:
        return terms_in(self._denied)

    @cached_property
    def values(self) -> frozenset[str]:
        spelled = map(_SPELLED.get, re.findall(r"[a-z]+(?:-[a-z]+)?", self.affirmed.lower()))
        return frozenset(filter(None, map(number, [*self.words, *map(str, spelled)])))

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        return tuple("".join(each) for each in _PHRASE.findall(self.affirmed))

    @cached_property
    def absolute(self) -> str:
        """The word by which it allows no exception, if it has one."""
        return next((m[0].lower() for cue in _ABSOLUTES if (m := cue.search(self._text))), "")

    @cached_property
    def is_emphatic(self) -> bool:
        """Whether that word is "only", "never" or "always", and not a plain "not"."""
        return bool(_ABSOLUTES[0].search(self._text))


@lru_cache(maxsize=4096)
def read_claim(text: str) -> Claim:
    return Claim(text)


def is_shaped_like_code(word: str) -> bool:
    return bool(_NAME_SHAPE.search(word))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=65_536)
def terms_in(text: str) -> frozenset[str]:
    return frozenset(_usual_terms().get(term, term) for term in content_terms(text))


@cache
def _usual_terms() -> dict[str, str]:
    return {term: group[0] for group in map(content_terms, _SYNONYMS) for term in group}


def number(word: str) -> str | None:
    """One spelling for 1,000, 1_000 and 1000.0. A version stays as it is, since 3.10 is not 3.1."""
    if not word[:1].isdigit():
        return None
    return re.sub(r"[,_]|\.0+$", "", word) if _NUMBER.fullmatch(word) else word


def _sides(text: str) -> tuple[str, str]:
    """What a text affirms, and what it denies."""
    # What is quoted is neither a denial nor the end of a clause.
    masked = text
    for quotation in (_SNIPPET, _PHRASE):
        masked = quotation.sub(lambda match: "x" * len(match[0]), masked)
    affirmed, denied, start = [], [], 0
    for end in [*(match.end() for match in _CLAUSE_END.finditer(masked)), len(text)]:
        denial = _DENIAL.search(masked, start, end)
        turn = start if _BYGONE.search(masked, start, end) else denial.start() if denial else end
        affirmed.append(text[start:turn])
        denied.append(text[turn:end])
        start = end
    return " ".join(affirmed), " ".join(denied)
