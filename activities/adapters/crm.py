"""The receiver of events: one POST each, signed per Standard Webhooks."""

import asyncio
import base64
from datetime import UTC, datetime
from functools import cached_property

import httpx
from standardwebhooks import Webhook

from activities.config import Config
from domain.crm.events import REFUSALS, Envelope
from domain.errors import Invalid

# A slow CRM may hold only so many of a worker's activity slots, which replies need too.
MOST_AT_ONCE = 64
ANSWER_BYTES = 64 * 1024
SECRET_BYTES = 16


class Missed(Exception):
    """In our words: the CRM's own may quote the event."""

    def __init__(self, reason: str, *, refused: bool = False) -> None:
        super().__init__(reason)
        self.refused = refused


class Crm:
    def __init__(self, config: Config) -> None:
        self._url, self._timeout = config.events_url, config.events_timeout_seconds
        self._signer = Webhook(_checked_key(config)) if config.events_url else None
        self.slots = asyncio.Semaphore(MOST_AT_ONCE)

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(timeout=None, headers={"User-Agent": "Prosa"})

    async def post(self, event: Envelope) -> bytes:
        """The start of the CRM's answer. Raises `Missed` unless it is a 2xx."""
        if not self._signer:
            raise Missed("PROSA_EVENTS_URL is not set")
        body, now = event.model_dump_json(), datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(event.id, now, body),
        }
        try:
            # One deadline for the whole exchange: httpx's own start again with every byte.
            async with (
                asyncio.timeout(self._timeout),
                self._http.stream("POST", self._url, content=body, headers=headers) as response,
            ):
                return await _answer(response)
        except TimeoutError:
            raise Missed(f"The CRM did not answer within {self._timeout:g} s") from None
        except httpx.ConnectError:
            raise Missed("The CRM could not be reached") from None
        except httpx.HTTPError:
            raise Missed("The CRM's answer was lost") from None


async def _answer(response: httpx.Response) -> bytes:
    if not response.is_success:
        status = response.status_code
        raise Missed(f"The CRM answered HTTP {status}", refused=status in REFUSALS)
    answer = b""
    async for chunk in response.aiter_bytes():
        if len(answer := answer + chunk) > ANSWER_BYTES:
            break
    return answer


def _checked_key(config: Config) -> bytes:
    try:
        url = httpx.URL(config.events_url)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise Invalid("bad_events_url", "PROSA_EVENTS_URL must be an http:// or https:// address.")
    encoded = config.events_secret.removeprefix("whsec_").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < SECRET_BYTES:
        raise Invalid(
            "bad_events_secret",
            f"PROSA_EVENTS_URL needs PROSA_EVENTS_SECRET: `whsec_` and at least {SECRET_BYTES} bytes in "
            'base64. Make one with: echo "whsec_$(openssl rand -base64 32)"',
        )
    return key
