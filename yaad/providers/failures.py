"""How a provider fails, and the rest that keeps one that is slow to fail from slowing every call."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from yaad.model.errors import ProviderError

_SLOW_SECONDS = 1.0  # after a quicker failure, asking again costs little
_REST_FOR_EACH_SECOND_LOST = 10

# For the whole process, since a host may open a new `Yaad` for each request.
_resting: dict[str, tuple[float, str]] = {}


class Unusable(ProviderError):
    """A failure for which this very request may be to blame, so that another may succeed."""


class Refused(Unusable):
    """The server may accept a smaller request."""


def too_slow(who: str, timeout: float, section: str) -> Unusable:
    return Unusable(f"{who} did not answer in {timeout:g} s. Raise {section}.timeout.")


def hosts_fault(argument: str, error: Exception) -> Unusable:
    """The error's own message may hold the host's key, so it is not shown."""
    return Unusable(
        f"The `{argument}` given to `Yaad.open` raised {type(error).__name__}. Check it."
    )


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
