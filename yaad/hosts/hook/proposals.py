"""What the user said that may be meant to last, put to the agent once, a few at a time."""

from yaad.hosts.hook.changes import short_id
from yaad.hosts.hook.lessons import has_remembered
from yaad.hosts.hook.project import Project
from yaad.store.shelf import PRECEDENCE
from yaad.text.fence import fenced

_AT_A_TIME = 3
_JUDGE = """\
The user said these, and yaad cannot tell whether they are meant to last.
{listed}Settle them in one call of the yaad tool `update`: \
{{"action": "settle", "memories": [{{"id": "{id}", "action": "confirm"}}]}}. Use "revise" with a `text` \
that stands alone, or "forget" for what held only then. Add `supersedes` if it replaces a memory.
"""


def to_judge(project: Project) -> str:
    """Only what sounds like a rule or a choice holds up a stop. Other things come along with it."""
    notes = project.notes
    asked = set(notes.under("asked proposal"))
    cards = [
        card
        for card in project.shelf.proposals()
        if card.id not in asked and not notes.is_anothers(f"asked proposal {card.id}")
    ][:_AT_A_TIME]
    if not (cards and cards[0].proposal == "rule"):
        return ""
    new = project.unasked(f"proposal {card.id}" for card in cards)
    stated = [int(each) for each in notes.under("stated")]
    if stated and has_remembered(project, stated[0]):  # in its own words, most likely
        cards = [card for card in cards if card.rank % PRECEDENCE * 1000 < stated[0]]
    wanted = [card.id for card in cards if f"proposal {card.id}" in new]
    cards = [card for card in project.look_up(lambda shelf: shelf.cards(wanted)) if card.proposal]
    listed = "".join(card.line for card in cards)
    return _JUDGE.format(listed=fenced(listed), id=short_id(cards[0])) if cards else ""
