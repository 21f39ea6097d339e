"""The facade's methods for an agent's session."""

from collections.abc import Sequence

from yaad import learn, recall
from yaad.engine.base import Base, StrPath, public
from yaad.model.records import Brief, Memory, Observed, Session, Task


class Sessions(Base):
    @public
    def context(
        self, *, task: str | None = None, budget: int | None = None, session: str | None = None
    ) -> Brief:
        """The brief for `session`, within `budget` tokens, favouring what bears on `task`."""
        return recall.brief.brief(self._store, task, budget, _name_if_any(session))

    @public
    def start_session(self, session: str | None = None, *, task: str | None = None) -> Session:
        """Start or resume a session, and close any other that was left open."""
        return learn.sessions.start(self._store, session, task)

    @public
    def observe(
        self,
        session: str,
        text: str,
        *,
        role: str | None = None,
        action: str | None = None,
        outcome: str | None = None,
        files: Sequence[StrPath] = (),
    ) -> Observed:
        """Record a turn, or with an `action` a tool event. Noise and repeats are dropped."""
        name = learn.sessions.session_name(session)
        return learn.observing.observe(
            self._store, name, text, role=role, action=action, outcome=outcome, files=files
        )

    @public
    def end_session(self, session: str) -> Session:
        """Summarise a session for the next one's brief."""
        learn.sessions.end(self._store, learn.sessions.session_name(session))
        return self.recap(session)

    @public
    def recap(self, session: str | None = None) -> Session:
        """What a session did, learned and left open; by default the latest."""
        return recall.sessions.recap(self._store, _name_if_any(session))

    @public
    def sessions(self, *, limit: int = 20) -> list[Session]:
        """Latest first."""
        return recall.sessions.sessions(self._store, limit)

    @public
    def replay(self, session: str) -> list[Memory]:
        """Everything that a session recorded, in order."""
        return recall.sessions.replay(self._store, learn.sessions.session_name(session))

    @public
    def tasks(self, *, states: Sequence[str] = ()) -> list[Task]:
        """The unfinished tasks, or those in `states`."""
        return recall.sessions.tasks(self._store, states)

    @public
    def update_task(self, id: str, state: str) -> Memory:
        """`state` is `open`, `in_progress`, `blocked` or `done`."""
        return self._written(
            learn.editing.advance(self._store, id, recall.sessions.check_state(state))
        )

    def _first_showing(self, session: str, keys: Sequence[str]) -> list[str]:
        return self._store.usage.first_showing(
            self._store.workspace, learn.sessions.session_name(session), keys
        )

    def _opening_brief(self, session: str | None) -> Brief:
        return learn.opening.begin(self._store, _name_if_any(session))

    def _prepare_brief(self) -> None:
        learn.opening.prepare(self._store)


def _name_if_any(session: str | None) -> str | None:
    return None if session is None else learn.sessions.session_name(session)
