"""The HTTP application."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from activities.config import Config
from starters import chat, console
from starters.http import access, crm, knowledge, outreach, privacy, problems, whatsapp
from starters.http.conversation import history, streaming, talking
from starters.http.limits import BodyLimit
from starters.http.operations import alerts, codec, health
from starters.http.team import accounts, files, sessions
from starters.http.unknown_keys import refuse_unknown_keys
from starters.wiring import Services

# A request is matched in this order, so the busiest come first.
ROUTES = (
    *(talking, streaming, whatsapp, chat),
    *(sessions, files, accounts),
    *(access, outreach, knowledge, history, privacy, crm),
    *(alerts, health, codec, console),
)


def create_app(services: Services) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="Prosa",
        version=version("prosa"),
        summary="Durable WhatsApp and web conversations",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        responses={"4XX": problems.DOCUMENTED},
    )
    app.state.services = services
    app.add_middleware(BodyLimit, upload_bytes=services[Config].max_media_bytes)
    problems.install(app)
    for module in ROUTES:
        app.include_router(module.router)
    refuse_unknown_keys(app)
    return app
