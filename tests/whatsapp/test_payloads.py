"""All that a payload says is kept, whichever of WhatsApp's many shapes it has."""

import json

import pytest

from domain.messages import MessageId, Quote, Referral
from tests.standins.evolution import Evolution
from tests.standins.meta import Meta
from tests.whatsapp.test_parsing import on_evolution, on_meta, read

AD = Referral(
    kind="ad", id="12", title="Split em 24 h", text="Chame", url="https://fb.example", click_id="C1"
)


def flow(**answers):
    reply = {"name": "flow", "body": "Sent", "response_json": json.dumps({"flow_token": "t", **answers})}
    return on_meta("interactive", {"type": "nfm_reply", "nfm_reply": reply})


def with_context(context):
    [inbound] = read("evolution", Evolution().customer().text("quanto custa?", context=context))
    return inbound


def test_a_flow_keeps_its_booleans_numbers_lists_and_objects():
    answers = {"aceite": False, "pontos": 0, "dias": ["seg", "ter"], "endereco": {"rua": "Um", "n": 10}}
    [inbound] = flow(screen_0_Nome_completo_0="Ana Lima", **answers)
    assert inbound.text.splitlines() == [
        "Nome completo: Ana Lima",
        "aceite: false",
        "pontos: 0",
        "dias: seg, ter",
        "endereco: rua: Um; n: 10",
    ]


def test_each_file_of_a_flow_is_a_message_of_its_own():
    photo = {"id": 123, "mime_type": "image/jpeg", "file_name": "cano.jpg"}
    first, second = flow(fotos=[photo], docs={"rg": [{"id": "9", "mime_type": "application/pdf"}]})
    assert (first.media.kind, first.media.source, "fotos: cano.jpg" in first.text) == ("image", "123", True)
    assert (second.media.kind, second.media.source, second.key != first.key) == ("document", "9", True)


def test_the_ad_behind_a_message_is_the_same_on_both_providers():
    ad = {"source_type": "ad", "source_id": "12", "headline": AD.title, "body": "Chame"}
    payload = Meta().customer().text("oi", referral=ad | {"source_url": AD.url, "ctwa_clid": "C1"})
    assert read("meta", payload)[0].referral == AD
    ad = {"sourceType": "ad", "sourceId": "12", "title": AD.title, "body": "Chame"}
    assert with_context({"externalAdReply": ad | {"sourceUrl": AD.url, "ctwaClid": "C1"}}).referral == AD
    assert with_context({"externalAdReply": {"title": "A link's preview"}}).referral is None


def test_a_status_or_a_product_is_where_a_message_came_from_and_no_quote():
    quoted = {"stanzaId": "S1", "quotedMessage": {"imageMessage": {"caption": "Polar em oferta"}}}
    reply = with_context(quoted | {"remoteJid": "status@broadcast"})
    assert (reply.referral, reply.quote) == (Referral(kind="status", id="S1", text="Polar em oferta"), None)
    assert with_context(quoted).quote == Quote(key="k:S1", text="Polar em oferta")

    product = {"id": "wamid.1", "referred_product": {"product_retailer_id": "POLAR"}}
    [question] = read("meta", Meta().customer().text("tem?", context=product))
    assert (question.referral, question.quote) == (Referral(kind="product", id="POLAR"), None)


@pytest.mark.parametrize(
    ("id", "made_for"),
    [("choice@s-1.4:Às 9:30", MessageId(thread="s-1", position=4)), ("choice:Às 9:30", None)],
)
def test_a_button_names_the_message_that_it_was_made_for(id, made_for):
    tap = {"type": "button_reply", "button_reply": {"id": id, "title": "Às…"}}
    [inbound] = read("meta", Meta().customer().message("interactive", tap, quoting="wamid.1"))
    assert (inbound.text, inbound.quote) == ("Às 9:30", Quote(key="k:wamid.1", message=made_for))


@pytest.mark.parametrize(
    ("label", "payload", "stops"),
    [
        ("Parar promoções", "x", True),
        ("Stop promotions", "x", True),
        ("Não, obrigado", "STOP", True),
        ("Cancelar", "cancelar_consulta", False),
        ("Confirmar", "1", False),
    ],
)
def test_a_stop_button_opts_out(label, payload, stops):
    [on_the_cloud] = on_meta("button", {"text": label, "payload": payload})
    [on_the_web] = on_evolution(
        {"templateButtonReplyMessage": {"selectedDisplayText": label, "selectedId": payload}}
    )
    assert [(it.text, it.opts_out) for it in (on_the_cloud, on_the_web)] == [(label, stops)] * 2


def test_an_order_keeps_its_prices():
    item = {"product_retailer_id": "POLAR", "quantity": 2, "item_price": 1999.9, "currency": "BRL"}
    assert (
        on_meta("order", {"text": "sexta", "product_items": [item]})[0].text
        == "sexta\n2 × POLAR (BRL 1999.9)"
    )


@pytest.mark.parametrize(
    ("message", "text"),
    [
        (
            {"orderMessage": {"orderId": "5", "itemCount": 2, "orderTitle": "Polar", "message": "sexta",
                              "totalAmount1000": {"low": 3999800, "high": 0}, "totalCurrencyCode": "BRL"}},
            "sexta\n2 × Polar\nBRL 3999.80\n#5",
        ),
        (
            {"productMessage": {"product": {"title": "Polar", "currencyCode": "BRL", "priceAmount1000": 9000,
                                            "productImage": {"url": "mmg", "mimetype": "image/png"}}}},
            "Polar\nBRL 9.00",
        ),
        (
            {"templateMessage": {"hydratedTemplate": {"hydratedContentText": "A caminho", "hydratedButtons": [
                {"urlButton": {"displayText": "Rastrear", "url": "https://a.example"}}]}}},
            "A caminho\nRastrear\nhttps://a.example",
        ),
        (
            {"viewOnceMessage": {"message": {"interactiveMessage": {
                "header": {"title": "Fatura"}, "body": {"text": "Vence hoje"},
                "contextInfo": {"quotedMessage": {"conversation": "quoted"}},
                "nativeFlowMessage": {"buttons": [{"buttonParamsJson": '{"copy_code": "0002"}'}]}}}}},
            "Fatura\nVence hoje\n0002",
        ),
        ({"listMessage": {"description": "Qual?", "sections": [{"rows": [{"title": "A"}]}]}}, "Qual?\nA"),
        ({"buttonsMessage": {"contentText": "Vem?", "buttons": [{"buttonText": {"displayText": "Sim"}}]}},
         "Vem?\nSim"),
        ({"pollCreationMessageV3": {"name": "Dia?", "options": [{"optionName": "Seg"}]}}, "Dia?\nSeg"),
        ({"eventMessage": {"name": "Visita", "description": "Às 9"}}, "Visita\nÀs 9"),
        (
            {"interactiveResponseMessage": {"body": {"text": "Sent"}, "nativeFlowResponseMessage": {
                "name": "galaxy_message", "paramsJson": '{"aceite": true}'}}},
            "aceite: true",
        ),
        (
            {"interactiveResponseMessage": {"body": {"text": "Sim"}, "nativeFlowResponseMessage": {
                "name": "quick_reply", "paramsJson": '{"id": "1"}'}}},
            "Sim",
        ),
    ],
)  # fmt: skip
def test_cards_orders_and_templates_are_read_on_evolution(message, text):
    assert [inbound.text for inbound in on_evolution(message)] == [text]


def test_a_templates_header_and_an_animated_sticker_are_files():
    header = {
        "documentMessage": {"fileName": "boleto.pdf", "mediaKey": "AAAA"},
        "hydratedContentText": "Segue",
    }
    [bill] = on_evolution({"templateMessage": {"hydratedTemplate": header}})
    assert (bill.text, bill.media.filename) == ("Segue", "boleto.pdf")
    sticker = {"message": {"stickerMessage": {"mimetype": "application/was"}}}
    assert on_evolution({"lottieStickerMessage": sticker})[0].media.kind == "sticker"


def test_an_encrypted_edit_is_an_edit_whose_text_is_unknown():
    sealed = {"targetMessageKey": {"id": "X", "fromMe": True}, "encPayload": "AAAA", "secretEncType": 2}
    [edit] = on_evolution({"secretEncryptedMessage": sealed})
    assert (edit.kind, edit.original, edit.placeholder) == ("edit", "k:X", "edit")
    assert on_evolution({"secretEncryptedMessage": sealed | {"secretEncType": "EVENT_EDIT"}}) == []


def test_a_call_is_one_line_however_many_events_it_raises():
    on_the_cloud, on_the_web = Meta().customer(), Evolution().customer()
    calls = [it for event in ("connect", "terminate") for it in read("meta", on_the_cloud.call(event=event))]
    assert len({call.key for call in calls}) == 1
    [call] = [it for event in ("offer", "ringing") for it in read("evolution", on_the_web.call(event=event))]
    assert (call.kind, calls[0].kind, call.sender.phone) == ("call", "call", f"+{on_the_web.phone}")
    assert on_evolution({"callLogMesssage": {"isVideo": True}})[0].placeholder == "video_call"


def test_an_order_or_a_template_is_marked_as_typed_by_nobody():
    order = on_meta("order", {"product_items": [{"product_retailer_id": "A1", "quantity": 2}]})
    template = on_evolution({"templateMessage": {"hydratedTemplate": {"hydratedContentText": "Chegou"}}})
    typed = on_evolution({"conversation": "Chegou"})
    assert [inbound.automatic for inbound in (*order, *template, *typed)] == [True, True, False]
