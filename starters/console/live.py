"""The stream that tells an open console to read its page again. It carries ids, never content."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import APIRouter, Request
from sse_starlette import EventSourceResponse

from activities.adapters.redis.live import RESYNC, SESSIONS, Event, Live
from activities.services.team.availability import Availabilities
from activities.services.team.sign_in import SignIn
from domain.states import AGENTS
from starters.console.frame import SignedIn
from starters.http.auth import SIGN_IN_COOKIE
from starters.http.injection import services_of
from starters.wiring import Services

# Also how stale a page can get while Redis is down, how often its waiting times move, and how often
# an open tab renews its operator's availability.
RESYNC_SECONDS = 15

router = APIRouter()


@router.get("/console/live")
async def live(_: SignedIn, request: Request) -> EventSourceResponse:
    return EventSourceResponse(_changes(services_of(request), request.cookies[SIGN_IN_COOKIE]), sep="\n")


async def _changes(services: Services, secret: str) -> AsyncIterator[dict[str, str]]:
    """A session's id when it changes, or `*` when anything may have. It ends with the sign-in."""
    clock = asyncio.get_running_loop().time
    with services[Live].listen(SESSIONS) as events:
        while operator := await services[SignIn].operator_of(secret):
            await services[Availabilities].keep(operator)
            yield {"data": "*"}
            until = clock() + RESYNC_SECONDS
            while True:
                try:
                    event = await asyncio.wait_for(events.get(), until - clock())
                except TimeoutError:
                    break
                if event == RESYNC:
                    break
                if operator.sees(event["context"]):
                    yield {"data": event["id"] + (" quiet" if _is_quiet(event) else "")}
    yield {"data": "*"}


def _is_quiet(event: Event) -> bool:
    """A receipt, or a bot's turn within one state: most events, and of use only where that session shows."""
    return "state" not in event or (event["state"] == event["before"] and event["state"] in AGENTS)
