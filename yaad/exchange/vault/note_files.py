"""A memory as a Markdown file: reading what a person saved, and writing over yaad's part alone."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import yaml

from yaad.config.files import decode
from yaad.exchange.markdown import Document, parse
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput, one_of
from yaad.model.frozen import Frozen
from yaad.model.kinds import KINDS
from yaad.model.lazy import cached_property
from yaad.model.operations import to_datetime
from yaad.model.outline import place_name
from yaad.model.relations import RELATIONS

ID, STAMP = "yaad_id", "yaad_synced"
_OWN = {ID, STAMP, "yaad_status", "yaad_created", "yaad_concepts", *RELATIONS}
_OWN |= {"kind", "tags", "tag", "about", "pinned", "private"}
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_ID_LINE = re.compile(rf"{ID}\W*([0-9a-f]{{16}})", re.IGNORECASE)
_TITLE_CHARACTERS = 60
_TITLE_BYTES = 200  # a name may have 255, and an id may be added
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.IGNORECASE)


class Content(Frozen):
    """What a note can change of its memory, links aside."""

    text: str
    kind: str
    tags: list[str]
    about: list[str]
    pinned: bool
    private: bool

    @classmethod
    def of(cls, entry: Entry) -> "Content":
        places = (each[-1] for each in entry.anchors().values())
        about = [
            place_name(each.path, each.symbol) for each in places if each.tie in ("exact", "area")
        ]
        text = re.sub(r"\r\n?", "\n", entry.text).strip()
        return cls(text, entry.kind, entry.tags, about, entry.pinned, entry.private)


class NoteFile(Frozen):
    """`path` is relative to the vault, with `/`."""

    path: str
    data: bytes

    @cached_property
    def document(self) -> Document:
        return parse(decode(self.data))

    @cached_property
    def id(self) -> str:
        """Found in broken front matter too, so that such a note does not count as deleted."""
        if not self.document.fault and self.document.fields:
            return self.document.field(ID).lower()
        found = _ID_LINE.search(decode(self.data).replace("\0", "")[:4000])
        return found[1].lower() if found else ""

    @property
    def stamp(self) -> str:
        return self.document.field(STAMP).lower()

    def check(self) -> None:
        if "\0" in self.document.body:
            raise InvalidInput("It is binary, or UTF-16 with no byte-order mark. Save it as UTF-8.")
        if self.document.fault:
            raise InvalidInput(f"{self.document.fault} Mend it.")
        if self.id and not self.document.field(ID):
            raise InvalidInput("Its front matter is not at the top, between `---` lines. Mend it.")

    def content(self, base: Content | None = None) -> Content:
        """A note that has lost its front matter changes only the text of `base`."""
        document = self.document
        text = document.body.strip()
        if base and not text:
            raise InvalidInput("It has no text. Write some, or delete the note to archive it.")
        if base and not document.fields:
            return replace(base, text=text)
        kind = document.field("kind").lower() or (base.kind if base else "")
        tags = document.values("tags", "tag")
        return Content(
            text,
            kind and one_of("kind", kind, KINDS),
            [tag if base and tag in base.tags else tag.removeprefix("#") for tag in tags],
            document.values("about"),
            self._switch("pinned"),
            self._switch("private"),
        )

    def links(self) -> list[tuple[str, str]]:
        """The relation and the name of each link among its properties."""
        return [
            (_spelled(key), re.split(r"\\?[|#]", name.strip("[] "))[0].strip())
            for key, value in self.document.fields.items()
            if _spelled(key) in RELATIONS
            for each in _flattened(value)
            for name in re.findall(r"\[\[.{1,500}?\]\]", each) or [each]
        ]

    def shows(self, properties: Mapping[str, Any], text: str) -> bool:
        fields = {_spelled(key): value for key, value in self.document.fields.items()}
        shown = {key: value for key, value in fields.items() if key in _OWN and key != STAMP}
        wanted = {key: "true" if value is True else value for key, value in properties.items()}
        return shown == wanted and self.document.body.strip() == text

    def _switch(self, name: str) -> bool:
        value = self.document.field(name).lower() or "false"
        return _SWITCH[one_of(f"value of `{name}`:", value, _SWITCH)]


def properties(entry: Entry, links: Mapping[str, list[str]]) -> dict[str, Any]:
    """`links` holds the names of notes, by relation. Nothing here changes when a memory is read."""
    content = Content.of(entry)
    concepts = {_as_name(each).lower() for each in [*entry.entities, entry.topic or ""]} - {""}
    given = {
        **{name: value for name, value in vars(content).items() if name != "text"},
        **{name: [f"[[{each}]]" for each in sorted(links.get(name, ()))] for name in RELATIONS},
        "yaad_concepts": [f"[[{each}]]" for each in sorted(concepts)],
        "yaad_status": entry.status,
        "yaad_created": to_datetime(entry.at).date().isoformat(),
        ID: entry.id,
    }
    return {name: value for name, value in given.items() if value}


def render(own: Mapping[str, Any], stamp: str, text: str, old: NoteFile | None) -> bytes:
    foreign = _foreign(old.document) if old else ""
    ours = yaml.safe_dump({**own, STAMP: stamp}, sort_keys=False, allow_unicode=True, width=10_000)
    return f"---\n{ours}{foreign}---\n{text}\n".encode()


def title(text: str) -> str:
    """A file name that is safe on every system, and inside a wikilink."""
    name = _as_name(re.split(r"\n|(?<=\w\w\w)[.!?]\s", text.strip(), maxsplit=1)[0])
    if len(name) > _TITLE_CHARACTERS:
        name = name[:_TITLE_CHARACTERS].rsplit(" ", 1)[0]
    name = name.encode()[:_TITLE_BYTES].decode(errors="ignore").strip(". ") or "Memory"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def _as_name(text: str) -> str:
    visible = "".join(" " if unicodedata.category(char)[0] == "C" else char for char in text)
    words = re.sub(r'[\\/:*?"<>|#^\[\]%]', " ", visible.replace("`", "")).split()
    return unicodedata.normalize("NFC", " ".join(words)).strip(". ")


def _foreign(document: Document) -> str:
    """The front matter that is not yaad's, as it was typed, with its comments."""
    root = yaml.compose(document.front_matter, yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):
        return document.front_matter
    if root.flow_style or root.start_mark.column:  # its lines cannot stand beside yaad's
        root.value = [pair for pair in root.value if _spelled(pair[0].value) not in _OWN]
        root.flow_style = False
        return str(yaml.serialize(root, allow_unicode=True)) if root.value else ""
    lines = document.front_matter.splitlines(keepends=True)
    starts = [key.start_mark.line for key, _ in root.value] + [len(lines)]
    own = {
        number
        for (key, _), start, end in zip(root.value, starts, starts[1:], strict=False)
        if _spelled(key.value) in _OWN
        for number in range(start, end)
    }
    return "".join(line for n, line in enumerate(lines) if n not in own or line.startswith("#"))


def _spelled(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


def _flattened(value: object) -> Iterator[str]:
    """YAML reads an unquoted `[[Note]]` as a list in a list."""
    if isinstance(value, list):
        for each in value:
            yield from _flattened(each)
    elif isinstance(value, str) and value.strip():
        yield value
