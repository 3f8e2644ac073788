"""What operators do to sessions. Each action is a command to the conversation's workflow, the one writer."""

import uuid
from dataclasses import dataclass
from typing import Any

from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import Command, Outcome
from domain.errors import Conflict, Invalid, NotFound
from domain.messages import Media, Message, Template
from domain.phrases import fill
from domain.playbook.model import Playbook
from domain.session import Session
from domain.team.operators import Operator


@dataclass
class OperatorActions:
    account_store: AccountStore
    contexts: Contexts
    config: Config
    conversations: Conversations
    transcripts: Transcripts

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
        approved = None
        if template:
            approved, text = _template(playbook, template, params or {})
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
                refusal.extra["templates"] = [
                    {"name": t.name, "params": t.params} for t in playbook.templates
                ]
            raise
        return await self._message(outcome)

    async def note(self, operator: Operator, session: Session, text: str, message_id: str | None) -> Message:
        return await self._message(
            await self._command(operator, session, kind="note", id=message_id, text=text)
        )

    async def transfer(self, operator: Operator, session: Session, to: str, *, force: bool = False) -> None:
        """With `force`, an admin reassigns a session that they need not own."""
        heir = await self.account_store.get(to)
        if heir is None or not heir.can_answer(session.conversation.context):
            raise Invalid("unknown_operator", f"There is no operator {to!r} who may see this context.")
        await self._command(operator, session, kind="reassign" if force else "transfer", to=to)

    async def close(self, operator: Operator, session: Session, reason: str | None) -> None:
        await self._command(operator, session, kind="close", reason=reason)

    async def force_close(self, operator: Operator, session: Session, why: str = "") -> None:
        await self._command(operator, session, kind="force_close", text=why)

    async def set_crm_ids(self, operator: Operator, session: Session, ids: dict[str, str]) -> None:
        await self._command(operator, session, kind="set_crm_ids", crm_ids=ids)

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


def _template(playbook: Playbook, name: str, params: dict[str, str] | list[str]) -> tuple[Template, str]:
    """The template to send, and its text for the transcript."""
    approved = next((template for template in playbook.templates if template.name == name), None)
    if approved is None:
        names = ", ".join(template.name for template in playbook.templates) or "none"
        raise Invalid("unknown_template", f"The playbook has no template {name!r}. It has: {names}.")
    named = params if isinstance(params, dict) else dict(zip(approved.params, params, strict=False))
    # Meta refuses a parameter that is empty or holds a line break.
    values = {param: " ".join(named.get(param, "").split()) for param in approved.params}
    if len(params) != len(values) or not all(values.values()):
        raise Invalid(
            "template_params", f"The template {name!r} takes: {', '.join(approved.params) or 'nothing'}."
        )
    template = Template(
        name=name, language=approved.language or playbook.language.replace("-", "_"), params=values
    )
    return template, fill(approved.text, values) if approved.text else " ".join(
        [f"[{name}]", *values.values()]
    )
