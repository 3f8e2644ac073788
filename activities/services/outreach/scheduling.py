"""Taking a message to send first, showing it and cancelling it."""

import uuid
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from activities.adapters.keyring import Keyring
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.outreach.messages import OutreachStore
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.adapters.store.outreach.queues import OutreachQueues
from activities.adapters.table.port import ConditionFailed
from activities.adapters.temporal.dispatchers import Dispatchers
from activities.config import Config
from activities.services.contacts.lookup import Address, ContactLookup
from activities.services.contacts.resolver import ContactResolver
from activities.services.outreach.recipients import Recipients
from domain.errors import Conflict, NotFound
from domain.outreach.message import Acceptance, Outreach, OutreachStatus, Source
from domain.outreach.request import OutreachRequest
from domain.outreach.timing import after_quiet_hours, check_times
from domain.outreach.wording import checked_fields, opening_for
from domain.playbook.hours import DAY


@dataclass
class Scheduler:
    config: Config
    conversation_store: ConversationStore
    dispatchers: Dispatchers
    keys: Keyring
    lookup: ContactLookup
    opt_outs: OptOutStore
    queues: OutreachQueues
    recipients: Recipients
    resolver: ContactResolver
    store: OutreachStore

    async def schedule(self, request: OutreachRequest) -> Acceptance:
        id = self.id_for(request)
        # A repeat is not judged again: Meta's window may have closed since.
        answer = await self.store.first_answer(id) or await self.add(await self.draft(id, request, "api"))
        # Also after a repeat, since the first try may have died between the store and Temporal.
        if (outreach := await self.store.get(id)) and outreach.status is OutreachStatus.SCHEDULED:
            await self.dispatchers.wake(outreach.line, outreach.send_at)
        return answer

    def id_for(self, request: OutreachRequest) -> str:
        phone = self.recipients.phone(request.phone)
        return self.keys.digest("outreach", request.id_context, phone, request.message_id or uuid.uuid4().hex)

    async def draft(self, id: str, request: OutreachRequest, source: Source) -> Outreach:
        """Raises the cause if it could not be sent as things stand. It stores nothing."""
        playbook, now = await self.recipients.playbook(request.id_context), datetime.now(UTC)
        check_times(now, request.send_at, request.expires_at)
        wording = request.wording(playbook)
        wording.topic, wording.fields = (
            request.topic,
            checked_fields(playbook, request.topic, request.fields, now),
        )
        to = await self.recipients.at(playbook, self.recipients.phone(request.phone), request.account)
        send_at = request.send_at or now
        if source != "api":
            send_at = after_quiet_hours(playbook, send_at)
        outreach = Outreach(
            **vars(wording),
            id=id,
            context=playbook.id,
            contact=to.contact or "",
            to=to.sender,
            user=to.user,
            source=source,
            message_id=request.message_id,
            key=request.key,
            created_at=now,
            send_at=send_at,
            expires_at=request.expires_at or send_at + DAY,
        )
        if await self.opt_outs.get(playbook.id, to.sender):
            outreach.status = OutreachStatus.OPTED_OUT
        elif outreach.expires_at <= now:
            outreach.status = OutreachStatus.EXPIRED
        else:
            opening_for(playbook, wording, to, max(send_at, now))
        return outreach

    async def add(self, outreach: Outreach, spared: Collection[str] = ()) -> Acceptance:
        """It cancels those with its topic and key, but for the `spared`. The caller wakes its line."""
        days = self.config.retention_days
        outreach.contact = outreach.contact or await self.resolver.resolve(outreach.to, private=False)
        while not (answer := await self.store.first_answer(outreach.id)):
            if await self.conversation_store.is_erased(outreach.contact):
                raise Conflict("erased", "This contact is being erased.")
            along = [self.conversation_store.not_erased(outreach.contact)]
            if outreach.status is OutreachStatus.SCHEDULED:
                along.append(await self.queues.entry_for(outreach))
            if outreach.key:
                former = await self.scheduled(
                    outreach.context, outreach.contact, outreach.topic, outreach.key
                )
                along += [
                    self.store.move(it.reference, OutreachStatus.CANCELLED)
                    for it in former
                    if it.id not in spared
                ]
            with suppress(ConditionFailed):
                await self.store.add(outreach, timedelta(days=days) if days else None, along)
                return Acceptance(id=outreach.id, status=outreach.status)
        return answer

    async def scheduled(
        self, context: str, contact: str, topic: str | None, key: str | None
    ) -> list[Outreach]:
        """What waits for a contact on a topic: under one key, or else under any."""
        return [
            it
            for it in await self._of_contacts(context, [contact])
            if it.status is OutreachStatus.SCHEDULED and it.topic == topic and key in (None, it.key)
        ]

    async def get(self, id: str) -> Outreach:
        if outreach := await self.store.get(id):
            return outreach
        raise NotFound("unknown_outreach", "There is no such message.")

    async def cancel(self, id: str) -> Outreach:
        await self.store.settle((await self.get(id)).reference, OutreachStatus.CANCELLED)
        if (outreach := await self.get(id)).status is OutreachStatus.SENT:
            raise Conflict(
                "already_sent", "This message has already been sent.", session_id=outreach.session_id
            )
        return outreach

    async def page(
        self,
        status: OutreachStatus | None = None,
        context: str | None = None,
        *,
        limit: int = 100,
        cursor: str | None = None,
    ) -> tuple[list[Outreach], str | None]:
        """Those that are scheduled come soonest first, and any other list latest first."""
        descending = status is not OutreachStatus.SCHEDULED
        return await self.store.page(status, context, descending=descending, limit=limit, cursor=cursor)

    async def to_phone(
        self, phone: str, status: OutreachStatus | None, context: str | None
    ) -> list[Outreach]:
        contacts = await self.lookup.contacts_at([Address("phone", self.recipients.phone(phone))])
        contexts = [context] if context else [it.id for it in await self.recipients.contexts.all_playbooks()]
        found = [it for each in contexts for it in await self._of_contacts(each, contacts)]
        return sorted((it for it in found if status in (None, it.status)), key=lambda it: it.send_at)

    async def _of_contacts(self, context: str, contacts: Collection[str]) -> list[Outreach]:
        merged = await self.lookup.with_merged(contacts)
        return [it for contact in merged for it in await self.store.of_contact(context, contact)]
