"""HTTP exchanges with a provider, and what the failing of one says about the message."""

import json
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import Any
from urllib.request import getproxies

import aiohttp

from activities.config import Config
from domain.whatsapp.failures import Failure, Remedy

CONNECTIONS = 256
CONNECT_SECONDS = 3
# Node closes an idle connection after 5 seconds, and a send on one that is closing has an unknown fate.
IDLE_SECONDS = 4
_ANSWER_LIMIT = 1024 * 1024
TOO_LARGE = Failure(Remedy.GIVE_UP, "The file is larger than PROSA_MAX_MEDIA_BYTES")
UNREADABLE = Failure(Remedy.SETTLE, "The provider's answer could not be read")
NO_ANSWER = Failure(Remedy.SETTLE, "The provider's answer never came")


class ProviderFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    body: bytes

    @property
    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except ValueError:
            return None

    @property
    def failure(self) -> Failure:
        """What the status alone says, as when a proxy answers in the provider's place."""
        reason = f"The provider answered HTTP {self.status}"
        if self.status in (408, 429, 503):
            return Failure(Remedy.RETRY, reason)
        if self.status >= 500:
            return Failure(Remedy.SETTLE, reason)
        if self.status < 400 or self.status in (401, 403, 404):
            return Failure(Remedy.HOLD, f"{reason}: check its address and key")
        return Failure(Remedy.GIVE_UP, reason)


def listening_seconds(config: Config) -> float:
    """How long an open connection is given to answer. While it is open the send may still succeed."""
    return config.send_timeout_seconds + 2 * config.settle_seconds


class Http:
    """On aiohttp, which takes a fraction of httpx's CPU for each request."""

    def __init__(self, config: Config) -> None:
        self._timeout = aiohttp.ClientTimeout(total=listening_seconds(config), connect=CONNECT_SECONDS)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=CONNECTIONS, keepalive_timeout=IDLE_SECONDS),
            timeout=self._timeout,
            cookie_jar=aiohttp.DummyCookieJar(),
            # It looks the proxy up in a thread on every request, so only where there is one.
            trust_env=bool(getproxies()),
        )

    async def exchange(self, method: str, url: str, limit: int = _ANSWER_LIMIT, **request: Any) -> HttpReply:
        try:
            async with self._session.request(method, url, allow_redirects=False, **request) as response:
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > limit and response.ok:
                        raise ProviderFailed(TOO_LARGE)
                return HttpReply(response.status, bytes(body))
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError):
            raise ProviderFailed(Failure(Remedy.RETRY, "The provider could not be reached")) from None
        except (ValueError, aiohttp.NonHttpUrlClientError):
            raise ProviderFailed(Failure(Remedy.HOLD, "The provider's address or key is malformed")) from None
        except (aiohttp.ClientError, TimeoutError):
            raise ProviderFailed(NO_ANSWER) from None

    async def close(self) -> None:
        if "_session" in self.__dict__:
            await self._session.close()


def multipart(fields: dict[str, str], filename: str, mime_type: str, file: bytes) -> aiohttp.FormData:
    form = aiohttp.FormData(fields)
    form.add_field("file", BytesIO(file), filename=filename, content_type=mime_type)
    return form
