"""Taking in all that one WhatsApp webhook holds."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import structlog

from activities.adapters.playbook.folder import Playbooks
from activities.services.alerts import Alerts
from activities.services.contacts.number_changes import NumberChanges
from activities.services.conversation.amendments import Amendments
from activities.services.conversation.intake import Intake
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

    async def receive(self, channel: Channel, notices: Iterable[tuple[str, WebhookUpdate]]) -> None:
        """Raises `Unavailable` unless every notice is durable. One that fails holds up only its own
        sender's."""
        lanes, strangers = defaultdict[object, list[tuple[Playbook, WebhookUpdate]]](list), set()
        for account, notice in notices:
            if playbook := self.playbooks.for_account(channel, account):
                lanes[notice.sender.address if isinstance(notice, Inbound) else notice.key].append(
                    (playbook, notice)
                )
            elif isinstance(notice, Inbound):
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
                    for playbook, notice in sorted(lane, key=lambda item: _sent_at(item[1])):
                        await self._take(playbook, notice)
                except ProsaError as error:
                    failures.append(error)
                except Exception:
                    log.exception("webhook_failed")
                    failures.append(ProsaError("webhook_failed", "Part of this webhook hit a bug in Prosa."))

        await asyncio.gather(*map(run, lanes.values()))
        if failures:
            raise Unavailable(failures[0].code, failures[0].detail, **failures[0].extra)

    async def _take(self, playbook: Playbook, notice: WebhookUpdate) -> None:
        match notice:
            case StatusUpdate():
                await self.statuses.take(notice)
            case Echo():
                await self.statuses.take_echo(notice.key, notice.to, notice.text)
            case NumberChange():
                await self.number_changes.take(playbook, notice)
            case Inbound(kind="staff"):
                if not await self.statuses.take_echo(notice.key, notice.sender, notice.text):
                    # It waits like a line of a burst: an automatic greeting may overtake the message it
                    # answers.
                    await self.intake.accept(
                        playbook, notice.model_copy(update={"burst": playbook.timers.burst})
                    )
            case Inbound():
                if inbound := await self.amendments.addressed(notice):
                    await self.intake.accept(playbook, inbound)


def _sent_at(notice: WebhookUpdate) -> float:
    return notice.sent_at.timestamp() if isinstance(notice, Inbound) and notice.sent_at else math.inf
