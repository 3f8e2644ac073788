"""Where WhatsApp's providers post. A channel whose secret is not set refuses everything."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from activities.adapters.whatsapp.meta.api import handshake
from activities.config import Config
from activities.services.whatsapp.webhooks import Webhooks
from domain.messages import Channel
from starters.http.injection import Uses, services_of

router = APIRouter(prefix="/webhooks", tags=["WhatsApp"])

_ACCEPTED = b'{"status":"accepted"}'


@router.get("/meta")
async def meta_handshake(request: Request, config: Uses[Config]) -> PlainTextResponse:
    challenge = handshake(config, request.query_params)
    return PlainTextResponse(challenge, headers={"X-Content-Type-Options": "nosniff"})


def _add_webhook(channel: Channel) -> None:
    @router.post(f"/{channel}", name=f"{channel}_webhook")
    @router.post(f"/{channel}/{{event}}", include_in_schema=False)
    async def webhook(request: Request) -> Response:
        """200 once every message in the body is durable. Otherwise 503, for the provider to send it again."""
        # A turn brings four of these, so they spare FastAPI its dependencies and its serialising.
        await services_of(request)[Webhooks].receive(channel, request.headers, await request.body())
        return Response(_ACCEPTED, media_type="application/json")


for _channel in Channel:
    if _channel.is_provider:
        _add_webhook(_channel)
