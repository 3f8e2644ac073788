"""Both streaming routes, with the model in one process and the caller at another."""

import asyncio

import pytest

from tests.harness.waiting import eventually
from tests.llm.office import FIRST, PASSAGE, PAST_FIRST, QUESTION, WORDED, Caller
from tests.standins.model import Reply

units = pytest.mark.parametrize("unit", ["sentence", "token"])


def paused(text=WORDED, **more):
    return Reply(text, pause_after=PAST_FIRST, resume=asyncio.Event(), **more)


@units
async def test_text_arrives_while_the_model_is_still_writing(either, model, unit):
    model.will(reply := paused())
    stream = Caller(either).stream(unit, QUESTION)
    running = await stream.until(FIRST)
    assert not model.calls[0].ended
    reply.resume.set()
    await running
    assert stream.done["reply"].startswith(WORDED)
    assert "reset" not in stream.names
    sentences = [FIRST, " Para o cabeamento são 5 anos."]
    assert stream.deltas[:2] == (sentences if unit == "sentence" else ["A", " garantia"])
    assert unit == "token" or stream.deltas[2].startswith(" Fale com o Sr. Silva sobre os R$ 1.500,00.")


async def test_tokens_add_nothing_to_temporals_history(office, model):
    async def measure(text):
        model.will(Reply(text))
        answer = (await Caller(office).stream("token", QUESTION).run()).done
        workflow_id = (await office.session(answer["session_id"]))["workflow_id"]
        events = (await office.temporal.get_workflow_handle(workflow_id).fetch_history()).events
        return sum(event.HasField("workflow_execution_signaled_event_attributes") for event in events), len(
            events
        )

    (signals, short), (_, long) = await measure(FIRST), await measure(" ".join([FIRST] * 30))
    # Over 200 tokens more. The last task's few events may or may not be written yet.
    assert signals == 1
    assert long - short < 10


@units
@pytest.mark.parametrize(
    "reply",
    [{"ending": "cut"}, {"text": f"{FIRST} Para o cabeamento são 99 anos. Aproveite."}],
    ids=["cut", "invents"],
)
async def test_when_the_model_fails_midway_tokens_reset_and_sentences_go_on(either, model, unit, reply):
    model.will(reply := paused(**reply))
    stream = Caller(either).stream(unit, QUESTION)
    running = await stream.until(FIRST)
    reply.resume.set()
    await running
    assert stream.done["reply"].startswith(PASSAGE if unit == "token" else f"{FIRST}\n\n{PASSAGE}")
    assert stream.names.count("reset") == (unit == "token")
    assert "99" not in stream.text


@units
async def test_a_caller_who_hangs_up_fetches_the_turn_by_its_id(office, model, unit):
    caller = Caller(office)
    session_id = (await caller.say("Oi"))["session_id"]
    model.will(reply := paused())
    running = await caller.stream(unit, QUESTION, "1").until(FIRST)
    running.cancel()
    await asyncio.wait([running])
    reply.resume.set()

    async def stored():
        return [it["text"] for it in await office.messages(session_id)][3:]

    [text] = await eventually(stored)
    assert text.startswith(WORDED)
    assert (await caller.say(QUESTION, message_id="1"))["reply"] == text
    assert (await caller.stream(unit, QUESTION, "1").run()).done == caller.answer
    assert len(model.calls) == 1


@pytest.mark.parametrize(("first", "second"), [("token", "sentence"), ("sentence", "token"), ("token",) * 2])
async def test_a_caller_who_returns_in_mid_turn_gets_all_of_it(office, model, first, second):
    caller = Caller(office)
    model.will(reply := paused())
    running = await caller.stream(first, QUESTION, "1").until(FIRST)
    again = caller.stream(second, QUESTION, "1")
    repeating = asyncio.create_task(again.run())
    await eventually(lambda: again.is_open)
    reply.resume.set()
    assert (await running).done == (await repeating).done
    assert len(model.calls) == 1


@units
async def test_a_takeover_ends_the_stream_with_only_what_cannot_be_taken_back(office, model, unit):
    caller = Caller(office)
    session_id = (await caller.say("Oi"))["session_id"]
    model.will(reply := paused())
    running = await caller.stream(unit, QUESTION).until(FIRST)
    (await office.ana.post(f"/api/sessions/{session_id}/takeover")).raise_for_status()
    done = (await running).done
    reply.resume.set()
    assert (done["state"], done["reply"]) == ("HUMAN", FIRST if unit == "sentence" else None)
    said = [it["text"] for it in await office.messages(session_id) if it["author"] == "bot"]
    assert said[1:] == ([FIRST] if unit == "sentence" else [])


async def test_streams_outlive_the_worker_that_was_writing_them(annex, model):
    streams = [Caller(annex).stream(unit, QUESTION) for unit in ("sentence", "token")]
    model.will(paused(), paused())
    running = await asyncio.gather(*(stream.until(FIRST) for stream in streams))
    await annex.restart(annex.workers[0])
    await asyncio.gather(*running)
    assert streams[0].done["reply"].startswith(f"{FIRST}\n\n{PASSAGE}")
    assert streams[1].done["reply"].startswith(PASSAGE)
    assert len(model.calls) == 2


@units
async def test_a_refusal_is_a_problem_and_not_a_stream(office, unit):
    body = Caller(office, "nowhere").stream(unit, "Oi").body
    assert (await office.anonymous.post(f"/{unit}_streaming", json=body)).status_code == 401
    response = await office.api.post(f"/{unit}_streaming", json=body)
    assert (response.status_code, response.json()["code"]) == (404, "unknown_context")
