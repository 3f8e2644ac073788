"""The HTTP application."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from activities.config import Config
from starters import chat, console
from starters.http import access as directory
from starters.http import crm as events
from starters.http import privacy as erasure
from starters.http import problems
from starters.http import whatsapp as webhooks
from starters.http.conversation import history, streaming, talking
from starters.http.limits import BodyLimit
from starters.http.operations import alerts as admin
from starters.http.operations import codec, health
from starters.http.team import accounts as operators
from starters.http.team import files as media
from starters.http.team import sessions
from starters.wiring import Services

ROUTES = (
    talking,
    streaming,
    webhooks,
    chat,
    sessions,
    media,
    directory,
    history,
    erasure,
    operators,
    admin,
    events,
    health,
    codec,
    console,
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
    return app
