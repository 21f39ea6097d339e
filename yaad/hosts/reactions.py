"""What yaad records of a prompt or a tool call, and what it tells the agent in return."""

import os
from collections.abc import Mapping
from pathlib import Path

from yaad.engine import Backstage, Yaad
from yaad.hosts.payloads import Call
from yaad.model import limits
from yaad.model.kinds import CLAIM_KINDS
from yaad.model.records import Memory
from yaad.text.descriptions import bullet, counted, one_line
from yaad.text.fence import fenced, unfenced
from yaad.text.tokenizer import content_terms

_LOCK_SECONDS = "1.5"
_FOR_A_QUESTION = 3
_FOR_A_FILE = 5
# Unasked, a wrong memory costs more than a missed one.
_SHARED_TERMS = 2
_SHARED_PART = 0.4


def open_impatiently(root: Path, workspace: str) -> Yaad:
    """Whatever the settings say, a hook does not queue long for the store."""
    variable = "YAAD_STORE_LOCK_TIMEOUT"
    usual, os.environ[variable] = os.environ.get(variable), _LOCK_SECONDS
    try:
        return Yaad.open(root, workspace=workspace or None)
    finally:
        del os.environ[variable]
        os.environ.update({} if usual is None else {variable: usual})


class Reactions:
    """Each returns the context to add, or nothing. Without a `session`, nothing is recorded."""

    def __init__(self, memory: Yaad, session: str | None, *, can_reply: bool) -> None:
        self._memory = memory
        self._session = session
        self._can_reply = can_reply

    def to_prompt(self, prompt: str) -> str:
        if self._session:
            self._memory.observe(self._session, prompt, role="user")
        return self._relevant("Known, and related to this request", prompt)

    def to_call(self, call: Call) -> str:
        root = self._memory.root
        files = (file.resolve() for file in call.files[: limits.ANCHORS])
        paths = [file.relative_to(root).as_posix() for file in files if root in file.parents]
        if not (paths or call.command):
            return ""
        if self._session and call.action != "read":
            self._record(self._session, call, paths)
        if call.error is not None:
            return self._relevant("Known, and related to this failure", call.error)
        if not paths:
            return ""
        tied = Backstage(self._memory).about_files(paths)
        known = {key: each for key, each in tied.items() if self._is_for_session(each)}
        if call.action == "edit":
            return self._after_edit(known, paths)
        title = f"Known about {one_line(', '.join(paths), 200)}"
        return self._tell(title, {each.id: each for each in [*known.values()][:_FOR_A_FILE]})

    def _record(self, session: str, call: Call, paths: list[str]) -> None:
        attempt = call.command.strip() or f"{call.action} {', '.join(paths)}"
        outcome = "success" if call.error is None else "failure"
        text = f"{attempt}\n{call.error}" if call.error else attempt
        self._memory.observe(
            session, text, role="agent", action=call.action, outcome=outcome, files=paths
        )

    def _after_edit(self, known: Mapping[str, Memory], paths: list[str]) -> str:
        # A change that a commit explains was there before.
        stale = {
            key: each
            for key, each in known.items()
            if each.severity in ("refuted", "doubtful")
            and any(a.path in paths and a.change and not a.change.commit for a in each.anchors)
        }
        return self._tell("Made stale by this edit, until confirmed or revised in yaad", stale)

    def _relevant(self, title: str, text: str) -> str:
        """By words and the graph: loading the embedding model would slow every prompt."""
        text = unfenced(text)
        half = limits.QUERY_CHARACTERS // 2
        text = text if len(text) < 2 * half else f"{text[: half - 1]} {text[-half:]}"
        asked = set(content_terms(text))
        if not self._can_reply or len(asked) < _SHARED_TERMS:
            return ""
        hits = self._memory.recall(text, kinds=CLAIM_KINDS, using=["bm25", "graph"]).hits
        found = (hit.memory for hit in hits if self._is_for_session(hit.memory))
        strong = [each for each in found if each.state != "done" and _is_close(each, asked)]
        return self._tell(title, {each.id: each for each in strong[:_FOR_A_QUESTION]})

    def _is_for_session(self, memory: Memory) -> bool:
        return memory.scope != "session" or memory.session in (None, self._session)

    def _tell(self, title: str, by_key: Mapping[str, Memory]) -> str:
        keys = list(by_key)
        new = Backstage(self._memory).first_showing(self._session, keys) if self._session else keys
        lines = [bullet(by_key[key]) for key in new[:_FOR_A_FILE]]
        if rest := len(new) - len(lines):
            lines.append(f"And {counted(rest, 'more memory')}, which `yaad stale` lists.\n")
        return fenced(f"\n## {title}\n{''.join(lines)}") if new else ""


def _is_close(memory: Memory, asked: set[str]) -> bool:
    """Whether they share much of the vocabulary of the shorter."""
    said = set(content_terms(" ".join([memory.text, *(each.target for each in memory.anchors)])))
    return len(said & asked) >= max(_SHARED_TERMS, _SHARED_PART * min(len(said), len(asked)))
