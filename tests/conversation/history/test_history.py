"""What /user_history shows, and the files that it is exported to."""

import asyncio
import json

import pytest

from domain.messages import Origin
from starters.cli.history import file_name
from tests.conversation.history.reading import (
    ORIGINS,
    WIFI,
    ask_history,
    entries,
    history,
    refusal,
    said,
    upload,
)
from tests.harness.command import prosa
from tests.harness.pairing import Person, new_lid
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.standins.model import Reply


async def one_of_each_origin(stack, context):
    senders = {"wpp_lid": new_lid()}, {"email": "joana@example.com"}, {"phone": new_phone()}
    return senders, [(await stack.say(context, WIFI, **sender))["session_id"] for sender in senders]


async def test_conversations_are_split_by_origin_and_found_by_each_address(stack, shop):
    assert await refusal(stack, shop) == (404, "no_history")
    senders, ids = await one_of_each_origin(stack, shop)
    page = await history(stack, shop)
    assert [[entry["session_id"] for entry in page[origin]] for origin in ORIGINS] == [[id] for id in ids]
    assert [(it["author"], it["text"][-23:]) for it in page["whatsapp"][0]["messages"]] == [
        ("customer", WIFI),
        ("bot", "Quantos pontos de rede?"),
    ]
    phone = senders[2]["phone"]
    spellings = senders[0], {"email": " Joana@Example.com"}, {"phone": f"({phone[3:5]}) {phone[5:]}"}
    for address, id in zip(spellings, ids, strict=True):
        assert [entry["session_id"] for entry in entries(await history(stack, shop, **address))] == [id]
    assert await refusal(stack, shop, phone=new_phone()) == (404, "no_history")
    assert await refusal(stack, "nowhere") == (404, "no_history")


async def test_pages_hold_every_open_and_closed_session_once(stack, shop):
    phone, own = new_phone(), []
    for _ in range(3):
        own.append((await stack.say(shop, WIFI, phone=phone))["session_id"])
        (await stack.api.post(f"/api/admin/sessions/{own[-1]}/force_close")).raise_for_status()
    others = [
        (await stack.say(shop, text, phone=new_phone()))["session_id"]
        for text in (WIFI, "quero falar com um atendente")
    ]
    for whose, expected in (({}, own + others), ({"phone": phone}, own)):
        pages = [await history(stack, shop, limit=2, **whose)]
        while cursor := pages[-1]["next"]:
            pages.append(await history(stack, shop, limit=2, cursor=cursor, **whose))
        assert sorted(entry["session_id"] for page in pages for entry in entries(page)) == sorted(expected)
        assert [len(entries(page)) for page in pages] == [2] * (len(expected) // 2) + [1]


async def test_a_turn_still_being_answered_is_not_shown(stack, shop, model):
    phone, vague, resume = new_phone(), "aquele negócio que pisca não colabora", asyncio.Event()
    await stack.say(shop, "oi", phone=phone)
    calls = len(model.calls)
    model.will(Reply(pause_after=0, resume=resume))
    turn = asyncio.create_task(stack.say(shop, vague, phone=phone))
    await eventually(lambda: len(model.calls) > calls)
    assert said(await history(stack, shop, phone=phone)) == ["oi"]
    resume.set()
    reply = (await turn)["reply"]
    [entry] = entries(await history(stack, shop, phone=phone))
    assert [message["text"] for message in entry["messages"]][-2:] == [vague, reply]


async def test_a_users_history_spans_channels_and_stays_theirs_when_the_handset_passes_on(stack, base):
    joana, heir, lid = Person(stack), Person(stack), new_lid()
    for person in (joana, heir):
        await person.put(contexts=[base])
    await joana.pair(base, wpp_lid=lid)
    await stack.say(base, "bom dia", wpp_lid=lid)
    await stack.say(base, "boa tarde", email=joana.email)
    (await stack.api.post(f"/unpair_user/{joana.email}")).raise_for_status()
    await heir.pair(base, wpp_lid=lid)
    await stack.say(base, "boa noite", wpp_lid=lid)
    for address in ({"email": joana.email}, {"phone": joana.phone}):
        assert said(await history(stack, base, **address)) == ["bom dia", "boa tarde"]
    assert said(await history(stack, base, wpp_lid=lid)) == ["boa noite"]


@pytest.mark.parametrize(
    "params",
    [
        {"emial": "a@example.com"},
        {"email": ""},
        {"email": "a"},
        {"phone": "1"},
        {"cursor": "x"},
        {"limit": 0},
    ],
)
async def test_a_bad_filter_is_refused_and_never_means_everyone(stack, params):
    assert (await ask_history(stack, "manual", **params)).status_code in (400, 422)


async def test_only_admins_read_history_replace_knowledge_or_erase(stack):
    for client, status in ((stack.anonymous, 401), (stack.bruno, 403)):
        responses = [
            await client.get("/user_history/manual"),
            await client.post("/receive_documents_db", json={"id_context": "manual", "documents": []}),
            await client.delete("/delete_user/joana@example.com"),
            await client.delete("/delete_contact", params={"phone": new_phone()}),
        ]
        assert {response.status_code for response in responses} == {status}


async def test_an_export_names_each_file_by_its_origin_and_omits_the_archive(stack, shop):
    await stack.say(shop, "oi", phone=new_phone())
    await upload(stack, shop, {"Garantia": "A garantia é de um ano."})
    _, (whatsapp, by_email, by_phone) = await one_of_each_origin(stack, shop)
    assert "3 written" in (await prosa(stack, "history", "export", shop)).stdout
    files = {file.name: file for file in (stack.folder / "datasets" / "messages").iterdir()}
    assert files.keys() == {
        f"{shop}#wpp-{whatsapp}.json",
        f"{shop}#joana@example.com-{by_email}.json",
        f"{shop}-{by_phone}.json",
    }
    for file in files.values():
        assert json.loads(file.read_text())["messages"][0]["text"] == WIFI
        assert file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("email", ["../../x@example.com", "wpp-x@example.com", f"{'é' * 60}@example.com"])
def test_an_address_cannot_leave_the_folder_or_pass_for_whatsapp(email):
    name = file_name("c" * 64, Origin.WEB_EMAIL, email, "0" * 36)
    assert ("/" in name, "#wpp-" in name, len(name.encode()) <= 255) == (False, False, True)
