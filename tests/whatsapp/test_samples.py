"""Each sample's outcome in the running system. `test_parsing` checks what is read from them."""

import itertools
import json
import re
import time
from pathlib import Path

import pytest

from tests.harness.waiting import eventually

SAMPLES = Path(__file__).parent / "samples"


class Case:
    """The samples share people and ids, so each test posts them now, with digits and ids of its own."""

    numbers = itertools.count(100)

    def __init__(self, shop):
        self.shop, self.digits = shop, str(next(self.numbers))

    def own(self, text):
        text = re.sub(r"(?<=\d)555(?=0(101|102|106|199))", self.digits, text)
        text = re.sub(r"\b17987904(\d\d)\b", lambda at: str(int(time.time()) - 100 + int(at[1])), text)
        text = re.sub(r"(BR\.71|\b21)000", rf"\g<1>{self.digits}", text)
        return re.sub(r'"(wamid\.|3A)', rf'"\g<1>{self.digits}', text)

    async def post(self, name):
        provider = getattr(self.shop, name.partition("/")[0])
        payload = json.loads(self.own((SAMPLES / f"{name}.json").read_text()))
        assert (await provider.post(payload)).status_code == 200
        return provider

    async def session(self, address):
        [session] = await eventually(lambda: self.shop.sessions(self.own(address)))
        return session

    async def reply(self, provider, address):
        return (await eventually(lambda: [it for it in provider.sent if it.to == self.own(address)]))[0]


@pytest.fixture
def case(shop):
    return Case(shop)


MARINA, LIA, LID = "5511955550101", "BR.7100000000000104", "210000000000101@lid"


@pytest.mark.parametrize(
    ("name", "known_as", "reply_to", "text", "media"),
    [
        ("meta/text_phone_and_bsuid", MARINA, MARINA, "Olá, preciso de um orçamento 🙂", None),
        ("meta/text_bsuid_only_no_phone", LIA, LIA, "Vocês atendem em Recife?", None),
        ("meta/text_no_bsuid_br_without_ninth_digit", "5531985550102", "553185550102", "Bom dia", None),
        ("meta/interactive_button_reply", MARINA, MARINA, "Confirmar", None),
        ("meta/interactive_list_reply", MARINA, MARINA, "Suporte", None),
        ("meta/audio_voice_note", MARINA, MARINA, "", "audio"),
        ("evolution/text_phone_only", MARINA, MARINA, "Oi, tudo bem?", None),
        ("evolution/text_lid_only_no_phone", LID, LID, "Ainda está aí?", None),
        ("evolution/text_v2_3_6_lid_with_phone_alt", LID, MARINA, "048213", None),
        ("evolution/text_v2_3_7_lid_overwritten_by_phone", MARINA, MARINA, "Preciso de suporte", None),
        ("evolution/text_v2_4_phone_with_lid_alt", LID, MARINA, "Pode ser amanhã", None),
        ("evolution/duplicate_of_text_phone_only_under_lid", LID, LID, "Oi, tudo bem?", None),
        (
            "evolution/view_once_image_argentina_549",
            "5491155550106",
            "5491155550106",
            "Mi comprobante",
            "image",
        ),
        ("evolution/audio_voice_note", MARINA, MARINA, "", "audio"),
    ],
)
async def test_a_message_is_stored_and_answered_at_its_address(
    shop, case, name, known_as, reply_to, text, media
):
    provider = await case.post(name)
    await case.reply(provider, reply_to)
    message = await shop.message(await case.session(known_as), 0, author="customer", text=text)
    assert (message["media"] and message["media"]["kind"]) == media
    assert provider.violations == []


@pytest.mark.parametrize(
    ("name", "then"),
    [
        ("meta/reaction", "meta/text_phone_and_bsuid"),
        ("meta/status_failed_131047_window_closed", "meta/text_phone_and_bsuid"),
        ("evolution/reaction", "evolution/text_phone_only"),
        ("evolution/group_message", "evolution/text_phone_only"),
        ("evolution/messages_update_read_receipt", "evolution/text_phone_only"),
    ],
)
async def test_what_is_no_message_starts_no_turn(shop, case, name, then):
    await case.post(name)
    await case.reply(await case.post(then), MARINA)
    messages = await shop.stack.messages((await case.session(MARINA))["id"])
    assert [message["author"] for message in messages] == ["customer", "bot"]


async def test_a_batch_reaches_two_conversations_in_timestamp_order(shop, case):
    await case.post("meta/batch_two_entries_three_messages_one_status")
    marina, lia = await case.session(MARINA), await case.session(LIA)
    await shop.message(marina, text="de 20 licenças")
    assert await shop.texts(marina, "customer") == ["Quero uma proposta", "de 20 licenças"]
    assert (lia["contact"]["name"], await shop.texts(lia, "customer")) == ("Lia", ["oi"])


async def test_an_edit_and_a_deletion_amend_without_a_turn(shop, case):
    await case.post("meta/text_phone_and_bsuid")
    session = await case.session(MARINA)
    await case.post("meta/edit_of_earlier_text")
    await shop.message(session, 0, text="Olá, preciso de dois orçamentos")
    await case.post("meta/revoke_of_earlier_text")
    await shop.message(session, 0, text="", deleted=True)
    assert len(await shop.stack.messages(session["id"])) == 2


@pytest.mark.parametrize(
    ("first", "change", "before", "after"),
    [
        ("text_phone_and_bsuid", "system_user_changed_number", MARINA, "5511955550199"),
        ("text_bsuid_only_no_phone", "system_user_changed_user_id_no_sender", LIA, "BR.7100000000000198"),
    ],
)
async def test_a_number_change_moves_the_session_without_a_reply(shop, case, first, change, before, after):
    await case.post(f"meta/{first}")
    session = await case.session(before)
    await case.post(f"meta/{change}")
    assert (await case.session(after))["id"] == session["id"]
    assert len(await shop.stack.messages(session["id"])) == 2


@pytest.mark.parametrize("name", ["meta/echo_from_business_app", "evolution/from_me_typed_on_business_phone"])
async def test_what_staff_typed_is_never_answered(shop, case, name):
    await case.post(name)
    session = await case.session(MARINA)
    [message] = await shop.stack.messages(session["id"])
    assert (session["owner"], message["operator"], message["text"]) == (
        "phone",
        "phone",
        "Oi Marina, aqui é o Caio",
    )


async def test_one_id_under_two_addresses_counts_once_and_links_them(shop, case):
    await case.reply(await case.post("evolution/text_phone_only"), MARINA)
    await case.post("evolution/duplicate_of_text_phone_only_under_lid")
    await case.post("evolution/text_lid_only_no_phone")
    assert await shop.texts(await case.session(LID), "customer") == ["Oi, tudo bem?", "Ainda está aí?"]
