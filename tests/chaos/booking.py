"""Bookings: a script that makes one in an unreliable system, and the rule that it is made once.

The checker imports this, so it imports nothing of the product.
"""

TITLE = "A confirmation books once, and the customer hears the truth or a person is called"
BOOKED, TAKEN, CALLED, WORKING = "Marcado! Protocolo", "ocupado", "hamei alguém", "ainda estou verificando"
# What the system does with each try at a booking, until it simply works.
_TRIES = ([], [], ["hang up"], ["hang up"] * 3, ["fail after"], [500], [429], [409], ["hang up", 409])
# The last passes the playbook's time-out.
_DELAYS = (0, 0, 0, 0.5, 1.5, 3)


async def books(person):
    """Goes as far as the system lets them. Once they have confirmed, it is slow, refuses or hangs up."""
    person.record.cpf = cpf = person.world.new_cpf()
    await person.ask("quero marcar uma consulta", "CPF")
    for text, question in ((cpf, "Para que dia"), ("amanhã", "Qual horário"), ("10:00", "Está tudo certo?")):
        if await person.ask(text, question, CALLED) == CALLED:
            return
    manner = person.world.agenda.manners[cpf]
    manner.bookings, manner.delay = list(person.rng.choice(_TRIES)), person.rng.choice(_DELAYS)
    await person.ask("sim", BOOKED, TAKEN, CALLED)


def books_once(evidence, case):
    if not case.person.get("cpf") or not case.sessions:
        return
    made = [it for it in evidence["bookings"] if it["cpf"] == case.person["cpf"]]
    said = "\n".join(message["text"] for message in case.outgoing)
    is_doubted = any(message["call"] and message["call"]["may_be_done"] for message in case.messages)
    is_waiting = case.sessions[-1]["state"] == "HANDOFF_PENDING"
    if len(made) > sum(line["text"] == "sim" for line in case.lines):
        yield f"has {len(made)} bookings"
    elif BOOKED in said and not (made and f"{BOOKED} {made[0]['id']}." in said):
        yield f"was told of a booking that is not theirs: they have {made}"
    elif made and BOOKED not in said and not (is_waiting and is_doubted and TAKEN not in said):
        yield "has a booking, and neither they nor an operator was told that they may"
    elif not (made or TAKEN in said or is_waiting):
        yield "has no booking, and was neither told so nor handed off"
