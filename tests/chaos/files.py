"""Files: a script that sends one by any channel, and the rules for files and for answers over HTTP.

The checker imports this, so it imports nothing of the product.
"""

PLAYBOOK = """
access: public
topics:
  - id: exame
    title: Exame
    examples: [quero fazer um exame]
    questions:
      - {id: pedido, label: Pedido, ask: "Mande uma foto do pedido.", type: file}
      - {id: turno, label: Turno, ask: "Em que turno?", type: choice, options: [Manhã, Tarde]}
"""


async def attaches(person):
    """Fills in a form that asks for a photo, and is left waiting."""
    person.record.file = f"JPEG of {person.name}"
    await person.ask("quero fazer um exame", "foto do pedido")
    await person.ask("segue o pedido", "Em que turno?", file=person.record.file.encode())
    await person.ask("Tarde", "Está tudo certo?")
    await person.ask("sim", "Já passei seu pedido")
    person.record.fields = {"turno": "Tarde"}


def file_is_kept(evidence, case):
    kept = [message["file"] for message in case.messages if message["media"]]
    if kept != [sent for sent in [case.person.get("file")] if sent]:
        yield f"sent {case.person.get('file')!r}, and an operator opens {kept}"


def answer_is_the_stored_one(evidence, case):
    """Over HTTP nothing is sent: each request, however often repeated, is answered with its turn's reply."""
    if not case.is_on_whatsapp:
        stored = [message["text"] for message in case.messages if message["author"] == "bot"]
        if (heard := [line.get("reply") for line in case.lines]) != stored:
            yield f"was answered {heard}, and the transcript has {stored}"
