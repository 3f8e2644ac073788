"""A clinic that writes first: by Meta, by Evolution, and with no number at all."""

import secrets
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.harness.stack import Stack
from tests.harness.waiting import eventually
from tests.standins.crm import Crm
from tests.standins.evolution import INSTANCE, Evolution
from tests.standins.meta import ACCOUNT, Meta

CLINIC = """
access: public
timers: {burst: 0}
topics:
  - id: marcar
    title: Marcar consulta
    examples: [quero marcar uma consulta]
    questions:
      - {id: dia, label: Dia, ask: "Para que dia?", type: date}
      - {id: hora, label: Horário, ask: "Qual horário?", type: time}
    on_confirm:
      - {remind: lembrete, at: "{dia} {hora}", before: 86400, key: consulta, template: lembrete_consulta,
         params: {hora: "{hora}"}}
      - {say: "Marcado!", end: close}
  - id: desmarcar
    title: Desmarcar
    examples: [preciso desmarcar]
    questions: [{cancel_reminder: lembrete}, {say: "Desmarcado.", end: close}]
  - id: lembrete
    title: Confirmar presença
    hidden: true
    questions:
      - {id: cpf, label: CPF, ask: "Qual é o seu CPF?", type: cpf}
      - {id: vem, ask: "Você confirma a consulta?", type: boolean}
      - {when: vem, say: "Até lá!", end: close}
      - {end: handoff}
templates: [{name: lembrete_consulta, params: [hora], text: "Sua consulta é às {hora}. Confirma?"}]
"""
CPF = "012.345.678-90"
SECOND_NUMBER = "900000000000002"
CARE = """
nudges: [{after: 0.6, say: "Ainda está por aí?"}, {after: 1.5, say: "É só continuar."}]
survey: {ask: "De 1 a 5, como foi?"}
"""


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def playbooks():
    now = datetime.now(UTC)
    night = f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=2):%H:%M}"
    own = {
        "clinica": f"channels: {{meta: ['{ACCOUNT}', '{SECOND_NUMBER}']}}\nquiet_hours: false",
        "bairro": f"channels: {{evolution: {INSTANCE}, meta: bairro}}\nquiet_hours: false",
        "central": "quiet_hours: false",
        "noite": f"timezone: UTC\nquiet_hours: '{night}'",
        "atenta": f"channels: {{meta: atenta}}\nquiet_hours: false{CARE}",
    }
    files = {f"{id}.yaml": f"id: {id}\n{keys}\n{CLINIC}" for id, keys in own.items()}
    return files | {"interno.yaml": "{id: interno, access: members}"}


@dataclass
class Clinic:
    stack: Stack
    meta: Meta
    evolution: Evolution
    crm: Crm

    async def post(self, context, phone, **body):
        wording = {} if "template" in body else {"text": "Olá!"}
        request = {"id_context": context, "phone": phone, "message_id": secrets.token_hex(8)}
        return await self.stack.api.post("/api/outreach", json=request | wording | body)

    async def schedule(self, context, phone, **body):
        response = await self.post(context, phone, **body)
        assert response.status_code == 201, response.text
        return response.json()["id"]

    async def get(self, id):
        return (await self.stack.api.get(f"/api/outreach/{id}")).raise_for_status().json()

    async def becomes(self, id, status):
        async def reached():
            outreach = await self.get(id)
            assert outreach["status"] == status, f"{outreach}\n{self.stack.logs[-3000:]}"
            return outreach

        return await eventually(reached)

    async def listed(self, phone, **filters):
        response = await self.stack.api.get("/api/outreach", params={"phone": phone, **filters})
        return response.raise_for_status().json()["items"]

    async def texts(self, session_id):
        return [message["text"] for message in await self.stack.messages(session_id)]


@asynccontextmanager
async def running_clinic(start_stack, **options):
    templates = {("lembrete_consulta", "pt_BR"): ["hora"]}
    async with Meta(templates) as meta, Evolution() as evolution, Crm() as crm:
        env = meta.env | evolution.env | crm.env | {"PROSA_EVOLUTION_OUTREACH_PER_MINUTE": 75}
        async with start_stack(playbooks=playbooks(), env=env, **options) as stack:
            meta.targets = evolution.targets = [stack.url]
            yield Clinic(stack, meta, evolution, crm)
