"""Takes out the reasoning that some models write into their reply. A quoted tag is only a word."""

import re
from collections.abc import Iterable, Iterator

_OPENING = re.compile(r"(?<!`)<(think|thinking)>")
_MAY_OPEN = re.compile(r"`?(?:<[a-z]{0,8})?\Z")
_UNOPENED = re.compile(r"\A.*(?<!`)</think>", re.DOTALL)


def without_thoughts(pieces: Iterable[str]) -> Iterator[str]:
    """As they stream: a tag may be split between any two pieces."""
    held, closing, searched, has_spoken = "", "", 0, False
    for piece in pieces:
        held += piece
        while True:
            if closing:
                if (end := held.find(closing, searched)) < 0:
                    searched = max(0, len(held) - len(closing))
                    break
                held, closing, searched = held[end + len(closing) :], "", 0
            tag = _OPENING.search(held) or _MAY_OPEN.search(held)
            assert tag
            said, held = held[: tag.start()], held[tag.start() :]
            has_spoken |= bool(said.strip())
            yield said
            if tag.re is _MAY_OPEN:
                break
            closing = f"</{tag[1]}>"
    if has_spoken or not closing:  # a tag that is never closed was only mentioned
        yield held


def after_thoughts(reply: str) -> str:
    """Where the server's template wrote the opening tag, only the closing one tells."""
    return _UNOPENED.sub("", reply)
