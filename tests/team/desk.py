"""A business with teams. Each test that assigns has a context and operators of its own."""

from datetime import datetime

from tests.conversation.shop import FORM
from tests.harness.waiting import eventually
from tests.standins.meta import ACCOUNT

TIMES = ("at", "handoff_at", "closed_at")
CLINIC = """
access: public
collect:
  - {id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}
  - {id: email, label: E-mail, ask: "E o seu e-mail?", type: email}
topics:
  - id: boleto
    title: Segunda via
    examples: [preciso da segunda via do boleto]
    team: financeiro
    questions: [{id: pago, label: Pago, ask: "Já pagou?", type: boolean}]
  - id: pesquisa
    title: Retorno
    hidden: true
    questions:
      - {id: dias, label: Dias, ask: "Em quantos dias?", type: integer}
      - {id: turno, label: Turno, ask: "Em que turno?", type: choice, options: [Manhã, Tarde]}
  - id: horario
    title: Horário
    examples: [informar o horário de funcionamento]
    questions: [{say: "Abrimos às 8h.", end: close}]
teams:
  recepcao: {title: Recepção, members: [bruno], notify: [recepcao@clinica.example]}
  financeiro: {members: [carla]}
handoff: {team: recepcao}
canned: [{title: Olá, text: "Olá, {nome}! Aqui é {atendente}."}]
"""


def assigning(id, members, more=""):
    team = f"teams: {{mesa: {{members: [{members}], assign: auto}}}}\nhandoff: {{team: mesa}}"
    return {f"{id}.yaml": f"id: {id}{FORM}{team}\n{more}"}


PLAYBOOKS = {
    "clinica.yaml": f"id: clinica{CLINIC}",
    "contas.yaml": f"id: contas{CLINIC}",
    "loja.yaml": f"id: loja{FORM}",
    "zap.yaml": f"id: zap{FORM}channels: {{meta: '{ACCOUNT}'}}\ntimers: {{burst: 0}}",
    "ti.yaml": "id: ti\naccess: members",
    "rh.yaml": "id: rh\naccess: listed\nknowledge: [bonus.md]",
    "bonus.md": "## Qual é o bônus da diretoria?\n\nO bônus da diretoria é de 777 mil.\n",
    **assigning("justa", "jo, ju"),
    **assigning("ligeira", "lia, leo", "timers: {unanswered: 0.5}"),
    **assigning("saida", "sai, sue"),
}


async def hire(stack, name, **form):
    return await stack.add_operator(name, password=None, email=f"{name}@desk.example", **form)


async def available(operator, capacity=5):
    response = await operator.put("/api/me/availability", json={"available": True, "capacity": capacity})
    return response.raise_for_status().json()


async def listed(client, **query):
    page = (await client.get("/api/sessions", params=query)).raise_for_status().json()
    return [session["id"] for session in page["items"]]


async def trail(stack, session_id):
    entries = (await stack.api.get(f"/api/sessions/{session_id}/audit")).json()["items"]
    return [(entry["operator"], entry["action"], entry["detail"]) for entry in entries]


async def mail_about(stack, address, session_id, subject=""):
    async def found():
        mails = await stack.mailbox.mails_to(address)
        return [mail for mail in mails if session_id in mail.text and subject in mail.subject]

    return (await eventually(found, every=0.1))[0]


async def audited(stack, context):
    """The context's sessions, as the rules of assignment take them."""

    def timed(record):
        times = {
            key: at and datetime.fromisoformat(at).timestamp() for key, at in record.items() if key in TIMES
        }
        return record | times

    sessions = (await stack.api.get("/api/sessions", params={"id_context": context})).json()["items"]
    for session in sessions:
        session["audit"] = list(
            map(timed, (await stack.api.get(f"/api/sessions/{session['id']}/audit")).json()["items"])
        )
    return list(map(timed, sessions))


def refusal(response):
    return response.status_code, response.json()["code"]
