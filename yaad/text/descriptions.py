"""The words in which yaad describes memories, to agents and to people."""

import re
from datetime import UTC, datetime

from yaad.model.kinds import HISTORICAL_KINDS, IN_DOUBT
from yaad.model.operations import ID_LENGTH
from yaad.model.records import Anchor, Evidence, Finding, Ground, Hit, Memory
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


def describe_ground(ground: Ground) -> list[str]:
    """Why, and where; then the lines as a diff has them."""
    blamed = f", {ground.commit[:7]}" if ground.commit else ""
    return [
        f"{ground.reason} ({ground.path}:{ground.line}{blamed})",
        *(f"- {line}" for line in ground.before.splitlines()),
        *(f"+ {line}" for line in ground.after.splitlines()),
    ]


def doubts(memory: Memory) -> list[str]:
    """Why a memory is refuted or doubtful, in words alone."""
    return [describe_ground(each)[0] for each in memory.grounds if memory.severity in IN_DOUBT]


def describe_checks(memory: Memory) -> str:
    """What in the checkout could show a claim to be false, beyond its anchors."""
    if memory.quotations:
        return f"what it quotes: {', '.join(memory.quotations)}"
    if memory.anchors or memory.kind in HISTORICAL_KINDS or memory.scope == "user":
        return ""
    return "nothing: it has no anchor, and quotes nothing in the checkout"


def describe_avoid(memory: Memory) -> str:
    return "avoid " + ", ".join(f"`{one_line(code, 200)}`" for code in memory.avoid)


def describe_uses(count: int) -> str:
    """Of the code that a new memory says to avoid."""
    return f"That code has {counted(count, 'existing use')}. Only new ones will be reported."


def labels(memory: Memory) -> list[str]:
    """What a reader must know before trusting a memory."""
    found = [each for each in IN_DOUBT if each == memory.severity]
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
    if any(anchor.state == "unknown" for anchor in memory.anchors):
        found.append("unchecked")
    if memory.state not in (None, "open"):
        found.append(str(memory.state).replace("_", " "))
    said = [each.what for each in memory.evidence if each.what != "contested"]
    if said and said[-1] in ("outdated", "wrong"):
        found.append(f"reported {said[-1]}")
    if memory.origin:
        found.append(f"from {one_line(memory.origin, 60)}")
    if memory.derived:
        found.append("proposed" if memory.proposed else "derived")
    if memory.scope != "project":
        found.append(f"{memory.scope} scope")
    return found + [_conflict(memory, id) for id in memory.conflicts_with[:3]]


def _conflict(memory: Memory, rival: str) -> str:
    if rival in memory.borne_out:
        return f"conflicts with {short(rival)}, which the code bears out"
    is_right = memory.borne_out == [memory.id]
    age = "newer" if rival in memory.newer_rivals else "older"
    return f"{'borne out by the code; ' * is_right}conflicts with {short(rival)}, which is {age}"


def bullet(memory: Memory, *more: str, grounds: int = 1) -> str:
    """For an agent: a line with the text and what it needs to know to trust it, then any grounds."""
    shown = memory.grounds[:grounds] if memory.severity in IN_DOUBT else []
    where = [anchor.target for anchor in memory.anchors[: 1 if shown else 2]]
    where += [describe_avoid(memory)] if memory.avoid else []
    dated = [f"{memory.created_at:%Y-%m-%d}"] if memory.conflicts_with else []
    remarks = "; ".join([short(memory.id), *dated, *labels(memory), *more, *where])
    text = one_line(marked_breaks(memory.text), _BULLET_CHARACTERS)
    lines = [f"- {text} ({one_line(remarks, _BULLET_CHARACTERS)})"]
    for reason, *code in map(describe_ground, shown):
        lines += [f"  {one_line(reason, _BULLET_CHARACTERS)}", *(f"    {each}" for each in code)]
    return escaped(printable("\n".join(lines)) + "\n")


def finding_bullet(finding: Finding) -> str:
    """For an agent."""
    place = one_line(f"{finding.path}:{finding.line}", _BULLET_CHARACTERS)
    return escaped(f"- {place}: {finding.level}, {finding.kind}. {printable(finding.message)}")
