"""What every request passes before any route sees it, and the headers on every reply."""

import logging
import re
from collections.abc import Iterable
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from yaad.web.error_replies import failure

log = logging.getLogger("yaad")

BODY_BYTES = 2_000_000
IMPORT_BYTES = 100_000_000

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")
_OPEN_TO_ALL = re.compile(r"/|/static/.+|/yaad/health")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guards:
    """A path needs the token unless it is listed as open, so a new route is closed by default."""

    def __init__(self, app: ASGIApp, token: str, hosts: Iterable[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = {*_LOOPBACK, *(host.lower().strip("[]") for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await self._answer(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def reply(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            await (self._refusal(scope) or self._with_limited_body)(scope, receive, reply)
        except Exception:
            if started:
                raise
            log.exception("Failed to answer %s %r", scope["method"], scope["path"])
            message = "A fault in yaad. The server's log has the details; please report it."
            await failure(500, "InternalError", message)(scope, receive, reply)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        named = _HOST.fullmatch(host)
        if not named or (named["address"] or named["name"]) not in self._hosts:
            message = f"The host {host!r:.100} is not served. Start yaad with --allow-host NAME."
            return failure(403, "Forbidden", message)
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            message = f"Pages from {origin!r:.100} may not call yaad. Call it from a program."
            return failure(403, "Forbidden", message)
        if scope["method"] in ("GET", "HEAD") and _OPEN_TO_ALL.fullmatch(scope["path"]):
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and compare_digest(given.strip().encode(), self._token):
            return None
        message = (
            "The token is missing or wrong. Send `Authorization: Bearer TOKEN`, "
            "or open the link that `yaad serve` printed."
        )
        return failure(401, "Unauthorized", message, {"WWW-Authenticate": "Bearer"})

    async def _with_limited_body(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Counts what arrives, since a chunked body declares no length."""
        limit = IMPORT_BYTES if scope["path"] == "/yaad/import" else BODY_BYTES
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limit:
                refusal = f"The body is over {limit:,} bytes. Send less at a time."
                await failure(413, "TooLarge", refusal)(scope, receive, send)
                return
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)
