"""The talking routes that answer as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi import APIRouter, Depends, Request
from sse_starlette import EventSourceResponse

from activities.services.conversation.streaming import StreamEvent, Streaming, Unit
from domain.errors import TimedOut
from starters.http.auth import talker
from starters.http.conversation.talking import Talk, received
from starters.http.injection import services_of
from starters.http.problems import problem_of
from starters.wiring import Services

router = APIRouter(
    tags=["Talking"],
    dependencies=[Depends(talker)],
    responses={200: {"description": "Server-sent events", "content": {"text/event-stream": {}}}},
    default_response_class=EventSourceResponse,
)


@router.post("/sentence_streaming")
async def sentence_streaming(talk: Talk, request: Request) -> EventSourceResponse:
    """A `delta` for each sentence, then `done` with the finished turn. Nothing is ever taken back."""
    return await _stream(services_of(request), talk, "sentence")


@router.post("/token_streaming")
async def token_streaming(talk: Talk, request: Request) -> EventSourceResponse:
    """A `delta` for each token, then `done` with the finished turn. A `reset` discards the text so far."""
    return await _stream(services_of(request), talk, "token")


async def _stream(services: Services, talk: Talk, unit: Unit) -> EventSourceResponse:
    sender, media = await received(services, talk)
    turn = await services[Streaming].start(talk.id_context, sender, talk.message, talk.id, unit, media)
    return respond(turn)


def respond(events: AsyncGenerator[StreamEvent]) -> EventSourceResponse:
    async def frames() -> AsyncGenerator[dict[str, str]]:
        try:
            async with aclosing(events):
                async for event in events:
                    yield {"event": event.name, "data": event.model_dump_json()}
        except TimedOut as error:
            yield {"event": "error", "data": problem_of(error).model_dump_json()}

    # Without a grace period, a deploy would cut the streams that are under way.
    return EventSourceResponse(frames(), sep="\n", shutdown_grace_period=15)
