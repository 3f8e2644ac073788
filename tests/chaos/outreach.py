"""Scheduled messages: a script that asks for them, and the rule that each goes once or is reported.

The checker imports this, so it imports nothing of the product.
"""

import asyncio
import time
from datetime import UTC, datetime

NOTICE = "Aviso"
TITLE = "A scheduled message goes once, on time, or is reported"


def playbooks(body):
    """A context for each provider, since a message goes by its context's first number."""
    return {
        f"avisos_{it}.yaml": f"id: avisos_{it}\nchannels: {{{it}: avisos_{it}}}\ntimers: {{burst: 0}}\n{body}"
        for it in ("meta", "evolution")
    }


async def reminded(person):
    """Is sent one notice that is being cancelled, one that soon expires, and then a question to answer."""
    # On Meta this opens the window, and the session closes at once.
    await person.ask("vaga de emprego", "")
    racing = await _schedule(person, "cancelado", after=1)
    await _schedule(person, "urgente", after=1, lasts=2)
    await asyncio.sleep(person.rng.uniform(0.5, 1.5))
    racing["cancel"] = (await person.request("admin", "DELETE", f"/api/outreach/{racing['id']}")).status_code
    for asked in person.record.outreach:
        while await _status(person, asked) == "scheduled":
            person.crowd.keep_waiting(f"{asked['text']!r} stayed scheduled")
            await asyncio.sleep(0.5)
    await _schedule(person, "com pergunta", after=person.rng.uniform(0, 2), topic="cameras")
    await person.hear("Quantas câmeras?")
    await person.ask("4", "E o seu e-mail?")


async def _schedule(person, name, *, after, lasts=None, topic=None):
    """The request is repeated until it is answered, and then once more."""
    asked = {"text": f"{NOTICE} {name}.", "send_at": time.time() + after, "cancel": None}
    asked["expires_at"] = asked["send_at"] + (lasts or 86_400)
    body = {name: datetime.fromtimestamp(asked[name], UTC).isoformat() for name in ("send_at", "expires_at")}
    body |= {"id_context": person.record.context, "phone": person.handset.phone, "message_id": name}
    body |= {"text": asked["text"], "topic": topic}
    answers = [(await person.request("admin", "POST", "/api/outreach", json=body)).json() for _ in range(2)]
    person.record.outreach.append(asked := asked | {"id": answers[0].get("id"), "answers": answers})
    return asked


async def _status(person, asked):
    return (await person.request("admin", "GET", f"/api/outreach/{asked['id']}")).json().get("status")


def is_notice(message):
    return message["text"].startswith(NOTICE)


def goes_once(evidence, case):
    """Whether a message that was stored reaches the provider, and how often, is for the rules about sends."""
    stored = {it["id"]: it for it in evidence["outreach"]}
    for asked in case.person.get("outreach", []):
        text, (first, repeat) = asked["text"], asked["answers"]
        messages = [message for message in case.messages if message["text"].startswith(text)]
        sends = [send for send in case.sends if send["text"].startswith(text)]
        if first != repeat or asked["id"] not in stored:
            yield f"{text!r} was answered {first} and {repeat}, and is not listed once"
            continue
        status = stored[asked["id"]]["status"]
        may_expire = asked["expires_at"] < asked["send_at"] + 60
        owed = {200: ["cancelled"], 409: ["sent"]}.get(asked["cancel"], ["sent", *["expired"] * may_expire])
        if status not in owed:
            yield f"{text!r} is {status}, and not {' or '.join(owed)}"
        if len(messages) > 1 or (status == "sent" and not (messages and sends)):
            yield f"{text!r} is {status}, with {len(messages)} messages and {len(sends)} sends"
        if sends and status in ("cancelled", "expired"):
            yield f"{text!r} is {status}, but was sent"
        if any(not asked["send_at"] - 0.01 <= message["at"] < asked["expires_at"] for message in messages):
            yield f"{text!r} went outside its time"
