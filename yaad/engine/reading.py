"""The facade's methods that find memories."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from yaad import learn, recall, upkeep
from yaad.engine.base import Base, public
from yaad.model.records import Answer, Memory, Recall, Subgraph, Topic

if TYPE_CHECKING:
    from yaad.recall.neighbourhood import Neighbourhood


class Reading(Base):
    @public
    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        kinds: Sequence[str] = (),
        tags: Sequence[str] = (),
        topic: str | None = None,
        since: datetime | None = None,
        as_of: datetime | None = None,
        using: Sequence[str] | None = None,
    ) -> Recall:
        """The memories that answer `query`, best first; ten unless `search.default_limit` differs.

        A hit has one of the `kinds` and all of the `tags`; `topic` is only a hint. `using` picks
        among the paths `bm25`, `vector`, `graph` and `recency`.
        """
        given = {name: value for name, value in locals().items() if name != "self"}
        return recall.recalling.recall(self._store, **given)

    @public
    def ask(
        self,
        question: str,
        *,
        limit: int | None = None,
        on_text: Callable[[str], object] | None = None,
    ) -> Answer:
        """A language model's answer from what `recall` finds. `on_text` gets it as it arrives."""
        return learn.asking.ask(self._store, question, limit, on_text)

    @public
    def get(self, id: str) -> Memory:
        return recall.reading.show_all(self._store, [learn.ledger.find(self._store, id)])[0]

    @public
    def memories(
        self, *, kinds: Sequence[str] = (), status: str | None = "active", limit: int | None = None
    ) -> list[Memory]:
        """Newest first. A `status` of None or "all" lists retired memories too."""
        return recall.reading.memories(self._store, kinds, status, limit)

    @public
    def history(self, id: str) -> list[Memory]:
        """Every version of a memory and of the memories in its line of succession, oldest first."""
        return recall.reading.history(self._store, learn.ledger.find(self._store, id))

    @public
    def subgraph(self, id: str, *, depth: int = 2) -> Subgraph:
        """The memories within `depth` links of this one, and the links among them."""
        return recall.reading.subgraph(self._store, learn.ledger.find(self._store, id), depth)

    @public
    def strength(self, id: str) -> float:
        """1 for a new memory. Age lowers it and use raises it."""
        entry = learn.ledger.find(self._store, id)
        return recall.reading.strengths(self._store, [entry])[entry.id]

    @public
    def topics(self, *, silent: bool = False) -> list[Topic]:
        """Every topic and tag, strongest first; or only those that have gone `silent`."""
        return recall.topics.topics(self._store, silent=silent)

    @public
    def topic(self, name: str) -> Topic:
        return recall.topics.topic(self._store, name)

    @public
    def query(
        self, cypher: str, parameters: Mapping[str, object] | None = None
    ) -> list[dict[str, Any]]:
        """Run read-only Cypher. This is the owner's view: it sees every workspace."""
        return upkeep.querying.query(self._store, cypher, parameters or {})

    @public
    def _under_key(self, key: str) -> Memory | None:
        return learn.keys.holder(self._store, key)

    @public
    def _neighbourhood(
        self, ids: Sequence[str] = (), files: Sequence[str] = (), *, overview: bool = False
    ) -> "Neighbourhood":
        whole = [learn.ledger.find(self._store, id).id for id in ids]
        return recall.neighbourhood.neighbourhood(self._store, whole, files, overview=overview)
