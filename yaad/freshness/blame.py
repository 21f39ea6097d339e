"""The last commit to change something about a symbol. Few of its file's versions are parsed."""

import re
from collections.abc import Callable

from yaad.code.git import Commit
from yaad.code.statements import Statement
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.freshness.vocabulary import words_of
from yaad.model.outline import short_name

Difference = Callable[[Version | None, Version | None], bool]


def last_to(
    differs: Difference, bench: Workbench, log: list[Commit], path: str, symbol: str | None
) -> Commit | None:
    """The newest commit across which it `differs`; None if it does in the working tree."""
    today, committed = bench.today(path), bench.at_commit(bench.git.head, path)
    if not (today and committed and today.data == committed.data) and differs(committed, today):
        return None
    name, text = short_name(symbol or "").encode(), _text(bench, today, symbol)
    for commit in log:
        for change in commit.changes:
            old, new = bench.blob(change.old_path, change.old), bench.blob(change.path, change.new)
            sides = [each.data if each else b"" for each in (old, new)]
            is_absent = name.decode().isidentifier() and not any(name in each for each in sides)
            if is_absent or (text and all(text in each for each in sides)):
                continue
            if differs(old, today if today and today.data == sides[1] else new):
                return commit
            text = _text(bench, old, symbol)
    return None


def in_fingerprint(bench: Workbench, symbol: str | None) -> Difference:
    return lambda old, new: bench.fingerprint(old, symbol) != bench.fingerprint(new, symbol)


def in_words(bench: Workbench, symbol: str | None, keys: list[str]) -> Difference:
    """In how often the symbol has these words, which no reformatting changes."""
    spellings = [word[:1] if word[0].isdigit() else word for word in words_of(keys)] or [""]

    def counts(version: Version | None) -> list[int]:
        def count() -> list[int]:
            found = bench.statements(version, symbol)
            return [sum(_holds(each, key) for each in found) for key in keys]

        name = version.name if version else ""
        return list(bench.answers.recalled(("counts", name, symbol or "", *keys), count))

    def differs(old: Version | None, new: Version | None) -> bool:
        changed = "\n".join({*old.lines} ^ {*new.lines}) if old and new else None
        is_possible = changed is None or (changed and any(key in changed for key in spellings))
        return bool(is_possible) and counts(old) != counts(new)

    return differs


def _text(bench: Workbench, version: Version | None, symbol: str | None) -> bytes:
    """With a little around it, which shows where it begins and ends."""
    syntax = bench.syntax(version) if symbol else None
    if not (syntax and (sites := syntax.sites.get(symbol or ""))):
        return b""
    start = len(syntax.source[: sites[0].extent[0].start_byte].rstrip())
    end = sites[-1].node.end_byte
    following = re.compile(rb"\s*\S{0,8}").match(syntax.source, end)
    return syntax.source[max(start - 8, 0) : following.end() if following else end]


def _holds(statement: Statement, key: str) -> bool:
    tokens = statement.tokens
    return key in tokens or key in words_of(tokens) or (" " in key and key in " ".join(tokens))
