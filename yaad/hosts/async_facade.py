"""The facade for asyncio: each call runs in a worker thread."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import ExitStack, asynccontextmanager
from functools import wraps
from pathlib import Path
from types import MethodType
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from yaad.engine import Yaad

P = ParamSpec("P")
T = TypeVar("T")


def _threaded(
    method: Callable[Concatenate[Yaad, P], T],
) -> Callable[Concatenate["AsyncYaad", P], Coroutine[Any, Any, T]]:
    @wraps(method)
    async def call(self: "AsyncYaad", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(method, self.blocking, *args, **kwargs)

    return call


def _opening(opener: Callable[P, Yaad]) -> Callable[P, Coroutine[Any, Any, "AsyncYaad"]]:
    @wraps(opener)
    async def call(*args: P.args, **kwargs: P.kwargs) -> "AsyncYaad":
        return AsyncYaad(await asyncio.to_thread(opener, *args, **kwargs))

    return call


class AsyncYaad:
    """Every method of `Yaad`, awaited. Cancelling a call does not stop its thread."""

    def __init__(self, blocking: Yaad) -> None:
        self.blocking = blocking

    open = staticmethod(_opening(Yaad.open))
    init = staticmethod(_opening(Yaad.init))

    # Named so that type checkers know their signatures. `__getattr__` supplies any other.
    close = _threaded(Yaad.close)
    remember = _threaded(Yaad.remember)
    remember_many = _threaded(Yaad.remember_many)
    recall = _threaded(Yaad.recall)
    ask = _threaded(Yaad.ask)
    context = _threaded(Yaad.context)
    impact = _threaded(Yaad.impact)
    why = _threaded(Yaad.why)
    search_code = _threaded(Yaad.search_code)
    stale = _threaded(Yaad.stale)
    index = _threaded(Yaad.index)
    get = _threaded(Yaad.get)
    memories = _threaded(Yaad.memories)
    history = _threaded(Yaad.history)
    subgraph = _threaded(Yaad.subgraph)
    link = _threaded(Yaad.link)
    unlink = _threaded(Yaad.unlink)
    confirm = _threaded(Yaad.confirm)
    revise = _threaded(Yaad.revise)
    forget = _threaded(Yaad.forget)
    restore = _threaded(Yaad.restore)
    pin = _threaded(Yaad.pin)
    unpin = _threaded(Yaad.unpin)
    status = _threaded(Yaad.status)
    start_session = _threaded(Yaad.start_session)
    observe = _threaded(Yaad.observe)
    end_session = _threaded(Yaad.end_session)
    recap = _threaded(Yaad.recap)
    sessions = _threaded(Yaad.sessions)
    replay = _threaded(Yaad.replay)
    tasks = _threaded(Yaad.tasks)
    update_task = _threaded(Yaad.update_task)
    feedback = _threaded(Yaad.feedback)
    merge = _threaded(Yaad.merge)
    review = _threaded(Yaad.review)
    strength = _threaded(Yaad.strength)
    gc = _threaded(Yaad.gc)
    compact = _threaded(Yaad.compact)
    consolidate = _threaded(Yaad.consolidate)
    mental_models = _threaded(Yaad.mental_models)
    forward_intent = _threaded(Yaad.forward_intent)
    store_skill = _threaded(Yaad.store_skill)
    skill = _threaded(Yaad.skill)
    skills = _threaded(Yaad.skills)
    topics = _threaded(Yaad.topics)
    topic = _threaded(Yaad.topic)
    sync = _threaded(Yaad.sync)

    def __getattr__(self, name: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        method = getattr(Yaad, name, None)
        if name.startswith("_") or not inspect.isfunction(method):
            raise AttributeError(f"AsyncYaad has no attribute {name!r}")
        return MethodType(_threaded(method), self)

    @property
    def root(self) -> Path:
        return self.blocking.root

    @property
    def is_in_use(self) -> bool:
        return self.blocking.is_in_use

    @asynccontextmanager
    async def batch(self) -> AsyncIterator[Self]:
        """Keep the graph open across calls, for loops. Other processes wait meanwhile."""
        held = ExitStack()
        entering = asyncio.create_task(asyncio.to_thread(held.enter_context, self.blocking.batch()))
        try:
            await asyncio.shield(entering)
            yield self
        finally:
            await asyncio.wait([entering])  # if cancelled, its thread still takes the hold
            await asyncio.to_thread(held.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
