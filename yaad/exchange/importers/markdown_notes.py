"""Any Markdown note, Obsidian's included: one memory each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from yaad.exchange.importers.source_files import MARKDOWN, Record, SourceFile
from yaad.exchange.markdown import TITLE, plain
from yaad.model.errors import InvalidInput
from yaad.model.kinds import KINDS

_TAG = re.compile(r"`[^`]*`|(?<!\S)#(?![\d/]+\b|[0-9a-fA-F]{6}\b)([\w/-]+)")


def recognises(file: SourceFile) -> bool:
    return file.is_markdown


def read(file: SourceFile) -> Iterator[Record]:
    document = file.document
    if all(block.kind == "heading" for block in document.blocks):
        file.skip("an empty file")
        return
    body = document.body.strip()
    if heading := TITLE.match(body):
        body = body[heading.end() :]
    title = document.title or file.path.stem
    kind = document.field("kind", "type").lower()
    prose = " ".join(block.text for block in document.blocks if block.kind != "code")
    tags = [*document.values("tags", "tag"), *filter(None, _TAG.findall(prose))]
    yield Record(
        file.name,
        f"{title}\n\n{body}",
        file.date(document.field("created", "date", "modified")),
        {"kind": kind if kind in KINDS else None, "tags": [tag.lstrip("#") for tag in tags]},
        links=[(file.name, "relates_to", other) for other in dict.fromkeys(_linked(file))],
    )


def names(file: SourceFile) -> set[str]:
    """What a link may call it: the file's name, its title or an alias."""
    titles = []
    with suppress(InvalidInput, OSError):  # reading it says so
        if file.is_markdown:
            document = file.document
            titles = [document.title, document.field("title"), *document.values("aliases", "alias")]
    return {file.path.stem.lower(), *(_title_key(plain(each)) for each in titles if each)}


def _title_key(title: str) -> str:
    return "/" + " ".join(title.casefold().split())  # no file's name has a slash


def _linked(file: SourceFile) -> Iterator[str]:
    for link in file.document.links:
        name = link.lower()
        name = name.rpartition(".")[0] if name.endswith(MARKDOWN) else name
        same = [] if "://" in link else file.neighbours.get(PurePosixPath(name).name, [])
        beside = [each for each in same if each.name == file.sibling(link)]
        ending = [e for e in same if f"/{e.name.lower()}".rpartition(".")[0].endswith(f"/{name}")]
        titled = file.neighbours.get(_title_key(link), [])
        if len(found := beside or ending or titled) > 1:
            file.warn(f"Several notes are called {link!r}, so none was linked. Give its folder.")
        elif found:
            yield found[0].name
