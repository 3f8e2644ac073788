"""The conversations. Each waits for the reply that it is owed, so a lost one stalls it."""

import asyncio
import random
import time

from tests.chaos.booking import books
from tests.chaos.callers import Caller, Visitor
from tests.chaos.files import attaches
from tests.chaos.outreach import reminded
from tests.chaos.people import Person, Stalled
from tests.chaos.world import OPERATORS, RENOTIFY, SECRET
from tests.harness.pairing import code_in, other_than

TOPIC, POINTS, QUEUED = "o wifi vive caindo", "Quantos pontos de rede?", "Já chamei alguém"
QUESTION, BONUS = "Qual é a garantia?", "Qual é o bônus da diretoria?"
ASK_EMAIL, MAILED, WELCOME, WRONG = (
    "e-mail cadastrado",
    "código de 6 dígitos",
    "acesso confirmado",
    "não confere",
)
# What the gate says when Redis was away, or a limit is reached.
AWAY, FORGOTTEN, TOO_SOON = "Não consigo confirmar", "não vale aqui", "Ainda não posso"


async def lead(person):
    """Fills in the form, with a question on the way, and is left waiting."""
    points = person.rng.randrange(2, 90)
    person.be_known_to_the_crm()
    await person.ask(TOPIC, POINTS)
    await person.ask(QUESTION, "12 meses")
    await person.ask(str(points), "Para quando?")
    await person.ask("Urgente", "E o seu e-mail?")
    await person.ask(person.email, "Está tudo certo?")
    await person.ask("sim", "Já passei seu pedido")
    person.record.fields = {"pontos": points, "prazo": "Urgente", "email": person.email}


async def hasty(person):
    """Writes three lines at once, whose webhooks overtake each other, and then waits for a person."""
    lines = list(enumerate(["oi", "bom dia", TOPIC], int(time.time()) - 3))
    person.rng.shuffle(lines)
    await asyncio.gather(*(person.say(text, at=at) for at, text in lines))
    await person.hear(POINTS)
    await person.ask("quero falar com um atendente", QUEUED, "chamei alguém", "Recebi sua mensagem")
    await person.ask("alguém aí?", "Recebi sua mensagem")


async def served(person):
    """Operators race for them. The winner answers and transfers, the heir closes, and they come back."""
    person.be_known_to_the_crm()
    await person.ask("quero falar com um atendente", QUEUED)
    session = await person.session_id()
    owner = await _race(person, session)
    await asyncio.gather(*(_reply(person, operator, session, "Olá") for operator in OPERATORS))
    await person.hear(f"Olá de {owner}")
    await person.say("preciso de um orçamento")
    heir = person.rng.choice([name for name in OPERATORS if name != owner])
    await person.command(owner, session, "transfer", to=heir)
    await asyncio.gather(*(_reply(person, operator, session, "Segue") for operator in (owner, heir)))
    await person.hear(f"Segue de {heir}")
    await person.command(heir, session, "close")
    await person.ask(TOPIC, POINTS)


async def interrupted(person):
    """Operators step in while the bot, and the model, are answering."""
    await person.ask(TOPIC, POINTS)
    session = await person.session_id()

    async def chatter():
        for text in (QUESTION, "12", "aquele negócio que pisca não colabora"):
            await person.say(text)
            await person.think()

    async def step_in():
        await asyncio.sleep(person.rng.uniform(0, 1))
        return await _race(person, session)

    _, owner = await asyncio.gather(chatter(), step_in())
    await person.say("ainda estou aqui")
    await _reply(person, owner, session, "Olá")
    await person.hear(f"Olá de {owner}")


async def assigned(person):
    """Waits for a team that assigns. Someone else may race it, and the member may let them wait."""
    # An assignment cancels the bot's answer, if that has not gone yet.
    await person.say(text := "quero falar com um atendente")
    await person.find_in_history(text)
    url = f"/api/sessions/{await person.session_id()}"
    if person.rng.random() < 0.25:
        await person.request("ana", "POST", f"{url}/takeover")
    await asyncio.sleep(person.rng.choice([0, 0, RENOTIFY + 2]))
    while (session := (await person.request("admin", "GET", url)).json())["state"] != "CLOSED":
        if session["owner"]:
            await person.request(session["owner"], "POST", f"{url}/close")
        person.crowd.keep_waiting("nobody was assigned")
        await asyncio.sleep(0.5)


async def fickle(person):
    """Goes through three sessions: out of scope, a new subject, and a goodbye."""
    await person.ask("tem vaga de emprego?", "não conseguimos ajudar")
    await person.ask(TOPIC, POINTS)
    if await person.ask("quero instalar câmeras na loja", "deixar este pedido", "Quantas") != "Quantas":
        await person.ask("sim", "Quantas câmeras?")
    if await person.ask("tchau", "Até mais", "?") != "Até mais":
        await person.ask("sim", "Até mais")


async def absent(person):
    """Leaves the form half done, until the idle timer closes it."""
    await person.ask(TOPIC, POINTS)
    await person.hear("vou encerrar")
    await person.ask("oi", "Olá")


async def member(person):
    """Pairs, is answered, loses access, and asks again."""
    await person.enrol()
    await person.ask(BONUS, ASK_EMAIL, AWAY, gate=True)
    while (heard := await _try_to_pair(person)) != WELCOME:
        if heard == TOO_SOON:
            return
    await person.hear(SECRET)
    await person.ask(again := f"Pode repetir: {BONUS}", SECRET)
    # What was heard may be a repeat of the first answer, and the gate would stop a line that still waited.
    await person.find_in_history(again)
    await person.enrol(active=False)
    person.record.revoked = time.time()
    await person.ask(f"{BONUS} Sou {person.name}", ASK_EMAIL, AWAY, gate=True)


async def stranger(person):
    """Has a user's address, or their phone under another id, but not their mailbox."""
    has_phone = person.rng.random() < 0.5
    await person.enrol(**({"phone": f"+{person.handset.phone}"} if has_phone else {}))
    since, heard = (
        time.time(),
        await person.ask(f"{BONUS} Sou {person.name}", MAILED, ASK_EMAIL, AWAY, gate=True),
    )
    if heard != MAILED:
        heard = await person.ask(person.email, MAILED, AWAY, TOO_SOON, gate=True)
    if heard == MAILED and (code := await _code(person, since)):
        for n in (1, 2):
            await person.ask(other_than(code, n), WRONG, AWAY, FORGOTTEN, gate=True)


async def _try_to_pair(person):
    since = time.time()
    heard = await person.ask(person.email, MAILED, AWAY, TOO_SOON, gate=True)
    if heard != MAILED or not (code := await _code(person, since)):
        return heard
    person.record.typed_code = person.record.typed_code or time.time()
    return await person.ask(f"código: {code[:3]} {code[3:]}", WELCOME, WRONG, AWAY, FORGOTTEN, gate=True)


async def _code(person, since):
    """The next code in their mailbox. None if Redis has been killed, which ends a challenge."""
    record = person.record
    while True:
        mails = await person.world.stack.mailbox.mails_to(person.email)
        if fresh := [code for code in map(code_in, mails) if code not in record.codes]:
            record.codes += fresh
            return fresh[-1]
        if any((it.target, it.mode) == ("redis", "kill") and it.end > since for it in person.crowd.faults):
            return None
        person.crowd.keep_waiting("no code was mailed")
        await asyncio.sleep(0.5)


async def _race(person, session):
    won = await asyncio.gather(*(person.command(name, session, "takeover") for name in OPERATORS))
    if not any(won):
        raise Stalled("nobody won the takeover")
    return OPERATORS[won.index(True)]


async def _reply(person, operator, session, word):
    await person.command(operator, session, "messages", text=f"{word} de {operator}", message_id=word)


_WHATSAPP = ("meta", "evolution")
# Each script with its context, and the channels that it is played on.
PARTS = [
    (script, context.format(channel), channel)
    for script, context, channels in (
        *((script, "vendas", _WHATSAPP) for script in (lead, hasty, served, interrupted, fickle)),
        (absent, "apressado", _WHATSAPP),
        (member, "interno", _WHATSAPP),
        (stranger, "interno", _WHATSAPP),
        (reminded, "avisos_{}", _WHATSAPP),
        (books, "agenda", _WHATSAPP),
        (books, "agenda_sem_chave", _WHATSAPP),
        (assigned, "mesa", _WHATSAPP),
        (attaches, "exames", (*_WHATSAPP, "api", "web")),
    )
    for channel in channels
]


async def converse(crowd, seed, count, span):
    """Every part in turn, starting at random times within `span` seconds."""

    async def live(number):
        rng, (script, context, channel) = random.Random(f"person {seed} {number}"), PARTS[number % len(PARTS)]
        kind = {"api": Caller, "web": Visitor}.get(channel, Person)
        person = kind(crowd, rng, number, script.__name__, channel, context)
        await asyncio.sleep(rng.uniform(0, span))
        try:
            await script(person)
        except Stalled as error:
            person.record.stalled = str(error)

    await asyncio.gather(*map(live, range(count)))
    await crowd.finish_errands()
