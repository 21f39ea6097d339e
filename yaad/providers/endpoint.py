"""Posts JSON to a server: within a time limit, never past a redirect, never showing the key."""

import json
from http.client import HTTPException, HTTPResponse
from time import monotonic
from typing import Any
from urllib.error import HTTPError
from urllib.parse import SplitResult
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from yaad.model.errors import ProviderError
from yaad.providers.addresses import is_this_machine, quoted

_REPLY_BYTES = 32 << 20  # ten times a full batch of the widest vectors
_ANSWERS_TO_TOO_MUCH = (400, 413, 422, 500)  # servers do not agree on one


class Refused(ProviderError):
    """The server may accept a smaller request."""


class _StayPut(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        """A redirect would take the key and the texts to a place that the user never named."""


def post(url: SplitResult, body: object, key: str, timeout: float) -> Any:
    """The decoded reply. Raises ProviderError."""
    where = f"{url.scheme}://{url.netloc}{url.path}"  # a query may hold a key
    headers = {"Content-Type": "application/json", "User-Agent": "yaad"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    proxies = ProxyHandler({} if is_this_machine(url) else None)
    request = Request(url.geturl(), json.dumps(body).encode(), headers)
    deadline = monotonic() + timeout
    try:
        try:
            reply = build_opener(_StayPut, proxies).open(request, timeout=timeout)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            data = _read(reply, deadline)
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            raise ProviderError(
                f"{where} did not answer in {timeout:g} s. Check it, or raise embeddings.timeout."
            ) from None
        said = getattr(cause, "strerror", None) or type(error).__name__
        raise ProviderError(
            f"Cannot reach {where} ({said}). Start it, or check embeddings.base_url."
        ) from None
    if reply.status >= 300:
        raise _failure(where, reply.status, data, key)
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise ProviderError(f"{where} did not answer in JSON. Check embeddings.base_url.") from None


def _read(reply: HTTPResponse, deadline: float) -> bytes:
    """The socket's time-out starts again with each byte, so a trickle needs the deadline."""
    data = bytearray()
    while len(data) < _REPLY_BYTES and (more := reply.read1(1 << 16)):
        if monotonic() > deadline:
            raise TimeoutError
        data += more
    return bytes(data)


def _failure(where: str, status: int, data: bytes, key: str) -> ProviderError:
    if status < 400:
        return ProviderError(
            f"{where} redirects, which yaad does not follow. Put the new address in embeddings.base_url."
        )
    if status in (401, 403):  # these replies often quote part of the key
        problem = "refused the key" if key else "wants a key"
        return ProviderError(
            f"{where} {problem} (HTTP {status}). Run `yaad secret set YAAD_EMBEDDINGS_API_KEY`."
        )
    is_busy = status == 429 or status > 500
    remedy = "Try again later." if is_busy else "Check embeddings.model and embeddings.base_url."
    kind = Refused if status in _ANSWERS_TO_TOO_MUCH else ProviderError
    return kind(f"{where} answered HTTP {status}{_quote(data, key)}. {remedy}")


def _quote(data: bytes, key: str) -> str:
    try:
        return quoted(json.loads(data)["error"], key)
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
