"""A server's address, and the key that may be sent there."""

import re
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from yaad.config.secrets import Secrets
from yaad.model.errors import ProviderError, YaadError

# These are often set for other programs, so each goes to its maker alone.
_MAKERS_KEYS = {"api.openai.com": "OPENAI_API_KEY", "api.anthropic.com": "ANTHROPIC_API_KEY"}
_QUOTED_CHARACTERS = 200


def parse_address(address: str) -> SplitResult | None:
    """None unless it is http(s), with no password in it."""
    try:
        url = urlsplit(address.strip())
        is_valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        return None
    is_plain = "@" not in url.netloc and re.fullmatch(r"[!-~]*", url.geturl())
    return url if is_valid and is_plain else None


def is_this_machine(url: SplitResult) -> bool:
    try:
        return ip_address(url.hostname or "").is_loopback
    except ValueError:
        return url.hostname == "localhost"


def makers_key(url: SplitResult) -> str | None:
    """The name of the key that belongs to this address, if it is a provider's own."""
    host = url.netloc.lower().removesuffix(":443")
    return _MAKERS_KEYS.get(host) if url.scheme == "https" else None


def key_for(url: SplitResult, name: str, secrets: Secrets) -> str:
    """The secret called `name`, or else the maker's key, or else nothing."""
    try:
        return secrets.get(name) or (secrets.get(other) if (other := makers_key(url)) else "")
    except YaadError as error:
        raise ProviderError(str(error)) from None


def quoted(error: object, key: str) -> str:
    """A server's own explanation, as one short line without the key."""
    while isinstance(error, dict):
        error = error.get("error") or error.get("message")
    if not isinstance(error, str) or not error:
        return ""
    if key:
        error = re.sub(rf"\S*{re.escape(key[:8])}\S*", "[key]", error[: _QUOTED_CHARACTERS * 5])
    return f" ({error[:_QUOTED_CHARACTERS]!r})"
