"""The facade's methods for an agent's session."""

from collections.abc import Sequence

from yaad.engine.base import Base, StrPath
from yaad.model.records import Brief, Memory, Observed, Session, Task
from yaad.sessions.names import session_name, session_name_if_any


class Sessions(Base):
    def context(
        self, *, task: str | None = None, budget: int | None = None, session: str | None = None
    ) -> Brief:
        """The brief for `session`, within `budget` tokens, favouring what bears on `task`."""
        from yaad.sessions import brief

        with self._assessor() as assessor:
            return brief.brief(
                self._projection,
                assessor,
                self._usage,
                self._settings,
                task,
                budget,
                session_name_if_any(session),
            )

    def start_session(self, session: str | None = None, *, task: str | None = None) -> Session:
        """Start or resume a session, and close any other that was left open."""
        from yaad.sessions import handover

        with self._assessor() as assessor:
            return handover.start(
                self._journals, self._projection, assessor, self._usage, session, task
            )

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

        handover.end(self._journals, self._projection, self._usage, session_name(session))
        return self.recap(session)

    def recap(self, session: str | None = None) -> Session:
        """What a session did, learned and left open; by default the latest."""
        from yaad.sessions import recaps

        with self._assessor() as assessor:
            return recaps.recap(
                self._projection, assessor, self._usage, session_name_if_any(session)
            )

    def sessions(self, *, limit: int = 20) -> list[Session]:
        """Latest first."""
        from yaad.sessions import recaps

        with self._assessor() as assessor:
            return recaps.sessions(self._projection, assessor, self._usage, limit)

    def replay(self, session: str) -> list[Memory]:
        """Everything that a session recorded, in order."""
        from yaad.sessions import recaps

        with self._assessor() as assessor:
            return recaps.replay(self._projection, assessor, self._usage, session_name(session))

    def tasks(self, *, states: Sequence[str] = ()) -> list[Task]:
        """The unfinished tasks, or those in `states`."""
        from yaad.sessions import recaps

        with self._assessor() as assessor:
            return recaps.tasks(self._projection, assessor, states)

    def update_task(self, id: str, state: str) -> Memory:
        """`state` is `open`, `in_progress`, `blocked` or `done`."""
        from yaad.sessions import recaps
        from yaad.write import edits

        return self._written(edits.advance(self._journals, id, recaps.check_state(state)))
