"""The facade's methods that find memories."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from yaad.engine.base import Base
from yaad.model.records import Answer, CodeHit, Memory, Recall, Subgraph, Topic


class Reading(Base):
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
        role: str | None = None,
    ) -> Recall:
        """The memories that answer `query`, best first; ten unless `search.default_limit` differs.

        A hit has one of the `kinds`, the `role` and all of the `tags`; `topic` is only a hint.
        `using` picks among the paths `bm25`, `vector`, `graph` and `recency`.
        """
        from yaad.recall.search import Search

        with self._assessor() as assessor:
            search = Search(
                self._projection, self._embeddings, assessor, self._usage, self._settings
            )
            return search.recall(
                query,
                limit=limit,
                kinds=kinds,
                tags=tags,
                topic=topic,
                since=since,
                as_of=as_of,
                using=using,
                role=role,
            )

    def ask(
        self,
        question: str,
        *,
        limit: int | None = None,
        on_text: Callable[[str], object] | None = None,
    ) -> Answer:
        """A language model's answer, from the memories and the code. `on_text` gets it as it arrives."""
        from yaad.curation import answers
        from yaad.recall.code_answers import code_answers

        def code(found: Recall) -> list[CodeHit]:
            with self._assessor() as assessor:
                return code_answers(self._projection, assessor, question, found.hits)

        recall = partial(self.recall, limit=limit)
        rules = partial(self.memories, kinds=["convention", "preference"], limit=answers.RULES)
        sources = answers.Sources(recall, code, rules)
        return answers.ask(self._journals, self._models, self._settings, sources, question, on_text)

    def get(self, id: str) -> Memory:
        with self._assessor() as assessor:
            return assessor.show([self._journals.find(id)])[0]

    def memories(
        self,
        *,
        kinds: Sequence[str] = (),
        status: str | None = "active",
        limit: int | None = None,
        tags: Sequence[str] = (),
        topic: str | None = None,
    ) -> list[Memory]:
        """Newest first. A `status` of None or "all" lists retired memories too."""
        from yaad.recall import listings

        with self._assessor() as assessor:
            return listings.memories(self._projection, assessor, kinds, status, limit, tags, topic)

    def history(self, id: str) -> list[Memory]:
        """Every version of a memory and of the memories in its line of succession, oldest first."""
        from yaad.recall import listings

        with self._assessor() as assessor:
            return listings.history(
                self._journals, self._projection, assessor, self._journals.find(id)
            )

    def subgraph(self, id: str, *, depth: int = 2) -> Subgraph:
        """The memories within `depth` links of this one, and the links among them."""
        from yaad.recall import listings

        with self._assessor() as assessor:
            return listings.subgraph(self._projection, assessor, self._journals.find(id), depth)

    def strength(self, id: str) -> float:
        """1 for a new memory. Age lowers it and use raises it."""
        entry = self._journals.find(id)
        return self._decay.strengths([entry])[entry.id]

    def topics(self, *, silent: bool = False, days: float | None = None) -> list[Topic]:
        """Every topic and tag, strongest first; or those gone `silent`, or unused for `days`."""
        from yaad.curation import topics

        with self._assessor() as assessor:
            return topics.topics(self._projection, assessor, self._decay, silent=silent, days=days)

    def topic(self, name: str) -> Topic:
        from yaad.curation import topics

        with self._assessor() as assessor:
            return topics.topic(self._projection, assessor, self._decay, name)

    def query(
        self, cypher: str, parameters: Mapping[str, object] | None = None
    ) -> list[dict[str, Any]]:
        """Run read-only Cypher. This is the owner's view: it sees every workspace."""
        from yaad.admin.cypher import query

        with self._assessor() as assessor:
            return query(self._projection, assessor, cypher, parameters or {})
