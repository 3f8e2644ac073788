"""Taking in all that one WhatsApp webhook holds."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import structlog

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.whatsapp.client import WhatsApp
from activities.services.alerts import Alerts
from activities.services.conversation.intake import provider_key
from activities.services.whatsapp.backlog import Backlog
from activities.services.whatsapp.routing import Routing
from activities.services.whatsapp.statuses import Statuses
from domain.errors import ProsaError, Unavailable
from domain.messages import Channel, Inbound
from domain.whatsapp.updates import StatusUpdate, WebhookUpdate

# Meta batches up to 1,000 updates.
AT_ONCE = 16

# The updates of one sender or one send, each with the business number that it came to.
Lane = list[tuple[str, WebhookUpdate]]

log = structlog.get_logger()


@dataclass
class Webhooks:
    alerts: Alerts
    backlog: Backlog
    playbooks: Playbooks
    routing: Routing
    statuses: Statuses
    whatsapp: WhatsApp

    async def receive(self, channel: Channel, headers: Mapping[str, str], body: bytes) -> None:
        """Raises `Unavailable` unless every update is durable. One that fails holds up only its sender's."""
        provider = self.whatsapp.providers[channel]
        provider.verify(headers, body)
        lanes = defaultdict[object, Lane](list)
        for account, update in provider.parse(body, provider_key):
            lanes[update.sender.address if isinstance(update, Inbound) else update.key].append(
                (account, update)
            )
        waiting, failures = iter(lanes.values()), list[ProsaError]()

        async def work() -> None:
            for lane in waiting:
                if failure := await self._take_lane(channel, lane):
                    failures.append(failure)
                # In an outage the rest of a large batch would only wait out its time-outs too.
                if failures and isinstance(failures[-1], Unavailable):
                    return

        # Nearly every webhook has one lane, which needs no task of its own.
        await (asyncio.gather(*(work() for _ in range(AT_ONCE))) if len(lanes) > 1 else work())
        if failures:
            raise Unavailable(failures[0].code, failures[0].detail, **failures[0].extra)

    async def _take_lane(self, channel: Channel, lane: Lane) -> ProsaError | None:
        try:
            for account, update in sorted(lane, key=lambda item: _sent_at(item[1])):
                await self._take(channel, account, update)
        except ProsaError as error:
            return error
        except Exception:
            log.exception("webhook_failed")
            return ProsaError("webhook_failed", "Part of this webhook hit a bug in Prosa.")
        return None

    async def _take(self, channel: Channel, account: str, update: WebhookUpdate) -> None:
        if isinstance(update, StatusUpdate):
            await self.statuses.take(update)
        elif not (playbook := self.playbooks.for_account(channel, account)):
            await self.backlog.keep(channel, account, update)
            detail = f"Messages to {account!r} are kept until a playbook lists it under channels.{channel}."
            await self.alerts.raise_alert("unknown_number", detail)
        elif not await self.routing.take(playbook, update):
            # Evolution waits out a refused edit's retries, and meanwhile passes on nobody's messages.
            await self.backlog.keep(channel, account, update)


def _sent_at(update: WebhookUpdate) -> float:
    return update.sent_at.timestamp() if isinstance(update, Inbound) and update.sent_at else math.inf
