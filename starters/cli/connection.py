"""How a command reaches a running Prosa."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from domain import errors
from starters.dev.data_dir import DataDir, read_json

KINDS = {
    401: errors.Unauthenticated,
    403: errors.Forbidden,
    404: errors.NotFound,
    409: errors.Conflict,
    413: errors.TooLarge,
    429: errors.TooMany,
    504: errors.TimedOut,
}


def api_client(data_dir: Path | None = None) -> httpx.Client:
    """A client that holds the API token. Its calls raise a `ProsaError` for anything but success."""
    url, token = _locate(data_dir)
    return _Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60)


def list_all(api: httpx.Client, path: str) -> Iterator[Any]:
    """The items of every page of a list."""
    page = api.get(path).json()
    yield from page["items"]
    while page["next"]:
        page = api.get(path, params={"cursor": page["next"]}).json()
        yield from page["items"]


def _locate(data_dir: Path | None) -> tuple[str, str]:
    url, token = os.environ.get("PROSA_PUBLIC_URL"), os.environ.get("PROSA_API_TOKEN")
    file = (DataDir(data_dir) if data_dir else DataDir()).details
    if url and token and not data_dir:
        return url, token
    if details := read_json(file):
        return details["api_url"], details["api_token"]
    if token and not data_dir:
        return "http://127.0.0.1:8000", token
    raise errors.Unavailable(
        "not_running",
        f"Found no running Prosa: there is no {file}. Start `prosa dev`, "
        "or set PROSA_PUBLIC_URL and PROSA_API_TOKEN to reach another.",
    )


class _Client(httpx.Client):
    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        try:
            response = super().send(request, **options)
        except httpx.TransportError as error:
            raise errors.Unavailable(
                "not_running", f"Prosa does not answer at {self.base_url} ({error}). Is it running?"
            ) from error
        if not response.is_success:
            response.read()
            raise _problem(response)
        return response


def _problem(response: httpx.Response) -> errors.ProsaError:
    kind = KINDS.get(response.status_code, errors.Unavailable if response.is_server_error else errors.Invalid)
    if not response.headers.get("content-type", "").startswith("application/problem+json"):
        return kind(
            "unexpected_answer", f"{response.url} answered {response.status_code} {response.reason_phrase}."
        )
    return kind(**response.json())
