"""Drafts, typing and voice notes on WhatsApp."""

import asyncio

import pytest

from tests.harness.pairing import Person, code_in
from tests.harness.waiting import eventually
from tests.llm.office import PASSAGE, PRIVATE_NUMBER, QUESTION, TO_SUMMARY, WORDED, alert, session_of
from tests.standins.model import Reply

TYPE_IT = "Pode escrever, por favor?"


def held():
    return Reply(WORDED, pause_after=0, resume=asyncio.Event())


async def speak(customer, words):
    await customer.provider.deliver(customer.file(words.encode(), "audio", "audio/ogg; codecs=opus"))
    return (await customer.hear()).text


async def test_typing_shows_while_the_model_works_and_not_otherwise(whatsapp, model):
    customer, before = whatsapp.customer(), len(whatsapp.typing)
    await customer.ask("Oi")
    model.will(reply := held())
    message_id = await customer.say(QUESTION)
    await eventually(lambda: whatsapp.typing[before:] == [message_id])
    assert len(customer.inbox) == 1
    reply.resume.set()
    assert (await customer.hear()).text.startswith(WORDED)


async def test_a_newer_message_supersedes_the_draft(office, whatsapp, model):
    customer = whatsapp.customer()
    model.will(held())
    await customer.say(QUESTION)
    await eventually(lambda: model.calls)
    assert "equipe" in (await customer.ask("deixa, quero falar com um atendente")).text
    await eventually(lambda: model.calls[0].abandoned)
    session = await session_of(office, customer)
    assert [it["author"] for it in await office.messages(session["id"])] == ["customer", "customer", "bot"]
    assert (session["state"], session["usage"]["calls"]) == ("HANDOFF_PENDING", len(model.calls))
    assert len(customer.inbox) == 1


async def test_someone_who_keeps_typing_is_answered_by_the_rules(whatsapp, model):
    customer = whatsapp.customer()
    model.will(held(), held(), held())
    for drafts in (1, 2, 3):
        await customer.say(QUESTION)
        await eventually(lambda drafts=drafts: len(model.calls) == drafts)
    assert (await customer.ask(QUESTION)).text.startswith(PASSAGE)
    assert len(model.calls) == 3


async def test_a_takeover_does_not_wait_for_the_draft_and_drops_it(office, whatsapp, model):
    customer = whatsapp.customer()
    await customer.ask("Oi")
    path = f"/api/sessions/{(id := (await session_of(office, customer))['id'])}"
    model.will(reply := held())
    await customer.say(QUESTION)
    await eventually(lambda: model.calls)
    (await office.ana.post(f"{path}/takeover")).raise_for_status()
    assert "TIMEOUT" not in office.logs
    reply.resume.set()
    await eventually(lambda: model.calls[0].ended)
    (await office.ana.post(f"{path}/messages", json={"text": "Sou a Ana."})).raise_for_status()
    await eventually(lambda: "Sou a Ana." in customer.inbox[-1].text)
    said = [(it["author"], it["text"]) for it in await office.messages(id) if it["author"] != "note"]
    assert ("customer", QUESTION) in said
    assert not any("12 meses" in text for text in [*(text for _, text in said), *map(str, customer.inbox)])


async def test_a_voice_note_is_taken_as_if_it_had_been_typed(office, whatsapp, model):
    customer = whatsapp.customer()
    assert "Quantos pontos de rede?" in await speak(customer, TO_SUMMARY[0])
    assert [(call.kind, call.body["languages[]"]) for call in model.calls] == [("transcribe", "pt")]
    assert (await speak(customer, QUESTION)).startswith(PASSAGE)
    session = await session_of(office, customer)
    assert (await office.messages(session["id"]))[0]["text"] == TO_SUMMARY[0]
    assert session["usage"]["calls"] == 3


async def test_an_operator_gets_a_voice_note_as_text_and_the_bot_stays_silent(office, whatsapp, model):
    customer = whatsapp.customer()
    await customer.ask("Oi")
    id = (await session_of(office, customer))["id"]
    (await office.ana.post(f"/api/sessions/{id}/takeover")).raise_for_status()
    await whatsapp.deliver(customer.file(QUESTION.encode(), "audio", "audio/ogg"))

    async def is_last():
        last = (await office.messages(id))[-1]
        return (last["author"], last["text"]) == ("customer", QUESTION)

    await eventually(is_last)
    assert [call.kind for call in model.calls] == ["transcribe"]


@pytest.mark.parametrize("reply", [Reply(status=500), Reply(ending="garbled")], ids=["down", "garbled"])
async def test_a_failed_transcription_asks_for_text(office, whatsapp, model, reply):
    model.will(reply)
    assert TYPE_IT in await speak(whatsapp.customer(), QUESTION)
    assert "transcription server failed" in await alert(office, "transcription")


async def test_without_transcription_it_asks_for_text_once_and_then_hands_off(annex, whatsapp, model):
    whatsapp.targets, customer = [annex.url], whatsapp.customer()
    assert TYPE_IT in await speak(customer, QUESTION)
    assert "equipe" in await speak(customer, QUESTION)
    assert (await session_of(annex, customer))["handoff_reason"] == "unreadable"
    assert model.calls == []


async def test_a_strangers_voice_note_is_not_transcribed_and_a_spoken_code_goes_no_further(
    office, whatsapp, model
):
    customer, person = whatsapp.customer(PRIVATE_NUMBER), Person(office)
    await person.put()
    await speak(customer, QUESTION)
    await customer.ask(person.email)
    await customer.ask(code := code_in(await person.next_mail()))
    assert model.calls == []
    await speak(customer, f"meu código era {code}")
    transcript = await office.messages((await session_of(office, customer))["id"])
    assert any(it["text"].startswith("meu código era") for it in transcript)
    assert not any(code in it["text"] for it in transcript)
    assert not any(code in call.text for call in model.calls if call.kind != "transcribe")


async def test_this_number_means_the_one_they_write_from(office, whatsapp):
    customer = whatsapp.customer()
    for text in (*TO_SUMMARY[:-1], "é esse mesmo"):
        await customer.ask(text)
    assert (await session_of(office, customer))["fields"]["fone"] == f"+{customer.phone}"
