"""The brief that opens a session. All new sessions get the same one, so it is kept for the next."""

import re
from contextlib import suppress

from yaad.code.git import Git
from yaad.learn.sessions import open_session
from yaad.model.errors import StoreError
from yaad.model.operations import now, random_id
from yaad.model.records import Brief
from yaad.projection.prepared import Prepared, Shelf
from yaad.projection.store import Store
from yaad.projection.view import View
from yaad.recall.brief import brief
from yaad.store.search import Filter

# How long ago a commit was would not stay true on the shelf.
_AGE_OF_COMMIT = re.compile(r"( in [0-9a-f]{7} by [^;\n]*?), (?:just now|\d+ \w+ ago)(?=[;)])")


def begin(store: Store, session: str | None) -> Brief:
    if session:
        open_session(store, session)
    return _make_and_keep(store, session or random_id())


def prepare(store: Store) -> None:
    """Only where sessions are in use, and between them: an open one will change the brief."""
    sittings = store.usage.sittings(store.workspace).values()
    if sittings and all(each.ended for each in sittings):
        _make_and_keep(store, random_id())


def _make_and_keep(store: Store, session: str) -> Brief:
    def survey(view: View) -> tuple[set[str], list[str], int]:
        latest = view.search.newest(Filter(store.workspace), 1)
        return (
            view.places(),
            list(view.search.sessions(store.workspace)),
            latest[0].at if latest else 0,
        )

    shelf, cache = Shelf(store.locations, store.workspace), store.cache()
    positions = shelf.positions()
    store.verify()
    places, sessions, newest = store.read(survey)
    untracked = sorted(places - {".", *(Git.of(store.locations).paths("ls-files", "-z") or ())})
    stamp = shelf.stamp(untracked)  # first, so that a change meanwhile makes it useless, not wrong
    made = brief(store, None, None, session)

    if stamp and session not in sessions and cache.folder == store.locations.cache:
        text = _AGE_OF_COMMIT.sub(r"\1", made.text)
        kept = Prepared(text, made.ids, stamp, untracked, sessions, newest, now())
        # Under the lock, a purge has either moved the journal on, or has yet to erase the cache.
        with suppress(StoreError):
            cache.run(lambda _: shelf.put(kept) if shelf.positions() == positions else None)
    return made
