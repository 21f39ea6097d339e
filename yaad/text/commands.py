"""Shell commands as steps of work: what varies in one, and what sort of thing it does."""

import re
from collections.abc import Sequence

from yaad.model.lazy import pattern

Shape = tuple[str, ...]

_CHARACTERS = 300
_WORD = pattern(r"""(?:[^\s"']++|"[^"]*+"|'[^']*+'|["'])++""")
_RUNNER = (
    r"(?:\w+=\S* )*(?:(?:uv|poetry|pdm|pipenv|hatch) run |(?:bundle|pnpm) exec |npx |python3? -m )?"
)
_TASKS = (
    r"(?:(?:npm|pnpm|yarn|bun)(?: run)?|make|just|task|go|cargo|dotnet|mix|(?:bin/)?(?:rails|rake)"
    r"|(?:\./)?(?:gradlew?|mvnw?))"
)
_LOOKS = pattern(
    r"(?:ls|cat|cd|pwd|echo|grep|rg|find|head|tail|sed|wc|du|df|ps|lsof|which|env|sleep|tree|yaad"
    r"|git (?:status|diff|log|show|blame|branch$)|(?:docker|kubectl)(?: compose)? (?:ps|logs|get|describe)"
    r"|gh \w+ (?:list|view|watch|checks))\b"
)
_TESTS = pattern(
    rf"{_RUNNER}(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|{_TASKS} (?:test|check))\b"
)
_CHECKS = pattern(
    rf"{_RUNNER}(?:ruff|mypy|pyright|black|isort|flake8|eslint|prettier|tsc|rubocop|gofmt|golangci-lint"
    rf"|pre-commit|{_TASKS} (?:lint|fmt|format|vet|clippy|type-?check))\b"
    r"|git (?:add|commit|push|pull|fetch|checkout|switch|stash|rebase|merge)\b"
)
_VERSION = re.compile(r"\d{1,9}(?:\.\d{1,9}){1,4}")
_VARIABLE = (
    ("version", re.compile(rf"^v?{_VERSION.pattern}|^(?:major|minor|patch)$")),
    ("text", re.compile(r"""^["']""")),
    ("path", re.compile(r"[/.]")),
    ("name", re.compile(r"\d|[a-z][A-Z_-]")),
)


def steps_in(command: str) -> list[str]:
    """Those of its first line that do more than look."""
    line = command.partition("\n")[0][:_CHARACTERS].removeprefix("Ran: ").removeprefix("Ran ")
    steps: list[list[str]] = [[]]
    for word in _WORD.findall(line):
        if word == "&&":
            steps.append([])
        else:
            steps[-1].append(word)
    whole = (re.split(r" \| | 2>&1", " ".join(words))[0] for words in steps)
    return [each for each in whole if each and not _LOOKS.match(each)]


def is_routine(step: str) -> bool:
    """Tests, linters and everyday git, which go with any work."""
    return bool(_TESTS.match(step) or _CHECKS.match(step))


def shape_of(step: str) -> Shape:
    """What two runs of one step share: the program, and the words that say what it is to do."""
    words = [word for word in _WORD.findall(step) if not re.match(r"[A-Z_]+=", word)] or [step]
    named = words[: 2 + (words[1:2] in (["run"], ["exec"], ["-m"], ["manage.py"]))]
    if named[1:] and _sort_of(named[-1]) in ("version", "text"):
        named.pop()
    rest = words[len(named) :]
    plain = (
        w
        for before, w in zip(["", *rest], rest, strict=False)
        if before[:1] != "-" or before == "-d"
    )
    return (
        *named,
        *(word for word in plain if word[0] != "-" and "=" not in word and not _sort_of(word)),
    )


def template(runs: Sequence[str]) -> str:
    """The last of them, with a parameter wherever they differ in a value."""
    everywhere = set.intersection(*({*_WORD.findall(each)} for each in runs))
    words = []
    for word in _WORD.findall(runs[-1]):
        name, equals, value = word.partition("=") if word[0] not in "\"'" else ("", "", "")
        if word in everywhere or (word[0] == "-" and not equals):
            words.append(word)
        elif version := _VERSION.search(word):
            words.append(word.replace(version[0], "<version>"))
        else:
            sort = _sort_of(value if equals else word) or "name"
            words.append(f"{name}=<{sort}>" if equals else f"<{sort}>")
    return " ".join(words)


def covers(later: str, earlier: str) -> bool:
    """Whether one command does all that another did, such as a whole suite against one test."""
    wide, narrow = (
        _WORD.findall(each.partition("\n")[0][:_CHARACTERS]) for each in (later, earlier)
    )
    if wide == narrow:
        return True
    runs = [
        [test for step in steps_in(each) if (test := _TESTS.match(step))]
        for each in (later, earlier)
    ]
    if not (runs[0] and runs[1]):
        is_same = [w for w in wide if w[0] != "-"] == [w for w in narrow if w[0] != "-"]
        return is_same or {*steps_in(later)} >= {*steps_in(earlier)} != set()
    wide, narrow = (each[0].string[each[0].end() :].split() for each in runs)
    chosen = [
        word.removesuffix("...").removeprefix("./").rstrip("/") for word in wide if word[0] != "-"
    ]
    places = [word.removeprefix("./") for word in narrow]
    return all(
        word in ("", ".", "run") or any(_is_within(p, word) for p in places) for word in chosen
    )


def _is_within(place: str, wider: str) -> bool:
    return place == wider or place.startswith((f"{wider}/", f"{wider}::"))


def _sort_of(word: str) -> str | None:
    return next((name for name, pattern in _VARIABLE if pattern.search(word)), None)
