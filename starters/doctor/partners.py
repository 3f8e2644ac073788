"""The API itself, and the services that a Prosa may be given. No check sends anybody a message."""

import asyncio
import io
import wave
from datetime import UTC, datetime, timedelta

import httpx

from activities.adapters.crm import default_receiver
from activities.adapters.llm.transcription import Transcriber
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.whatsapp.client import WhatsApp
from domain.errors import Invalid, Unavailable
from domain.messages import Channel
from starters.cli.connection import api_client, list_all
from starters.settings import Settings

SECONDS = 10
FRESH_ALERTS = timedelta(days=1)


async def playbooks(settings: Settings) -> str:
    return ", ".join(playbook.id for playbook in Playbooks(settings.playbooks).all()) or "There is none."


async def api(_: Settings) -> str:
    with api_client() as client:
        await asyncio.to_thread(client.get, "/readyz")
        raised = await asyncio.to_thread(list, list_all(client, "/api/admin/alerts"))
    since = datetime.now(UTC) - FRESH_ALERTS
    if fresh := [
        f"{it['at'][:16]}Z {it['detail']}" for it in raised if datetime.fromisoformat(it["at"]) > since
    ]:
        raise Invalid(
            "alerts",
            "\n".join(
                ["It is ready, but raised these alerts. Mend each, then dismiss it in the console:", *fresh]
            ),
        )
    return f"{client.base_url} is ready, and raised no alert in the last day."


async def meta(settings: Settings) -> str:
    return await _provider(settings, Channel.META)


async def evolution(settings: Settings) -> str:
    return await _provider(settings, Channel.EVOLUTION)


async def _provider(settings: Settings, channel: Channel) -> str:
    whatsapp = WhatsApp(settings)
    try:
        return await whatsapp.providers[channel].check(_accounts(settings, channel))
    finally:
        await whatsapp.close()


async def transcription(settings: Settings) -> str:
    with wave.open(silence := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(32_000))
    try:
        await Transcriber(settings).transcribe(silence.getvalue(), "audio/wav", "pt")
    except Unavailable as error:
        raise Unavailable(error.code, f"{error.detail}. Check the PROSA_TRANSCRIPTION_ settings.") from None
    return f"{settings.transcription_model} takes audio."


async def events(settings: Settings) -> str:
    if settings.events_url or settings.events_secret:
        _require(settings, "events_url", "events_secret")
    receivers = {f"`events` in {it.id}": it.events for it in Playbooks(settings.playbooks).all()}
    for name, receiver in ({"PROSA_EVENTS_URL": default_receiver(settings)} | receivers).items():
        try:
            if receiver:
                async with httpx.AsyncClient(timeout=SECONDS) as http:
                    await http.head(receiver.url)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fault = f"Nothing answers ({type(error).__name__}). Start the receiver, or correct {name}."
            raise Unavailable("events_unreachable", fault) from None
    return "Each receiver can be reached. No event was sent."


def _require(settings: Settings, *fields: str) -> None:
    if missing := [f"PROSA_{field.upper()}" for field in fields if not getattr(settings, field)]:
        raise Invalid("not_configured", f"Also set {' and '.join(missing)}.")


def _accounts(settings: Settings, channel: str) -> list[str]:
    found = [
        it for playbook in Playbooks(settings.playbooks).all() for it in getattr(playbook.channels, channel)
    ]
    if not found:
        raise Invalid("no_account", f"No playbook would get its messages. List it under channels.{channel}.")
    return found
