"""The connection to Temporal, from the SDK's own settings: TEMPORAL_ADDRESS and the rest."""

import asyncio
from datetime import timedelta

from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import AddSearchAttributesRequest
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.service import RPCError, RPCStatusCode

from activities.adapters.keyring import Keyring
from activities.adapters.temporal.conversations import reaching_temporal
from activities.search_attributes import SEARCH_ATTRIBUTES
from domain.errors import Invalid, Unavailable
from starters.codec import data_converter

# Temporal's servers learn of a new search attribute through caches that last up to a minute.
REGISTER_SECONDS = 90
_REFUSED = (RPCStatusCode.PERMISSION_DENIED, RPCStatusCode.UNAUTHENTICATED)


async def connect(keyring: Keyring) -> Client:
    config = ClientConfig.load_client_connect_config()
    address = config.setdefault("target_host", "127.0.0.1:7233")
    try:
        return await Client.connect(**config, data_converter=data_converter(keyring))
    except (RuntimeError, ValueError) as error:
        raise Unavailable(
            "temporal_unavailable", f"Cannot reach Temporal at {address} (TEMPORAL_ADDRESS): {error}"
        ) from error


async def check_namespace(client: Client, timeout: timedelta = timedelta(seconds=20)) -> None:
    request = DescribeNamespaceRequest(namespace=client.namespace)
    with reaching_temporal():
        try:
            await client.workflow_service.describe_namespace(request, timeout=timeout)
        except RPCError as error:
            if error.status is RPCStatusCode.NOT_FOUND:
                remedy = f"Run `temporal operator namespace create --namespace {client.namespace}`"
            elif error.status in _REFUSED:
                remedy = "Check TEMPORAL_API_KEY or the client certificate"
            else:
                raise
            raise Invalid(
                "bad_namespace",
                f"Temporal gives no access to the namespace {client.namespace!r}. "
                f"{remedy}, or correct TEMPORAL_NAMESPACE.",
            ) from None


async def register_search_attributes(client: Client) -> None:
    """Without them Temporal would refuse every message."""
    if not (missing := await missing_search_attributes(client)):
        return
    request = AddSearchAttributesRequest(
        namespace=client.namespace,
        search_attributes=dict.fromkeys(missing, IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD),
    )
    try:
        async with asyncio.timeout(REGISTER_SECONDS):
            try:
                await client.operator_service.add_search_attributes(request, retry=True)
            except RPCError as error:
                if error.status is not RPCStatusCode.ALREADY_EXISTS:
                    raise
            while await missing_search_attributes(client):
                await asyncio.sleep(0.5)
    except (RPCError, TimeoutError) as error:
        raise lacking(client, missing) from error


async def missing_search_attributes(client: Client) -> list[str]:
    """By a query on each, since Temporal Cloud lets no client list them."""
    missing = []
    with reaching_temporal():
        for key in SEARCH_ATTRIBUTES:
            try:
                await client.count_workflows(f"{key.name} = '-'")
            except RPCError as error:
                if error.status is not RPCStatusCode.INVALID_ARGUMENT:
                    raise
                missing.append(key.name)
    return missing


def lacking(client: Client, missing: list[str]) -> Invalid:
    cloud = " ".join(f"--search-attribute {name}=Keyword" for name in missing)
    hosted = " ".join(f"--name {name} --type Keyword" for name in missing)
    return Invalid(
        "missing_search_attributes",
        f"Temporal's namespace lacks the search attributes {', '.join(missing)}. Add them.\n"
        f"  Temporal Cloud: tcld namespace search-attributes add --namespace {client.namespace} {cloud}\n"
        f"  Self-hosted: temporal operator search-attribute create --namespace {client.namespace} {hosted}",
    )
