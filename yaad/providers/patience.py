"""Stops asking a provider that was slow to fail, so that it cannot slow every call."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from yaad.model.errors import ProviderError

_SLOW_SECONDS = 1.0  # after a quicker failure, asking again costs little
_REST_FOR_EACH_SECOND_LOST = 10

# For the whole process, since a host may open a new `Yaad` for each request.
_resting: dict[str, tuple[float, str]] = {}


@contextmanager
def unless_resting(provider: str) -> Iterator[None]:
    """Raise the last failure again without running the block, if it was slow and is recent."""
    started = monotonic()
    until, failure = _resting.get(provider, (started, ""))
    if started < until:
        raise ProviderError(f"{failure} It is not asked again for {until - started:.0f} s.")
    try:
        yield
    except ProviderError as error:
        if (lost := monotonic() - started) >= _SLOW_SECONDS:
            _resting[provider] = monotonic() + lost * _REST_FOR_EACH_SECOND_LOST, str(error)
        raise
