"""The one place where adapters are built from the settings."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from inspect import signature
from typing import TypeVar, cast

from redis.asyncio import BlockingConnectionPool, Redis
from temporalio.client import Client

from activities.adapters.keyring import Keyring
from activities.adapters.mail import Mailer
from activities.adapters.media import MediaStore
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.redis.live import Live
from activities.adapters.redis.throttle import Throttle
from activities.adapters.sender_rate import SenderRate
from activities.adapters.store.digest_key import unlock
from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import Table
from activities.adapters.temporal.conversations import Conversations
from activities.adapters.whatsapp.client import WhatsApp
from activities.config import Config
from starters.settings import Settings
from starters.temporal import check_namespace, connect, register_search_attributes

T = TypeVar("T")

REDIS_TIMEOUT_SECONDS = 1.5


class Services:
    """One of each service and repository, built on first use from what its constructor names by type."""

    def __init__(self, adapters: dict[type, object]) -> None:
        self._built = adapters

    def __getitem__(self, kind: type[T]) -> T:
        if kind not in self._built:
            needs = signature(kind).parameters
            self._built[kind] = kind(**{name: self[need.annotation] for name, need in needs.items()})
        return cast(T, self._built[kind])


def keyring_of(settings: Settings) -> Keyring:
    return Keyring(
        settings.secret_key, [key.strip() for key in settings.old_secret_keys.split(",") if key.strip()]
    )


def redis_of(settings: Settings) -> Redis:
    pool = BlockingConnectionPool.from_url(
        settings.redis_url,
        decode_responses=True,
        timeout=REDIS_TIMEOUT_SECONDS,
        socket_timeout=REDIS_TIMEOUT_SECONDS,
        socket_connect_timeout=REDIS_TIMEOUT_SECONDS,
        socket_keepalive=True,
        # A subscription that only listens would never learn that its connection is dead.
        health_check_interval=30,
    )
    return Redis.from_pool(pool)


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    async with AsyncExitStack() as exits:
        playbooks = Playbooks(settings.playbooks)
        table, redis, whatsapp = open_table(settings.store_url), redis_of(settings), WhatsApp(settings)
        for close in (table.close, redis.aclose, whatsapp.close):
            exits.push_async_callback(close)
        await prepare(table)
        keys = await unlock(table, keyring_of(settings))
        temporal = await connect(keys)
        await check_namespace(temporal)
        await register_search_attributes(temporal)
        yield Services(
            {
                Config: settings,
                Keyring: keys,
                Playbooks: playbooks,
                Table: table,
                Redis: redis,
                Client: temporal,
                WhatsApp: whatsapp,
                Mailer: Mailer(settings.smtp_url, settings.mail_from),
                MediaStore: MediaStore(settings.media_url),
                Conversations: Conversations(temporal, settings.task_queue),
                Live: Live(redis, settings.task_queue),
                Throttle: Throttle(redis, settings.task_queue),
                SenderRate: SenderRate(settings.messages_per_minute),
            }
        )
