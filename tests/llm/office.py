"""A small business, and a client for its streams."""

import asyncio
import json
import secrets
from dataclasses import dataclass, field

from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.standins.meta import ACCOUNT

QUESTION = "Qual é a garantia?"
PASSAGE = "A instalação tem garantia de 12 meses. O cabeamento tem 5 anos, com o Sr. Silva, por R$ 1.500,00."
FIRST = "A garantia da instalação é de 12 meses."
WORDED = f"{FIRST} Para o cabeamento são 5 anos. Fale com o Sr. Silva sobre os R$ 1.500,00."
# The tokens up to the one that shows that the first sentence is over.
PAST_FIRST = len(FIRST.split()) + 1
VAGUE = "aquele negócio que pisca não colabora"
TO_SUMMARY = ("o wifi vive caindo", "40", "Urgente", "ana@acme.com.br", "pular")
PRIVATE_NUMBER = "900000000000002"

PLAYBOOKS = {
    "vendas.yaml": f"""
id: vendas
name: Rede Forte
access: public
channels: {{meta: ["{ACCOUNT}"]}}
topics:
  - id: redes
    title: Redes e Wi-Fi
    examples: [o wifi vive caindo]
    questions:
      - {{id: pontos, label: Pontos de rede, ask: "Quantos pontos de rede?", type: integer}}
      - {{id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [Urgente, Sem pressa]}}
  - {{id: cameras, title: Câmeras, examples: [instalar câmeras na loja]}}
out_of_scope: [vaga de emprego]
collect:
  - {{id: email, label: E-mail, ask: "E o seu e-mail?", type: email}}
  - {{id: fone, label: Telefone, ask: "Qual é o telefone?", type: phone, required: false}}
knowledge: [faq.md]
timers: {{burst: 0}}
""",
    "faq.md": f"## {QUESTION}\n\n{PASSAGE}\n",
    "interno.yaml": f"""
id: interno
access: members
channels: {{meta: ["{PRIVATE_NUMBER}"]}}
knowledge: [faq.md]
timers: {{burst: 0}}
""",
    "diretoria.yaml": "id: diretoria\nname: Diretoria\naccess: listed\nknowledge: [bonus.md]\n",
    "bonus.md": "## Qual é o bônus da diretoria?\n\nO bônus da diretoria é de 777 mil.\n",
}


def copy(id, without=(), timers="{}"):
    """The sales playbook under another id, less the lines that hold any of these words."""
    lines = PLAYBOOKS["vendas.yaml"].replace("vendas", id).replace("{burst: 0}", timers).splitlines()
    return "\n".join(line for line in lines if not any(word in line for word in ("channels", *without)))


@dataclass
class Caller:
    """One sender of the talking routes."""

    stack: object
    context: str = "vendas"
    sender: dict = field(default_factory=lambda: {"phone": new_phone()})

    async def say(self, *texts, **more):
        """A turn for each text. Returns the last one's answer."""
        for text in texts:
            self.answer = await self.stack.say(self.context, text, **self.sender, **more)
        return self.answer

    async def session(self):
        return await self.stack.session(self.answer["session_id"])

    def stream(self, unit, text, message_id=None):
        body = {"id_context": self.context, "message": text, "message_id": message_id or secrets.token_hex(8)}
        return Stream(self.stack, unit, body | self.sender)


async def session_of(stack, customer):
    """A WhatsApp customer's."""
    page = (await stack.api.get("/api/sessions", params={"limit": 200})).json()
    [session] = [it for it in page["items"] if it["contact"]["phone"] == f"+{customer.phone}"]
    return await stack.session(session["id"])


async def alert(stack, kind):
    alerts = (await stack.api.get("/api/admin/alerts")).raise_for_status().json()["items"]
    return next(it["detail"] for it in alerts if it["kind"] == kind)


@dataclass
class Stream:
    """One request to a streaming route. `run` it, or watch it grow with `until`."""

    stack: object
    unit: str
    body: dict
    events: list = field(default_factory=list)
    is_open: bool = False

    async def run(self):
        async with self.stack.api.stream("POST", f"/{self.unit}_streaming", json=self.body) as response:
            assert response.status_code == 200
            self.is_open = True
            async for line in response.aiter_lines():
                if line.startswith("event: "):
                    name = line.removeprefix("event: ")
                elif line.startswith("data: "):
                    self.events.append((name, json.loads(line.removeprefix("data: "))))
        return self

    async def until(self, text):
        """Start it, and return its task once this much has come."""
        task = asyncio.create_task(self.run())
        await eventually(lambda: self.text.startswith(text), every=0.01)
        return task

    @property
    def names(self):
        return [name for name, _ in self.events]

    @property
    def deltas(self):
        """Those since the last reset."""
        deltas = []
        for name, data in self.events:
            deltas = [] if name == "reset" else [*deltas, data["text"]] if name == "delta" else deltas
        return deltas

    @property
    def text(self):
        return "".join(self.deltas)

    @property
    def done(self):
        """The finished turn, once the stream is seen to have kept its promises."""
        name, answer = self.events[-1]
        assert name == "done"
        assert self.text == (answer["reply"] or "")
        assert self.unit == "token" or "reset" not in self.names
        return answer
