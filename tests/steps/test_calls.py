"""What each answer of a system comes to, and what a crash leaves behind."""

import asyncio
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from activities.adapters.keyring import Keyring
from activities.adapters.media import MediaStore
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.steps import systems
from activities.adapters.steps.functions import Functions
from activities.adapters.steps.outcomes import CallFailed
from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import Table
from activities.config import Config
from activities.services.steps.calls import Calls
from domain.conversation.jobs import MakeCall
from domain.errors import Unavailable
from domain.messages import MessageId
from domain.playbook.systems import System
from domain.session import ConversationId
from domain.steps.calls import Call
from starters.dev.process import HOST, free_port
from starters.doctor.systems import systems as check_systems
from starters.wiring import Services
from tests.harness.waiting import eventually
from tests.standins.agenda import Manner, booking_playbook, new_cpf

CONVERSATION = ConversationId(context="plain", contact="someone")


async def post(agenda, path, **system):
    keys = {"url": f"{agenda.url}/plain", "headers": {"Authorization": f"Bearer {agenda.token}"}}
    call = Call(step="x", number=1, kind="http", method="POST", text=path)
    return await systems.request(System(**keys | system), call, "key")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("/answer/200?body=[1]", [1]),
        ("/answer/200?body=%EF%BB%BF%22%C3%A9%22", "é"),
        ("/answer/201", True),
        ("/answer/204", True),
        *((f"/answer/{status}?body=[1]", None) for status in (404, 409, 410, 422)),
    ],
)
async def test_an_answer_is_its_json_or_true_or_a_no(agenda, path, value):
    answered = await post(agenda, path)
    assert (answered.value, answered.is_refusal) == (value, value is None)


@pytest.mark.parametrize(
    ("path", "cause", "may_be_done"),
    [
        ("/answer/400", "HTTP 400", False),
        ("/answer/502", "HTTP 502", True),
        ("/answer/302", "HTTP 302", True),
        ("/answer/200?body=OK", "not JSON", True),
        ("/answer/200?body=NaN", "not JSON", True),
        ("/answer/200?body=1&times=65537", "larger than 64 KB", True),
        (f"/answer/200?body={'[' * 40}{']' * 40}", "levels deep", True),
    ],
)
async def test_anything_else_fails_and_no_redirect_is_followed(agenda, path, cause, may_be_done):
    before = len(agenda.requests)
    with pytest.raises(CallFailed) as raised:
        await post(agenda, path)
    assert cause in raised.value.cause
    assert (raised.value.may_be_done, len(agenda.requests) - before) == (may_be_done, 1)


async def test_a_system_that_is_down_has_done_nothing(agenda):
    with pytest.raises(CallFailed) as raised:
        await post(agenda, "/x", url=f"http://{HOST}:{free_port()}")
    assert (raised.value.cause, raised.value.may_be_done) == ("it could not be reached", False)


async def test_dots_do_not_lead_out_of_a_path(agenda):
    before = len(agenda.requests)
    assert (await post(agenda, "/pacientes/../livres")).is_refusal
    assert len(agenda.requests) == before


@pytest.mark.parametrize(
    "address",
    ["http://127.0.0.1:10/a", "https://127.0.0.1:9/a", "http://127.0.0.1:9@127.0.0.2/a", "http://["],
)
def test_a_files_address_must_be_on_a_system(address):
    system = System(url="http://127.0.0.1:9/api")
    assert systems.system_at("http://127.0.0.1:9/a.pdf", [system]) is system
    assert systems.system_at(address, [system]) is None


async def test_an_edited_function_takes_effect_at_the_next_call(tmp_path):
    call, functions = Call(step="x", number=1, kind="python", target="f.py:f", data={}), Functions()
    for value in (1, 2):
        (tmp_path / "f.py").write_text(f"def f(values, key): return {value}")
        assert (await functions.run(tmp_path, call, "key", 20)).value == value


@pytest.fixture
async def calls(tmp_path, agenda, monkeypatch):
    for name, value in agenda.env.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "plain.yaml").write_text(booking_playbook("plain", idempotent=False, timeout=20))
    await prepare(table := open_table(f"sqlite://{tmp_path}/prosa.db"))
    adapters = (Config(), Keyring("key"), MediaStore(str(tmp_path)), Playbooks(tmp_path))
    yield Services({Table: table} | {type(it): it for it in adapters})[Calls]
    await table.close()


def booking(cpf):
    call = Call(
        step="c", number=1, kind="http", target="agenda", method="POST", text="/consultas", data={"cpf": cpf}
    )
    message = MessageId(thread="s", position=1)
    return MakeCall(at=datetime.now(UTC), session_id="s", key=cpf, call=call, message=message)


async def test_an_attempt_that_runs_again_returns_the_stored_result(calls, agenda):
    job = booking(cpf := new_cpf())
    first = await calls.attempt(CONVERSATION, job)
    assert await calls.attempt(CONVERSATION, job) == first
    assert (first.outcome, len(agenda.booked(cpf))) == ("ok", 1)


async def test_attempts_that_race_write_once(calls, agenda):
    job = booking(cpf := new_cpf())
    await asyncio.gather(*(calls.attempt(CONVERSATION, job) for _ in range(8)))
    assert len(agenda.booked(cpf)) == 1


async def test_a_write_cut_short_by_a_crash_is_not_repeated_and_may_have_been_done(calls, agenda):
    job = booking(cpf := new_cpf())
    agenda.manners[cpf] = Manner(["hold"])
    crashing = asyncio.create_task(calls.attempt(CONVERSATION, job))
    await eventually(lambda: agenda.booked(cpf))
    crashing.cancel()
    result = await calls.attempt(CONVERSATION, job)
    assert (result.outcome, result.may_be_done, len(agenda.asked_to_book(cpf))) == ("failed", True, 1)


async def test_the_doctor_names_a_system_that_cannot_be_reached_and_not_its_address(tmp_path, agenda):
    down, settings = f"http://{HOST}:{free_port()}", SimpleNamespace(playbooks=tmp_path)
    (tmp_path / "a.yaml").write_text(f"id: a\nsystems: {{agenda: {{url: '{agenda.url}'}}}}")
    assert (await check_systems(settings)).startswith("agenda (in a) answers")
    (tmp_path / "b.yaml").write_text(f"id: b\nsystems: {{erp: {{url: '{down}'}}}}")
    with pytest.raises(Unavailable, match=r"^erp \(in b\): it could not be reached") as raised:
        await check_systems(settings)
    assert down not in raised.value.detail
