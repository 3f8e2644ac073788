"""Requests to a business's HTTP systems."""

import asyncio
from collections.abc import Iterable
from email.message import Message as MailHeaders
from functools import cache
from pathlib import PurePosixPath
from ssl import SSLContext
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx

from activities.adapters.steps.outcomes import TOO_LARGE, Answered, CallFailed, read_result
from domain.playbook.systems import System
from domain.steps.calls import MAX_RESULT_BYTES, Call

REFUSALS = (404, 409, 410, 422)


async def request(system: System, call: Call, key: str) -> Answered:
    if {".", ".."} & set(call.text.partition("?")[0].split("/")):
        # No encoding keeps a server from reading these as a way out of the path, and nothing is so named.
        return Answered(is_refusal=True)
    headers = call.headers | ({"Idempotency-Key": key} if call.writes else {})
    url, too_large = _address(system, call.text), (MAX_RESULT_BYTES, TOO_LARGE)
    response, body = await _exchange(system, call.method, url, too_large, headers=headers, json=call.data)
    status = response.status_code
    if status in REFUSALS:
        return Answered(status=status, is_refusal=True)
    _check_status(response)
    text = body.decode(response.encoding or "utf-8", errors="replace").removeprefix("\N{BOM}")
    return Answered(read_result(text) if text.strip() else True, status=status)


async def download(system: System, place: str, limit: int) -> tuple[str, str | None, bytes]:
    """A file's name, type and bytes. `place` is a path on the system, or an address that `system_at` took."""
    url = _address(system, place) if place.startswith("/") else place
    if ".." in unquote(url.partition("?")[0]).split("/"):
        raise CallFailed("the file's path leads out of its folder", is_final=True)
    response, body = await _exchange(
        system, "GET", url, (limit, "the file is larger than PROSA_MAX_MEDIA_BYTES")
    )
    _check_status(response)
    described = MailHeaders()
    described["Content-Disposition"] = response.headers.get("Content-Disposition", "inline")
    name = PurePosixPath(described.get_filename() or response.url.path).name
    return name, response.headers.get("Content-Type", "").partition(";")[0].strip() or None, body


def system_at(address: str, systems: Iterable[System]) -> System | None:
    """The system that an address is on. Of two on one host, the one whose path it is under."""
    try:
        url = httpx.URL(address)
        homes = [(httpx.URL(system.url), system) for system in systems]
    except httpx.InvalidURL:
        return None
    on_host = [
        (url.path.startswith(home.path), len(home.path), system)
        for home, system in homes
        if (home.scheme, home.netloc) == (url.scheme, url.netloc)
    ]
    return max(on_host, key=lambda it: it[:2])[2] if on_host else None


async def probe(system: System) -> int:
    """The status that its address answers with. Raises `CallFailed` if there is none."""
    response, _ = await _exchange(system, "HEAD", system.url, (0, ""))
    return response.status_code


def _address(system: System, path: str) -> str:
    home, (path, _, query) = urlsplit(system.url), path.partition("?")
    query = "&".join(filter(None, [home.query, query]))
    return home._replace(path=home.path.rstrip("/") + path, query=query, fragment="").geturl()


def _check_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    status = response.status_code
    # A proxy may answer 5xx for a request that it passed on, and a redirect may follow a write.
    was_turned_away = response.is_client_error or (status == 503 and "Retry-After" in response.headers)
    raise CallFailed(f"it answered HTTP {status}", may_be_done=not was_turned_away, status=status)


async def _exchange(
    system: System, method: str, url: str, too_large: tuple[int, str], **content: Any
) -> tuple[httpx.Response, bytes]:
    """Each has a connection of its own. A kept one that proves closed would leave a write's fate unknown."""
    has_gone_out, body = False, bytearray()

    async def follow(event: str, _: object) -> None:
        nonlocal has_gone_out
        has_gone_out = has_gone_out or event.endswith("send_request_headers.started")

    headers = httpx.Headers({"User-Agent": "Prosa", "Accept-Encoding": "identity"})
    headers.update(system.headers)
    try:
        async with (
            asyncio.timeout(system.timeout),
            httpx.AsyncClient(verify=_trusted(), timeout=None, headers=headers) as http,
            http.stream(method, url, extensions={"trace": follow}, **content) as response,
        ):
            if response.is_success:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > too_large[0]:
                        raise CallFailed(too_large[1], may_be_done=True, is_final=True)
            return response, bytes(body)
    except (httpx.InvalidURL, httpx.LocalProtocolError, UnicodeError):
        raise CallFailed("its address or a header is malformed, or too long", is_final=True) from None
    except (httpx.HTTPError, TimeoutError) as error:
        if not has_gone_out:
            raise CallFailed("it could not be reached") from None
        timed_out = isinstance(error, TimeoutError)
        cause = f"it did not answer in {system.timeout:g} s" if timed_out else "it hung up without an answer"
        raise CallFailed(cause, may_be_done=True) from None


@cache
def _trusted() -> SSLContext:
    return httpx.create_ssl_context()
