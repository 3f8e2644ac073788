"""One HTTP exchange with a provider, and what its failing says about the message."""

import json
from dataclasses import dataclass
from typing import Any

import httpx

from domain.whatsapp.failures import Failure, Remedy

_ANSWER_LIMIT = 1024 * 1024
TOO_LARGE = Failure(Remedy.GIVE_UP, "The file is larger than PROSA_MAX_MEDIA_BYTES")
UNREADABLE = Failure(Remedy.SETTLE, "The provider's answer could not be read")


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
            return Failure(Remedy.ALERT, f"{reason}: check its address and key")
        return Failure(Remedy.GIVE_UP, reason)


async def exchange(
    http: httpx.AsyncClient, method: str, url: str, *, limit: int = _ANSWER_LIMIT, **request: Any
) -> HttpReply:
    try:
        async with http.stream(method, url, **request) as response:
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > limit and response.is_success:
                    raise ProviderFailed(TOO_LARGE)
            return HttpReply(response.status_code, bytes(body))
    except (httpx.UnsupportedProtocol, httpx.InvalidURL, httpx.LocalProtocolError):
        raise ProviderFailed(Failure(Remedy.ALERT, "The provider's address or key is malformed")) from None
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError):
        raise ProviderFailed(Failure(Remedy.RETRY, "The provider could not be reached")) from None
    except httpx.HTTPError:
        raise ProviderFailed(Failure(Remedy.SETTLE, "The provider's answer never came")) from None
