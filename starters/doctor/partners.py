"""The API itself, and the services that a Prosa may be given. No check sends anybody a message."""

import asyncio
import io
import wave
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import httpx

from activities.adapters.crm import default_receiver
from activities.adapters.llm.transcription import Transcriber
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.whatsapp.http import HttpReply, ProviderFailed, exchange
from domain.errors import Invalid, Unavailable
from domain.llm.prompts import Prompt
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
    _require(settings, "meta_app_secret", "meta_verify_token", "meta_access_token")
    token = {"Authorization": f"Bearer {settings.meta_access_token}"}
    for number in (numbers := _accounts(settings, "meta")):
        reply = await _get(settings, "meta_base_url", quote(number, safe=""), token)
        match reply.status, reply.json:
            case 200, _:
                continue
            case _, {"error": {"code": 190}}:
                remedy = "PROSA_META_ACCESS_TOKEN is wrong or has expired. Make a system user's token."
            case _:
                remedy = "Check that it is a phone_number_id, and that the token's system user may use it."
        raise Invalid("meta_refused", f"Meta answered HTTP {reply.status} for {number}. {remedy}")
    return f"The token reaches {', '.join(numbers)}."


async def evolution(settings: Settings) -> str:
    _require(settings, "evolution_base_url", "evolution_api_key", "evolution_webhook_secret")
    for instance in (instances := _accounts(settings, "evolution")):
        path = f"instance/connectionState/{quote(instance, safe='')}"
        reply = await _get(settings, "evolution_base_url", path, {"apikey": settings.evolution_api_key})
        match reply.status, reply.json:
            case 200, {"instance": {"state": "open"}}:
                continue
            case 200, _:
                fault = f"{instance} is not connected to WhatsApp. Scan its QR code in Evolution's manager."
            case 401 | 403, _:
                fault = "Evolution refused PROSA_EVOLUTION_API_KEY."
            case status, _:
                fault = f"Evolution answered HTTP {status} for {instance}. Check its name, and the licence."
        raise Invalid("evolution_refused", fault)
    return f"Connected to WhatsApp: {', '.join(instances)}."


async def model(settings: Settings) -> str:
    from activities.adapters.llm.chat_model import ChatModel

    prompt = Prompt("Answer with one word.", "Say: ok")
    words = ChatModel(settings.model, settings.model_base_url).write(
        prompt, settings.model_max_tokens, lambda _: None
    )
    if not [word async for word in words]:
        raise Unavailable("model_failed", "The model said nothing. Check PROSA_MODEL.")
    return f"{settings.model} answers."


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


async def _get(settings: Settings, base: str, path: str, headers: dict[str, str]) -> HttpReply:
    try:
        async with httpx.AsyncClient(timeout=SECONDS) as http:
            return await exchange(
                http, "GET", f"{getattr(settings, base).rstrip('/')}/{path}", headers=headers
            )
    except ProviderFailed as error:
        raise Unavailable("provider_failed", f"{error}. Check PROSA_{base.upper()}.") from None
