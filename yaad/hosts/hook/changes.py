"""What an agent's own changes did to memories: told at once, and if refuted, asked about at its stop."""

from yaad.hosts.hook.project import Project
from yaad.model.kinds import IN_DOUBT
from yaad.store.shelf import Card
from yaad.text.fence import fenced

_LISTED = 5
_LISTED_CHARACTERS = 6000
_HOW_TO_SETTLE = (
    "When the change is final, the yaad tool `update` settles these: "
    'action "settle", with a "revise" or a "confirm" for each.\n'
)
_SETTLE = """\
Your changes refuted what yaad remembers.
{listed}If the changes are meant, settle these in one call of the yaad tool `update`: \
{{"action": "settle", "memories": [{{"id": "{id}", "action": "revise", "text": "what is true now"}}]}}. \
Use "confirm" for one that still holds{forgetting}. If a change broke a rule that should stand, \
mend the code instead.
"""


def after_edit(project: Project, paths: list[str]) -> str:
    return _notice(project, _own(project, paths))


def after_command(project: Project, *, commits: bool) -> str:
    """Its hook may run in the background, and so still be at this when the agent stops."""
    check = f"checking {project.began}"
    project.notes.add(f"{check} {commits:d}")
    own = _own(project, None, commits=commits)
    project.notes.discard(check)
    return _notice(project, own)


def to_settle(project: Project) -> str:
    if unfinished := project.notes.under("checking"):
        _own(project, None, commits=any(each.endswith(" 1") for each in unfinished))
        project.notes.discard("checking")
    owed = {each.rpartition(" ")[0] for each in project.notes.under("owed")}
    if not (owed := owed - {*project.notes.under("asked")}):
        return ""
    found = project.look_up(lambda shelf: shelf.cards(each.split()[0] for each in owed))
    cards = _worst_first([card for card in found if _version(card) in owed])
    if not project.unasked(_version(card) for card in cards if card.severity == "refuted"):
        return ""
    listed, shown = _listing(cards)
    yours = ", ".join(short_id(card) for card in shown if card.is_yours)
    forgetting = f', and "forget" if {yours} no longer applies at all' if yours else ""
    return _SETTLE.format(listed=fenced(listed), id=short_id(cards[0]), forgetting=forgetting)


def short_id(card: Card) -> str:
    return f"{card.id:.8}"


def _own(project: Project, paths: list[str] | None, *, commits: bool = False) -> list[Card]:
    """What an edit of `paths`, or else a command, has refuted or put in doubt. It is noted as owed.

    Code that changed before this turn, or that a commit explains, was so when the agent came.
    """
    since = int(max(project.notes.under("since"), default=0))
    if paths is None:
        found = project.look_up(lambda shelf: shelf.outrun(since), anywhere=True)
    else:
        found = project.look_up(lambda shelf: shelf.watching(paths))
    own = [
        card
        for card in _worst_first(found)
        if card.since >= since and (not card.is_committed or (commits and since))
        if paths or not project.notes.is_anothers(_debt(card))
    ]
    project.notes.add(*map(_debt, own))
    return own


def _notice(project: Project, cards: list[Card]) -> str:
    by_key = {f"{_version(card)} {card.severity}": card for card in cards}
    if not (new := [by_key[key] for key in project.untold(list(by_key))]):
        return ""
    project.untold([card.id for card in new])
    return fenced(f"\n## Outrun by this change\n{_listing(new)[0]}") + _HOW_TO_SETTLE


def _worst_first(cards: list[Card]) -> list[Card]:
    """The refuted, then the doubtful, and no others."""
    ranked = sorted(cards, key=lambda card: -card.rank)
    return [card for worst in IN_DOUBT for card in ranked if card.severity == worst]


def _listing(cards: list[Card]) -> tuple[str, list[Card]]:
    """The lines of the first few, and which those are."""
    shown = cards[:_LISTED]
    while shown[1:] and sum(len(card.line) for card in shown) > _LISTED_CHARACTERS:
        shown.pop()
    rest = len(cards) - len(shown)
    more = f"And {rest:,} more, which `stale` lists.\n" if rest else ""
    return "".join(card.line for card in shown) + more, shown


def _version(card: Card) -> str:
    return f"{card.id} {card.vouched}"


def _debt(card: Card) -> str:
    return f"owed {_version(card)} {card.since}"
