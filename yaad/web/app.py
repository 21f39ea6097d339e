"""The application: the guards, around the REST routes, MCP and the explorer."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, closing
from typing import Any

from fastapi import FastAPI
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from yaad import __version__
from yaad.engine import Yaad
from yaad.hosts.mcp import build_server
from yaad.web.dependencies import Current
from yaad.web.error_replies import Failure, handle_errors
from yaad.web.explorer.explorer_routes import router as explorer
from yaad.web.guards import Guards
from yaad.web.routes import ROUTERS

_FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request was refused"},
    "5XX": {"model": Failure, "description": "The store or a model cannot be used"},
}


def create_app(
    open_memory: Callable[[], Yaad], *, token: str, hosts: Iterable[str] = ()
) -> FastAPI:
    """It answers to loopback's names and to `hosts`."""
    memory = Current(open_memory)
    mcp = StreamableHTTPSessionManager(build_server(memory), json_response=True, stateless=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(memory):
            async with mcp.run():
                yield

    app = _Application(
        title="yaad",
        version=__version__,
        openapi_url="/yaad/openapi.json",
        docs_url=None,  # these pages load their scripts from the internet
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.memory = memory
    app.add_middleware(Guards, token=token, hosts=tuple(hosts))
    handle_errors(app)
    for router in ROUTERS:
        app.include_router(router, prefix="/yaad", responses=_FAILURES)
    app.router.add_route("/mcp", mcp.asgi_app, methods=["POST"])  # type: ignore[arg-type]
    app.include_router(explorer)
    return app


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Adds what FastAPI cannot see: the guards' token."""
        document = super().openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
        return document
