"""Not every text is a fresh answer to the pending question."""

import pytest

from domain.messages import Quote, Referral
from tests.conversation.phone import TO_SUMMARY, Phone

DAY = 86_400


def test_an_old_button_corrects_its_own_question_and_does_not_accept_the_summary():
    phone = Phone(*TO_SUMMARY)
    phone.say("Sim", quoting=phone.said[3])
    assert (phone.session.state, phone.fields["urgente"]) == ("CONFIRM", True)


def test_a_second_tap_on_one_button_does_not_answer_the_next_question():
    phone = Phone(*TO_SUMMARY[:3])
    question = phone.said[-1]
    for _ in range(2):
        phone.say("Sim", quoting=question, after=1)
    assert (phone.fields["tomada"], phone.session.asking) == (True, "urgente")


def test_the_button_of_a_summary_that_has_since_changed_accepts_nothing():
    phone = Phone(*TO_SUMMARY)
    summary = phone.said[-1]
    phone.say("meu e-mail é ana@example.com")
    phone.say("Sim", quoting=summary)
    assert phone.session.state == "CONFIRM"
    phone.say("Sim", quoting=phone.said[-1])
    assert phone.session.handoff_reason == "confirmed"


@pytest.mark.parametrize("quoted", ["the question", "their answer"])
def test_a_quote_belongs_to_the_question_that_it_quotes(quoted):
    phone = Phone(*TO_SUMMARY[:2])
    original = phone.said[0] if quoted == "the question" else phone.written("2")
    phone.say("3", quoting=original)
    assert (phone.fields, phone.session.asking) == ({"aparelhos": 3}, "imovel")
    assert phone.written("3").reply_to == Quote(message=original.id, text=original.text)


def test_a_question_that_was_repeated_is_still_answered_under_its_first_asking():
    phone = Phone(*TO_SUMMARY[:1], "oi")
    phone.say("4", quoting=phone.said[0])
    assert phone.fields == {"aparelhos": 4}


def test_a_button_of_an_earlier_session_fills_nothing():
    phone = Phone(*TO_SUMMARY[:3], "tchau")
    if phone.session.is_open:
        phone.say("sim")
    question = phone.said[2]
    for line in TO_SUMMARY[:3]:
        phone.say(line, after=200)
    phone.say("Sim", quoting=question)
    assert (len(phone.sessions), phone.session.asking) == (2, "tomada")


@pytest.mark.parametrize("text", ["sim", "tchau", "cancelar"])
def test_an_old_message_keeps_its_time_and_answers_no_later_question(text):
    phone = Phone(*TO_SUMMARY[:3])
    phone.say(text, ago=3 * DAY)
    assert (phone.session.asking, phone.session.progress.failures) == ("tomada", 0)
    assert (phone.now - phone.written(text).sent_at).days == 3


def test_an_old_call_for_a_person_is_still_heard():
    phone = Phone(*TO_SUMMARY[:3])
    phone.say("quero falar com um atendente", ago=600)
    assert phone.session.state == "HANDOFF_PENDING"


def test_an_old_message_from_the_business_phone_takes_over_no_later_session():
    phone = Phone(*TO_SUMMARY[:2])
    phone.say("Seu pedido saiu para entrega", kind="staff", ago=3600)
    assert (phone.session.state, phone.messages[-1].operator) == ("QUALIFYING", "phone")


def test_staff_who_answered_during_an_outage_take_over():
    phone = Phone()
    phone.say("oi", ago=3600)
    phone.say("Olá, aqui é a Bia", kind="staff", ago=3400)
    assert phone.session.owner == "phone"


def test_a_session_that_the_phone_owns_ends_though_the_customer_spoke_last():
    phone = Phone("oi")
    phone.say("Olá, aqui é a Bia", kind="staff")
    phone.say("obrigado!")
    kinds = [phone.wait_for_the_deadline() for _ in range(40) if phone.session.is_open]
    assert (kinds[0], kinds[-1], phone.session.close_reason) == ("unanswered", "human_idle", "idle")


def test_a_reply_to_another_system_does_not_answer_the_bots_question():
    phone = Phone(*TO_SUMMARY[:1])
    assert phone.say("Confirma a visita de amanhã? 1 sim, 2 não", kind="external") is None
    assert "Quantos aparelhos?" in phone.say("2")
    assert phone.fields == {}
    phone.say("2")
    assert phone.fields == {"aparelhos": 2}


def test_an_order_or_a_template_answers_no_question():
    phone = Phone("tenho um vazamento")
    assert "endereço" in phone.say("Seu pedido 881 chega amanhã", automatic=True)
    assert phone.fields == {}


def test_an_edit_before_the_turn_is_what_the_bot_reads():
    phone = Phone(*TO_SUMMARY[:1])
    typed = phone.inbound("20")
    phone.turn(typed, phone.inbound("2", kind="edit", original=typed.key))
    assert phone.fields == {"aparelhos": 2}


def test_a_message_deleted_before_the_turn_is_not_answered():
    phone = Phone(*TO_SUMMARY[:1])
    typed = phone.inbound("20")
    assert phone.turn(typed, phone.inbound(kind="revoke", original=typed.key)) is None
    assert phone.fields == {}


def test_an_edit_corrects_what_its_message_filled():
    phone = Phone(*TO_SUMMARY)
    assert "ana@example.com" in phone.edit("ana@exmaple.com", "ana@example.com")
    assert phone.edit("2", "5")
    phone.say("sim")
    assert (phone.fields["email"], phone.fields["aparelhos"]) == ("ana@example.com", 5)


def test_an_edit_mends_an_answer_that_was_not_understood():
    phone = Phone(TO_SUMMARY[0], "dpos")
    assert phone.edit("dpos", "dois")
    assert phone.fields == {"aparelhos": 2}


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("Oi! Obrigada pelo contato. Como posso ajudar?", "HUMAN"),
        ("Estamos fora do horário de atendimento. Como podemos ajudar?", "QUALIFYING"),
    ],
)
def test_staff_who_greet_like_a_machine_still_take_over(text, state):
    phone = Phone(TO_SUMMARY[0])
    phone.say(text, kind="staff", after=1)
    assert phone.session.state == state


def test_an_edit_that_changes_no_answer_gets_no_reply():
    phone = Phone(*TO_SUMMARY[:2])
    assert phone.edit("2", "2 aparelhos") is None
    assert phone.edit(TO_SUMMARY[0], "quero instalar um split") is None
    assert phone.say(kind="edit", original=phone.written("2").key, placeholder="edit") is None
    assert phone.fields == {"aparelhos": 2}


@pytest.mark.parametrize("amend", [lambda phone: phone.delete("2"), lambda phone: phone.edit("2", "não sei")])
def test_a_deletion_withdraws_the_answer(amend):
    phone = Phone(*TO_SUMMARY)
    assert "Quantos aparelhos?" in amend(phone)
    assert "aparelhos" not in phone.fields


def test_after_the_handoff_an_edit_is_only_shown_to_the_operator():
    phone = Phone(*TO_SUMMARY, "sim")
    assert phone.edit("2", "5") is None
    assert (phone.fields["aparelhos"], phone.session.amended) == (2, ["aparelhos"])


@pytest.mark.parametrize("start", [["tenho um vazamento"], TO_SUMMARY, ["atendente"]])
@pytest.mark.parametrize("stop", [{"text": "STOP"}, {"text": "me tira dessa lista"}, {"opts_out": True}])
def test_an_opt_out_ends_the_session_wherever_it_stands(start, stop):
    phone = Phone(*start)
    fields = phone.fields
    assert phone.say(**{"text": "Não tenho interesse"} | stop)
    assert (phone.session.close_reason, phone.fields) == ("opted_out", fields)
    assert phone.change.opts_out


def test_giving_up_leaves_the_queue():
    phone = Phone("atendente", "cancelar")
    assert (phone.session.state, phone.session.close_reason) == ("CLOSED", "cancelled")


def test_the_ad_behind_the_first_message_stays_with_the_session():
    phone, ad = Phone(), Referral(kind="ad", id="120", title="Split em 10x")
    phone.say("oi", referral=ad)
    phone.say(TO_SUMMARY[0])
    assert phone.session.referral == ad


def test_opening_the_chat_is_greeted_once_and_a_call_is_only_recorded():
    phone = Phone()
    assert "Não consigo" not in phone.say(placeholder="request_welcome")
    assert phone.say(placeholder="request_welcome") is None
    assert phone.say(kind="call", placeholder="call") is None
    assert (phone.messages[-1].author, phone.messages[-1].placeholder) == ("customer", "call")
