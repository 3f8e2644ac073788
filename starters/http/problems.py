"""Errors as RFC 9457 problem details."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from domain import errors
from starters.http.limits import too_deep
from starters.http.unknown_keys import UNKNOWN
from starters.metrics import PROBLEMS

STATUSES: dict[type[errors.ProsaError], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.TooMany: 429,
    errors.Unavailable: 503,
    errors.TimedOut: 504,
}


class Problem(BaseModel, extra="allow"):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    detail: str


DOCUMENTED: dict[str, Any] = {"model": Problem, "description": "Problem details, with a stable `code`"}


def problem_of(error: errors.ProsaError) -> Problem:
    status = next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
    return _problem(status, error.code, error.detail, **error.extra)


def respond(problem: Problem) -> JSONResponse:
    PROBLEMS.labels(problem.code).inc()
    headers = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else {}
    if problem.status in (429, 503):
        headers["Retry-After"] = str(getattr(problem, "retry_after", 5))
    return JSONResponse(problem.model_dump(mode="json"), problem.status, headers, "application/problem+json")


def install(app: FastAPI) -> None:
    @app.exception_handler(errors.ProsaError)
    async def refused(request: Request, error: errors.ProsaError) -> JSONResponse:
        return respond(problem_of(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[:5]
        return respond(
            _problem(422, "invalid_request", "; ".join(map(_cause, first)), keys=list(map(_key, first)))
        )

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        # FastAPI wraps whatever goes wrong while it reads a body.
        if isinstance(error.__cause__, errors.ProsaError):
            return respond(problem_of(error.__cause__))
        if isinstance(error.__cause__, RecursionError):
            return respond(problem_of(too_deep()))
        response = respond(
            _problem(error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail)
        )
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def crashed(request: Request, error: Exception) -> JSONResponse:
        return respond(_problem(500, "internal_error", "Prosa hit a bug. Its log says where."))


def _problem(status: int, code: str, detail: str, **extra: Any) -> Problem:
    return Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, **extra)


def _cause(error: dict[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"The body is not JSON: {error['ctx']['error']}"
    if error["type"] == UNKNOWN:
        return f"{_key(error)}: unknown {'query parameter' if error['loc'][0] == 'query' else 'key'}"
    return f"{_key(error)}: {error['msg'].removeprefix('Value error, ')}".encode(errors="replace").decode()


def _key(error: dict[str, Any]) -> str:
    return ".".join(map(str, error["loc"][1:] or error["loc"]))[:200].encode(errors="replace").decode()
