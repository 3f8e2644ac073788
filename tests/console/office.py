"""The demo business, with contexts whose timers are short, and operators at their browsers."""

import re
import secrets
import shutil
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from starters.settings import DEMO_PLAYBOOKS
from tests.conversation.shop import FORM, Customer
from tests.harness.stack import PASSWORD, new_phone
from tests.harness.waiting import eventually

expect.set_options(timeout=30_000)

OPENING = (datetime.now(UTC) + timedelta(hours=5)).replace(minute=0, second=0, microsecond=0)
QUICK = "timers: {renotify: 0.3, unanswered: 0.3}"
# What reaches the speaker and the desktop cannot be seen from a page, so the calls to them are recorded.
LISTENING = """
window.rung = {tones: 0, notices: []};
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { rung.tones++; start.call(this, at); };
window.Notification = class {
    static permission = "granted";
    constructor(title) { rung.notices.push(title); }
};
"""


def _handoff(id, target=900):
    lists = f"notify: equipe@{id}.example, escalate: chefe@{id}.example"
    return f"handoff: {{{lists}, escalate_after: 1, target: {target}}}"


_CONTEXTS = {
    "loja": "",
    "pressa": "",
    "avaliada": 'survey: {ask: "De 1 a 5, como foi?"}',
    "curiosa": "knowledge: [faq.md]",
    "distraida": "timers: {idle: 3}",
    "relatorio": "",
    "fila": _handoff("fila", target=0.001),
    "painel": "knowledge: [faq.md]",
    "urgente": f"{_handoff('urgente')}\n{QUICK}",
    "equipes": """teams:
  recepcao: {title: Recepção, members: [rita], assign: auto}
  financeiro: {title: Financeiro, members: [bruno]}
handoff: {team: recepcao}
canned:
  - {title: Boas-vindas, text: "Olá, {nome}! Aqui é {atendente}."}
  - {title: Orçamento, text: "{nome}, veja em https://loja.example/orcamento?p={pontos}."}""",
    "paciente": "timers: {human_idle: 0.5}",
    "fechada": f"""{_handoff("fechada", target=0.001)}\n{QUICK}
timezone: UTC
hours: {{mon-sun: ["{OPENING:%H}:00-{OPENING:%H}:30"]}}""",
}
PLAYBOOKS = {f"{id}.yaml": f"id: {id}{FORM}{rest}" for id, rest in _CONTEXTS.items()}
PLAYBOOKS["agenda.yaml"] = """id: agenda
access: public
topics:
  - id: marcar
    title: Marcar consulta
    examples: [quero marcar uma consulta]
    questions:
      - {id: livres, python: "agenda.py:livres"}
      - {id: hora, label: Horário, ask: "Qual horário?", type: choice, options_from: livres}
      - {id: consulta, python: "agenda.py:marcar"}
"""
PLAYBOOKS["agenda.py"] = """
def livres(values, key):
    return ["Manhã", "Tarde"]


def marcar(values, key):
    raise TimeoutError
"""


def playbooks_in(folder):
    shutil.copytree(DEMO_PLAYBOOKS, folder, dirs_exist_ok=True)
    for name, text in PLAYBOOKS.items():
        (folder / name).write_text(text)
    return folder


async def new_operator(stack, **form):
    """Their name, and a client with their token."""
    name = f"op{secrets.token_hex(4)}"
    return name, await stack.add_operator(name, **form)


class Visitor:
    """Someone at the console's door, with cookies but no browser."""

    def __init__(self, stack):
        self.http = stack.client()
        self.http.headers["Accept-Language"] = "en"

    async def try_password(self, name, password=PASSWORD, next=""):
        await self.http.get("/console/sign-in")
        form = {"name": name, "password": password, "token": self.http.cookies["prosa_form"]}
        return await self.http.post("/console/sign-in", params={"next": next}, data=form)

    @classmethod
    async def signed_in(cls, stack, name):
        visitor = cls(stack)
        assert (await visitor.try_password(name)).status_code == 303
        return visitor

    async def page(self, path="", **query):
        return (await self.http.get(f"/console{path}", params=query)).raise_for_status().text

    async def rows(self, **query):
        return re.findall(r'id="row-([^"]+)"', await self.page(**query))

    async def row(self, session_id, **query):
        return re.search(rf'id="row-{session_id}".*?</a>', await self.page(**query), re.DOTALL)[0]

    async def is_in(self):
        return (await self.http.get("/console")).status_code == 200


class Desk:
    """A new operator, and their customers."""

    async def open(self, office):
        self.office = office
        self.name, self.api = await new_operator(office)
        self.visitor = await Visitor.signed_in(office, self.name)
        return self

    async def waiting(self, context="loja"):
        return await Customer.at("HANDOFF_PENDING", self.office, context, phone=new_phone(), name="Cliente")

    async def owned(self):
        customer = await self.waiting()
        await self.api.post(f"{customer.url}/takeover")
        await customer.say("Alô?")
        return customer

    async def on_whatsapp(self):
        customer = self.office.meta.customer(name=f"Zap {self.name}")
        await customer.say("quero falar com um atendente")
        [id] = await eventually(lambda: self.visitor.rows(q=self.name))
        await self.api.post(f"/api/sessions/{id}/takeover")
        return customer, f"/console/sessions/{id}"


async def sign_in(page, url, name):
    await page.goto(url)
    await page.fill("[name=name]", name)
    await page.fill("[name=password]", PASSWORD)
    await page.keyboard.press("Enter")
    await page.wait_for_url(url)


def path_of(customer):
    return f"/console/sessions/{customer.answer['session_id']}"


def said(page, author):
    """What the server has recorded, without what is still in the outbox."""
    return page.locator(f"#transcript [id^=message-].{author} .bubble")
