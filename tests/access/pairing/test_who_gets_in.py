"""The rows of the pairing table, and what takes access away."""

import pytest

from domain.access.pairing import mask
from tests.harness.pairing import Person, code_in, new_lid
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually

QUESTION = "Como peço férias?"


async def session_of(stack, context="ajuda", **sender):
    return (await stack.say(context, QUESTION, **sender))["session_id"]


async def is_revoked(stack, session_id):
    async def closed():
        return (await stack.session(session_id))["close_reason"]

    return await eventually(closed) == "access_revoked"


async def pairs_and_is_answered(stack):
    joana, lid, phone = Person(stack), new_lid(), new_phone()
    await joana.put()
    first = await stack.say("ajuda", QUESTION, wpp_lid=lid, phone=phone)
    assert (first["asking"], first["session_id"], first["state"]) == ("@email", None, None)

    sent = await stack.say("ajuda", f"Meu e-mail é {joana.email.upper()}.", wpp_lid=lid, phone=phone)
    assert (sent["asking"], sent["session_id"]) == ("@code", None)
    assert mask(joana.email) in sent["reply"]
    assert "spam" in sent["reply"]

    mail = await joana.next_mail()
    code = code_in(mail)
    assert phone in mail.text
    assert "Nunca compartilhe" in mail.text
    assert code in mail.html
    assert "Ajuda &lt;Interna&gt;" in mail.html
    assert (await stack.say("ajuda", "um momento", wpp_lid=lid))["asking"] == "@code"

    done = await stack.say("ajuda", f"código: {code[:3]} {code[3:]}", wpp_lid=lid, phone=phone)
    assert done["reply"].startswith("Pronto, Joana")
    assert "30 dias" in done["reply"]
    assert [message["text"] for message in await stack.messages(done["session_id"])] == [
        QUESTION,
        done["reply"],
    ]
    assert (await joana.listed())["lid"] == lid
    for sender in ({"wpp_lid": lid}, {"wpp_lid": lid, "phone": phone}, {"phone": phone}):
        assert await session_of(stack, **sender) == done["session_id"]


async def test_a_stranger_pairs_by_mail_and_their_first_question_is_answered(stack):
    await pairs_and_is_answered(stack)


async def test_pairing_works_on_dynamodb(start, dynamodb_endpoint):
    async with start("dynamodb") as stack:
        await pairs_and_is_answered(stack)


async def test_a_users_phone_alone_gets_a_code_unasked_and_then_is_enough(stack, joana):
    alert = await stack.say("ajuda", QUESTION, phone=joana.phone)
    assert (alert["asking"], alert["session_id"]) == ("@code", None)
    assert "Alerta de segurança" in alert["reply"]
    assert "Joana" not in alert["reply"]
    done = await stack.say("ajuda", code_in(await joana.next_mail()), phone=joana.phone)
    assert await session_of(stack, phone=joana.phone) == done["session_id"]
    assert (await stack.say("ajuda", QUESTION, phone=new_phone()))["asking"] == "@email"


async def test_a_second_device_sees_nothing_until_its_code_replaces_the_first(stack, joana):
    first, second = ({"wpp_lid": new_lid(), "phone": joana.phone} for _ in "ab")
    await joana.pair("ajuda", **first)
    session = await session_of(stack, **first)
    # A public context links the phone to whichever id comes with it, which must open no door here.
    await stack.say("loja", "oi", **second)

    alert = await stack.say("ajuda", "tchau", **second)
    assert (alert["asking"], alert["session_id"]) == ("@code", None)
    code = code_in(await joana.next_mail())
    assert await session_of(stack, **first) == session
    assert "tchau" not in [message["text"] for message in await stack.messages(session)]

    await stack.say("ajuda", code, **second)
    assert await session_of(stack, **second) not in (None, session)
    assert "substituído" in (await joana.next_mail()).subject
    assert await is_revoked(stack, session)
    assert await session_of(stack, wpp_lid=first["wpp_lid"]) is None
    assert (await joana.listed())["lid"] == second["wpp_lid"]


async def test_a_paired_id_teaches_its_phone_unless_that_is_another_users(stack, joana):
    colleague, lid, phone = Person(stack), new_lid(), new_phone()
    await colleague.put()
    await joana.pair("ajuda", wpp_lid=lid)
    session = await session_of(stack, wpp_lid=lid, phone=colleague.phone)
    assert await session_of(stack, phone=colleague.phone) is None
    await session_of(stack, wpp_lid=lid, phone=phone)
    assert await session_of(stack, phone=phone) == session


async def test_an_address_alone_is_vouched_for_and_beside_an_id_proves_nothing(stack, joana):
    session = await session_of(stack, email=joana.email.upper())
    assert session
    assert await session_of(stack, email=joana.email, wpp_lid=new_lid()) is None
    assert await session_of(stack, email=joana.email, phone=new_phone()) is None
    assert await session_of(stack, email="nobody@example.com") is None
    await joana.put(active=False)
    assert await is_revoked(stack, session)
    assert await session_of(stack, email=joana.email) is None


async def test_one_pairing_serves_the_listed_contexts_and_no_other(stack, joana):
    lid = new_lid()
    await joana.pair("ajuda", wpp_lid=lid)
    refused = await stack.say("board", "Hello", wpp_lid=lid)
    assert (refused["session_id"], refused["asking"]) == (None, None)
    assert "do not have access" in refused["reply"]
    await joana.put(payload={"contexts": [{"id": "board"}, {"id": "obras", "name": "Obras"}]})
    assert await session_of(stack, "board", wpp_lid=lid)
    assert await session_of(stack, "obras", wpp_lid=lid)
    await joana.put(payload={})
    assert await session_of(stack, "obras", wpp_lid=lid) is None


REVOCATIONS = {
    "unpair": lambda joana: joana.stack.api.post(f"/unpair_user/{joana.email}"),
    "deactivate": lambda joana: joana.put(active=False),
    "change the phone": lambda joana: joana.put(phone=new_phone()),
}


@pytest.mark.parametrize("how", REVOCATIONS)
async def test_revoking_holds_from_the_next_message_and_cancels_a_live_code(stack, joana, how):
    lid, other = new_lid(), new_lid()
    await joana.pair("ajuda", wpp_lid=lid)
    session = await session_of(stack, wpp_lid=lid)
    code = await joana.ask_for_code("ajuda", wpp_lid=other)
    await REVOCATIONS[how](joana)
    assert await is_revoked(stack, session)
    assert (await stack.say("ajuda", QUESTION, wpp_lid=lid))["asking"] == "@email"
    assert (await stack.say("ajuda", code, wpp_lid=other))["asking"] == "@email"
    assert (await joana.listed())["lid"] == (lid if how == "deactivate" else None)


async def test_a_handset_passes_to_a_colleague_with_nothing_of_its_last_holder(stack, joana):
    colleague, lid = Person(stack), new_lid()
    await colleague.put(name="Caio")
    await joana.pair("ajuda", wpp_lid=lid)
    hers = await session_of(stack, wpp_lid=lid)
    await joana.put(active=False)
    await colleague.pair("ajuda", wpp_lid=lid)
    his = await session_of(stack, wpp_lid=lid)
    assert his != hers
    assert (await stack.session(his))["previous_session_id"] is None
    assert [(await each.listed())["lid"] for each in (joana, colleague)] == [None, lid]
