"""Instructions for coding agents: CLAUDE.md, AGENTS.md, Cursor's and Copilot's rules."""

import re
from collections.abc import Iterator
from functools import partial
from posixpath import dirname

from yaad.exchange.importers.source_files import Record, SourceFile
from yaad.exchange.markdown import Block

NAME = re.compile(
    r"(?:^|/)(?:(?:claude(?:\.local)?|agents(?:\.override)?|gemini|copilot-instructions)\.md"
    r"|\.cursorrules|[^/]+\.mdc|[^/]+\.instructions\.md|\.claude/rules/.{1,500}\.md)$",
    re.I,
)
_SAYS_NOTHING = re.compile(r"(?i)(?:.* )?(?:\w+\.md|instructions|rules|guidelines|agents|claude)|")
_NO_RULE = re.compile(r"(?i)@\S+|this (?:file|document) (?:provides|contains|gives|describes) .*")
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
    for block, rule in _rules(document.blocks):
        if _NO_RULE.fullmatch(rule) or len(rule.encode()) < 6:
            file.skip("not a rule")
            continue
        heading = (block.headings or ("",))[-1].rstrip(":")
        heading = "" if _SAYS_NOTHING.fullmatch(heading) else heading
        # Under "Never", a rule means its opposite, so the heading is part of the text.
        text = f"{heading}: {rule}" if heading else rule
        yield Record(
            file.part(text),
            text,
            partial(file.date_of, block.text),
            {"kind": "convention", "topic": heading or None, "private": is_personal},
            {"globs": globs} if globs else {},
            areas[:_MOST_GLOBS] or ([folder] if folder else []),
        )


def _rules(blocks: list[Block]) -> Iterator[tuple[Block, str]]:
    """An item keeps the words that introduce its list, a row its header, and prose its code."""
    lead = ""
    header: list[str] = []
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        follows, precedes = (each.kind if each else "" for each in (before, after))
        text = re.sub(r"\n(?!\s*(?:[-*+]|\d+[.)]) )\s*", " ", block.text)
        text = block.text if "```" in block.text else re.sub(r" {2,}(?=[^\s*+-])", " ", text)
        if block.kind == "row":
            cells = block.text.split(" | ")
            if follows == "row":
                yield block, "; ".join(map(": ".join, zip(header, cells, strict=False)))
            else:
                header = cells
        elif block.kind == "code":
            if follows not in ("paragraph", "item"):
                yield block, block.text
        elif block.kind == "heading":
            lead = ""
        elif block.kind == "paragraph" and precedes == "item" and text.rstrip("*_").endswith(":"):
            lead = f"{text} "
        else:
            lead = lead if block.kind == "item" else ""
            yield block, lead + text + (f"\n{after.text}" if after and precedes == "code" else "")


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` as two globs."""
    globs = [glob]
    while len(globs) < _MOST_GLOBS and (first := next(filter(_BRACES.search, globs), None)):
        globs.remove(first)
        before, options, after = _BRACES.split(first, maxsplit=1)
        globs += [f"{before}{each.strip()}{after}" for each in options.split(",")]
    return globs
