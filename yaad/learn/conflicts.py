"""Spots a likely contradiction from the words. Embeddings cannot: opposites look most alike."""

import re

from yaad.model.words import query_terms

_NEGATION = re.compile(
    r"\b(?:not|never|no longer|no|don't|doesn't|isn't|aren't|cannot|can't|won't|shouldn't|mustn't"
    r"|avoid|stop(?:ped)?)\b|不再|不要|不能|禁止|不",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:always|now|must|anymore|any more|still|currently)\b|现在|总是", re.IGNORECASE
)
_VALUE = re.compile(
    r"(?<![\w.#-])v?\d+(?:[.,]\d+)*|\b(?:true|false|enabled|disabled|on|off)(?=\W*$)|\b(?:en|dis)abled\b",
    re.IGNORECASE,
)
# A number that names a thing, so that another number is another subject.
_LABEL = re.compile(
    r"(?:#|\b(?:issue|bug|ticket|pr|step|note|item|rule|number|case|task) #?)(\d+)|^\w+ (\d+) \w"
)
_REPLACING = re.compile(r"\b(?:instead of|rather than|in place of|over)\b|而不是", re.IGNORECASE)
_SAME_SUBJECT = 0.75  # the share of terms in common


def contradicts(one: str, other: str) -> bool:
    if _LABEL.findall(one.lower()) != _LABEL.findall(other.lower()):
        return False
    one, other = one.replace("’", "'"), other.replace("’", "'")
    if _replaces(one, other) or _replaces(other, one):
        return True
    values = [[value.lower() for value in _VALUE.findall(text)] for text in (one, other)]
    negated = [bool(_NEGATION.search(text)) for text in (one, other)]
    subjects = [_subject(text) for text in (one, other)]
    if negated[0] != negated[1]:
        return values[0] == values[1] and _overlap(*subjects) >= _SAME_SUBJECT
    # With two values changed, one is more likely a label: "worker 1 has 4", "worker 2 has 8".
    changed = len(values[0]) == len(values[1]) and sum(map(str.__ne__, *values)) == 1
    return changed and not negated[0] and bool(subjects[0]) and subjects[0] == subjects[1]


def _replaces(new: str, old: str) -> bool:
    """Whether `new` says "A instead of B" where `old` asks for B."""
    chosen, *rejected = _REPLACING.split(new, maxsplit=1)
    wanted = _REPLACING.split(old, maxsplit=1)[0]
    if not rejected or _NEGATION.search(wanted):
        return False
    kept, dropped, asked = _subject(chosen), _subject(rejected[0]), _subject(wanted)
    if not (asked & dropped) - kept or kept <= asked:
        return False
    return len(asked & (kept | dropped)) / len(asked) >= _SAME_SUBJECT


def _subject(text: str) -> set[str]:
    for pattern in (_NEGATION, _FILLER, _VALUE):
        text = pattern.sub(" " if text.isascii() else "", text)
    return set(query_terms(text))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(1, len(one | other))
