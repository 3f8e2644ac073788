"""Where WhatsApp's providers post. A channel whose secret is not set refuses everything."""

import hmac
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse

from activities.adapters.whatsapp.evolution import webhook as evolution
from activities.adapters.whatsapp.meta import webhook as meta
from activities.config import Config
from activities.services.conversation.intake import provider_key
from activities.services.whatsapp.webhooks import Webhooks
from domain.errors import Forbidden, Unauthenticated
from domain.messages import Channel
from starters.http.injection import Uses

router = APIRouter(prefix="/webhooks", tags=["WhatsApp"])


def _configured(secret: str, setting: str) -> str:
    if not secret:
        raise Forbidden("channel_not_configured", f"This channel is off until {setting} is set.")
    return secret


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


@router.get("/meta")
async def meta_handshake(
    config: Uses[Config],
    mode: Annotated[str, Query(alias="hub.mode")] = "",
    token: Annotated[str, Query(alias="hub.verify_token")] = "",
    challenge: Annotated[str, Query(alias="hub.challenge")] = "",
) -> PlainTextResponse:
    _configured(config.meta_app_secret, "PROSA_META_APP_SECRET")
    expected = _configured(config.meta_verify_token, "PROSA_META_VERIFY_TOKEN")
    if mode != "subscribe" or not _same(token, expected):
        raise Forbidden("bad_verify_token", "This is not a subscription with PROSA_META_VERIFY_TOKEN.")
    return PlainTextResponse(challenge, headers={"X-Content-Type-Options": "nosniff"})


@router.post("/meta")
async def meta_webhook(request: Request, webhooks: Uses[Webhooks], config: Uses[Config]) -> dict[str, str]:
    """200 once Temporal has every message in the body. Otherwise 503, for Meta to send it again."""
    secret = _configured(config.meta_app_secret, "PROSA_META_APP_SECRET")
    body = await request.body()
    signature = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
    if not _same(request.headers.get("X-Hub-Signature-256", ""), signature):
        raise Unauthenticated("bad_signature", "X-Hub-Signature-256 does not match PROSA_META_APP_SECRET.")
    await webhooks.receive(Channel.META, meta.parse(body, provider_key))
    return {"status": "accepted"}


@router.post("/evolution")
@router.post("/evolution/{event}", include_in_schema=False)
async def evolution_webhook(
    request: Request, webhooks: Uses[Webhooks], config: Uses[Config]
) -> dict[str, str]:
    """200 once Temporal has the message. Otherwise 503. By-event paths work too."""
    secret = _configured(config.evolution_webhook_secret, "PROSA_EVOLUTION_WEBHOOK_SECRET")
    if not _same(request.headers.get("Authorization", ""), f"Bearer {secret}"):
        raise Unauthenticated("bad_secret", "Send PROSA_EVOLUTION_WEBHOOK_SECRET as `Authorization: Bearer`.")
    await webhooks.receive(Channel.EVOLUTION, evolution.parse(await request.body(), provider_key))
    return {"status": "accepted"}
