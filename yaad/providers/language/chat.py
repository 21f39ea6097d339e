"""One exchange with a language model, bounded in time and in size."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from contextvars import copy_context
from itertools import takewhile
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic

from yaad.model.frozen import Frozen
from yaad.providers.failures import Unusable, too_slow
from yaad.providers.language.thoughts import without_thoughts

Messages = list[dict[str, str]]
Chat = Callable[[Messages], Generator[str, None, None]]
"""From a system message and a user's, to the pieces of the reply. Raises ProviderError."""

_REPLY_CHARACTERS = 50_000
_WITH_THOUGHTS = 500_000


class LanguageModel(Frozen):
    name: str
    connect: Callable[[], Chat]
    timeout: float

    def stream(self, instructions: str, prompt: str) -> Iterator[str]:
        """Read in a thread, since a trickle defeats a socket's time-out and a host may have none."""
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": prompt},
        ]
        arrivals: SimpleQueue[str | BaseException | None] = SimpleQueue()
        abandoned = Event()
        reply = self.connect()(messages)

        def relay() -> None:
            try:
                with closing(reply):
                    for piece in self._checked(takewhile(lambda _: not abandoned.is_set(), reply)):
                        arrivals.put(piece)
                arrivals.put(None)
            except BaseException as error:
                arrivals.put(error)

        Thread(target=copy_context().run, args=(relay,), daemon=True).start()
        deadline = monotonic() + self.timeout
        try:
            while (piece := arrivals.get(timeout=max(0, deadline - monotonic()))) is not None:
                if isinstance(piece, BaseException):
                    raise piece
                yield piece
        except Empty:
            raise too_slow(self.name, self.timeout, "llm") from None
        finally:
            abandoned.set()

    def _checked(self, reply: Iterator[str]) -> Iterator[str]:
        is_blank = True
        spoken = without_thoughts(self._bounded(reply, _WITH_THOUGHTS))
        for piece in self._bounded(spoken, _REPLY_CHARACTERS):
            is_blank = is_blank and piece.isspace()
            yield piece.replace("\0", "").encode(errors="replace").decode()
        if is_blank:
            raise Unusable(f"The reply of {self.name} is empty. Try again, or another model.")

    def _bounded(self, pieces: Iterator[str], room: int) -> Iterator[str]:
        for piece in filter(None, pieces):
            if (room := room - len(piece)) < 0:
                raise Unusable(f"The reply of {self.name} is too long. Try another model.")
            yield piece
