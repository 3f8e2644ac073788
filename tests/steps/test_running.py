"""Steps on a running Prosa, through the talking API."""

import asyncio

import psutil
import pytest

from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.standins.agenda import BILL, Manner, new_cpf


class Patient:
    def __init__(self, stack, context):
        self.stack, self.context, self.phone, self.cpf = stack, context, new_phone(), new_cpf()

    async def say(self, *texts):
        for text in texts:
            self.last = await self.stack.say(self.context, text, phone=self.phone)
        return self.last

    async def reach_the_summary(self):
        answer = await self.say("quero marcar uma consulta", self.cpf, "amanhã", "14:00")
        assert answer["state"] == "CONFIRM"
        return self

    async def session(self):
        return await self.stack.session(self.last["session_id"])

    async def calls(self):
        return [it["call"] for it in await self.stack.messages(self.last["session_id"]) if it.get("call")]


async def use(stack, what, person=None):
    person = person or Patient(stack, "tools")
    await person.say("usar as ferramentas", what)
    return person


async def alerts(stack):
    return (await stack.api.get("/api/admin/alerts")).text


async def test_a_refused_booking_is_tried_again_under_a_new_key(stack, agenda):
    patient = await Patient(stack, "plain").reach_the_summary()
    agenda.manners[patient.cpf] = Manner([409])
    assert (await patient.say("sim"))["reply"].startswith("Esse horário acabou de ser ocupado.")
    answer = await patient.say("amanhã", "09:00", "sim")
    [booking] = agenda.booked(patient.cpf)
    assert (answer["reply"], answer["state"]) == (f"Marcado! Protocolo {booking['id']}.", "CLOSED")
    assert len({seen.headers["Idempotency-Key"] for seen in agenda.asked_to_book(patient.cpf)}) == 2
    session = await patient.session()
    assert session["results"]["consulta"] == {"id": booking["id"]}
    assert agenda.token not in f"{session}{await patient.calls()}{stack.logs}"
    assert patient.cpf not in stack.logs


async def test_a_write_in_doubt_is_repeated_under_its_key_where_that_is_harmless(stack, agenda):
    patient = await Patient(stack, "keyed").reach_the_summary()
    agenda.manners[patient.cpf] = Manner(["hang up", "fail after"])
    assert (await patient.say("sim"))["reply"].startswith("Marcado!")
    keys = [seen.headers["Idempotency-Key"] for seen in agenda.asked_to_book(patient.cpf)]
    assert (len(keys), len(set(keys)), len(agenda.booked(patient.cpf))) == (3, 1, 1)


@pytest.mark.parametrize(
    ("context", "ways", "tries", "may_be_done"),
    [
        ("plain", ["hang up"], 1, True),
        ("plain", ["fail after"], 1, True),
        ("plain", [429, 429, 429], 3, False),
        ("keyed", ["hang up", 409, 409], 3, True),
    ],
)
async def test_a_failed_write_calls_a_person_and_says_what_is_known(
    stack, agenda, context, ways, tries, may_be_done
):
    patient = await Patient(stack, context).reach_the_summary()
    agenda.manners[patient.cpf] = Manner(ways)
    answer = await patient.say("sim")
    assert ("Não consegui confirmar" in answer["reply"]) is may_be_done
    assert (await patient.session())["handoff_reason"] == "call_failed"
    assert len(agenda.asked_to_book(patient.cpf)) == tries
    assert (await patient.calls())[-1]["may_be_done"] is may_be_done
    assert f"In {context}, the step consulta (agenda) failed" in await alerts(stack)


async def test_a_takeover_during_a_write_is_at_once_and_the_operator_gets_the_result(stack, agenda):
    patient = await Patient(stack, "plain").reach_the_summary()
    manner = agenda.manners[patient.cpf] = Manner(["hold"])
    waiting = asyncio.create_task(patient.say("sim"))
    await eventually(lambda: agenda.booked(patient.cpf))
    (await stack.ana.post(f"/api/sessions/{patient.last['session_id']}/takeover")).raise_for_status()
    await waiting
    manner.until.set()

    async def has_the_result():
        return "consulta" in (await patient.session())["results"]

    await eventually(has_the_result)
    assert "Marcado" not in str(await stack.messages(patient.last["session_id"]))


async def test_functions_get_the_values_and_a_key(stack):
    person = await use(stack, "echo")
    results = (await person.session())["results"]
    assert results["echo"].pop("key")
    assert results == {"echo": {"said": "echo", "phone": person.phone}, "later": "async"}


async def test_a_function_that_raises_runs_once_and_is_reported_without_the_customers_words(stack):
    person = await use(stack, "segredo")
    assert (await person.session())["handoff_reason"] == "call_failed"
    assert len((stack.folder / "playbooks" / "raised.log").read_text().splitlines()) == 1
    assert "it raised KeyError at steps.py:15" in await alerts(stack)
    assert "segredo" not in stack.logs


async def test_a_function_that_never_returns_is_stopped_and_holds_up_nobody(stack):
    stuck, pid = asyncio.create_task(use(stack, "spins")), stack.folder / "playbooks" / "spins.pid"
    await eventually(pid.exists)
    assert (await use(stack, "echo")).last["state"] == "CLOSED"
    assert (await (await stuck).session())["handoff_reason"] == "call_failed"
    await eventually(lambda: not psutil.pid_exists(int(pid.read_text())))


async def test_files_come_from_a_system_and_from_beside_the_playbook(stack):
    person = await use(stack, "fatura")
    sent = [it for it in await stack.messages(person.last["session_id"]) if it["media"]]
    assert [it["media"]["filename"] for it in sent] == ["maio.pdf", "manual.txt"]
    session = f"/api/sessions/{person.last['session_id']}"
    copies = [(await stack.api.get(f"{session}/messages/{it['id']}/file")).content for it in sent]
    assert copies == [BILL, b"Ligue na tomada."]


async def test_a_contact_may_repeat_a_look_up_but_not_try_a_list(stack, agenda):
    person = Patient(stack, "tools")
    states = [(await use(stack, f"busca {what}", person)).last["state"] for what in ("a", "b", "a", "c")]
    assert states == ["CLOSED", "CLOSED", "CLOSED", "HANDOFF_PENDING"]
    assert not [seen for seen in agenda.requests if seen.path.endswith("busca%20c")]
    assert (await use(stack, "busca c")).last["state"] == "CLOSED"
