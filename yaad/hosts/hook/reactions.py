"""What a hook records of a prompt or a tool call, and what it tells the agent in return."""

from itertools import accumulate

from yaad.hosts.hook import bans, changes, lessons
from yaad.hosts.hook.payloads import Call, Payload
from yaad.hosts.hook.project import Project
from yaad.store.shelf import Card
from yaad.text.fence import fenced, unfenced

_FOR_A_FILE = 5
_RULES_AT_ONCE = 3000  # characters; the rest come with the next file
_KEPT_WHOLE = 3000  # characters


def to_prompt(project: Project, payload: Payload) -> str:
    prompt = unfenced(payload.prompt)
    if not prompt:
        return ""
    if payload.agent or (payload.host == "gemini" and "<yaad-memory>" in payload.prompt[:20]):
        return _related(project, payload, "request", prompt)  # a subagent's task, not the user's
    project.begin_turn()
    if project.is_main:
        project.record(prompt, "user")
        lessons.note_prompt(project, prompt)
    related = _related(project, payload, "request", prompt)
    if payload.can_reply and project.session and project.untold(["first prompt"]):
        from yaad.hosts.hook.first_prompt import where_to_start

        related += where_to_start(project, prompt)
    project.catch_up_later()
    return related


def to_call(project: Project, payload: Payload) -> str:
    if (call := payload.call) is None:
        return ""
    if call.action == "delegate":
        project.notes.discard("subagent")
        return ""
    if call.action == "run":
        return _to_command(project, payload, call) if call.command.strip() else ""
    if not (paths := project.inside(call.files)):
        return ""
    if call.action == "edit":
        _record(project, call, f"edit {', '.join(paths)}", paths)
    if call.error is not None:
        return _related(project, payload, "failure", call.error)
    if call.action == "read":
        return _known_about(project, paths)
    said = changes.after_edit(project, paths) + bans.after_edit(project, paths)
    return said + _known_about(project, paths, most=0)


def _to_command(project: Project, payload: Payload, call: Call) -> str:
    from yaad.hosts.hook.commands import Command

    command = Command(call.command, call.folder)
    is_a_read = command.only_looks and command.reads and call.error is None
    if project.is_main and not is_a_read:
        _record(project, call, call.command.strip(), [])
    if project.is_main and command.aims:
        lessons.note_attempt(project, command.aims, failed=call.error is not None)
    said = ""
    if not command.only_moves:
        said = changes.after_command(project, commits=command.commits)
        bans.after_command(project)
    if command.moves:
        project.disown_changes()
    if paths := project.inside(command.reads):
        said += _known_about(project, paths)
    return said + (_remedies(project, payload, call.error) if call.error else "")


def _record(project: Project, call: Call, attempt: str, paths: list[str]) -> None:
    text = f"{attempt}\n{_telling_first(call.error)}" if call.error else attempt
    outcome = "success" if call.error is None else "failure"
    project.record(text, "agent", action=call.action, outcome=outcome, files=paths)


def _telling_first(output: str) -> str:
    """Only the start of a long one is kept."""
    from yaad.text.failures import telling_line

    return f"{telling_line(output)}\n{output}" if len(output) > _KEPT_WHOLE else output


def _remedies(project: Project, payload: Payload, output: str) -> str:
    """A bug that has come back is told again, once, even if the brief had it."""
    from yaad.text.failures import telling_line

    cards = _closest(project, payload, f"{telling_line(output)}\n{output}")
    again = project.untold([f"{card.id} failure" for card in cards if card.section == "Bugs"])
    new = project.untold([card.id for card in cards])
    lines = [card.line for card in cards if card.id in new or f"{card.id} failure" in again]
    return fenced(f"\n## Known, and related to this failure\n{''.join(lines)}") if lines else ""


def _known_about(project: Project, paths: list[str], most: int = _FOR_A_FILE) -> str:
    """At `most` so many memories; and the rules of their folders, which no brief has given."""
    found = project.look_up(
        lambda shelf: [c for c in shelf.about(paths) if most or c.is_local_rule]
    )
    cards = [card for card in found if project.host not in card.hosts]
    rules = [card for card in cards if card.is_local_rule]
    told = project.told() if rules else set()
    rules = [card for card in rules if card.id not in told]
    lengths = accumulate(len(card.line) for card in rules)
    rules = rules[: sum(length <= _RULES_AT_ONCE for length in lengths)]
    others = [card for card in cards if not card.is_local_rule][:most]
    named = " ".join(", ".join(paths)[:200].split())
    return _tell(project, f"Known about {named if named.isprintable() else 'it'}", others + rules)


def _related(project: Project, payload: Payload, what: str, text: str) -> str:
    return _tell(project, f"Known, and related to this {what}", _closest(project, payload, text))


def _closest(project: Project, payload: Payload, text: str) -> list[Card]:
    from yaad.hosts.hook.relevance import closest

    if not payload.can_reply:
        return []
    return project.look_up(lambda shelf: closest(shelf, text, project.host))


def _tell(project: Project, title: str, cards: list[Card]) -> str:
    new = project.untold([card.id for card in cards])
    return fenced(f"\n## {title}\n{''.join(c.line for c in cards if c.id in new)}") if new else ""
