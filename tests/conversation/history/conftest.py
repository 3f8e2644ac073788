import secrets

import pytest

from tests.harness.stack import running_stack
from tests.standins.model import Model

QUESTIONS = """
access: public
topics:
  - id: redes
    title: Redes e Wi-Fi
    examples: [o wifi vive caindo]
    questions:
      - {id: pontos, label: Pontos, ask: "Quantos pontos de rede?", type: integer}
      - {id: andares, label: Andares, ask: "Quantos andares?", type: integer}
"""
SHOPS = [f"loja{n}" for n in range(12)]
PLAYBOOKS = {f"{id}.yaml": f"id: {id}\n{QUESTIONS}" for id in SHOPS} | {
    "manual.yaml": "{id: manual, access: public, knowledge: [manual.md]}",
    "manual.md": "## Qual é o horário?\n\nAbrimos às 8h.\n",
}


@pytest.fixture(scope="package")
async def model():
    async with Model() as model:
        yield model


@pytest.fixture(scope="package")
async def stack(tmp_path_factory, temporal_address, redis_url, mailpit, model):
    folder = tmp_path_factory.mktemp("history")
    async with running_stack(
        folder, temporal_address, redis_url, mailpit, playbooks=PLAYBOOKS, env=model.env()
    ) as stack:
        yield stack


@pytest.fixture(scope="package")
def unused_shops():
    return iter(SHOPS)


@pytest.fixture
def shop(unused_shops):
    """A public context in which nothing has been said."""
    return next(unused_shops)


@pytest.fixture
def base():
    """The id of a context that Prosa does not know yet."""
    return f"base-{secrets.token_hex(4)}"
