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
OUTCOMES = ("success", "failure")
TASK_STATES = ("in_progress", "open", "blocked", "done")  # in the order that they are listed

# These record what happened, which later changes to the code cannot refute.
HISTORICAL_KINDS = frozenset({"event", "summary"})
CLAIM_KINDS = tuple(kind for kind in KINDS if kind not in HISTORICAL_KINDS)
VERDICTS = ("helpful", "outdated", "wrong")

COMPACTED = "compacted"  # the reason for archiving what a summary now stands for
MODEL_KEY = "model:"  # and its subject: the `key` of a mental model
PROJECT_MODEL = "the project"
OUTLOOK_KEY = "outlook"
ORIGIN = "imported_from"  # in a memory's metadata: its file, or `git`
COMMIT_SOURCE = "commit:"  # and its id: the `source` of what was imported from history
SUMMARY_SOURCE = "session:"  # and its name: the `source` of a session's summary
SEVERITIES = ("refuted", "doubtful", "nearby")  # worst first
IN_DOUBT = SEVERITIES[:2]  # those that a reader is told of unasked
