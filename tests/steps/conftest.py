import pytest

from tests.standins.agenda import Agenda, booking_playbook

FUNCTIONS = """
import asyncio, os, pathlib

def echo(values, key):
    print("noise")
    return {"said": values["what"], "phone": values["contact"]["phone"], "key": key}

async def later(values, key):
    await asyncio.sleep(0)
    return "async"

def raises(values, key):
    with open("raised.log", "a") as log:
        log.write(key + "\\n")
    raise KeyError(values["what"])

def spins(values, key):
    pathlib.Path("spins.pid").write_text(str(os.getpid()))
    while True:
        pass
"""
TOOLS = """
id: tools
access: public
calls_per_hour: 2
systems:
  agenda: {url: "${AGENDA_URL}/plain", headers: {Authorization: "Bearer ${AGENDA_TOKEN}"}}
topics:
  - id: tools
    examples: [usar as ferramentas]
    questions:
      - {id: what, ask: "O quê?"}
      - {id: echo, when: what == "echo", python: steps.py:echo}
      - {id: later, when: what == "echo", python: steps.py:later}
      - {id: raises, when: what == "segredo", python: steps.py:raises}
      - {id: spins, when: what == "spins", python: steps.py:spins, timeout: 3}
      - {id: found, when: what.startswith("busca"), system: agenda, get: "/pacientes/{what}"}
      - {when: what == "fatura", say: Segue., file: /faturas/maio.pdf}
      - {when: what == "fatura", file: manual.txt}
      - {say: Pronto., end: close}
"""


@pytest.fixture(scope="package")
async def agenda():
    async with Agenda() as agenda:
        yield agenda


@pytest.fixture(scope="package")
async def stack(start_stack, agenda):
    playbooks = {
        "keyed.yaml": booking_playbook("keyed", idempotent=True, timeout=20),
        "plain.yaml": booking_playbook("plain", idempotent=False, timeout=20),
        "tools.yaml": TOOLS,
        "steps.py": FUNCTIONS,
        "manual.txt": "Ligue na tomada.",
    }
    async with start_stack(playbooks=playbooks, env=agenda.env) as stack:
        yield stack
