"""A caller who waits for the answer: subscribe, signal, and also poll the store."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Literal

from activities.adapters.redis.live import Event, Live, turn_topic
from activities.adapters.store.conversation.seen import SeenStore
from activities.config import Config
from activities.services.conversation.intake import Identity, Intake, caller_key
from activities.services.playbook.contexts import Contexts
from domain.errors import NotFound, TimedOut, Unavailable
from domain.messages import Answer, Inbound, Media, Sender

POLL_SECONDS = 1


@dataclass
class Talking:
    config: Config
    contexts: Contexts
    intake: Intake
    live: Live
    seen: SeenStore

    async def follow_turn(
        self,
        context: str,
        sender: Sender,
        text: str,
        message_id: str,
        stream: Literal["sentence", "token"] | None = None,
        media: Media | None = None,
    ) -> AsyncGenerator[Event]:
        """`accepted` once the message is durable, then what the turn publishes, and last its `answer`."""
        playbook = await self.contexts.playbook_for(context)
        if playbook is None:
            raise NotFound(
                "unknown_context", f"There is no context {context!r}. GET /list_contexts lists them."
            )
        identity = await self.intake.identify(playbook, sender)
        key = caller_key(identity.conversation, message_id)
        inbound = Inbound(key=key, sender=sender, text=text, stream=stream, media=media)
        give_up_at = time.monotonic() + self.config.answer_timeout_seconds
        with self.live.listen(turn_topic(key)) as events:
            await self.intake.deliver(playbook, identity, inbound)
            yield {"type": "accepted"}
            while (left := give_up_at - time.monotonic()) > 0:
                event = None
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(left, POLL_SECONDS)):
                        event = await events.get()
                if event := event or await self._stored_answer(identity, inbound):
                    yield event
                    if event["type"] == "answer":
                        return
        raise TimedOut(
            "answer_timeout",
            f"Message {message_id!r} is safe but not answered yet. The same message_id fetches the answer.",
            message_id=message_id,
        )

    async def answer(
        self, context: str, sender: Sender, text: str, message_id: str, media: Media | None = None
    ) -> Answer:
        async with aclosing(self.follow_turn(context, sender, text, message_id, media=media)) as turn:
            events = [event async for event in turn]
        return Answer.model_validate(events[-1])

    async def _stored_answer(self, identity: Identity, inbound: Inbound) -> Event | None:
        with suppress(Unavailable):
            seen = await self.seen.get(identity.conversation, inbound)
            if seen and seen.answer:
                return {"type": "answer", **seen.answer.model_dump(mode="json")}
        return None
