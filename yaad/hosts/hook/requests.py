"""What the agent is asked before it stops. The other hooks note the reasons as they arise."""

from yaad.hosts.hook import bans, changes, lessons, proposals
from yaad.hosts.hook.payloads import Payload
from yaad.hosts.hook.project import Project
from yaad.text.fence import request

# Each says nothing unless `Project.unasked` gives it something new.
_REQUESTS = (bans.to_mend, changes.to_settle, lessons.to_keep, proposals.to_judge)


def at_stop(project: Project, payload: Payload) -> str:
    if payload.agent or payload.was_held_up or payload.was_cut_short:
        return ""
    if project.is_main:
        project.record(payload.closing_words, "agent")
    said = "".join(ask(project) for ask in _REQUESTS)
    return request(said) if said and _is_wanted(project) else ""


def _is_wanted(project: Project) -> bool:
    from yaad.config.sources import load_settings

    return load_settings(project.locations(), lambda _: None).hooks_ask_at_stop
