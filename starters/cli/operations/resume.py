"""`prosa resume`."""

import asyncio

from activities.adapters.store import digest_key
from activities.adapters.table.backends import open_table, prepare
from activities.services.conversation.recovery import Recovery, end_workflows
from starters.media_folder import media_folder
from starters.settings import Settings, production_settings
from starters.temporal import check_namespace, connect
from starters.wiring import keyring_of, open_services


def resume(*, lost_key: bool = False) -> None:
    """Restart every open conversation from the store, with its timers and its unsent messages.

    Run it after the store was restored, or Temporal's data was lost. It harms nothing that is running.

    Parameters
    ----------
    lost_key
        The last PROSA_SECRET_KEY is lost or stolen. End all running workflows, with any message that they
        have not stored yet, and sign everyone out. Stop every API and worker first.
    """
    settings = production_settings(api=False)
    if lost_key:
        asyncio.run(_forget_key(settings))
    asyncio.run(resume_all(settings))


async def resume_all(settings: Settings) -> None:
    settings.media_url = str(media_folder(settings) or settings.media_url)
    async with open_services(settings) as services:
        print(f"Conversations resumed: {await services[Recovery].resume()}")


async def _forget_key(settings: Settings) -> None:
    table = open_table(settings.store_url)
    try:
        await prepare(table)
        await check_namespace(temporal := await connect(keyring_of(settings)))
        await end_workflows(temporal, settings.task_queue)
        await digest_key.discard(table)
    finally:
        await table.close()
