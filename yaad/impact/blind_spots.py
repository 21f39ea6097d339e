"""The files that yaad cannot read, and that may depend on a change because they name its code."""

import re
from collections.abc import Collection, Mapping, Sequence
from posixpath import basename, dirname, splitext

from yaad.code.languages import family_of
from yaad.code.resolve.guesses import is_distinctive
from yaad.code.targets import Target
from yaad.code.workbench import Workbench
from yaad.model.outline import short_name
from yaad.store.code_index import FileState

_NEVER_RUN = re.compile(
    r"\.(?:md|markdown|rst|txt|adoc|rdoc|po|pot|csv|tsv|jsonl|svg|log|map|lock|sum|snap|patch|diff|\d)$"
    r"|[.-]lock\.\w+$|(?:^|/)(?:\.\w*ignore|\.git\w+|[A-Z_-]+|LICEN[CS]E[^/]*)$"
    r"|(?:^|/)docs?/.{0,200}\.(?:html|json)$"
)
# A common word means nothing in these, where code would be named in full.
_SETTINGS = re.compile(
    r"\.(?:json\w?|ya?ml|toml|ini|cfg|conf|xml|plist|properties|\w+proj|sln|x?html?|s?css|in)$"
    r"|(?:^|/)\.?[^./]*$"
)
_NAMED_BY_FOLDER = ("index", "mod", "__init__")
_WORD = re.compile(r"\w+")
_JOINED = re.compile(r"\b(?=(\w+)[./:\\#-]{1,2}(\w+))")
_MOST_SOUGHT_SINGLY = 50


def blind_spots(
    bench: Workbench,
    states: Mapping[str, FileState],
    targets: Sequence[Target],
    symbols: Sequence[Target],
    known: Collection[str],
) -> list[str]:
    """`known` are the files that are known to depend on the `targets` and their `symbols`."""
    paths = {each.path for each in targets}
    outermost = {(each.symbol or "").partition(".")[0] for each in symbols}
    elsewhere = {name for p, name in bench.index.symbols("short", outermost) if p not in paths}
    names = _Names(targets, symbols, elsewhere)
    families = set(map(family_of, paths)) - {""}
    found = [
        path
        for path, state in sorted(states.items())
        if path not in known and path not in paths and _is_unread(path, state, families)
        if names.are_in(bench.checkout.text(path), loosely=_is_plain_code(path, state))
    ]
    return sorted(found, key=lambda path: bool(_SETTINGS.search(path)))


def _is_unread(path: str, state: FileState, families: Collection[str]) -> bool:
    if family := family_of(path):
        return family in families and (state.has_errors or state.skipped not in ("", "binary"))
    return state.skipped in ("", "generated") and not _NEVER_RUN.search(path)


def _is_plain_code(path: str, state: FileState) -> bool:
    """Whether a single word in it is a sign. Most of a file with a syntax error has been read."""
    return not (_SETTINGS.search(path) or state.skipped == "minified" or state.has_errors)


class _Names:
    """What other files would call some code: by a word, or by two in a row, as in `shop/cart`."""

    def __init__(
        self, targets: Sequence[Target], symbols: Sequence[Target], shared: Collection[str]
    ) -> None:
        """Other files define the `shared` names too, as they do a namespace."""
        steps = ((each.symbol or "").split(".") for each in symbols)
        self._words = {next((s for s in own if s not in shared), own[-1]) for own in steps}
        own = {short_name(each.symbol or "") for each in symbols}
        self._telling = set(filter(is_distinctive, self._words | own))
        self._pairs = {(_stem(each.path), each.symbol) for each in symbols}
        self._words |= {_stem(each.path) for each in targets if not each.symbol}
        for path in {each.path for each in targets}:
            spelt = _JOINED.findall("/".join(path.split("/")[-2:]))
            self._pairs.update(spelt[-2:])
        self._sought = self._words | self._telling | {first for first, _ in self._pairs}

    def are_in(self, text: str, *, loosely: bool) -> bool:
        if len(self._sought) <= _MOST_SOUGHT_SINGLY and not any(w in text for w in self._sought):
            return False
        words = set(_WORD.findall(text))
        if words & self._telling or (loosely and words & self._words):
            return True
        return bool(words & self._sought) and not self._pairs.isdisjoint(_JOINED.findall(text))


def _stem(path: str) -> str:
    stem = splitext(basename(path))[0]
    return basename(dirname(path)) if stem in _NAMED_BY_FOLDER else stem
