"""What requests carry. The names are the library's arguments, and the library checks the values."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def given(self) -> dict[str, Any]:
        """Leaves out the nulls, so that the library's defaults apply."""
        return {name: value for name, value in self if value is not None}


class Note(Body):
    text: str
    kind: str | None = None
    about: list[str] | None = None
    tags: list[str] | None = None
    topic: str | None = None
    key: str | None = None
    supersedes: str | list[str] | None = None
    pinned: bool | None = None
    scope: str | None = None
    author: str | None = None
    role: str | None = None
    session: str | None = None
    at: datetime | None = None
    source: str | None = None
    metadata: dict[str, Any] | None = None
    private: bool | None = None


class Revision(Body):
    text: str | None = None
    kind: str | None = None
    about: list[str] | None = None
    tags: list[str] | None = None
    topic: str | None = None
    metadata: dict[str, Any] | None = None
    private: bool | None = None
    version: int | None = None


class Feedback(Body):
    verdict: str
    note: str | None = None


class Merger(Body):
    other: str


class NewLink(Body):
    source: str
    relation: str
    target: str
    weight: float | None = None


class Question(Body):
    query: str
    limit: int | None = None
    kinds: list[str] | None = None
    tags: list[str] | None = None
    topic: str | None = None
    since: datetime | None = None
    as_of: datetime | None = None
    using: list[str] | None = None


class SessionStart(Body):
    session: str | None = None
    task: str | None = None


class SessionEnd(Body):
    session: str


class Observation(Body):
    session: str
    text: str
    role: str | None = None
    action: str | None = None
    outcome: str | None = None
    files: list[str] | None = None


class TaskState(Body):
    state: str


class NewSkill(Body):
    name: str
    steps: list[str]
    description: str | None = None


class SettingValue(Body):
    value: bool | int | float | str | list[str]
