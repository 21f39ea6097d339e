"""Every failure as one shape, with the status that fits it."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from yaad.model import errors
from yaad.model.frozen import Frozen

_STATUSES: dict[type, int] = {
    errors.CycleError: 409,
    errors.Overtaken: 409,
    errors.InvalidInput: 422,
    errors.NotFound: 404,
    errors.StoreError: 503,
    errors.ProviderError: 502,
    errors.YaadError: 400,
}
_REMEDIES = {
    404: "No such route. /yaad/openapi.json lists them.",
    405: "This route does not take that method. /yaad/openapi.json lists those it does.",
}
_FAULTS_NAMED = 5


class Failure(Frozen):
    """`error` names the kind, for programs. `message` gives the cause and the remedy."""

    error: str
    message: str


def failure(
    status: int, error: str, message: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    printable = message.encode(errors="backslashreplace").decode()  # it may quote a lone surrogate
    return JSONResponse({"error": error, "message": printable}, status, headers)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(errors.YaadError)
    async def refused(_: Request, error: errors.YaadError) -> JSONResponse:
        status = next(_STATUSES[each] for each in type(error).__mro__ if each in _STATUSES)
        headers = {"Retry-After": "1"} if isinstance(error, errors.StoreBusy) else None
        return failure(status, type(error).__name__, str(error), headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = [
            f"{'.'.join(map(str, fault['loc'])):.100}: {fault['msg']}."
            for fault in error.errors()[:_FAULTS_NAMED]
        ]
        return failure(422, "InvalidInput", f"{' '.join(faults)} See /yaad/openapi.json.")

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        status = error.status_code
        name = HTTPStatus(status).phrase.replace(" ", "")
        return failure(status, name, _REMEDIES.get(status, error.detail), error.headers)
