"""Architecture decision records, as Nygard, MADR and log4brains lay them out."""

import re
from collections.abc import Iterator
from itertools import chain

from yaad.exchange.importers.source_files import SUPERSEDED, Record, SourceFile, shortened
from yaad.exchange.markdown import Block, links_in, plain

PLACE = re.compile(
    r"(?:^|/)(?:(?:adrs?|decisions?|(?:architecture[-_]?)?decision[-_]?(?:records|log))/"
    r"|adr[-_ ]?\d)",
    re.I,
)
_IN_PART = "partly superseded"
_TURNED_DOWN = ("rejected", "deprecated", "proposed")
_NOT_A_RECORD = re.compile(
    r"(?:[\d_-]|adr)*(?:readme|index|toc|template(?:[-_](?:bare|minimal|short|long))*)", re.I
)
_NUMBER = re.compile(r"^\W*(?:adr[ _-]*#?\d+\W*|\d+ ?[.:)–—-] +|0\d+ +)", re.I)
_LABEL = re.compile(
    r"\W*(status|date|deciders|decision.makers|tags|super[sc]ede[sd](?: by)?|replace[sd](?: by)?"
    r"|amend(?:s|ed by))\b[*_ ]*([:：|]?)[*_ ]*(.*)",
    re.I,
)
_PARTLY = r"(?:part(?:ial)?ly|in part)"
# The first that matches wins.
_STATUSES = {
    _IN_PART: rf"{_PARTLY} (?:super[sc]eded|replaced)|super[sc]eded {_PARTLY}",
    "rejected": r"rejected|declined|withdrawn|abandoned|not (?:accepted|approved)",
    "deprecated": r"deprecated|obsolete|retired",
    SUPERSEDED: r"super[sc]eded|replaced",
    "accepted": r"accepted|approved|adopted|implemented|decided|active|done|amend\w+|super[sc]edes",
    "proposed": r"proposed|proposal|draft|pending|on hold|(?:in|under) (?:review|discussion)|open",
}
_CHOICE = re.compile(r"\W*(?:\d\W+)?(?:(?:the )?decisions?(?: outcome)?|outcome|proposal)\W*", re.I)
_REASON = re.compile(r"\W*(?:\d\W+)?(?:context|rationale|motivation|background|problem)\b.*", re.I)
_NOTHING = re.compile(r"\W*(?:n/?a|none|nothing|tbd|tbc)?\W*", re.I)
_BOX = re.compile(r"(\[[ xX✓✔]?\](?!\()|[☐☑☒⬜])")
_CHOICE_CHARACTERS, _REASON_CHARACTERS = 1200, 800


def recognises(file: SourceFile) -> bool:
    if not file.is_markdown:
        return False
    if PLACE.search(file.name):
        return True
    headings = [b.headings[-1] for b in file.document.blocks if b.kind == "heading"]
    return any(map(_CHOICE.fullmatch, headings)) and any(map(_REASON.fullmatch, headings))


def read(file: SourceFile) -> Iterator[Record]:
    blocks = file.document.blocks
    labels = _labels(file)
    titles = [each.headings[-1] for each in blocks[:3] if each.kind == "heading"]
    titles = [t for t in titles if not any(p.fullmatch(t) for p in (_CHOICE, _REASON, _LABEL))]
    title = file.document.field("title") or next(iter(titles), re.sub("[-_]", " ", file.path.stem))
    if _NOT_A_RECORD.fullmatch(file.path.stem) or re.fullmatch(r"[{\[].*[]}]|.*\bTITLE", title):
        file.skip("a template or an index")
        return
    choice, reason = _section(blocks, _CHOICE), _section(blocks, _REASON)
    if not (choice or reason):
        choice = [_words(b) for b in blocks if b.kind != "heading" and not _is_label(b)]
    if not (choice or reason):
        file.skip("an empty file")
        return
    status = _status(file, labels)
    parts = [
        (_NUMBER.sub("", title) or title) + (f" ({status})" if status in _TURNED_DOWN else ""),
        shortened(choice, _CHOICE_CHARACTERS),
        reason and f"Context: {shortened(reason, _REASON_CHARACTERS)}",
    ]
    in_name = re.match(r"(?:19|20)\d\d-?[01]\d-?[0-3]\d(?!\d)", file.path.name)
    written = plain(labels.get("date", [""])[0]) or (in_name and in_name[0])
    yield Record(
        file.name,
        "\n\n".join(part for part in parts if part),
        file.date(written),
        {"kind": "decision", "tags": re.findall(r"[^,\s][^,]*", ",".join(labels.get("tags", ())))},
        {"status": status},
        links=list(dict.fromkeys(_links(file, labels, status))),
        retired=status if status in (*_TURNED_DOWN, SUPERSEDED) else "",
    )


def _labels(file: SourceFile) -> dict[str, list[str]]:
    """`Status: accepted` and the like, from front matter, a line, a table or a section."""
    document = file.document
    lines = [
        f"{n.replace('_', ' ').replace('-', ' ')}: {document.field(n.strip().casefold())}"
        for n in document.fields
    ]
    is_preamble = True
    header: list[str] = []
    for block in document.blocks:
        heading = (block.headings or ("",))[-1].strip(": ").lower()
        is_preamble &= not (_CHOICE.fullmatch(heading) or _REASON.fullmatch(heading))
        is_section = re.fullmatch(r"\W*(status|date)\W*", heading)
        if _BOX.match(block.text):
            is_section = is_section or re.search(r"\b(status)\b", heading)
            if not is_section and is_preamble and lines and _is_bare_status(lines[-1]):
                lines[-1:] = [*(f"status: {each}" for each in _ticked(block.text)), "status:"]
                continue
        if block.kind == "code" or (block.kind == "heading" and is_section):
            continue
        cells = block.text.split(" | ") if block.kind == "row" else []
        if header and cells:
            lines += [f"{name}: {cell}" for name, cell in zip(header, cells, strict=False)]
        elif is_preamble and sum(bool(_LABEL.fullmatch(cell)) for cell in cells) > 1:
            header = cells  # the labels run across the table
        elif is_section or is_preamble or re.search("links|more information", heading):
            # A line that goes on from the one before it has no label of its own.
            for line in re.split(r"\n(?=[^\w\n]*[A-Z][\w -]{2,20}[*_]*[:：\[ ])", block.text):
                line = " ".join(line.split())
                lines += [line, f"{is_section[1]}: {line}"] if is_section else [line]
    found: dict[str, list[str]] = {}
    for line in chain.from_iterable(map(_without_boxes, lines)):
        match = _LABEL.match(line)
        if match and (match[2] or re.match(r"(?i)\[|(?:adr\W*)?\d", match[3])):
            name = re.sub("superc", "supers", match[1].lower()).replace("replace", "supersede")
            if not _NOTHING.fullmatch(match[3]):
                found.setdefault(name, []).append(match[3].strip())
    return found


def _is_bare_status(line: str) -> bool:
    return line.strip("*_:- ").lower() == "status"


def _ticked(checklist: str) -> list[str]:
    _, *parts = _BOX.split(checklist)
    boxes = zip(parts[::2], parts[1::2], strict=True)
    return [words.strip("\n -*|,") for box, words in boxes if box.strip("[ ]☐⬜")]


def _without_boxes(line: str) -> list[str]:
    """A line for each ticked box, under the label that stands before the first."""
    label, *boxes = _BOX.split(line, maxsplit=1)
    return [label + each for each in _ticked(line)] if boxes else [line]


def _status(file: SourceFile, labels: dict[str, list[str]]) -> str:
    """A status section may list a record's stages, so the last that is understood counts."""
    status = ""
    for line in labels.get("status", ()):
        line = re.sub(r"~~.*?~~", "", line)
        said = re.split(r"\[|\(| by |\. ", line.lower().lstrip("[(*_"))[0]
        named = (
            name for name, cue in _STATUSES.items() if re.search(rf"(?<![a-z])(?:{cue})", said)
        )
        if not (status and re.match(r"\W*(?:amend|super[sc]edes)", said)):
            status = next(named, status)
    if not status and "status" in labels:
        file.warn(f"The status {labels['status'][0]!r:.40} is not known, and was read as accepted.")
    if "superseded by" in labels and status not in ("rejected", _IN_PART):
        return SUPERSEDED
    return status or "accepted"


def _links(
    file: SourceFile, labels: dict[str, list[str]], status: str
) -> Iterator[tuple[str, str, str]]:
    in_status = (
        re.search(r"(?i)(?:super[sc]eded|replaced).{0,200}? by\b(.*)", each)
        for each in labels.get("status", ())
    )
    successors = [*labels.get("superseded by", ()), *(each[1] for each in in_status if each)]
    if status in (SUPERSEDED, _IN_PART) and not successors:
        successors = _pointed_to(labels.get("status", []))
    for other in _named(file, successors):
        yield other, "supersedes" if status == SUPERSEDED else "amends", file.name
    if status not in ("rejected", "proposed"):
        for other in _named(file, labels.get("supersedes", [])):
            yield file.name, "supersedes", other
    for other in _named(file, labels.get("amends", [])):
        yield file.name, "amends", other
    for other in _named(file, labels.get("amended by", [])):
        yield other, "amends", file.name


def _pointed_to(status: list[str]) -> list[str]:
    """The first record that is linked or numbered after the word "superseded"."""
    said = "".join(re.split(r"(?i)super[sc]eded|replaced", " ".join(status), maxsplit=1)[1:])
    said = re.split(r"(?i)\b(?:super[sc]edes|replaces|amend)", said)[0]
    linked = [f"[[{each}]]" for each in links_in(said) if "://" not in each]
    return (linked or re.findall(r"(?i)\badr\W{0,2}\d+", said))[:1]


def _named(file: SourceFile, values: list[str]) -> Iterator[str]:
    """The records that these link to, or else give the number of."""
    for value in values:
        linked = [each for each in links_in(value) if (file.path.parent / each).is_file()]
        yield from map(file.sibling, linked)
        number = (
            None if linked else re.search(r"\d{1,8}", " ".join([plain(value), *links_in(value)]))
        )
        if number:
            pattern = re.compile(rf"(?i)(?:adr\W?)?0*{int(number[0])}\b.*\.md")
            names = [each.name for each in file.path.parent.iterdir()]
            same = [name for name in names if pattern.fullmatch(name.replace("_", "-"))]
            yield from map(file.sibling, same if len(same) == 1 else ())


def _section(blocks: list[Block], heading: re.Pattern[str]) -> list[str]:
    return [
        words
        for each in blocks
        if each.kind != "heading"
        and any(map(heading.fullmatch, each.headings))
        and not re.search(r"(?i)consequences|confirmation", each.headings[-1])
        and not _NOTHING.fullmatch(words := _words(each))
    ]


def _is_label(block: Block) -> bool:
    under = (block.headings or ("",))[-1]
    return bool(_LABEL.match(block.text) or under.lower() in ("status", "date"))


def _words(block: Block) -> str:
    if block.kind == "code":
        return block.text
    return f"{'- ' if block.kind == 'item' else ''}{plain(block.text)}"
