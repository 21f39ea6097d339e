"""The words in which yaad describes memories, to agents and to people."""

import math
import re
from datetime import UTC, datetime

from yaad.model.operations import ID_LENGTH
from yaad.model.records import Anchor, Evidence, Hit, Memory
from yaad.model.relations import Link
from yaad.model.reports import Imported
from yaad.text.fence import escaped

_BULLET_CHARACTERS = 400
_UNITS = (
    ("year", 31_536_000),
    ("month", 2_592_000),
    ("day", 86_400),
    ("hour", 3600),
    ("minute", 60),
)
_CHANGES = {"body": "changed", "signature": "changed its signature", "gone": "is gone"}
_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)


def printable(text: str) -> str:
    """Control characters, and those that reorder or hide text, shown as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return printable(line if len(line) <= limit else f"{line[: limit - 1]}…")


def short(id: str) -> str:
    return id[:ID_LENGTH]


def marked_breaks(text: str) -> str:
    """Keeps lines apart that would run together as one sentence once they are joined."""
    return re.sub(r"(?<=[^\s.,:;!?])[ \t]*\n\s*(?=[A-Z])", " / ", text)


def ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    for unit, length in _UNITS:
        if (count := int(seconds // length)) > 0:
            return f"{counted(count, unit)} ago"
    return "just now"


def counted(count: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def tallied(counts: dict[str, int]) -> str:
    return ", ".join(counted(count, noun) for noun, count in counts.items())


def describe_import(done: Imported, *, dry_run: bool) -> list[str]:
    if not (done.found or done.skipped or done.retired):
        return ["Found nothing to import."]
    return [
        f"Read {tallied(done.found) or 'nothing to keep'}.",
        f"{'Would add' if dry_run else 'Added'} {counted(done.added, 'memory')}; "
        f"{done.revised:,} revised, {done.retired:,} retired, {done.known:,} already known.",
        *(f"Skipped {count:,}: {reason}" for reason, count in done.skipped.items()),
        *([f"Redacted {counted(done.redacted, 'secret')}."] if done.redacted else []),
    ]


def describe_anchor(anchor: Anchor) -> str:
    change = anchor.change
    if change is None:
        return anchor.target if anchor.state == "unchanged" else f"{anchor.target} ({anchor.state})"
    what = f"{anchor.target} {_CHANGES[change.what]}"
    if change.commit and change.at:
        return f"{what} in {change.commit[:7]} by {change.author}, {ago(change.at)}"
    return f"{what} in the working tree"


def describe_link(link: Link) -> str:
    target = short(link.target) if re.fullmatch(r"[0-9a-f]{16}", link.target) else link.target
    weight = f" (weight {link.weight:g})" if link.weight != 1 else ""
    remark = " (inferred)" if link.inferred else weight
    return f"{short(link.source)} {link.label or link.relation} {target}{remark}"


def explanation(hit: Hit) -> list[str]:
    ranks = ", ".join(f"{path} #{rank}" for path, rank in hit.ranks.items())
    factors = "".join(f" x {name} {factor:.2f}" for name, factor in hit.factors.items())
    score = f"score {hit.score:.3f} = fused {hit.fused:.3f} ({ranks}){factors}"
    return [score, *(f"via {describe_link(edge)}" for edge in hit.via)]


def describe_evidence(evidence: Evidence) -> str:
    note = f": {evidence.note}" if evidence.note else ""
    return f"{evidence.what}{note} ({evidence.author or 'unknown'}, {ago(evidence.at)})"


def doubts(memory: Memory) -> list[str]:
    """Why a memory is not fresh."""
    changes = [describe_anchor(anchor) for anchor in memory.anchors if anchor.change]
    return changes + [f"rests on stale {short(id)}" for id in memory.rests_on_stale]


def labels(memory: Memory) -> list[str]:
    """What a reader must know before trusting a memory."""
    found = [memory.freshness] if memory.freshness != "fresh" else []
    if memory.status == "superseded":
        found.append(
            f"superseded by {short(memory.superseded_by[0])}"
            if memory.superseded_by
            else "earlier version"
        )
    elif memory.status == "archived":
        found.append("archived")
    if any(anchor.state == "elsewhere" for anchor in memory.anchors):
        found.append("about another branch")
    if memory.state not in (None, "open"):
        found.append(str(memory.state).replace("_", " "))
    said = [each.what for each in memory.evidence if each.what != "contested"]
    if said and said[-1] in ("outdated", "wrong"):
        found.append(f"reported {said[-1]}")
    if memory.origin:
        found.append(f"from {one_line(memory.origin, 60)}")
    if memory.derived:
        found.append("derived")
    if memory.scope != "project":
        found.append(f"{memory.scope} scope")
    return found + [f"conflicts with {short(id)}" for id in memory.conflicts_with[:3]]


def bullet(memory: Memory, *more: str) -> str:
    """One line for an agent: the text, and what it needs to know to trust it or to act on it."""
    fresh = memory.freshness == "fresh"
    where = [anchor.target for anchor in memory.anchors] if fresh else doubts(memory)
    remarks = "; ".join([short(memory.id), *labels(memory), *more, *where[:2]])
    text = one_line(marked_breaks(memory.text), _BULLET_CHARACTERS)
    return escaped(f"- {text} ({one_line(remarks, _BULLET_CHARACTERS)})\n")


def count_tokens(text: str) -> int:
    """An estimate on the high side: 3.5 ASCII characters a token, and two bytes of any other."""
    plain = len(text.encode("ascii", errors="ignore"))
    return math.ceil(plain / 3.5 + (len(text.encode(errors="replace")) - plain) / 2)
