"""The facade for asyncio: each call runs in a worker thread."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import ExitStack, asynccontextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, Self

from yaad.engine import Yaad

P = ParamSpec("P")
_Awaited = Callable[..., Coroutine[Any, Any, Any]]


def _threaded(method: Callable[..., Any]) -> _Awaited:
    @wraps(method)
    async def call(self: "AsyncYaad", /, *args: Any, **kwargs: Any) -> Any:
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

    if TYPE_CHECKING:  # the methods are added below

        def __getattr__(self, name: str) -> _Awaited: ...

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


for _name, _method in inspect.getmembers(Yaad, inspect.isfunction):
    if not (_name.startswith("_") or hasattr(AsyncYaad, _name)):
        setattr(AsyncYaad, _name, _threaded(_method))
