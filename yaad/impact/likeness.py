"""How alike files are in the words of their code and of their paths."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from posixpath import splitext

from yaad.code.targets import Target
from yaad.impact.reach import Evidence
from yaad.model.outline import Outline
from yaad.store.code_index import CodeIndex

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CHANGE = ""  # stands among the paths for all that changed


def likeness(
    index: CodeIndex, targets: Sequence[Target], others: Sequence[str]
) -> Iterator[Evidence]:
    outlines = index.outlines({*others, *(each.path for each in targets)})
    compared = {path: [Target(path)] for path in others if path in outlines}
    compared[_CHANGE] = [each for each in targets if each.path in outlines]
    words, names, paths = {}, {}, {}
    for key, own in compared.items():
        defined = " ".join(name for each in own for name in _defined(outlines[each.path], each))
        used = " ".join(name for each in own for name in _used(outlines[each.path], each))
        names[key] = {*f"{defined} {used}".replace(".", " ").split()}
        words[key] = _words(" ".join(names[key]))
        names[key] |= {f"defines {word}" for word in _words(defined)}
        paths[key] = _words(" ".join(splitext(each.path)[0] for each in own)) - {"test", "spec"}
    lengths = {
        path: math.sqrt(max((each.end_line for each in outlines[path].definitions), default=0))
        for path in compared.keys() - {_CHANGE}
    }
    signals = {
        "same words": _relative(_cosines(words)),
        "same names": _relative(_cosines(names)),
        "same path words": _cosines(paths),
        "length": _relative(lengths),
    }
    for signal, strengths in signals.items():
        yield from (Evidence(path, signal, strength) for path, strength in strengths.items())


def _defined(outline: Outline, target: Target) -> list[str]:
    return [each.name for each in outline.definitions if target.overlaps(each.name)]


def _used(outline: Outline, target: Target) -> Iterator[str]:
    for scope, expressions in (*outline.calls.items(), *outline.mentions.items()):
        if not target.symbol or (scope and target.overlaps(scope)):
            yield from expressions


def _relative(values: Mapping[str, float]) -> dict[str, float]:
    most = max(values.values(), default=0.0) or 1.0
    return {path: value / most for path, value in values.items()}


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in set(_WORD.findall(text))}


def _cosines(bags: Mapping[str, set[str]]) -> dict[str, float]:
    """Of each with the change's. A word counts for more the fewer have it."""
    having = Counter(word for bag in bags.values() for word in bag)
    squares = {word: math.log((len(bags) + 1) / count) ** 2 for word, count in having.items()}

    def mass(bag: set[str]) -> float:
        return math.fsum(squares[word] for word in bag)

    own = mass(bags[_CHANGE])
    return {
        path: mass(bag & bags[_CHANGE]) / (math.sqrt(own * mass(bag)) or 1.0)
        for path, bag in bags.items()
        if path != _CHANGE
    }
