"""The receiver of events: one POST each, signed per Standard Webhooks."""

import asyncio
from datetime import UTC, datetime
from functools import cached_property

import httpx
from pydantic import ValidationError
from standardwebhooks import Webhook

from activities.config import Config
from domain.crm.events import REFUSALS, Envelope
from domain.crm.receiver import Receiver
from domain.errors import Invalid

# A slow CRM may hold only so many of a worker's activity slots, which replies need too.
MOST_AT_ONCE = 64
ANSWER_BYTES = 64 * 1024


class Missed(Exception):
    """In our words: the CRM's own may quote the event."""

    def __init__(self, reason: str, *, refused: bool = False) -> None:
        super().__init__(reason)
        self.refused = refused


def default_receiver(config: Config) -> Receiver | None:
    """For the playbooks that name none."""
    try:
        return Receiver(url=config.events_url, secret=config.events_secret) if config.events_url else None
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise Invalid(f"bad_events_{name}", f"PROSA_EVENTS_{name.upper()} {fault['ctx']['error']}") from None


class Crm:
    def __init__(self, config: Config) -> None:
        self._default, self._timeout = default_receiver(config), config.events_timeout_seconds
        self.slots = asyncio.Semaphore(MOST_AT_ONCE)

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(timeout=None, headers={"User-Agent": "Prosa"})

    async def post(self, event: Envelope, receiver: Receiver | None) -> bytes:
        """The start of the CRM's answer. Raises `Missed` unless it is a 2xx."""
        if not (receiver := receiver or self._default):
            raise Missed("Neither the playbook's `events` nor PROSA_EVENTS_URL is set")
        body, now = event.model_dump_json(), datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(receiver.key).sign(event.id, now, body),
        }
        try:
            # One deadline for the whole exchange: httpx's own start again with every byte.
            async with (
                asyncio.timeout(self._timeout),
                self._http.stream("POST", receiver.url, content=body, headers=headers) as response,
            ):
                return await _answer(response)
        except TimeoutError:
            raise Missed(f"The CRM did not answer within {self._timeout:g} s") from None
        except (httpx.ConnectError, httpx.InvalidURL):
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
