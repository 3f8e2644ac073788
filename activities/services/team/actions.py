"""What operators do to sessions. Each action is a command to the conversation's workflow, the one writer."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from activities.adapters.store.access.users import Users
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.store.team.labels import Labels
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import PHONE, Command, Opening, Outcome
from domain.dialogue.policy.walk import open_topic
from domain.errors import Conflict, Invalid, NotFound
from domain.fields import FieldValue
from domain.messages import Author, Delivery, Media, Message
from domain.playbook.templates import fill_template, offered_templates
from domain.playbook.validation import unknown
from domain.session import Session
from domain.team.actions import not_owner
from domain.team.customer import correction, known_of, stored_value
from domain.team.filters import label_of
from domain.team.operators import Operator


@dataclass
class OperatorActions:
    account_store: AccountStore
    contexts: Contexts
    config: Config
    conversations: Conversations
    labels: Labels
    transcripts: Transcripts
    users: Users

    async def take_over(self, operator: Operator, session: Session) -> None:
        await self._command(operator, session, kind="takeover")

    async def reply(
        self,
        operator: Operator,
        session: Session,
        *,
        message_id: str | None,
        text: str = "",
        media: Media | None = None,
        template: str | None = None,
        params: dict[str, str] | list[str] | None = None,
    ) -> Message:
        playbook = await self.contexts.playbook_of(session.conversation)
        await self._check_access(session)
        approved = None
        if template:
            approved, text = fill_template(playbook, template, params or {})
        try:
            outcome = await self._command(
                operator,
                session,
                kind="reply",
                id=message_id,
                text=text,
                media=media,
                template=approved,
            )
        except Conflict as refusal:
            if refusal.code == "window_closed":
                refusal.extra["templates"] = offered_templates(playbook)
            raise
        return await self._message(outcome)

    async def note(self, operator: Operator, session: Session, text: str, message_id: str | None) -> Message:
        return await self._message(
            await self._command(operator, session, kind="note", id=message_id, text=text)
        )

    async def retry(self, operator: Operator, session: Session, message: Message) -> Message:
        """Send a reply again. The parts of it that arrived are not repeated."""
        has_failed = (
            message.delivery in (Delivery.FAILED, Delivery.UNKNOWN) and session.sender.channel.is_provider
        )
        if message.author is not Author.OPERATOR or not has_failed:
            raise Conflict("not_failed", "Only an operator's reply that WhatsApp failed can be sent again.")
        await self._check_access(session)
        return await self._message(
            await self._command(
                operator, session, kind="retry", message=message.id, template=message.template
            )
        )

    async def transfer(
        self,
        operator: Operator,
        session: Session,
        to: str | None,
        team: str | None = None,
        *,
        force: bool = False,
    ) -> None:
        """To an operator, or else to a team's queue. With `force`, an admin need not own the session."""
        playbook = await self.contexts.playbook_of(session.conversation)
        if to:
            heir = await self.account_store.get(to)
            if heir is None or not heir.can_answer(playbook.id):
                raise Invalid("unknown_operator", f"There is no operator {to!r} who may see this context.")
        elif team not in playbook.teams:
            raise Invalid("unknown_team", f"team: {unknown('team', team or '', playbook.teams)}", team=team)
        await self._command(operator, session, kind="reassign" if force else "transfer", to=to, team=team)

    async def close(self, operator: Operator, session: Session, reason: str | None) -> None:
        await self._command(operator, session, kind="close", reason=reason)

    async def hand_back(
        self,
        operator: Operator,
        session: Session,
        topic: str,
        given: Mapping[str, FieldValue],
        reason: str | None,
    ) -> None:
        """Close the session, and have the bot go on with the topic in a linked one."""
        playbook, now = await self.contexts.playbook_for(session.conversation.context), datetime.now(UTC)
        if not playbook or not playbook.topic(topic):
            topics = [each.id for each in playbook.topics] if playbook else []
            raise Invalid("unknown_topic", f"topic: {unknown('topic', topic, topics)}", topic=topic)
        await self._check_access(session)
        fields = {field.id: field for field in playbook.fields_of(topic)}
        values = {id: stored_value(playbook, fields, id, value, now) for id, value in given.items()}
        known = {each.id: each.value for each in known_of(playbook, session)}
        decision = open_topic(playbook, topic, values, known, now, session.sender)
        opening = Opening(sender=session.sender, user=session.user, decision=decision)
        await self._command(operator, session, kind="close", reason=reason, opening=opening)

    async def correct(
        self, operator: Operator, session: Session, given: Mapping[str, FieldValue | None]
    ) -> None:
        """None withdraws an answer. A session with an owner is theirs, or an admin's, to correct."""
        if session.is_open and session.owner not in (None, PHONE, operator.name) and not operator.is_admin:
            raise not_owner(session)
        playbook = await self.contexts.playbook_of(session.conversation)
        values, summary = correction(playbook, session, given, datetime.now(UTC))
        await self._command(operator, session, kind="correct", fields=values, text=summary)

    async def label(self, operator: Operator, session: Session, texts: Sequence[str]) -> None:
        labels = list(dict.fromkeys(filter(None, map(label_of, texts))))
        await self.labels.remember(session.conversation.context, labels, datetime.now(UTC))
        await self._command(operator, session, kind="label", labels=labels)

    async def force_close(self, operator: Operator, session: Session, why: str = "") -> None:
        await self._command(operator, session, kind="force_close", text=why)

    async def set_crm_ids(self, operator: Operator, session: Session, ids: dict[str, str]) -> None:
        await self._command(operator, session, kind="set_crm_ids", crm_ids=ids)

    async def _check_access(self, session: Session) -> None:
        """The directory closes the sessions of a user who loses a context, but a playbook's edit does not."""
        playbook = await self.contexts.playbook_for(session.conversation.context)
        if not (session.is_open and session.user and playbook and playbook.is_private):
            return
        user = await self.users.get(session.user)
        if not (user and user.profile.active and playbook.id in user.private_contexts([playbook])):
            raise Conflict(
                "access_revoked", "This user may no longer use this context, so nothing is sent to them."
            )

    async def _command(
        self, operator: Operator, session: Session, *, id: str | None = None, **details: Any
    ) -> Outcome:
        # An update can commit and then run again, so even a command that its giver never repeats needs an id.
        command = Command(operator=operator.name, session_id=session.id, id=id or uuid.uuid4().hex, **details)
        outcome = await self.conversations.ask(
            session.conversation, command, self.config.answer_timeout_seconds
        )
        if outcome.refusal:
            raise outcome.refusal.error()
        return outcome

    async def _message(self, outcome: Outcome) -> Message:
        message = outcome.message and await self.transcripts.get(outcome.message)
        if not message:
            raise NotFound("unknown_session", "This session has been erased.")
        return message
