"""Sharing through PostgreSQL: pull from a cursor, then push from another, a batch at a time."""

from functools import partial

from yaad.code.git import Git
from yaad.exchange.team.database import Database, connected
from yaad.exchange.team.inbox import Inbox
from yaad.exchange.team.policy import shareable, with_history
from yaad.learn.ledger import writing
from yaad.model.checks import check_text
from yaad.model.errors import InvalidInput
from yaad.model.operations import Operation, now
from yaad.model.reports import Synced
from yaad.projection.store import Store
from yaad.recall.phrasing import counted
from yaad.store.operations import Writer

_BATCH = 2000
_NAMED = "project:"
_HISTORY = "the database's logs and backups"


def sync(store: Store, url: str, project: str | None, *, dry_run: bool) -> Synced:
    name = _project(store) if project is None else check_text("project", project, 200)
    with connected(check_text("remote", url, 4000), name, may_create=not dry_run) as database:
        if project is not None and not dry_run:
            _set(store, _NAMED + name, now())
        inbox = Inbox[int](store, _channel(store, database, dry_run), "Row {}".format, dry_run)
        _pull(store, database, inbox)
        sent, notes = _push(store, database, inbox), []
        if sent and not (dry_run or database.is_writable):
            notes.append(
                f"This role is read-only, so {counted(len(sent), 'operation')} stayed here."
            )
            sent = []
        return inbox.report(database.description, sent, notes, _HISTORY)


def _project(store: Store) -> str:
    """The name last given here; else the first commit's id, which every clone has."""
    with store.project_journal.read() as reader:
        if named := reader.cursors(_NAMED):
            return max(named, key=named.__getitem__)
    git = Git.of(store.locations)
    first = git.head and not git.is_shallow
    if first and (root := git.line("rev-list", "--max-parents=0", "--first-parent", "HEAD")):
        return root
    raise InvalidInput(
        "There is no first commit to know this project by: the clone is shallow, or has none. "
        "Give --project, with the name that `yaad sync` prints for your teammates."
    )


def _channel(store: Store, database: Database, dry_run: bool) -> str:
    """It gets a new name, and so new cursors, if the database went back to a backup."""
    with store.project_journal.read() as reader:
        epoch = reader.cursor(f"epoch:{database.identity}")
        seen = reader.cursors(f"seen:postgres:{database.identity}:{epoch}:")
    if any(not database.holds(seq, int(mark)) for mark, seq in seen.items()):
        epoch += 1
        if not dry_run:
            _set(store, f"epoch:{database.identity}", epoch)
    return f"postgres:{database.identity}:{epoch}"


def _pull(store: Store, database: Database, inbox: Inbox[int]) -> None:
    pulled, waiting = f"pulled:{inbox.channel}", f"waiting:{inbox.channel}:"
    with store.project_journal.read() as reader:
        reached, again = reader.cursor(pulled), list(reader.cursors(waiting).values())

    def advance(seq: int, writer: Writer) -> None:
        writer.set_cursor(pulled, seq)
        writer.replace_cursors(waiting, {str(each): each for each in inbox.waiting})

    if again:
        inbox.take(database.rows(again), partial(advance, reached))
    end = database.last()
    while rows := database.rows_after(reached, _BATCH):
        reached = max(rows)
        inbox.take(rows, partial(advance, reached))
        store.progress("Receiving", reached, max(end, reached))


def _push(store: Store, database: Database, inbox: Inbox[int]) -> list[Operation]:
    """Sending again is harmless, so the cursor moves only after the server has committed."""
    cursor = f"sent:{inbox.channel}"
    sent: dict[str, Operation] = {}
    is_real = database.is_writable and not inbox.dry_run
    with store.project_journal.read() as reader:
        reached, end = reader.cursor(cursor), reader.position().seq
    while reached < end:
        with store.project_journal.read() as reader:
            news, reached = reader.batch(reached, _BATCH, other_than=inbox.channel)
            reached = reached if news else end
            unsent = [op for op in with_history(reader, news) if op.channel != inbox.channel]
            outgoing = shareable(reader, unsent)
        added = database.append(outgoing) if is_real else database.lacking(outgoing)
        sent |= {op.id: op for op in added}
        if is_real:
            _set(store, cursor, reached)
        store.progress("Sending", min(reached, end), end)
    if (sent or inbox.received) and not inbox.dry_run:
        seq, mark = database.latest_batch()
        with writing(store, "project") as ledger:
            ledger.writer.replace_cursors(f"seen:{inbox.channel}:", {str(mark): seq})
    return list(sent.values())


def _set(store: Store, cursor: str, reached: int) -> None:
    with writing(store, "project") as ledger:
        ledger.writer.set_cursor(cursor, reached)
