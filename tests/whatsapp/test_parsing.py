import copy
import json
import random
from pathlib import Path

import pytest

from activities.adapters.whatsapp.evolution import webhook as evolution
from activities.adapters.whatsapp.meta import webhook as meta
from domain.errors import Invalid
from domain.messages import Delivery, Inbound
from domain.whatsapp.failures import Remedy
from tests.standins import evolution as evolution_standin
from tests.standins import meta as meta_standin

SAMPLES = Path(__file__).parent / "samples"
PARSERS = {"meta": meta.parse, "evolution": evolution.parse}
MARINA, BSUID, LID = "+5511955550101", "BR.7100000000000101", "210000000000101@lid"
JID = "5511955550101@s.whatsapp.net"


def read(provider, payload):
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    return [update for _, update in PARSERS[provider](body, lambda channel, account, id: f"k:{id}"[:128])]


def sample(name):
    return read(name.partition("/")[0], (SAMPLES / f"{name}.json").read_bytes())


def on_meta(kind, content):
    return read("meta", meta_standin.Meta().customer().message(kind, content))


def on_evolution(message, **key):
    data = {"key": {"remoteJid": JID, "fromMe": False, "id": "A1"} | key, "message": message}
    return read("evolution", evolution_standin.envelope("atendimento", "messages.upsert", data))


@pytest.mark.parametrize(
    ("name", "kind", "phone", "channel_id", "text"),
    [
        ("meta/text_phone_and_bsuid", "message", MARINA, BSUID, "Olá, preciso de um orçamento 🙂"),
        ("meta/text_bsuid_only_no_phone", "message", None, "BR.7100000000000104", "Vocês atendem em Recife?"),
        ("meta/text_no_bsuid_br_without_ninth_digit", "message", "+5531985550102", None, "Bom dia"),
        ("meta/interactive_button_reply", "message", MARINA, BSUID, "Confirmar"),
        ("meta/interactive_list_reply", "message", MARINA, BSUID, "Suporte"),
        ("meta/audio_voice_note", "message", MARINA, BSUID, ""),
        ("meta/edit_of_earlier_text", "edit", MARINA, BSUID, "Olá, preciso de dois orçamentos"),
        ("meta/revoke_of_earlier_text", "revoke", MARINA, BSUID, ""),
        ("meta/echo_from_business_app", "staff", MARINA, BSUID, "Oi Marina, aqui é o Caio"),
        ("evolution/text_phone_only", "message", MARINA, None, "Oi, tudo bem?"),
        ("evolution/text_lid_only_no_phone", "message", None, LID, "Ainda está aí?"),
        ("evolution/text_v2_3_6_lid_with_phone_alt", "message", MARINA, LID, "048213"),
        ("evolution/text_v2_3_7_lid_overwritten_by_phone", "message", MARINA, None, "Preciso de suporte"),
        ("evolution/text_v2_4_phone_with_lid_alt", "message", MARINA, LID, "Pode ser amanhã"),
        ("evolution/duplicate_of_text_phone_only_under_lid", "message", None, LID, "Oi, tudo bem?"),
        ("evolution/view_once_image_argentina_549", "message", "+5491155550106", None, "Mi comprobante"),
        ("evolution/audio_voice_note", "message", MARINA, None, ""),
        ("evolution/from_me_typed_on_business_phone", "staff", MARINA, None, "Oi Marina, aqui é o Caio"),
    ],
)
def test_a_sample_gives_its_sender_and_text(name, kind, phone, channel_id, text):
    [inbound] = sample(name)
    assert (inbound.kind, inbound.sender.phone, inbound.sender.channel_id) == (kind, phone, channel_id)
    assert (inbound.text, inbound.placeholder) == (text, None)


@pytest.mark.parametrize("name", ["meta/reaction", "evolution/reaction", "evolution/group_message"])
def test_reactions_and_groups_say_nothing(name):
    assert sample(name) == []


def test_a_batch_is_walked_whole_and_names_are_matched_by_id():
    status, *messages = sample("meta/batch_two_entries_three_messages_one_status")
    assert status.delivery is Delivery.DELIVERED
    assert [(it.sender.name, it.text) for it in messages] == [
        ("Marina Teixeira", "de 20 licenças"),
        ("Lia", "oi"),
        ("Marina Teixeira", "Quero uma proposta"),
    ]


def test_statuses_are_receipts():
    [failed], [seen] = (
        sample("meta/status_failed_131047_window_closed"),
        sample("evolution/messages_update_read_receipt"),
    )
    assert (failed.reference, failed.delivery, failed.failure.remedy) == (
        "out-0002",
        "failed",
        Remedy.GIVE_UP,
    )
    assert (seen.key, seen.delivery) == ("k:3A762069BC07A6E1B5DF", Delivery.READ)


def test_a_number_change_names_both_identities():
    [number], [id_only] = (
        sample("meta/system_user_changed_number"),
        sample("meta/system_user_changed_user_id_no_sender"),
    )
    assert (number.before.phone, number.after.phone, number.before.channel_id) == (
        MARINA,
        "+5511955550199",
        BSUID,
    )
    assert (id_only.before.channel_id, id_only.after.address) == (
        "BR.7100000000000104",
        "BR.7100000000000198",
    )


@pytest.mark.parametrize(
    ("kind", "content", "text", "placeholder"),
    [
        ("button", {"payload": "p", "text": "Sim"}, "Sim", None),
        (
            "interactive",
            {"list_reply": {"id": "choice:Um título bem longo", "title": "Um…"}},
            "Um título bem longo",
            None,
        ),
        (
            "interactive",
            {"nfm_reply": {"response_json": '{"flow_token": "t", "dias": [1, 2]}'}},
            "dias: 1, 2",
            None,
        ),
        ("interactive", None, "", "interactive"),
        (
            "location",
            {"latitude": -8.05, "longitude": 0, "name": "Loja"},
            "Loja\nhttps://maps.google.com/?q=-8.05,0",
            None,
        ),
        (
            "contacts",
            [{"name": {"formatted_name": "Rui"}, "phones": [{"phone": "+55 11"}]}],
            "Rui, +55 11",
            None,
        ),
        ("order", {"product_items": [{"product_retailer_id": "cabo", "quantity": 2}]}, "2 × cabo", None),
        ("document", {"id": "1", "caption": "Nota", "filename": "nf.pdf"}, "Nota", None),
        ("text", {"body": "meio emoji \ud83d"}, "meio emoji ?", None),
        ("unsupported", None, "", "unsupported"),
        ("hologram", {"new": True}, "", "hologram"),
    ],
)
def test_each_type_on_meta_becomes_text_or_a_placeholder(kind, content, text, placeholder):
    [inbound] = on_meta(kind, content)
    assert (inbound.text, inbound.placeholder) == (text, placeholder)


@pytest.mark.parametrize(
    ("message", "text", "placeholder"),
    [
        ({"ephemeralMessage": {"message": {"extendedTextMessage": {"text": "oi"}}}}, "oi", None),
        ({"messageContextInfo": {"a": 1}, "conversation": "oi"}, "oi", None),
        ({"documentWithCaptionMessage": {"message": {"documentMessage": {"caption": "Nota"}}}}, "Nota", None),
        ({"buttonsResponseMessage": {"selectedButtonId": "1"}}, "1", None),
        ({"listResponseMessage": {"singleSelectReply": {"selectedRowId": "2"}}}, "2", None),
        (
            {"contactMessage": {"displayName": "Rui", "vcard": "FN:Rui\nitem1.TEL;waid=5:+55 11\n"}},
            "Rui, +55 11",
            None,
        ),
        ({"requestPhoneNumberMessage": {"x": 1}}, "", "requestPhoneNumber"),
        (None, "", "unknown"),
    ],
)
def test_each_type_on_evolution_becomes_text_or_a_placeholder(message, text, placeholder):
    [inbound] = on_evolution(message)
    assert (inbound.text, inbound.placeholder) == (text, placeholder)


@pytest.mark.parametrize(
    "key",
    [
        {"remoteJid": LID, "senderPn": JID},
        {"remoteJid": JID, "previousRemoteJid": LID},
        {"remoteJid": JID.replace("@", ":12@"), "senderLid": LID.replace("@", ":12@")},
    ],
)
def test_every_version_of_evolution_gives_the_same_sender(key):
    [inbound] = on_evolution({"conversation": "oi"}, **key)
    assert (inbound.sender.phone, inbound.sender.channel_id, inbound.sender.address) == (MARINA, LID, JID)


@pytest.mark.parametrize(
    "chat", ["status@broadcast", "1203@newsletter", "1203@g.us", evolution_standin.OWN_JID]
)
def test_only_a_chat_with_another_person_counts(chat):
    assert on_evolution({"conversation": "oi"}, remoteJid=chat, senderPn=JID) == []


@pytest.mark.parametrize("body", [b"", b"\xff\xfe\x00", b"{", b"[" * 200_000])
def test_a_body_that_is_not_json_is_refused(body):
    with pytest.raises(Invalid, match="not JSON"):
        read("meta", body)


ODD = [None, True, -1, 1e400, 10**30, "", "²", "\ud800", "x" * 70_000, [], [None], [[]], {}, {"id": {}}]


def damage(value, chance):
    """The same JSON with a few of its parts replaced."""
    if chance.random() < 0.06:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {name: damage(inner, chance) for name, inner in value.items() if chance.random() > 0.02}
    return [damage(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize("provider", PARSERS)
def test_an_odd_item_never_sinks_the_one_after_it(provider):
    chance, field = random.Random(4), {"meta": "entry", "evolution": "data"}[provider]
    payloads = [json.loads(path.read_bytes()) for path in sorted((SAMPLES / provider).iterdir())]
    good = (
        (meta_standin.Meta() if provider == "meta" else evolution_standin.Evolution())
        .customer()
        .text("intacta")
    )
    for _ in range(1500):
        batch = copy.copy(good)
        odd = damage(chance.choice(payloads)[field], chance)
        batch[field] = [
            *(odd if isinstance(odd, list) else [odd]),
            good[field][0] if provider == "meta" else good[field],
        ]
        updates = read(provider, batch)
        assert updates[-1].text == "intacta"
        for update in updates:
            if isinstance(update, Inbound):
                assert Inbound.model_validate_json(update.model_dump_json()) == update
