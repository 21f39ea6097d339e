"""Which note a wikilink means, and how to write a link to one."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from yaad.model.errors import InvalidInput


class Names:
    """`paths` holds each memory's note; links to its `former` path still reach it."""

    def __init__(self, paths: Mapping[str, str], former: Mapping[str, str]) -> None:
        self._paths = paths
        self._now, self._before = _by_name(paths), _by_name(former)

    def find(self, name: str) -> str | None:
        ids = self._now.get(folded(name)) or self._before.get(folded(name)) or []
        whole = [id for id in ids if folded(self._paths.get(id, "")) == folded(name)]
        if len(ids) > 1 and not whole:
            raise InvalidInput(f"[[{name}]] fits {len(ids)} notes. Put its folder in the link.")
        return next(iter(whole or ids), None)

    def shortest(self, id: str) -> str:
        *_, name = (path := self._paths[id][: -len(".md")]).split("/")
        return name if len(self._now[folded(name)]) == 1 else path


def folded(name: str) -> str:
    """Obsidian ignores case, and macOS may decompose accents."""
    return unicodedata.normalize("NFC", name).casefold().removesuffix(".md").lstrip("./")


def _by_name(paths: Mapping[str, str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for id, path in paths.items():
        ending = folded(path)
        while ending:
            found[ending].append(id)
            ending = ending.partition("/")[2]
    return found
