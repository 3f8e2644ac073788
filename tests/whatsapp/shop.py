"""A running Prosa with both providers' stand-ins plugged in."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

from tests.harness.stack import Stack
from tests.harness.waiting import eventually
from tests.standins.evolution import INSTANCE, Evolution
from tests.standins.meta import ACCOUNT, Meta

SEND_TIMEOUT, SETTLE = 1, 3
SALES = """
name: Rede Forte
access: public
topics:
  - id: redes
    title: Redes e Wi-Fi
    examples: [o wifi vive caindo]
    questions:
      - {id: pontos, label: Pontos, ask: "Quantos pontos de rede?", type: integer}
      - {id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [Urgente, Este mês, Sem pressa]}
      - {id: planta, label: Planta, ask: "Pode enviar a planta?", type: file}
  - {id: cameras, title: Câmeras de segurança e alarmes, examples: [instalar câmeras]}
collect:
  - {id: email, label: E-mail, ask: "E o seu e-mail?", type: email}
templates: [{name: retomar_contato, params: [nome], text: "Olá, {nome}!"}]
"""
BILLS = """
access: public
topics:
  - {id: via, title: Segunda via, questions: [{say: "Aqui está.", file: boleto.pdf, end: close}]}
"""


def playbook(id, body, *, burst=0, meta=None, evolution=None):
    channels = f"channels: {{meta: '{meta or id}', evolution: {evolution or id}}}"
    return {f"{id}.yaml": f"id: {id}\n{channels}\ntimers: {{burst: {burst}}}\n{body}"}


PLAYBOOKS = (
    playbook("vendas", SALES, meta=ACCOUNT, evolution=INSTANCE)
    | playbook("patient", SALES, burst=1.5)
    | playbook("boleto", BILLS)
    | {"boleto.pdf": "%PDF"}
    | playbook("interno", "access: members")
)


@dataclass
class Shop:
    stack: Stack
    meta: Meta
    evolution: Evolution

    async def sessions(self, *addresses):
        """Those of any of these phones or channel ids, oldest first."""
        wanted = {f"+{address}" if address.isdecimal() else address for address in addresses if address}
        found, params = [], {}
        while True:
            page = (await self.stack.api.get("/api/sessions", params=params)).raise_for_status().json()
            found += [
                it for it in page["items"] if wanted & {it["contact"]["phone"], it["contact"]["channel_id"]}
            ]
            if not page["next"]:
                return found
            params = {"cursor": page["next"]}

    async def session(self, customer):
        """Their only one, once it exists."""
        [session] = await eventually(lambda: self.sessions(customer.phone, customer.channel_id))
        return session

    async def message(self, session, position=None, **wanted):
        """The first message with these values, once there is one."""

        async def stored():
            messages = await self.stack.messages(session["id"])
            candidates = messages if position is None else messages[position : position + 1]
            matching = [message for message in candidates if wanted.items() <= message.items()]
            assert matching, f"none is {wanted} in {messages}\n{self.stack.logs[-3000:]}"
            return matching[0]

        return await eventually(stored)

    async def texts(self, session, author):
        return [it["text"] for it in await self.stack.messages(session["id"]) if it["author"] == author]

    async def act(self, session, action, **request):
        return await self.stack.ana.post(f"/api/sessions/{session['id']}/{action}", **request)

    async def taken_over(self, customer, **details):
        """The session of a customer who said hello, now Ana's."""
        await customer.ask("oi", **details)
        session = await self.session(customer)
        (await self.act(session, "takeover")).raise_for_status()
        return session

    async def alerts(self):
        response = await self.stack.api.get("/api/admin/alerts")
        return " ".join(alert["detail"] for alert in response.raise_for_status().json()["items"])


@asynccontextmanager
async def running_shop(start_stack, env=None, **options):
    async with Meta() as meta, Evolution() as evolution:
        settings = meta.env | evolution.env | {"PROSA_MAX_MEDIA_BYTES": 100_000}
        settings |= {"PROSA_SEND_TIMEOUT_SECONDS": SEND_TIMEOUT, "PROSA_SETTLE_SECONDS": SETTLE}
        async with start_stack(playbooks=PLAYBOOKS, env=settings | (env or {}), **options) as stack:
            meta.targets = evolution.targets = [stack.url]
            yield Shop(stack, meta, evolution)
