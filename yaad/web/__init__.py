"""The HTTP server: the REST API, MCP and the explorer."""

from importlib.util import find_spec

from yaad.model.errors import YaadError


def require_extra() -> None:
    if find_spec("fastapi") is None or find_spec("uvicorn") is None:
        raise YaadError('The server is not installed. Run `pip install "yaad-memory[web]"`.')
