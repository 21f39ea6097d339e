"""Sharing through PostgreSQL: pull from a cursor, then push from another, a batch at a time."""

from functools import partial

from yaad.code.git import Git
from yaad.exchange.team.database import Database, connected
from yaad.exchange.team.inbox import Inbox
from yaad.exchange.team.policy import shareable, with_history
from yaad.graph.projection import Projection
from yaad.model.arguments import check_text
from yaad.model.errors import InvalidInput
from yaad.model.operations import Operation, now
from yaad.model.progress import Progress
from yaad.model.reports import Synced
from yaad.model.strength import DAY
from yaad.store.journals import Journals
from yaad.store.transactions import Writer
from yaad.text.descriptions import counted
from yaad.write.ledger import writing

_BATCH = 2000
_NAMED = "project:"
_HISTORY = "the database's logs and backups"


def sync(
    projection: Projection, progress: Progress, url: str, project: str | None, *, dry_run: bool
) -> Synced:
    journals = projection.journals
    name = _project(journals) if project is None else check_text("project", project, 200)
    with connected(check_text("remote", url, 4000), name, may_create=not dry_run) as database:
        if project is not None and not dry_run:
            _set(journals, _NAMED + name, now())
        inbox = Inbox[int](projection, _channel(journals, database, dry_run), "Row {}", dry_run)
        _pull(journals, progress, database, inbox)
        sent, notes = _push(journals, progress, database, inbox), []
        if sent and not (dry_run or database.is_writable):
            notes.append(
                f"This role is read-only, so {counted(len(sent), 'operation')} stayed here."
            )
            sent = []
        if days := int((now() - database.now()) / DAY):
            notes.append(
                f"This machine's clock is {counted(abs(days), 'day')} "
                f"{'ahead of' if days > 0 else 'behind'} the server's, so operations are held back "
                "as dated in the future. Set it right, and run `yaad doctor --fix`."
            )
        return inbox.report(database.description, sent, notes, _HISTORY)


def _project(journals: Journals) -> str:
    """The name last given here; else the first commit's id, which every clone has."""
    with journals.project.read() as reader:
        if named := reader.cursors(_NAMED):
            return max(named, key=named.__getitem__)
    git = Git.of(journals.locations)
    first = git.head and not git.is_shallow
    if first and (root := git.line("rev-list", "--max-parents=0", "--first-parent", "HEAD")):
        return root
    raise InvalidInput(
        "There is no first commit to know this project by: the clone is shallow, or has none. "
        "Give --project, with the name that `yaad sync` prints for your teammates."
    )


def _channel(journals: Journals, database: Database, dry_run: bool) -> str:
    """It gets a new name, and so new cursors, if the database went back to a backup."""
    with journals.project.read() as reader:
        epoch = reader.cursor(f"epoch:{database.identity}")
        seen = reader.cursors(f"seen:postgres:{database.identity}:{epoch}:")
    if any(not database.holds(seq, int(mark)) for mark, seq in seen.items()):
        epoch += 1
        if not dry_run:
            _set(journals, f"epoch:{database.identity}", epoch)
    return f"postgres:{database.identity}:{epoch}"


def _pull(journals: Journals, progress: Progress, database: Database, inbox: Inbox[int]) -> None:
    pulled, waiting = f"pulled:{inbox.channel}", f"waiting:{inbox.channel}:"
    with journals.project.read() as reader:
        reached, again = reader.cursor(pulled), list(reader.cursors(waiting).values())

    def advance(seq: int, writer: Writer) -> None:
        writer.set_cursor(pulled, seq)
        writer.replace_cursors(waiting, {str(each): each for each in inbox.waiting})

    if again:
        inbox.take(database.rows(again), partial(advance, reached))
    end, _ = database.latest_batch()
    while rows := database.rows_after(reached, _BATCH):
        reached = max(rows)
        inbox.take(rows, partial(advance, reached))
        progress("Receiving", reached, max(end, reached))


def _push(
    journals: Journals, progress: Progress, database: Database, inbox: Inbox[int]
) -> list[Operation]:
    """Sending again is harmless, so the cursor moves only after the server has committed."""
    cursor = f"sent:{inbox.channel}"
    sent: dict[str, Operation] = {}
    is_real = database.is_writable and not inbox.dry_run
    with journals.project.read() as reader:
        reached, end = reader.cursor(cursor), reader.position().seq
    while reached < end:
        with journals.project.read() as reader:
            news, reached = reader.batch(reached, _BATCH, other_than=inbox.channel)
            reached = reached if news else end
            unsent = [op for op in with_history(reader, news) if op.channel != inbox.channel]
            outgoing = shareable(reader, unsent, database.among)
        added = database.append(outgoing) if is_real else database.lacking(outgoing)
        sent |= {op.id: op for op in added}
        if is_real:
            _set(journals, cursor, reached)
        progress("Sending", min(reached, end), end)
    if (sent or inbox.received) and not inbox.dry_run:
        seq, mark = database.latest_batch()
        with writing(journals, "project") as ledger:
            ledger.writer.replace_cursors(f"seen:{inbox.channel}:", {str(mark): seq})
    return list(sent.values())


def _set(journals: Journals, cursor: str, reached: int) -> None:
    with writing(journals, "project") as ledger:
        ledger.writer.set_cursor(cursor, reached)
