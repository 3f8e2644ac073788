import asyncio
import re
import secrets

import boto3
import pytest
from aiohttp import web

from activities.adapters.table.backends import open_table, prepare
from domain.errors import ProsaError
from starters.cli.operations.doctor import doctor
from starters.dev.process import HOST, free_port
from starters.doctor import core, models, partners
from starters.settings import Settings
from tests.standins.model import Model, Reply

NOWHERE = f"{HOST}:{free_port()}"


@pytest.fixture(scope="module")
async def partner(site):
    """The read-only calls of Meta and Evolution, a transcription server and a CRM."""

    async def number(request):
        if request.headers["Authorization"] != f"Bearer {site.meta.access_token}":
            return web.json_response({"error": {"code": 190}}, status=401)
        return web.json_response({"id": request.match_info["id"]})

    async def connection(request):
        state = "close" if request.match_info["server"] == "unpaired" else "open"
        status = 200 if request.headers["apikey"] == site.evolution.api_key else 401
        return web.json_response({"instance": {"state": state}}, status=status)

    async def transcribe(request):
        assert (await request.post())["file"].file.read(4) == b"RIFF"
        return web.json_response({"text": ""})

    app = web.Application()
    app.router.add_get("/meta/{id}", number)
    app.router.add_get("/{server}/instance/connectionState/{name}", connection)
    app.router.add_post("/audio/transcriptions", transcribe)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, HOST, port := free_port()).start()
    url = f"http://{HOST}:{port}"
    yield site.stack.env | {
        "PROSA_META_BASE_URL": f"{url}/meta",
        "PROSA_EVOLUTION_BASE_URL": f"{url}/evolution",
        "PROSA_TRANSCRIPTION_URL": url,
        "PROSA_EVENTS_URL": f"{url}/events",
        "PROSA_EVENTS_SECRET": f"whsec_{secrets.token_hex(16)}",
    }
    await runner.cleanup()


async def examine(capsys):
    def exit_code():
        try:
            doctor()
        except SystemExit as stop:
            return stop.code
        return 0

    code, report = await asyncio.to_thread(exit_code), capsys.readouterr().out
    return code, {name: verdict for verdict, name in re.findall(r"^(\w+) +(\w+)", report, re.M)}, report


async def test_a_sound_system_passes_every_check(partner, adopt, capsys):
    adopt(partner)
    code, verdicts, report = await examine(capsys)
    assert (code, set(verdicts.values())) == (0, {"ok"}), report
    assert {"Store", "Temporal", "Workers", "Redis", "Mail", "Meta", "Evolution", "Events"} <= set(verdicts)


async def test_one_failure_hides_no_other_and_shows_no_password(partner, adopt, capsys):
    broken = {
        "PROSA_REDIS_URL": f"redis://:hunter2@{NOWHERE}",
        "PROSA_SMTP_URL": f"smtp://a:hunter2@{NOWHERE}",
    }
    adopt(partner | broken, TEMPORAL_NAMESPACE="nowhere")
    code, verdicts, report = await examine(capsys)
    assert code == 1
    assert {name for name in verdicts if verdicts[name] == "FAIL"} == {"Temporal", "Redis", "Mail"}
    assert (verdicts["Workers"], verdicts["Store"]) == ("skip", "ok")
    assert "hunter2" not in report


FAULTS = [
    (core.store, "PROSA_STORE_URL", "sqlite:///nowhere/prosa.db", "no store at /nowhere/prosa.db"),
    (core.store, "PROSA_SECRET_KEY", "another", "PROSA_OLD_SECRET_KEYS"),
    (core.keys_in_use, "PROSA_SECRET_KEY", "another", "runs under a key that is not set"),
    (core.media, "PROSA_MEDIA_URL", "/dev/null", "PROSA_MEDIA_URL"),
    (core.namespace, "TEMPORAL_ADDRESS", NOWHERE, "TEMPORAL_ADDRESS"),
    (core.workers, "PROSA_TASK_QUEUE", "unattended", "Start `prosa worker`"),
    (partners.playbooks, "PROSA_PLAYBOOKS", "/nowhere", "prosa init"),
    (partners.api, "PROSA_PUBLIC_URL", f"http://{NOWHERE}", "Is it running"),
    (partners.meta, "PROSA_META_ACCESS_TOKEN", "expired", "PROSA_META_ACCESS_TOKEN is wrong or has expired"),
    (partners.meta, "PROSA_META_APP_SECRET", "", "Also set PROSA_META_APP_SECRET"),
    (partners.evolution, "PROSA_EVOLUTION_API_KEY", "wrong", "refused PROSA_EVOLUTION_API_KEY"),
    (partners.evolution, "PROSA_EVOLUTION_BASE_URL", "{PROSA_TRANSCRIPTION_URL}/unpaired", "QR code"),
    (partners.transcription, "PROSA_TRANSCRIPTION_URL", f"http://{NOWHERE}", "PROSA_TRANSCRIPTION_"),
    (partners.events, "PROSA_EVENTS_URL", f"http://{NOWHERE}", "PROSA_EVENTS_URL"),
    (partners.events, "PROSA_EVENTS_SECRET", "plain", "PROSA_EVENTS_SECRET"),
    (models.model, "PROSA_MODEL", "gpt", "openai:NAME"),
]


@pytest.mark.parametrize(
    ("check", "name", "value", "remedy"), FAULTS, ids=[f"{it[0].__name__}-{it[1]}" for it in FAULTS]
)
async def test_a_fault_comes_with_its_remedy(site, partner, adopt, check, name, value, remedy):
    if check is core.keys_in_use:
        await site.meta.customer().ask("oi")
    adopt(partner | {name: value.format(**partner)})
    with pytest.raises(ProsaError, match=remedy):
        await check(Settings())


async def test_the_model_must_understand_a_message(monkeypatch):
    async with Model() as model:
        model.will(Reply(report={"intent": "topic", "topic": "repair"}), Reply(text="ok"))
        for name, value in model.env().items():
            monkeypatch.setenv(name, value)
        assert "understands" in await models.model(Settings())
        with pytest.raises(ProsaError, match="schema"):
            await models.model(Settings())
        assert ([call.kind for call in model.calls], model.violations) == (["understand"] * 2, [])


async def test_a_dynamodb_table_that_is_missing_or_expires_nothing_is_reported(dynamodb_endpoint):
    settings = Settings(store_url=f"dynamodb://{(name := f'doctor-{secrets.token_hex(4)}')}")
    with pytest.raises(ProsaError, match=r"ResourceNotFoundException.*AWS_REGION"):
        await core.store(settings)
    await prepare(table := open_table(settings.store_url))
    await table.close()
    assert "takes writes" in await core.store(settings)

    off = {"Enabled": False, "AttributeName": "ttl"}
    boto3.Session().client("dynamodb").update_time_to_live(TableName=name, TimeToLiveSpecification=off)
    with pytest.raises(ProsaError, match="Time to Live"):
        await core.store(settings)
