"""Real servers, started on first use, once for each test process."""

import os

import pytest

from starters.dev import servers
from starters.dev.process import HOST, free_port
from tests.databases.postgresql import PASSWORD, postgresql
from tests.harness.aws import aws_environment, ministack
from tests.harness.mailbox import Mailbox
from tests.harness.stack import running_stack

pytest_plugins = ["tests.harness.browser"]


def pytest_configure():
    """A developer's own settings must never lead a test to their real services."""
    for name in list(os.environ):
        if name.startswith(("PROSA_", "TEMPORAL_", "AWS_")):
            del os.environ[name]
    os.environ.update(AWS_EC2_METADATA_DISABLED="true", TEMPORAL_CONFIG_FILE=os.devnull)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share their stacks, so they run in one process."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(str(item.path.parent)))


@pytest.fixture(scope="session")
def temporal_address(tmp_path_factory):
    port = free_port()
    with servers.temporal(tmp_path_factory.mktemp("temporal"), port):
        yield f"{HOST}:{port}"


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    port = free_port()
    with servers.valkey(tmp_path_factory.mktemp("valkey"), port):
        yield f"redis://{HOST}:{port}"


@pytest.fixture(scope="session")
def mailpit(tmp_path_factory):
    smtp_port, http_port = free_port(), free_port()
    with servers.mailpit(tmp_path_factory.mktemp("mailpit"), smtp_port, http_port):
        yield Mailbox(f"http://{HOST}:{http_port}", f"smtp://{HOST}:{smtp_port}")


@pytest.fixture(scope="session")
def postgresql_url():
    port = free_port()
    with postgresql(port):
        yield f"postgresql://prosa:{PASSWORD}@{HOST}:{port}/postgres"


@pytest.fixture(scope="session")
def dynamodb_endpoint(tmp_path_factory):
    """It serves S3 too, and points boto3 at itself through the environment."""
    port = free_port()
    endpoint = f"http://{HOST}:{port}"
    with ministack(tmp_path_factory.mktemp("ministack"), port), pytest.MonkeyPatch.context() as patch:
        for name, value in aws_environment(endpoint).items():
            patch.setenv(name, value)
        yield endpoint


@pytest.fixture(scope="session")
def start_stack(request, tmp_path_factory, temporal_address, redis_url, mailpit):
    """`async with start_stack(playbooks=..., store=..., env=..., servers=..., workers=...) as stack`."""

    def start(**options):
        if options.get("store") == "dynamodb":
            request.getfixturevalue("dynamodb_endpoint")
        folder = tmp_path_factory.mktemp("stack")
        return running_stack(folder, temporal_address, redis_url, mailpit, **options)

    return start


@pytest.fixture(scope="session")
async def demo(start_stack):
    """A stack with the demo playbooks, shared by the tests that neither kill it nor need it empty."""
    async with start_stack() as stack:
        yield stack
