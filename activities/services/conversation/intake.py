"""Taking a message in: find its conversation, make it safe for Temporal's history, and signal."""

from dataclasses import dataclass
from typing import Any

from activities.adapters.sender_rate import SenderRate
from activities.adapters.store.conversation.seen import seen_name
from activities.adapters.temporal.conversations import Conversations
from activities.services.access.gate import Gatekeeper, Paired
from activities.services.contacts.resolver import ContactResolver
from domain.messages import Channel, Inbound, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId


@dataclass(frozen=True)
class Identity:
    conversation: ConversationId
    paired: Paired | None = None


def provider_key(channel: Channel, account: str, message_id: str) -> str:
    """By business number and id alone, since one message may come under two addresses."""
    return seen_name(channel.value, account, message_id)


def caller_key(conversation: ConversationId, message_id: str) -> str:
    return seen_name(conversation.context, conversation.contact, message_id)


@dataclass
class Intake:
    conversations: Conversations
    gatekeeper: Gatekeeper
    resolver: ContactResolver
    sender_rate: SenderRate

    async def identify(self, playbook: Playbook, sender: Sender) -> Identity:
        paired = await self.gatekeeper.find_pairing(sender) if playbook.is_private else None
        contact = (paired and paired.contact) or await self.resolver.resolve(
            sender, private=playbook.is_private
        )
        return Identity(ConversationId(context=playbook.id, contact=contact), paired)

    async def deliver(self, playbook: Playbook, to: Identity, inbound: Inbound) -> None:
        """Once this returns, the message is durable. Raises `Unavailable` or `TooMany` if it is not."""
        if inbound.kind in ("staff", "external", "call") and playbook.is_private and not to.paired:
            return  # An unpaired sender has no session to record these in.
        self.sender_rate.count(to.conversation.contact, len(inbound.text))
        facts: dict[str, Any] = {"user": to.paired and to.paired.user}
        if inbound.sender.channel.is_provider and inbound.kind == "message":
            facts["burst"] = playbook.timers.burst
        if inbound.media and not inbound.media.path:
            facts["media"] = inbound.media.model_copy(
                update={"path": f"{to.conversation.contact}/{inbound.key}"}
            )
        inbound = inbound.model_copy(update=facts)
        if playbook.is_private:
            inbound = await self.gatekeeper.hide_codes(inbound, to.paired)
        await self.conversations.deliver(to.conversation, inbound)

    async def accept(self, playbook: Playbook, inbound: Inbound) -> None:
        await self.deliver(playbook, await self.identify(playbook, inbound.sender), inbound)
