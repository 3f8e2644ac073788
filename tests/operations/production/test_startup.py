import secrets
import subprocess
from datetime import timedelta

import pytest
from google.protobuf.duration_pb2 import Duration
from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from activities.search_attributes import SEARCH_ATTRIBUTES
from domain.errors import Invalid, Unavailable
from starters import temporal
from starters.settings import production_settings
from tests.harness.stack import PROSA
from tests.harness.waiting import eventually

KEY = secrets.token_hex(32)
GOOD = {"PROSA_SECRET_KEY": KEY, "PROSA_API_TOKEN": secrets.token_hex(32), "PROSA_STORE_URL": "sqlite://a.db"}


def test_with_no_settings_it_names_all_that_is_missing_and_how_to_make_it(tmp_path):
    result = subprocess.run([*PROSA, "serve"], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    for expected in (*(f"{name} is not set" for name in GOOD), "openssl rand -hex 32", "dynamodb://TABLE"):
        assert expected in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("PROSA_SECRET_KEY", "hunter2", "too easy to guess"),
        ("PROSA_SECRET_KEY", "changeme" * 8, "too easy to guess"),
        ("PROSA_SECRET_KEY", f"{KEY},{KEY}", "no comma"),
        ("PROSA_TALK_TOKEN", "hunter2", "too easy to guess"),
        ("PROSA_API_TOKEN", KEY, "must differ from PROSA_SECRET_KEY"),
    ],
    ids=["short", "repetitive", "comma", "optional token", "reused"],
)
def test_a_weak_secret_is_refused_and_not_shown(adopt, name, value, fault):
    adopt(GOOD | {name: value})
    with pytest.raises(Invalid, match=f"{name} .*{fault}") as refused:
        production_settings(api=True)
    assert value not in refused.value.detail


def test_a_worker_needs_no_api_token(adopt):
    adopt(GOOD, PROSA_API_TOKEN="")
    assert production_settings(api=False).secret_key == KEY


async def test_a_missing_namespace_is_named_with_the_command_that_makes_it(temporal_address):
    with pytest.raises(Invalid, match="namespace create --namespace nowhere"):
        await temporal.check_namespace(await Client.connect(temporal_address, namespace="nowhere"))


async def test_search_attributes_are_added_or_else_the_commands_are_given(temporal_address, monkeypatch):
    client = await Client.connect(temporal_address, namespace=f"bare-{secrets.token_hex(4)}")
    (retention := Duration()).FromTimedelta(timedelta(days=1))
    await client.workflow_service.register_namespace(
        RegisterNamespaceRequest(namespace=client.namespace, workflow_execution_retention_period=retention)
    )

    async def missing():
        try:
            return await temporal.missing_search_attributes(client)
        except Unavailable:
            return None

    assert await eventually(missing) == [key.name for key in SEARCH_ATTRIBUTES]

    async def as_temporal_cloud(*_, **__):
        raise RPCError("Request unauthorized.", RPCStatusCode.PERMISSION_DENIED, b"")

    with monkeypatch.context() as patch:
        patch.setattr(client.operator_service, "add_search_attributes", as_temporal_cloud)
        with pytest.raises(Invalid, match=r"tcld .* --search-attribute ProsaState=Keyword"):
            await temporal.register_search_attributes(client)

    await temporal.register_search_attributes(client)
    assert await missing() == []
