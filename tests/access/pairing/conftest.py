import pytest

from tests.harness.pairing import Person
from tests.harness.stack import running_stack

PLAYBOOKS = {
    "ajuda.yaml": "{id: ajuda, name: Ajuda <Interna>, access: members, knowledge: [faq.md], handoff: false}",
    "faq.md": "# Como peço férias?\n\nPeça as férias no portal, com 30 dias de antecedência.\n",
    "board.yaml": "{id: board, language: en, access: listed}",
    "loja.yaml": "{id: loja, access: public}",
}


@pytest.fixture(scope="package")
def start(tmp_path_factory, temporal_address, redis_url, mailpit):
    def start(store="sqlite", **env):
        folder = tmp_path_factory.mktemp("pairing")
        return running_stack(
            folder, temporal_address, redis_url, mailpit, playbooks=PLAYBOOKS, store=store, env=env
        )

    return start


@pytest.fixture(scope="package")
async def stack(start):
    async with start(PROSA_OTP_RESEND_SECONDS=0, PROSA_LOG_LEVEL="DEBUG") as stack:
        yield stack


@pytest.fixture
async def joana(stack):
    person = Person(stack)
    await person.put()
    return person
