"""Finds the files and symbols that a text names. Only what looks like code counts."""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from posixpath import splitext
from typing import TypeVar

from yaad.code.checkout import is_test
from yaad.model.outline import short_name
from yaad.store.code_index import CodeIndex
from yaad.text.tokenizer import STOP_WORDS

T = TypeVar("T")

_NAME = r"[A-Za-z_$][\w$]*"
_SYMBOL = re.compile(rf"(?<![\w./$-])(`?)({_NAME}(?:(?:\.|::){_NAME})*)(\(|`)?", re.ASCII)
_SHAPED_LIKE_CODE = re.compile(r"\w_|_\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w\.\w")
_CAPITALS = re.compile(r"[A-Z][A-Z0-9]{2,}")
_GIVEN_A_VALUE = re.compile(r" ?=| (?:is|to|of)(?: set to| now)? (?:[-\d\"'`]|[Tt]rue|[Ff]alse)")
_IN_A_RUN = re.compile(r"\b[A-Z]{2,}(?: [A-Z]{2,})+\b")  # INSERT OR IGNORE, DO NOT RETRY
# Those of under four letters, or with no vowel, are taken for acronyms without being listed.
_ORDINARY_CAPITALS = STOP_WORDS | frozenset(
    """acid ajax ansi ascii avro cors crud cuda ieee jpeg json jsonl ldap mime oauth oidc posix rest
    saml soap toml unicode unix uuid wasm wsgi asgi yaml imap icmp ecdsa hmac argon base readme
    connect delete head options patch post trace critical debug error fatal info warn warning
    alter begin cascade check commit create distinct drop exists false ignore index inner insert
    join left like limit merge null offset order replace returning rollback select true truncate
    union unique update upsert vacuum values always every first fixme hack important last must
    never none note required shall todo""".split()
)
_ITEM = r"(?:`[^`\n]*`|(?![a-z]+\b(?![./:(]+[\w)]))[\w$/-]+(?:(?:\.|::)[\w$/-]+)*(?:\([^()\n]*\))?)"
_EXAMPLES = re.compile(
    r"(?:\b(?:[Ee]\.g\b\.?|eg\b\.?|for example|for instance|such as)|例如|比如)[,:，：]? ?"
    rf"(?:(?:[a-z]+ ){{0,3}}?{_ITEM}(?:(?:,? (?:and|or|in|from) |, |[、和或] ?){_ITEM})*)?",
    re.ASCII,
)
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PATH = re.compile(
    r"(?<![\w:/.-])((?:[\w.@-]{1,255}+[/\\]){0,40}(?:[\w.@-]{0,255}\.[A-Za-z]\w*|[A-Z][a-z]+file))(?![\w/])"
    rf"(?:::({_NAME}(?:\.{_NAME})*))?",
    re.ASCII,
)


@dataclass
class Names:
    """What a text may be naming, before the index is asked."""

    paths: list[tuple[str, str]]  # with the symbol after `::`, or an empty string
    symbols: list[str]

    def __bool__(self) -> bool:
        return bool(self.paths or self.symbols)


def names_in(text: str) -> Names:
    """A claim does not stand or fall with its examples, so those are left out."""
    text = _EXAMPLES.sub("…", text)
    paths = [
        (path.replace("\\", "/").removeprefix("./"), name) for path, name in _PATH.findall(text)
    ]
    shouted = {word for run in _IN_A_RUN.findall(text) for word in run.split()}
    symbols = [
        each[2].replace("::", ".") for each in _SYMBOL.finditer(text) if _is_code(each, shouted)
    ]
    return Names(paths, list(dict.fromkeys([*symbols, *(name for _, name in paths if name)])))


def _is_code(found: re.Match[str], shouted: Collection[str]) -> bool:
    tick, name, after = found.groups()
    if after == "(" or (tick and after):
        return True
    if _CAPITALS.fullmatch(name):
        return _is_constant(found, shouted)
    return bool(_SHAPED_LIKE_CODE.search(name))


def _is_constant(found: re.Match[str], shouted: Collection[str]) -> bool:
    """Whether a bare word in capitals is a name, and not an acronym, a keyword or emphasis."""
    word = found[2].rstrip("0123456789").lower()
    is_acronym = len(word) < 4 or not re.search("[aeiouy]", word)
    is_ordinary = is_acronym or word in _ORDINARY_CAPITALS or found[2] in shouted
    return not is_ordinary or bool(_GIVEN_A_VALUE.match(found.string, found.end()))


class Directory:
    """Looks names up in the code index."""

    def __init__(self, index: CodeIndex, wanted: Collection[Names]) -> None:
        self._files: dict[str, list[str]] = {}
        self._symbols: dict[str, list[tuple[str, str]]] = {}
        if any(names.paths for names in wanted):
            for path in index.paths():
                self._files.setdefault(path.rpartition("/")[2], []).append(path)
        self._modules = set(sys.stdlib_module_names)
        if any("." in name for names in wanted for name in names.symbols):
            self._modules |= index.libraries()
        if short := {short_name(name) for names in wanted for name in names.symbols}:
            for path, name in index.symbols("short", short):
                self._symbols.setdefault(short_name(name), []).append((path, name))

    def files(self, names: Names) -> list[str]:
        """The files named unambiguously, by their whole path or its ending."""
        found = []
        for named, _ in names.paths:
            options = self._files.get(named.rpartition("/")[2], [])
            ending = [path for path in options if f"/{path}".endswith(f"/{named}")]
            found += (
                [named]
                if named in options
                else _only(ending, [p for p in ending if not is_test(p)])
            )
        return list(dict.fromkeys(found))

    def symbols(self, names: Names, near: Collection[str] = ()) -> list[tuple[str, str]]:
        """The symbols named unambiguously. One in a file `near` beats others, and code beats tests."""
        found = []
        file_names = {path.rpartition("/")[2] for path in near}
        for named in names.symbols:
            if named in file_names:
                continue
            options = [
                (path, name)
                for path, name in self._symbols.get(short_name(named), [])
                if f".{_module(path)}.{name}".endswith(f".{named}")
            ] or self._methods(named)
            nearby = [option for option in options if option[0] in near]
            found += _only(nearby or options, [o for o in nearby or options if not is_test(o[0])])
        return list(dict.fromkeys(found))

    def _methods(self, named: str) -> list[tuple[str, str]]:
        """What `db.query` may mean when `db` is a variable: a method of a class that it is named
        for, or any method whose own name is too particular to be a coincidence.
        """
        *owners, member = named.split(".")
        if not owners or owners[-1][0].isupper():
            return []
        variable = owners[-1].strip("_$").lower().replace("_", "")
        methods = [
            (place, place[1].split(".")[-2])
            for place in self._symbols.get(member, [])
            if "." in place[1]
        ]
        if owners[0] in self._modules:
            return [place for place, owner in methods if owner.lower() == owners[0]]
        is_particular = variable in ("self", "this") or len(_WORDS.findall(member)) > 1
        alike = [place for place, owner in methods if _abbreviates(variable, owner)]
        return alike or [place for place, _ in methods if is_particular]


def _abbreviates(variable: str, owner: str) -> bool:
    """`db` for Database, `client` for HttpClient, `userrepo` for UserRepository."""
    tails = (owner[word.start() :].lower() for word in _WORDS.finditer(owner))
    starts = (iter(tail) for tail in tails if tail[0] == variable[:1])
    return any(all(letter in rest for letter in variable) for rest in starts)


def _module(path: str) -> str:
    return splitext(path)[0].removesuffix("/__init__").replace("/", ".")


def _only(*choices: list[T]) -> list[T]:
    return next((options for options in choices if len(options) == 1), [])
