"""A turn as a stream. The deltas since the last reset always join up to the stored reply."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import BaseModel

from activities.adapters.redis.live import Event
from activities.services.conversation.talking import Talking
from domain.llm.sentences import sentences, tokens
from domain.messages import Answer, Media, Sender

Unit = Literal["sentence", "token"]


class Delta(BaseModel):
    name: ClassVar = "delta"
    text: str


class Reset(BaseModel):
    """Discard the text so far. A stream of sentences has none."""

    name: ClassVar = "reset"


class Done(Answer):
    name: ClassVar = "done"


StreamEvent = Delta | Reset | Done


async def relay(turn: AsyncGenerator[Event], unit: Unit) -> AsyncGenerator[StreamEvent]:
    """After a missed piece the stream waits, and the stored answer supplies the rest."""
    cut = sentences if unit == "sentence" else tokens
    sent, draft = "", None
    async with aclosing(turn):
        async for event in turn:
            if event["type"] == "answer":
                done = Done.model_validate(event)
                reply = done.reply or ""
                if unit == "token" and not reply.startswith(sent):
                    sent = ""
                    yield Reset()
                for piece in cut(reply.removeprefix(sent)):
                    yield Delta(text=piece)
                yield done
            # A repeat may listen to a turn that streams tokens, which may yet be taken back.
            elif event["type"] == "piece" and (event["firm"] or unit == "token"):
                if event["offset"] == 0 and unit == "token" and sent:
                    sent = ""
                    yield Reset()
                if event["offset"] == len(sent) and (not sent or event["draft"] == draft):
                    sent, draft = sent + event["text"], event["draft"]
                    for piece in cut(event["text"]):
                        yield Delta(text=piece)


@dataclass
class Streaming:
    talking: Talking

    async def start(
        self, context: str, sender: Sender, text: str, message_id: str, unit: Unit, media: Media | None = None
    ) -> AsyncGenerator[StreamEvent]:
        """Returns once the message is durable. From then on the only error is `TimedOut`, from the stream."""
        turn = self.talking.follow_turn(context, sender, text, message_id, unit, media)
        await anext(turn)
        return relay(turn, unit)
