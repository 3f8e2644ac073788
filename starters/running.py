"""Running the API, the worker or both in one process, until it is told to stop."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

import structlog

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.redis.live import Live
from activities.services.conversation.recovery import Recovery
from activities.services.databases.databases import Databases
from activities.services.knowledge.indexes import Indexes
from activities.services.llm.models import Models
from activities.services.privacy.retention import Expiry
from activities.services.team.supervisor import Supervisor
from activities.services.whatsapp.backlog import Backlog
from starters.http.server import health_app, serving
from starters.media_folder import note_media_folder
from starters.metrics import observe_temporal
from starters.settings import Settings
from starters.wiring import Services, open_services

log = structlog.get_logger()


async def run(
    settings: Settings,
    *,
    api: bool,
    worker: bool,
    host: str = "127.0.0.1",
    port: int | None = None,
    watch: bool = False,
    ready: Callable[[Services], Awaitable[None]] | None = None,
) -> None:
    """On SIGINT or SIGTERM the API finishes its requests first, since they may be waiting on this worker."""
    stopping = asyncio.Event()
    for signum in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signum, stopping.set)
    observe_temporal()
    async with AsyncExitStack() as exits:
        services = await exits.enter_async_context(open_services(settings))
        if watch:
            exits.callback(asyncio.create_task(services[Playbooks].watch(services[Indexes].prepare)).cancel)
        if worker:
            from starters.worker import build_worker

            exits.callback(asyncio.create_task(services[Indexes].prepare()).cancel)
            await services[Models].prepare()
            exits.callback(asyncio.create_task(services[Databases].prepare()).cancel)
            await exits.enter_async_context(build_worker(services))
            await services[Expiry].schedule()
            note_media_folder(settings)
            exits.callback(asyncio.create_task(services[Recovery].watch()).cancel)
        if api:
            from starters.http.app import create_app

            exits.callback(asyncio.create_task(services[Live].relay()).cancel)
            exits.callback(asyncio.create_task(services[Backlog].watch()).cancel)
            exits.callback(asyncio.create_task(services[Supervisor].run()).cancel)
        if port is not None:
            app = create_app(services) if api else health_app(services)
            await exits.enter_async_context(serving(app, host, port))
        # What was loaded at start stays for good, so the collector need not walk it again.
        gc.freeze()
        if ready:
            await ready(services)
        else:
            log.info("started", api=api, worker=worker, port=port)
        await stopping.wait()
        log.info("stopping")
