"""The services that every Prosa needs."""

import secrets
import time

from redis.exceptions import AuthenticationError, RedisError
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest

from activities.adapters.mail import Mailer
from activities.adapters.media import MediaStore
from activities.adapters.store.digest_key import read_sealed
from activities.adapters.table.backends import check_writable, is_prepared, open_table, sqlite_path
from activities.adapters.table.dynamodb import DynamoTable
from activities.adapters.temporal.conversations import reaching_temporal
from activities.services.conversation.recovery import running_workflows
from domain.errors import Invalid, ProsaError, Unavailable
from starters import temporal
from starters.settings import Settings, production_settings
from starters.wiring import keyring_of, redis_of

# Outside a rotation, a sample is enough to show a wrong key.
SAMPLED_WORKFLOWS = 20
# An idle worker polls once a minute, and Temporal lists a dead one for five.
POLLED_WITHIN_SECONDS = 120


async def secrets_and_store(_: Settings) -> str:
    production_settings(api=True)
    return "The secrets are strong, and a store is named."


async def store(settings: Settings) -> str:
    if (path := sqlite_path(settings.store_url)) and not path.is_file():
        raise Invalid(
            "no_store", f"There is no store at {path}. Start Prosa once, or correct PROSA_STORE_URL."
        )
    table = open_table(settings.store_url)
    try:
        await is_prepared(table)
        await read_sealed(table, keyring_of(settings))
        await check_writable(table, settings.store_url)
        if isinstance(table, DynamoTable) and not await table.expires_items():
            raise Invalid(
                "no_expiry", "The table expires nothing. Turn Time to Live on, for the attribute `ttl`."
            )
    except Unavailable as error:
        remedy = (
            "Check the file's permissions and the free space on its disk."
            if path
            else "Check the table's name, AWS_REGION, the credentials and the policy in deploy/aws.yml."
        )
        raise Unavailable(error.code, f"{error.detail} {remedy}") from None
    finally:
        await table.close()
    return f"{path or settings.store_url} takes writes, and knows this key."


async def media(settings: Settings) -> str:
    files, folder = MediaStore(settings.media_url), f"doctor-{secrets.token_hex(8)}"
    try:
        await files.put(f"{folder}/probe", b"probe")
        await files.get(f"{folder}/probe")
        await files.erase(folder)
    except ProsaError as error:
        remedy = "Let Prosa write, read, list and delete at PROSA_MEDIA_URL."
        raise Unavailable(error.code, f"{error.detail} {remedy}") from None
    return f"{settings.media_url} takes files."


async def namespace(settings: Settings) -> str:
    client = await temporal.connect(keyring_of(settings))
    await temporal.check_namespace(client)
    if missing := await temporal.missing_search_attributes(client):
        raise temporal.lacking(client, missing)
    return f"The namespace {client.namespace!r} has its search attributes."


async def workers(settings: Settings) -> str:
    client = await temporal.connect(keyring_of(settings))
    request = DescribeTaskQueueRequest(
        namespace=client.namespace,
        task_queue=TaskQueue(name=settings.task_queue),
        task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    )
    with reaching_temporal():
        listed = (await client.workflow_service.describe_task_queue(request)).pollers
    since = time.time() - POLLED_WITHIN_SECONDS
    if not (pollers := [it for it in listed if it.last_access_time.seconds > since]):
        raise Unavailable(
            "no_worker",
            f"No worker polls {settings.task_queue!r}, so nobody is answered. Start `prosa worker`.",
        )
    return f"{len(pollers)} polled {settings.task_queue!r} in the last 2 minutes."


async def keys_in_use(settings: Settings) -> str:
    """A run's first payload is its oldest."""
    client, old = await temporal.connect(keys := keyring_of(settings)), 0
    limit = None if settings.old_secret_keys else SAMPLED_WORKFLOWS
    with reaching_temporal():
        async for run in running_workflows(client, settings.task_queue, limit):
            handle = client.get_workflow_handle(run.id, run_id=run.run_id)
            first = await anext(handle.fetch_history_events(page_size=1))
            for payload in first.workflow_execution_started_event_attributes.input.payloads[:1]:
                if not keys.can_read(payload.data):
                    raise Invalid(
                        "unknown_key",
                        f"{run.id} runs under a key that is not set. Add it to PROSA_OLD_SECRET_KEYS. "
                        "If it is lost, run `prosa resume --lost-key`.",
                    )
                old += not keys.is_current(payload.data)
    if old:
        return f"Keep PROSA_OLD_SECRET_KEYS. Running workflows that need it: {old}."
    if settings.old_secret_keys:
        return "No running workflow needs PROSA_OLD_SECRET_KEYS any more."
    return "The newest running workflows use the current key."


async def redis(settings: Settings) -> str:
    try:
        async with redis_of(settings) as server:
            # Pairing is a script, which some hosted plans forbid.
            await server.eval("return 1", 0)
    except (RedisError, ValueError) as error:
        cause = "refused the password" if isinstance(error, AuthenticationError) else f"failed: {error}"
        raise Unavailable(
            "redis_unavailable", f"Redis {cause.rstrip('.')}. Start it, or correct PROSA_REDIS_URL."
        ) from None
    return "It answers, and runs scripts."


async def mail(settings: Settings) -> str:
    try:
        await Mailer(settings.smtp_url, settings.mail_from).check()
    except ProsaError as error:
        remedy = "Handoff notices and pairing codes need a working PROSA_SMTP_URL."
        raise Unavailable(error.code, f"{error.detail.rstrip('.')}. {remedy}") from None
    return f"The server accepts Prosa. Mail is sent as {settings.mail_from}."
