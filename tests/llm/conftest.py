import pytest

from tests.harness.stack import new_phone
from tests.llm.office import PLAYBOOKS, QUESTION, copy
from tests.standins.meta import Meta
from tests.standins.model import Model


@pytest.fixture(scope="session")
async def provider():
    async with Model() as provider:
        yield provider


@pytest.fixture
def model(provider):
    """Its calls and its replies are this test's alone."""
    provider.calls.clear()
    provider.queued.clear()
    yield provider
    assert not provider.violations


@pytest.fixture(scope="session")
async def meta():
    async with Meta() as meta:
        yield meta


@pytest.fixture(scope="session")
async def office(start_stack, provider, meta):
    """The API and the worker are separate processes, so that all that is streamed crosses Redis."""
    env = provider.env() | provider.transcription_env | meta.env | {"PROSA_MODEL_CALLS_PER_DAY": 5}
    async with start_stack(playbooks=PLAYBOOKS, env=env, workers=1) as stack:
        await stack.say("vendas", QUESTION, phone=new_phone())
        yield stack


@pytest.fixture(scope="session")
async def annex(start_stack, provider, meta):
    """The same business on Anthropic's protocol, with little patience and no transcription."""
    env = provider.env("anthropic") | meta.env | {"PROSA_MODEL_TIMEOUT_SECONDS": 4}
    async with start_stack(playbooks=PLAYBOOKS, env=env, workers=1) as stack:
        await stack.say("vendas", QUESTION, phone=new_phone())
        yield stack


@pytest.fixture(scope="session")
async def plain(start_stack):
    """No model. Its logs list every module that it imports."""
    spare = {f"{id}.yaml": copy(id) for id in ("topic", "fields", "gone")}
    playbooks = PLAYBOOKS | spare | {"idle.yaml": copy("idle", timers="{idle: 6}")}
    async with start_stack(playbooks=playbooks, env={"PYTHONPROFILEIMPORTTIME": 1}, workers=1) as stack:
        yield stack


@pytest.fixture(params=["office", "annex"], ids=["openai", "anthropic"])
def either(request, office, annex):
    return office if request.param == "office" else annex


@pytest.fixture
def whatsapp(meta, office):
    meta.targets = [office.url]
    yield meta
    assert not meta.violations
