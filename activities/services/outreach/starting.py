"""An operator starts a conversation, and owns it."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.contacts.resolver import ContactResolver
from activities.services.outreach.recipients import Recipients
from activities.services.team.actions import OperatorActions
from activities.services.team.sessions import SessionReader
from domain.conversation.commands import Command
from domain.errors import NotFound
from domain.outreach.request import StartRequest
from domain.outreach.wording import Recipient, opening_for
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session
from domain.team.operators import Operator


@dataclass
class Starting:
    actions: OperatorActions
    config: Config
    conversations: Conversations
    reader: SessionReader
    recipients: Recipients
    resolver: ContactResolver

    async def start(self, operator: Operator, request: StartRequest) -> str:
        """The session's id. If the contact has one open, the operator takes that over."""
        if not (playbook := (await self.reader.playbooks(operator)).get(request.id_context)):
            raise NotFound("unknown_context", "There is no such context among those that you may see.")
        id = request.message_id or uuid.uuid4().hex
        while True:
            to = await self._recipient(operator, playbook, request)
            opening = opening_for(playbook, request.wording(playbook), to, datetime.now(UTC))
            contact = to.contact or await self.resolver.resolve(to.sender, private=False)
            command = Command(
                kind="open",
                operator=operator.name,
                id=id,
                opening=opening.model_copy(update={"owner": operator.name}),
            )
            # Asked even when a session is open, since it may be the one that this very request opened.
            conversation = ConversationId(context=playbook.id, contact=contact)
            outcome = await self.conversations.ask(conversation, command, self.config.answer_timeout_seconds)
            if outcome.message:
                return outcome.message.thread
            assert outcome.refusal
            code, last = outcome.refusal.code, to.last
            # Someone who is writing to us may be answered, whatever they have opted out of.
            if last and last.is_open and (code == "busy" or (code == "opted_out" and not last.unprompted)):
                return await self._join(operator, last, request, id)
            if code != "busy":
                raise outcome.refusal.error()

    async def _recipient(self, operator: Operator, playbook: Playbook, request: StartRequest) -> Recipient:
        if not request.session_id:
            return await self.recipients.at(
                playbook, self.recipients.phone(request.phone or ""), request.account
            )
        earlier = await self.reader.get(operator, request.session_id)
        if earlier.conversation.context != playbook.id:
            raise NotFound("unknown_session", "This context has no such session.")
        contact = earlier.conversation.contact
        return await self.recipients.find(playbook, earlier.sender, contact=contact, user=earlier.user)

    async def _join(self, operator: Operator, session: Session, request: StartRequest, id: str) -> str:
        await self.actions.take_over(operator, session)
        await self.actions.reply(
            operator,
            session,
            message_id=id,
            text=request.text or "",
            template=request.template,
            params=request.params,
        )
        return session.id
