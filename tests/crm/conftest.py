import pytest

from tests.standins.crm import Crm

PLAYBOOKS = {
    "loja.yaml": """
id: loja
access: public
topics:
  - id: redes
    title: Redes
    examples: [o wifi vive caindo]
    questions: [{id: pontos, label: Pontos, ask: "Quantos pontos?", type: integer}]
collect: [{id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}]
""",
    "pressa.yaml": """
id: pressa
access: public
topics: [{id: redes, examples: [o wifi vive caindo], questions: [{id: pontos, ask: "Quantos pontos?"}]}]
timers: {idle: 0.3}
""",
    "interno.yaml": "{id: interno, access: members}",
}


@pytest.fixture(scope="package")
async def running_crm():
    async with Crm() as crm:
        yield crm


@pytest.fixture
def crm(running_crm):
    yield running_crm
    assert running_crm.violations == []


@pytest.fixture(scope="package")
async def stack(start_stack, running_crm):
    env = running_crm.env | {"PROSA_EVENTS_TIMEOUT_SECONDS": 2, "PROSA_OTP_TTL_SECONDS": 0.5}
    async with start_stack(playbooks=PLAYBOOKS, store="dynamodb", env=env) as stack:
        yield stack
