"""Two APIs and two workers, on servers of their own, with every neighbour within a fault's reach."""

import asyncio
import secrets
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest

from starters.dev import servers
from starters.dev.process import HOST, START_SECONDS, Process, free_port
from tests.chaos import files, outreach
from tests.harness.aws import aws_environment, ministack
from tests.harness.mailbox import Mailbox
from tests.harness.proxy import Relay, relay_to
from tests.harness.stack import Stack, running_stack
from tests.harness.waiting import eventually
from tests.standins.agenda import Agenda, booking_playbook, new_cpf
from tests.standins.crm import Crm
from tests.standins.evolution import Evolution
from tests.standins.meta import Meta
from tests.standins.model import Model

OPERATORS = ("ana", "bruno", "carla")
# The team that assigns, with each member's capacity.
MEMBERS = {"dora": 2, "edu": 1}
TEAM = "equipe@example.com"
# Only the private context knows this.
SECRET = "777 mil"
# Far below the defaults, so that a run of minutes sees each timer fire.
SEND_TIMEOUT, SETTLE, MODEL_TIMEOUT, CRM_TIMEOUT, RENOTIFY, IDLE = 3, 4, 3, 3, 4, 5

_SALES = f"""
name: Rede Forte
access: public
topics:
  - id: redes
    title: Redes e Wi-Fi
    examples: [o wifi vive caindo]
    questions:
      - {{id: pontos, label: Pontos, ask: "Quantos pontos de rede?", type: integer}}
      - {{id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [Urgente, Sem pressa]}}
  - id: cameras
    title: Câmeras
    examples: [instalar câmeras na loja]
    questions: [{{id: cameras, label: Câmeras, ask: "Quantas câmeras?", type: integer}}]
out_of_scope: [vaga de emprego]
collect: [{{id: email, label: E-mail, ask: "E o seu e-mail?", type: email}}]
knowledge: [faq.md]
handoff: {{notify: [{TEAM}]}}
"""
_CONTEXTS = {
    "vendas": f"{_SALES}timers: {{burst: 0.2, renotify: {RENOTIFY}}}",
    "apressado": f"{_SALES}timers: {{burst: 0, idle: {IDLE}}}",
    "exames": f"{files.PLAYBOOK}handoff: {{notify: [{TEAM}]}}\ntimers: {{burst: 0, renotify: {RENOTIFY}}}",
    "mesa": f"access: public\nteams: {{mesa: {{members: [{', '.join(MEMBERS)}], assign: auto}}}}\n"
    f"handoff: {{team: mesa}}\ntimers: {{burst: 0, unanswered: {RENOTIFY}}}",
    "interno": "access: members\nknowledge: [bonus.md]\ntimers: {burst: 0}",
}
PLAYBOOKS = (
    {
        f"{id}.yaml": f"id: {id}\nchannels: {{meta: {id}, evolution: {id}}}\n{body}\n"
        for id, body in _CONTEXTS.items()
    }
    | {
        "faq.md": "## Qual é a garantia?\n\nA instalação tem garantia de 12 meses.\n",
        "bonus.md": f"## Qual é o bônus da diretoria?\n\nO bônus da diretoria é de {SECRET}.\n",
    }
    | outreach.playbooks(_SALES)
    | {
        f"{id}.yaml": f"{booking_playbook(id, idempotent=id == 'agenda')}"
        f"channels: {{meta: {id}, evolution: {id}}}\nhandoff: {{notify: [{TEAM}]}}\n"
        f"timers: {{burst: 0, renotify: {RENOTIFY}}}"
        for id in ("agenda", "agenda_sem_chave")
    }
)


@dataclass
class World:
    stack: Stack
    temporal: Process
    redis: Process
    # None on SQLite.
    dynamodb: Relay | None
    smtp: Relay
    providers: dict
    model: Model
    crm: Crm
    to_crm: Relay
    agenda: Agenda
    # For each token's holder, a client of each API.
    clients: dict = field(default_factory=dict)

    new_cpf = staticmethod(new_cpf)

    def client(self, name="admin"):
        return secrets.choice(self.clients[name])


@asynccontextmanager
async def running_world(folder, store):
    async with AsyncExitStack() as exits:
        enter, ports = exits.enter_async_context, [free_port() for _ in range(5)]
        temporal, redis = servers.temporal(folder, ports[0]), servers.valkey(folder, ports[1])
        processes = [temporal, redis, servers.mailpit(folder, ports[2], ports[3])]
        processes += [ministack(folder, ports[4])] if store == "dynamodb" else []
        for process in processes:
            process.launch()
            exits.callback(process.kill)
        for process in processes:
            await asyncio.to_thread(process.wait_until_ready)

        meta, evolution, model = await enter(Meta()), await enter(Evolution()), await enter(Model())
        smtp = await enter(relay_to(f"{HOST}:{ports[2]}"))
        dynamodb = await enter(relay_to(f"{HOST}:{ports[4]}")) if store == "dynamodb" else None
        crm, agenda = await enter(Crm()), await enter(Agenda())
        to_crm = await enter(relay_to((hook := urlsplit(crm.env["PROSA_EVENTS_URL"])).netloc))
        env = meta.env | evolution.env | model.env() | crm.env | agenda.env
        env |= aws_environment(f"http://{dynamodb.address}") if dynamodb else {}
        env |= {
            "PROSA_SEND_TIMEOUT_SECONDS": SEND_TIMEOUT,
            "PROSA_SETTLE_SECONDS": SETTLE,
            "PROSA_MODEL_TIMEOUT_SECONDS": MODEL_TIMEOUT,
            "PROSA_EVENTS_URL": hook._replace(netloc=to_crm.address).geturl(),
            "PROSA_EVENTS_TIMEOUT_SECONDS": CRM_TIMEOUT,
            "PROSA_OTP_RESEND_SECONDS": 0,
            "PROSA_EVOLUTION_OUTREACH_PER_MINUTE": 600,
            "PROSA_CHAT_VISITORS_PER_HOUR": 10_000,
        }
        stack = await enter(
            running_stack(
                folder,
                f"{HOST}:{ports[0]}",
                f"redis://{HOST}:{ports[1]}",
                Mailbox(f"http://{HOST}:{ports[3]}", f"smtp://{smtp.address}"),
                playbooks=PLAYBOOKS,
                store=store,
                env=env,
                servers=2,
                workers=2,
            )
        )
        meta.targets = evolution.targets = [f"http://{HOST}:{server.ports[0]}" for server in stack.servers]
        await stack.add_operator("carla")
        for name, capacity in MEMBERS.items():
            member = await stack.add_operator(name)
            await member.put("/api/me/availability", json={"available": True, "capacity": capacity})
        providers = {"meta": meta, "evolution": evolution}
        world = World(stack, temporal, redis, dynamodb, smtp, providers, model, crm, to_crm, agenda)
        for name, token in (stack.tokens | {"admin": stack.env["PROSA_API_TOKEN"]}).items():
            world.clients[name] = [stack.client(token, server) for server in stack.servers]
        await eventually(lambda: _both_workers_poll(stack), timeout=START_SECONDS, every=0.2)
        yield world


async def _both_workers_poll(stack):
    request = DescribeTaskQueueRequest(namespace="default", task_queue={"name": stack.task_queue})
    return len((await stack.temporal.workflow_service.describe_task_queue(request)).pollers) >= 2
