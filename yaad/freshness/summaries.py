"""A summary never goes stale, but what it quotes may."""

from collections.abc import Mapping

from yaad.text.descriptions import one_line, short

_COMPARED_CHARACTERS = 100  # no summary cuts a quotation shorter


def labelled(summary: str, outrun: Mapping[str, tuple[str, str]]) -> str:
    """`outrun` gives the label and the text of each such source, by its id."""
    lines = summary.split("\n")
    for id, (label, text) in outrun.items():
        opening = one_line(text, _COMPARED_CHARACTERS).removesuffix("…")
        quoting = [n for n, line in enumerate(lines) if opening in line]
        if quoting:
            lines[min(quoting, key=lambda n: len(lines[n]))] += f" [{label}: {short(id)}]"
        else:  # a language model put it in other words
            lines.append(f"Drawn in part from: {opening} [{label}: {short(id)}]")
    return "\n".join(lines)
