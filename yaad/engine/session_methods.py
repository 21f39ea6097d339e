"""The facade's methods for an agent's session."""

from collections.abc import Sequence
from contextlib import suppress

from yaad.engine.base import Base, StrPath
from yaad.model.errors import NotFound
from yaad.model.operations import now, random_id, to_datetime
from yaad.model.records import Brief, Memory, Observed, Session, Task
from yaad.sessions import recaps
from yaad.sessions.recaps import session_name, session_name_if_any
from yaad.sessions.record import read_record
from yaad.write import edits


class Sessions(Base):
    def context(
        self, *, task: str | None = None, budget: int | None = None, session: str | None = None
    ) -> Brief:
        """The brief for `session`, within `budget` tokens. With a `task`, only what bears on it."""
        name, settings = session_name_if_any(session), self._settings
        with self._assessor() as assessor:
            if task is None:
                from yaad.sessions.brief import Layout

                return Layout(
                    self._projection, assessor, self._usage, settings, budget, name
                ).brief()
            from yaad.sessions.task_brief import task_brief

            parts = self._projection, self._embeddings, assessor, self._usage
            return task_brief(*parts, settings, task, budget, name)

    def start_session(self, session: str | None = None, *, task: str | None = None) -> Session:
        """Start or resume a session, and close any other that was left open."""
        from yaad.sessions import handover

        given = random_id() if session is None else session
        name = session_name(given)
        handover.open_session(self._journals, self._projection, self._usage, name)
        if task is not None:
            self.observe(given, task, role="user")
        with suppress(NotFound):
            return self.recap(given)
        return Session(name, to_datetime(now()))  # with no journal there is nowhere to note it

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
        from yaad.sessions import events

        name = session_name(session)
        return events.observe(
            self._journals,
            self._usage,
            name,
            text,
            role=role,
            action=action,
            outcome=outcome,
            files=files,
        )

    def end_session(self, session: str) -> Session:
        """Summarise a session for the next one's brief."""
        from yaad.sessions import handover

        record = read_record(self._projection, self._usage, session_name(session))
        handover.end(self._journals, self._usage, record)
        return self.recap(session)

    def recap(self, session: str | None = None) -> Session:
        """What a session did, learned and left open; by default the latest."""
        with self._assessor() as assessor:
            return recaps.recap(
                self._projection, assessor, self._usage, session_name_if_any(session)
            )

    def sessions(self, *, limit: int = 20) -> list[Session]:
        """Latest first."""
        with self._assessor() as assessor:
            return recaps.sessions(self._projection, assessor, self._usage, limit)

    def replay(self, session: str) -> list[Memory]:
        """Everything that a session recorded, in order."""
        with self._assessor() as assessor:
            return recaps.replay(self._projection, assessor, self._usage, session_name(session))

    def tasks(self, *, states: Sequence[str] = ()) -> list[Task]:
        """The unfinished tasks, or those in `states`."""
        with self._assessor() as assessor:
            return recaps.tasks(self._projection, assessor, states)

    def update_task(self, id: str, state: str) -> Memory:
        """`state` is `open`, `in_progress`, `blocked` or `done`."""
        return self._written(edits.advance(self._journals, id, recaps.check_state(state)))
