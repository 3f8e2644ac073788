"""Reminders, nudges and the survey, in a running system."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.harness.stack import new_phone
from tests.harness.waiting import eventually

ZONE = ZoneInfo("America/Sao_Paulo")


async def book(say, at):
    for text in ("quero marcar uma consulta", f"{at:%d/%m/%Y}", f"{at:%H:%M}"):
        await say(text)
    return await say("sim")


async def statuses(clinic, phone, *wanted):
    async def reached():
        listed = await clinic.listed(phone)
        assert [it["status"] for it in listed] == list(wanted)
        return listed

    return await eventually(reached)


async def test_a_booking_sets_moves_and_cancels_its_reminder(clinic):
    customer = clinic.meta.customer()
    at = datetime.now(ZONE).replace(hour=14, minute=0, second=0, microsecond=0) + timedelta(days=9)
    await book(customer.ask, at)
    [first] = await statuses(clinic, customer.phone, "scheduled")
    assert (datetime.fromisoformat(first["send_at"]), first["params"]) == (
        at - timedelta(days=1),
        {"hora": "14:00"},
    )
    await book(customer.ask, at + timedelta(days=1))
    await statuses(clinic, customer.phone, "cancelled", "scheduled")
    await customer.ask("preciso desmarcar")
    await statuses(clinic, customer.phone, "cancelled", "cancelled")


async def test_a_reminder_opens_its_topic_with_the_bookings_values(clinic):
    customer, at = clinic.evolution.customer(), datetime.now(ZONE) + timedelta(hours=23)
    await book(customer.ask, at)
    assert (await customer.hear()).text.startswith(f"Sua consulta é às {at:%H:%M}. Confirma?")
    [sent] = await statuses(clinic, customer.phone, "sent")
    assert (await clinic.stack.session(sent["session_id"]))["fields"]["dia"] == f"{at:%Y-%m-%d}"


async def test_a_reminder_waits_for_the_morning_and_a_programs_message_does_not(clinic):
    phone, now = new_phone(), datetime.now(UTC)
    await book(lambda text: clinic.stack.say("noite", text, phone=phone), now + timedelta(hours=24))
    [waiting] = await statuses(clinic, phone, "scheduled")
    assert datetime.fromisoformat(waiting["send_at"]) > now + timedelta(hours=1)
    await clinic.becomes(await clinic.schedule("noite", phone), "sent")


async def test_each_nudge_goes_once_and_the_question_still_stands(clinic):
    customer = clinic.meta.customer("atenta")
    await customer.ask("quero marcar uma consulta")
    assert [(await customer.hear()).text for _ in range(2)] == ["Ainda está por aí?", "É só continuar."]
    assert (await customer.ask("amanhã")).text == "Qual horário?"


async def test_someone_who_opted_out_is_answered_but_neither_nudged_nor_surveyed(clinic):
    stack, silent, other = clinic.stack, new_phone(), clinic.meta.customer("atenta")
    await stack.api.put(f"/api/opt_outs/atenta/{silent}")
    assert (await stack.say("atenta", "preciso desmarcar", phone=silent))["reply"].endswith("Desmarcado.")
    id = (await stack.say("atenta", "quero marcar uma consulta", phone=silent))["session_id"]
    await other.ask("quero marcar uma consulta")
    assert [await other.hear(), await other.hear()]
    assert len(await clinic.texts(id)) == 2


async def test_the_survey_follows_the_bots_close_and_a_tap_rates_that_session(clinic):
    customer = clinic.meta.customer("atenta")
    await customer.ask("preciso desmarcar")
    survey = await customer.hear()
    assert survey.text == "De 1 a 5, como foi?"
    await clinic.meta.deliver(customer.tap(survey, 3))
    assert (await customer.hear()).text == "Obrigado pela avaliação!"
    page = (await clinic.stack.api.get("/api/sessions", params={"limit": 1000})).json()["items"]
    [session] = [it for it in page if it["contact"]["phone"] == f"+{customer.phone}"]
    assert session["rating"] == 4


async def test_the_survey_follows_an_owners_close_and_takes_one_answer(clinic):
    stack, phone = clinic.stack, new_phone()
    id = (await stack.say("atenta", "quero falar com um atendente", phone=phone))["session_id"]
    for action in ("takeover", "close"):
        (await stack.ana.post(f"/api/sessions/{id}/{action}", json={})).raise_for_status()
    assert (await clinic.texts(id))[-1] == "De 1 a 5, como foi?"
    assert (await stack.say("atenta", "nota cinco", phone=phone))["session_id"] == id
    assert (await stack.session(id))["rating"] == 5
    assert (await stack.say("atenta", "3", phone=phone))["session_id"] != id


async def test_any_other_answer_to_the_survey_opens_a_session(clinic):
    closed = await clinic.stack.say("atenta", "preciso desmarcar", phone=(phone := new_phone()))
    assert closed["reply"].endswith("Desmarcado.\n\nDe 1 a 5, como foi?")
    assert (await clinic.stack.say("atenta", "quero marcar uma consulta", phone=phone))["asking"] == "dia"
