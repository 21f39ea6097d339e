"""Posts JSON to a model's server: never past a redirect, and never showing the key."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, urlsplit

from yaad.config.secrets import Secrets
from yaad.model.errors import ProviderError, YaadError
from yaad.model.frozen import Frozen
from yaad.providers.failures import Refused, Unusable, too_slow

if TYPE_CHECKING:
    from httpx2 import Response

USUAL_ADDRESSES = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "ollama": "http://localhost:11434",
}
# These are often set for other programs, so each goes to its maker alone.
_MAKERS_KEYS = {"api.openai.com": "OPENAI_API_KEY", "api.anthropic.com": "ANTHROPIC_API_KEY"}
_QUOTED_CHARACTERS = 200
_REPLY_BYTES = 32 << 20  # ten times a full batch of the widest vectors
_ABOUT_THE_REQUEST = (400, 413, 422, 500)  # servers do not agree on one


class Endpoint(Frozen):
    """`setting` gave the `address`, and `key_name` names the secret that may be sent there."""

    provider: str
    address: str
    path: str
    setting: str
    key_name: str
    timeout: float
    secrets: Secrets

    @property
    def url(self) -> SplitResult:
        usual = USUAL_ADDRESSES[self.provider]
        with suppress(ValueError):
            url = urlsplit((self.address or usual).strip())
            is_plain = "@" not in url.netloc and re.fullmatch(r"[!-~]*", url.geturl())
            if is_plain and url.scheme in ("http", "https") and url.hostname and url.port != 0:
                return url._replace(path=url.path.rstrip("/").removesuffix(self.path) + self.path)
        raise ProviderError(
            f"{self.setting} is not an http(s) address, or has a password in it. "
            f"Give one like {usual}, and any key to `yaad secret set {self.key_name}`."
        )

    @property
    def key(self) -> str:
        """Its own secret, or else the maker's key, or else nothing."""
        names = filter(None, (self.key_name, self._makers_key))
        try:
            return next(filter(None, map(self.secrets.get, names)), "")
        except YaadError as error:
            raise ProviderError(str(error)) from None

    def __str__(self) -> str:
        return f"{self.url.scheme}://{self.url.netloc}{self.url.path}"  # a query may hold a key

    @contextmanager
    def post(self, body: object, headers: Mapping[str, str] = {}) -> Iterator["Response"]:
        """The reply, unread. What goes wrong while the block reads it is a ProviderError too."""
        import httpx2

        url, key, section = self.url, self.key, self.setting.partition(".")[0]
        if not key and self._makers_key:
            raise ProviderError(f"{self} needs a key. Run `yaad secret set {self._makers_key}`.")
        proof = (
            {"X-Api-Key": key}
            if self.provider == "anthropic"
            else {"Authorization": f"Bearer {key}"}
        )
        try:
            with httpx2.stream(
                "POST",
                url.geturl(),
                json=body,
                headers={"User-Agent": "yaad", **(proof if key else {}), **headers},
                timeout=self.timeout,
                follow_redirects=False,  # the key and the texts go only where the user said
                trust_env=not _is_this_machine(url),
            ) as reply:
                if not reply.is_success:
                    raise self._refusal(reply, section)
                yield reply
        # None is chained, because httpx's errors hold the request.
        except (httpx2.TimeoutException, TimeoutError):
            raise too_slow(str(self), self.timeout, section) from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ImportError) as error:
            raise ProviderError(
                f"Cannot reach {self} ({type(error).__name__}). Start it, or check {self.setting}."
            ) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unusable(
                f"{self} does not speak as {self.provider} does. Check {self.setting}."
            ) from None

    def read(self, reply: "Response") -> Any:
        """The socket's time-out starts again with each byte, so a trickle needs a deadline."""
        data, deadline = bytearray(), monotonic() + self.timeout
        for more in reply.iter_bytes():
            data += more
            if monotonic() > deadline:
                raise TimeoutError
            if len(data) > _REPLY_BYTES:
                break
        return json.loads(data)

    def quote(self, error: object) -> str:
        """A server's own explanation, as one short line without the key."""
        while isinstance(error, dict):
            error = error.get("error") or error.get("message")
        if not isinstance(error, str) or not error:
            return ""
        if key := self.key:
            error = " ".join("[key]" if key[:8] in word else word for word in error.split())
        return f" ({error[:_QUOTED_CHARACTERS]!r})"

    @property
    def _makers_key(self) -> str | None:
        host = self.url.netloc.lower().removesuffix(":443")
        return _MAKERS_KEYS.get(host) if self.url.scheme == "https" else None

    def _refusal(self, reply: "Response", section: str) -> ProviderError:
        status, said = reply.status_code, ""
        if status < 400:
            return ProviderError(
                f"{self} redirects, which yaad does not follow. Put the new address in {self.setting}."
            )
        if status in (401, 403):  # these replies often quote part of the key
            return ProviderError(
                f"{self} {'refused the' if self.key else 'wants a'} key (HTTP {status}). "
                f"Run `yaad secret set {self._makers_key or self.key_name}`."
            )
        with suppress(ValueError, RecursionError):
            said = self.quote(self.read(reply))
        is_busy = status == 429 or status >= 500
        remedy = "Try again later." if is_busy else f"Check {section}.model and {self.setting}."
        kind = Refused if status in _ABOUT_THE_REQUEST else ProviderError
        return kind(f"{self} answered HTTP {status}{said}. {remedy}")


def _is_this_machine(url: SplitResult) -> bool:
    try:
        return ip_address(url.hostname or "").is_loopback
    except ValueError:
        return url.hostname == "localhost"
