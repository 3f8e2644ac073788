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
from activities.services.contacts.number_changes import NumberChanges
from activities.services.conversation.amendments import Amendments
from activities.services.conversation.intake import Intake, provider_key
from activities.services.whatsapp.statuses import Statuses
from domain.errors import ProsaError, Unavailable
from domain.messages import Channel, Inbound
from domain.playbook.model import Playbook
from domain.whatsapp.updates import Echo, NumberChange, StatusUpdate, WebhookUpdate

# Meta batches up to 1,000 updates.
AT_ONCE = 16

log = structlog.get_logger()


@dataclass
class Webhooks:
    alerts: Alerts
    amendments: Amendments
    intake: Intake
    number_changes: NumberChanges
    playbooks: Playbooks
    statuses: Statuses
    whatsapp: WhatsApp

    async def receive(self, channel: Channel, headers: Mapping[str, str], body: bytes) -> None:
        """Raises `Unavailable` unless every update is durable. One that fails holds up only its sender's."""
        provider = self.whatsapp.providers[channel]
        provider.verify(headers, body)
        lanes, strangers = defaultdict[object, list[tuple[Playbook, WebhookUpdate]]](list), set()
        for account, update in provider.parse(body, provider_key):
            if playbook := self.playbooks.for_account(channel, account):
                lanes[update.sender.address if isinstance(update, Inbound) else update.key].append(
                    (playbook, update)
                )
            elif isinstance(update, Inbound):
                strangers.add(account)
        if strangers:
            detail = (
                f"Messages to {min(strangers)!r} were dropped: no playbook lists it under channels.{channel}."
            )
            await self.alerts.raise_alert("unknown_number", detail)

        slots, failures = asyncio.Semaphore(AT_ONCE), list[ProsaError]()

        async def run(lane: list[tuple[Playbook, WebhookUpdate]]) -> None:
            async with slots:
                # In an outage the rest of a large batch would only wait out its time-outs too.
                if failures and isinstance(failures[-1], Unavailable):
                    return
                try:
                    for playbook, update in sorted(lane, key=lambda item: _sent_at(item[1])):
                        await self._take(playbook, update)
                except ProsaError as error:
                    failures.append(error)
                except Exception:
                    log.exception("webhook_failed")
                    failures.append(ProsaError("webhook_failed", "Part of this webhook hit a bug in Prosa."))

        await asyncio.gather(*map(run, lanes.values()))
        if failures:
            raise Unavailable(failures[0].code, failures[0].detail, **failures[0].extra)

    async def _take(self, playbook: Playbook, update: WebhookUpdate) -> None:
        match update:
            case StatusUpdate():
                await self.statuses.take(update)
            case Echo():
                await self.statuses.take_echo(update.key, update.to, update.text)
            case NumberChange():
                await self.number_changes.take(playbook, update)
            case Inbound(kind="staff"):
                if not await self.statuses.take_echo(update.key, update.sender, update.text):
                    # It waits like a line of a burst: an automatic greeting may overtake the message it
                    # answers.
                    await self.intake.accept(
                        playbook, update.model_copy(update={"burst": playbook.timers.burst})
                    )
            case Inbound():
                if inbound := await self.amendments.addressed(update):
                    await self.intake.accept(playbook, inbound)


def _sent_at(update: WebhookUpdate) -> float:
    return update.sent_at.timestamp() if isinstance(update, Inbound) and update.sent_at else math.inf
