"""The closed vocabularies of a memory."""

KINDS = (
    "decision",
    "convention",
    "bug",
    "spec",
    "task",
    "skill",
    "preference",
    "fact",
    "event",
    "summary",
)
SCOPES = ("session", "project", "user")
STATUSES = ("active", "superseded", "archived")
ROLES = ("user", "agent")

# These record what happened, which later changes to the code cannot refute.
HISTORICAL_KINDS = frozenset({"event", "summary"})
