import asyncio
import time
from itertools import pairwise

import pytest

from tests.harness.pairing import Person, new_lid
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.outreach.clinic import CPF, SECOND_NUMBER, in_seconds
from tests.standins.provider import Fault

TEMPLATE = {"template": "lembrete_consulta", "params": {"hora": "14:00"}}
REMINDER = {"topic": "lembrete", "fields": {"cpf": CPF}}


async def test_outside_metas_window_the_template_stands_for_the_question(clinic):
    customer = clinic.meta.customer()
    id = await clinic.schedule("clinica", customer.phone, **TEMPLATE, **REMINDER)
    assert (await customer.hear()).body["type"] == "template"
    assert (await customer.ask("sim")).text == "Até lá!"
    session = await clinic.stack.session((await clinic.becomes(id, "sent"))["session_id"])
    assert (session["fields"], session["state"]) == ({"cpf": "01234567890", "vem": True}, "CLOSED")


async def test_the_question_follows_the_text_and_a_number_answers_it(clinic):
    customer = clinic.evolution.customer()
    await clinic.schedule("bairro", customer.phone, text="Olá, {cpf}!", **REMINDER)
    assert (await customer.hear()).text == "Olá, {cpf}!\n\nVocê confirma a consulta?\n\n1. Sim\n2. Não"
    assert (await customer.ask("1")).text == "Até lá!"


async def test_metas_window_is_judged_for_the_number_and_the_time_asked_for(clinic):
    customer = clinic.meta.customer()
    refused = await clinic.post("clinica", customer.phone)
    assert (refused.status_code, refused.json()["code"]) == (422, "window_closed")
    assert refused.json()["templates"] == [{"name": "lembrete_consulta", "params": ["hora"]}]

    await customer.ask("preciso desmarcar")
    for late in ({"send_at": in_seconds(25 * 3600)}, {"from": SECOND_NUMBER}):
        assert (await clinic.post("clinica", customer.phone, **late)).status_code == 422
    await clinic.schedule("clinica", customer.phone, **TEMPLATE, **REMINDER)
    assert (await customer.hear()).body["type"] == "template"
    assert (await customer.hear()).text == "Você confirma a consulta?"


async def test_a_context_with_no_number_sends_an_event(clinic):
    id = await clinic.schedule("central", phone := new_phone(), **REMINDER)
    session_id = (await clinic.becomes(id, "sent"))["session_id"]
    events = await clinic.crm.wait_for(session_id, "message.outbound")
    [sent] = [event["data"] for event in events if event["type"] == "message.outbound"]
    assert (sent["to"]["phone"], sent["text"]) == (phone, "Olá!\n\nVocê confirma a consulta?")
    assert (await clinic.stack.say("central", "sim", phone=phone))["session_id"] == session_id


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"phone": "5555-0101"}, "phone"),
        ({"topic": "lembrte"}, "did you mean 'lembrete'"),
        ({"template": "oi"}, "no template 'oi'"),
        ({"template": "lembrete_consulta", "params": {"dia": "x"}}, "'hora' has no value"),
        ({"topic": "lembrete", "fields": {"rg": "1"}}, "unknown field 'rg'"),
        ({"fields": {"cpf": CPF}}, "only with a topic"),
        ({"topic": "lembrete", "fields": {"cpf": "111"}}, "fields.cpf"),
        ({"send_at": "2030-01-01T09:00:00"}, "send_at: Input should have timezone"),
        ({"send_at": "9999-12-31T23:00:00-03:00"}, "five years"),
        ({"send_at": in_seconds(9000), "expires_at": in_seconds(8000)}, "after send_at"),
        ({"from": "outro"}, "no number 'outro'"),
        ({"text": None}, "either text or template"),
        ({"text": "x" * 5000}, "4096"),
        ({"sendAt": in_seconds(60)}, "sendAt"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(clinic, body, cause):
    phone = new_phone()
    response = await clinic.post("central", **{"phone": phone} | body)
    assert (response.status_code, cause in response.json()["detail"]) == (422, True), response.text
    assert await clinic.listed(phone) == []


async def test_the_routes_are_for_admins(clinic):
    for route in (
        "POST /api/outreach",
        "GET /api/outreach",
        "DELETE /api/outreach/x",
        "PUT /api/opt_outs/a/1",
    ):
        assert (await clinic.stack.bruno.request(*route.split())).status_code == 403


async def test_a_repeated_message_id_gives_the_first_answer_and_sends_once(clinic):
    customer, other = clinic.meta.customer(), clinic.meta.customer()
    request = {"message_id": "consulta-1", **TEMPLATE}
    racing = await asyncio.gather(*(clinic.post("clinica", customer.phone, **request) for _ in range(4)))
    await clinic.becomes(racing[0].json()["id"], "sent")
    later = await clinic.post("clinica", f"({customer.phone[2:4]}) {customer.phone[4:]}", **request)
    assert [(it.status_code, it.json()) for it in (*racing, later)] == [(201, racing[0].json())] * 5
    await clinic.schedule("clinica", other.phone, **request)
    await other.hear()
    assert len(customer.inbox) == 1


async def test_it_goes_on_time_and_an_earlier_one_overtakes_a_later(clinic):
    far, near = clinic.meta.customer(), clinic.meta.customer()
    waiting = await clinic.schedule("clinica", far.phone, send_at=in_seconds(90 * 86_400), **TEMPLATE)
    due = time.time() + 1
    await clinic.schedule("clinica", near.phone, send_at=in_seconds(1), **TEMPLATE)
    assert (await near.hear()).at >= due
    page = (await clinic.stack.api.get("/api/outreach", params={"status": "scheduled"})).json()
    assert waiting in [it["id"] for it in page["items"]]


async def test_of_a_cancellation_and_a_send_exactly_one_wins(clinic):
    async def race(delay):
        id = await clinic.schedule("central", new_phone())
        await asyncio.sleep(delay)
        return id, (await clinic.stack.api.delete(f"/api/outreach/{id}")).status_code

    raced = [await race(delay / 50) for delay in range(8)]
    await clinic.becomes(last := await clinic.schedule("central", new_phone()), "sent")
    for id, status in [*raced, (last, (await clinic.stack.api.delete(f"/api/outreach/{last}")).status_code)]:
        outreach = await clinic.get(id)
        assert (status, outreach["status"]) in [(200, "cancelled"), (409, "sent")]
        assert bool(outreach["session_id"]) == (status == 409)


async def test_a_key_replaces_the_message_that_had_it(clinic):
    phone = new_phone()
    for hours, key in ((5, "a"), (6, "b"), (7, "a")):
        await clinic.schedule("central", phone, send_at=in_seconds(hours * 3600), key=key)
    assert [it["status"] for it in await clinic.listed(phone)] == ["cancelled", "scheduled", "scheduled"]


async def test_it_waits_for_a_conversation_until_that_ends_or_it_expires(clinic):
    stack, phone = clinic.stack, new_phone()
    session_id = (await stack.say("central", "quero marcar uma consulta", phone=phone))["session_id"]
    patient = await clinic.schedule("central", phone)
    await clinic.becomes(await clinic.schedule("central", phone, expires_at=in_seconds(1)), "expired")
    (await stack.ana.post(f"/api/sessions/{session_id}/takeover")).raise_for_status()
    assert (await clinic.get(patient))["status"] == "scheduled"
    (await stack.ana.post(f"/api/sessions/{session_id}/close", json={})).raise_for_status()
    assert (await clinic.becomes(patient, "sent"))["session_id"] != session_id


async def test_a_session_that_awaits_nothing_gives_way(clinic):
    phone = new_phone()
    first, second = [
        (await clinic.becomes(await clinic.schedule("central", phone), "sent")) for _ in range(2)
    ]
    assert (await clinic.stack.session(first["session_id"]))["close_reason"] == "new_subject"
    assert (await clinic.stack.session(second["session_id"]))["previous_session_id"] == first["session_id"]


async def test_evolution_is_paced_and_no_reply_waits_behind_it(clinic):
    *listed, live = [clinic.evolution.customer() for _ in range(5)]
    await asyncio.gather(*(clinic.schedule("bairro", customer.phone) for customer in listed))
    replied = (await live.ask("oi")).at
    times = sorted([(await customer.hear()).at for customer in listed])
    assert replied < times[-1]
    assert sum(later - earlier for earlier, later in pairwise(times)) > 1.5


async def test_a_send_that_whatsapp_refuses_shows_as_failed(clinic):
    refused, lost = clinic.meta.customer(), clinic.meta.customer()
    refused.befall(Fault(error=131026))
    failed = await clinic.becomes(await clinic.schedule("clinica", refused.phone, **TEMPLATE), "failed")
    assert "131026" in failed["error"]
    await eventually(lambda: _is_closed(clinic, failed["session_id"]))

    await clinic.meta.reported()
    clinic.meta.reports = False
    id = await clinic.schedule("clinica", lost.phone, **TEMPLATE)
    sent, clinic.meta.reports = await lost.hear(), True
    await clinic.meta.deliver(clinic.meta.status(sent, "failed", 131050))
    await clinic.becomes(id, "failed")
    assert (await clinic.stack.api.get(f"/api/opt_outs/clinica/{lost.phone}")).status_code == 200


async def test_one_that_the_providers_outage_holds_past_its_expiry_is_not_sent(clinic):
    customer = clinic.meta.customer()
    customer.befall(*[Fault(error=2)] * 3)
    id = await clinic.schedule("clinica", customer.phone, expires_at=in_seconds(2.5), **TEMPLATE)
    await clinic.becomes(id, "expired")
    assert customer.inbox == []


async def test_nothing_goes_to_a_number_that_the_person_has_left(clinic):
    before, after = clinic.meta.customer(), clinic.meta.customer()
    await before.ask("preciso desmarcar")
    id = await clinic.schedule("clinica", before.phone, send_at=in_seconds(1.5), **TEMPLATE)
    await clinic.meta.deliver(before.becomes(after))
    assert "changed numbers" in (await clinic.becomes(id, "failed"))["error"]
    await clinic.schedule("clinica", after.phone, **TEMPLATE)
    await after.hear()
    assert len(before.inbox) == 1


async def test_a_private_context_writes_only_to_paired_users(clinic):
    joana, lid = Person(clinic.stack), new_lid()
    await joana.put()
    assert (await clinic.post("interno", joana.phone)).json()["code"] == "not_paired"
    await joana.pair("interno", wpp_lid=lid)
    await clinic.stack.say("interno", "tchau", wpp_lid=lid)
    session_id = (await clinic.becomes(await clinic.schedule("interno", joana.phone), "sent"))["session_id"]
    assert (await clinic.stack.say("interno", "oi", wpp_lid=lid))["session_id"] == session_id

    later = await clinic.schedule("interno", joana.phone, send_at=in_seconds(1))
    await joana.put(active=False)
    assert "paired" in (await clinic.becomes(later, "failed"))["error"]


async def test_an_operator_starts_a_conversation_and_owns_it(clinic):
    stack, customer = clinic.stack, clinic.evolution.customer()
    request = {"id_context": "bairro", "phone": customer.phone, "text": "Bom dia!", "message_id": "m1"}
    started = [(await stack.bruno.post("/api/outreach/start", json=request)).json() for _ in range(2)]
    assert started[0] == started[1]
    session = await stack.session(id := started[0]["session_id"])
    assert (session["state"], session["owner"], (await customer.hear()).text) == (
        "HUMAN",
        "bruno",
        "Bom dia!",
    )
    taken = await stack.ana.post("/api/outreach/start", json=request)
    assert (taken.status_code, taken.json()["owner"]) == (409, "bruno")

    await customer.say("Bom dia, Bruno")
    await eventually(lambda: _has(clinic, id, ["Bom dia!", "Bom dia, Bruno"]))
    (await stack.bruno.post(f"/api/sessions/{id}/close", json={})).raise_for_status()
    again = {"id_context": "bairro", "session_id": id, "text": "Mais uma coisa."}
    assert (await stack.ana.post("/api/outreach/start", json=again)).json()["session_id"] != id
    assert (await customer.hear()).text == "Mais uma coisa."


async def _is_closed(clinic, session_id):
    return (await clinic.stack.session(session_id))["closed_at"]


async def _has(clinic, session_id, texts):
    return await clinic.texts(session_id) == texts


async def test_an_operator_who_starts_with_someone_talking_to_the_bot_steps_in(clinic):
    id = (await clinic.stack.say("central", "oi", phone=(phone := new_phone())))["session_id"]
    request = {"id_context": "central", "phone": phone, "text": "Aqui é a Ana."}
    assert (await clinic.stack.ana.post("/api/outreach/start", json=request)).json() == {"session_id": id}
    assert ((await clinic.stack.session(id))["owner"], (await clinic.texts(id))[-1]) == (
        "ana",
        "Aqui é a Ana.",
    )
