"""The brief that opens a session. All new sessions get the same one, so it is kept for the next."""

import re
from contextlib import suppress

from yaad.code.git import Git
from yaad.config.settings import Settings
from yaad.freshness.assessor import Assessor
from yaad.graph.projection import Projection
from yaad.graph.view import View
from yaad.model.errors import StoreError
from yaad.model.operations import now
from yaad.model.records import Brief
from yaad.sessions.brief import brief
from yaad.sessions.shelf import Prepared, Shelf
from yaad.store.search_index import Filter
from yaad.store.usage import Usage

# How long ago a commit was would not stay true on the shelf.
_AGE_OF_COMMIT = re.compile(r"( in [0-9a-f]{7} by [^;\n]*?), (?:just now|\d+ \w+ ago)(?=[;)])")


def make_and_keep(
    projection: Projection, assessor: Assessor, usage: Usage, settings: Settings, session: str
) -> Brief:
    journals = projection.journals

    def survey(view: View) -> tuple[set[str], list[str], int]:
        latest = view.search.newest(Filter(journals.workspace), 1)
        return (
            view.places(),
            list(view.search.sessions(journals.workspace)),
            latest[0].at if latest else 0,
        )

    shelf, cache = Shelf(journals.locations, journals.workspace), projection.cache()
    positions = shelf.positions()
    projection.verify()
    places, sessions, newest = projection.read(survey)
    untracked = sorted(places - {".", *(Git.of(journals.locations).paths("ls-files", "-z") or ())})
    stamp = shelf.stamp(untracked)  # first, so that a change meanwhile makes it useless, not wrong
    made = brief(projection, assessor, usage, settings, None, None, session)

    if stamp and session not in sessions and cache.folder == journals.locations.cache:
        text = _AGE_OF_COMMIT.sub(r"\1", made.text)
        kept = Prepared(text, made.ids, stamp, untracked, sessions, newest, now())
        # Under the lock, a purge has either moved the journal on, or has yet to erase the cache.
        with suppress(StoreError):
            cache.run(lambda _: shelf.put(kept) if shelf.positions() == positions else None)
    return made
