"""Instructions for coding agents: CLAUDE.md, AGENTS.md, Cursor's and Copilot's rules."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from posixpath import dirname

from yaad.exchange.importers.rule_text import BAN, Rule, is_pointer, rules_in
from yaad.exchange.importers.source_files import MARKDOWN, Record, SourceFile
from yaad.model.errors import InvalidInput

NAME = re.compile(
    r"(?:^|/)(?:(?:claude(?:\.local)?|agents(?:\.override)?|gemini|copilot-instructions)\.md"
    r"|\.cursorrules|[^/]+\.mdc|[^/]+\.instructions\.md|\.claude/rules/.{1,500}\.md)$",
    re.I,
)
PERSONAL = "CLAUDE.local.md"  # which git is told to ignore
_INCLUDE = re.compile(r"`[^`]*`|(?<![^\s(])@([\w.~/-]*\w)")
_MOST_HOPS = 5
_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_GLOBS = 100


def recognises(file: SourceFile) -> bool:
    return bool(NAME.search(file.name))


def read(file: SourceFile) -> Iterator[Record]:
    if "<!-- Made by `yaad setup`" in file.text:
        file.skip("yaad's own instructions")
        return
    document = file.document
    is_everywhere = document.field("alwaysapply").lower() == "true"
    globs = [] if is_everywhere else document.values("globs", "applyto", "paths")
    globs = [each for each in globs if each.strip("*/")]
    folder = re.sub(r"(?:^|/)\.(?:cursor|claude|github|gemini)(?:/.*)?", "", dirname(file.name))
    folder = folder if file.is_inside else ""
    areas = [f"{folder}/{each}".lstrip("/") for glob in globs for each in _expanded(glob)]
    is_personal = not file.is_inside or ".local." in file.path.name.lower()
    condition = "" if globs or is_everywhere else _condition(file)
    metadata = {"globs": globs} if globs else {"on_request": True} if condition else {}
    for home, rule in _stated_in(
        file, [condition] if condition else _ban_on_all(file), {file.path}
    ):
        if is_pointer(rule.words) or len(rule.text.encode()) < 6:
            file.skip("not a rule")
            continue
        is_private = is_personal or home.is_marked_private
        yield Record(
            home.part(rule.text),
            rule.text,
            partial(home.date_of, rule.written),
            {"kind": "convention", "topic": rule.topic[:100] or None, "private": is_private},
            dict(metadata),
            areas[:_MOST_GLOBS] or ([folder] if folder else []),
        )


def _stated_in(
    file: SourceFile, context: Sequence[str], seen: set[Path], hops: int = 0
) -> Iterator[tuple[SourceFile, Rule]]:
    """Its rules, and those of the documents that it includes. A rule file speaks for itself."""
    for rule in rules_in(file.document.body, context):
        yield file, rule
        parts = [*rule.context, rule.words] if hops < _MOST_HOPS else []
        for n in range(len(context), len(parts)):
            for other in _included(file, parts[n]):
                if other.path not in seen and not recognises(other):
                    seen.add(other.path)
                    other.check_merged()
                    above = parts[: n + (not is_pointer(parts[n]))]
                    yield from _stated_in(other, above, seen, hops + 1)


def with_those_included(files: list[SourceFile]) -> list[SourceFile]:
    """These, and the rule files that they include with `@`."""
    found = {file.path: file for file in files}
    for file in (waiting := list(filter(recognises, files))):
        with suppress(InvalidInput, OSError):  # reading it says so
            for other in filter(recognises, _included(file, file.text)):
                if found.setdefault(other.path, other) is other:
                    waiting.append(other)
    return list(found.values())


def _included(file: SourceFile, text: str) -> Iterator[SourceFile]:
    """A project may be a stranger's, so its files include only its own documents."""
    for name in filter(None, _INCLUDE.findall(text)):
        with suppress(OSError, RuntimeError):
            other = file.other((file.path.parent / Path(name).expanduser()).resolve())
            is_own = other.is_inside and not file.checkout.is_private(other.name)
            is_prose = other.path.suffix.lower() in MARKDOWN
            if is_prose and (is_own or not file.is_inside) and other.path.is_file():
                yield other


def _condition(file: SourceFile) -> str:
    """Of a rule that Cursor or Copilot applies only on request."""
    document = file.document
    is_optional = file.name.lower().endswith((".mdc", ".instructions.md")) and document.fields
    if not is_optional or document.values("globs", "applyto", "paths"):
        return ""
    described = " ".join(document.field("description").split())
    return f"Only on request ({described or file.path.name})"


def _ban_on_all(file: SourceFile) -> list[str]:
    """A file's description or name may be all that says that it lists what not to do."""
    names = (file.document.field("description"), re.sub("[-_]", " ", file.path.stem))
    return [each for each in names if BAN.search(each)][:1]


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` as two globs."""
    globs = [glob]
    while len(globs) < _MOST_GLOBS and (first := next(filter(_BRACES.search, globs), None)):
        globs.remove(first)
        before, options, after = _BRACES.split(first, maxsplit=1)
        globs += [f"{before}{each.strip()}{after}" for each in options.split(",")]
    return globs
