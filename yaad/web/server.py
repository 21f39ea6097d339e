"""Listening: the token, the socket and the certificate."""

import os
import re
import secrets
import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from filelock import FileLock

from yaad.code.git import is_tracked
from yaad.config.files import write_atomically
from yaad.config.locations import locate
from yaad.config.sources import load_settings
from yaad.engine import Yaad
from yaad.model.errors import InvalidInput, StoreError
from yaad.model.limits import check_count
from yaad.web.app import create_app

_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]{16,512}")
_OWNER_ONLY = 0o600
_SHUTDOWN_SECONDS = 10


class Server:
    """Listens from the moment that it is made, so its `link` works at once. `run` answers."""

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        workspace: str | None = None,
        host: str | None = None,
        port: int | None = None,
        cert: Path | None = None,
        key: Path | None = None,
        insecure: bool = False,
        allowed_hosts: Sequence[str] = (),
    ) -> None:
        locations = locate(path, is_tracked)
        settings = load_settings(locations, lambda warning: None)  # opening the memory warns
        host = (host or settings.server_host).strip("[]")
        port = check_count("The port", settings.server_port if port is None else port, 65535, 0)
        _check_certificate(cert, key)
        self.token = read_token(locations.user_data / "server.token")
        app = create_app(
            lambda: Yaad.open(locations.root, workspace=workspace),
            token=self.token,
            hosts=[host, *allowed_hosts],
        )
        app.state.memory()  # a project that cannot be opened says so now
        self._socket = _listen(host, port, may_leave_loopback=bool(cert) or insecure)
        address, port = self._socket.getsockname()[:2]
        if ip_address(address).is_unspecified:
            host = next(iter(allowed_hosts), "localhost").strip("[]")
        named = f"[{host}]" if ":" in host else host
        self.url = f"{'https' if cert else 'http'}://{named}:{port}"
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                app,
                ssl_certfile=cert,
                ssl_keyfile=key,
                ws="none",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )

    @property
    def link(self) -> str:
        """A browser sends no fragment, so the token reaches only the page."""
        return f"{self.url}/#token={self.token}"

    def run(self) -> None:
        with self._socket, suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def read_token(file: Path) -> str:
    """YAAD_SERVER_TOKEN, or else the one in `file`, which is made if need be."""
    origin, token = "YAAD_SERVER_TOKEN", os.environ.get("YAAD_SERVER_TOKEN", "").strip()
    if not token:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(file.with_suffix(".lock"), mode=_OWNER_ONLY):
                if not file.exists():
                    write_atomically(file, secrets.token_urlsafe().encode(), mode=_OWNER_ONLY)
            file.chmod(_OWNER_ONLY)
            origin, token = str(file), file.read_text(errors="replace").strip()
        except OSError as error:
            raise StoreError(f"Cannot keep the token ({error}). Set YAAD_SERVER_TOKEN.") from None
    if not _TOKEN.fullmatch(token):
        raise InvalidInput(
            f"{origin} holds no usable token. Give 16 to 512 letters, digits or -._~, or remove it."
        )
    return token


def _check_certificate(cert: Path | None, key: Path | None) -> None:
    if key and not cert:
        raise InvalidInput("--key belongs to a certificate. Give --cert too.")
    if cert:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        except OSError as error:
            raise InvalidInput(
                f"Cannot use the certificate {cert} ({error}). "
                "Give --cert and --key as PEM files, with no passphrase."
            ) from None


def _listen(host: str, port: int, *, may_leave_loopback: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not (may_leave_loopback or ip_address(address[0]).is_loopback):
            raise InvalidInput(
                f"On {host}, the token and the memories would cross the network unencrypted. "
                "Give --cert and --key, or --insecure."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InvalidInput(
            f"Cannot listen on {host}, port {port} ({error}). Give another --host or --port."
        ) from None
    # Connections inherit it. asyncio sets it only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
