"""Serving the app with uvicorn, inside a process that has other things to stop."""

import asyncio
import multiprocessing
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import uvicorn
from fastapi import FastAPI
from sse_starlette.sse import AppStatus

from activities.config import Config
from domain.errors import Invalid
from starters.http import problems
from starters.http.operations import health
from starters.metrics import Timed
from starters.wiring import Services

DRAIN_SECONDS = 20


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


def health_app(services: Services) -> FastAPI:
    """All that a worker serves."""
    app = FastAPI(openapi_url=None)
    app.state.services = services
    problems.install(app)
    app.include_router(health.router)
    return app


def listen(host: str, port: int) -> socket.socket:
    is_one_of_several = multiprocessing.parent_process() is not None
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048, reuse_port=is_one_of_several)
    except (OSError, OverflowError) as error:
        raise Invalid("cannot_listen", f"Cannot listen on {host}:{port}: {error}") from None


@asynccontextmanager
async def serving(app: FastAPI, host: str, port: int) -> AsyncIterator[None]:
    listener = listen(host, port)
    config = uvicorn.Config(
        Timed(app),
        log_config=None,
        # Paths and queries hold e-mail addresses and phones.
        access_log=False,
        server_header=False,
        forwarded_allow_ips=app.state.services[Config].trusted_proxies,
        lifespan="off",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    server = _Server(config)
    served = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = AppStatus.should_exit = True
        await served
