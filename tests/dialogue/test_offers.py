"""The bot's own questions: was this value meant, which heading, and shall the request be sent."""

from pathlib import Path

import pytest

from activities.adapters.playbook.folder import Playbooks
from activities.services.playbook.checking import play_scripts
from domain.actions import Action as A
from domain.knowledge.results import Found, SearchResult, picked
from domain.llm.proposal import Given, Proposal, vet
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S
from tests.dialogue.talk import NOW, SOLAR, TO_NAME, TO_SUMMARY, Talk, edited, topic

UNSURE = SearchResult(headings=["Garantia", "Prazos"], candidates=[Found(text="…", context_id="rh")])


def test_the_conversations_that_once_went_wrong_go_right():
    results = play_scripts(Playbooks(Path(__file__).parent / "cases"))
    assert len(results) == 43
    assert [problem for result in results for problem in result.problems] == []


def test_a_doubtful_value_is_stored_only_once_it_is_confirmed():
    talk = Talk(SOLAR, TO_NAME[0], "5 módulos")
    assert (talk.last.reply, talk.progress.fields) == ("Só para confirmar: 5 placas. É isso?", {})
    talk.say("sim")
    assert (talk.progress.fields, talk.progress.asking) == ({"placas": 5}, "prazo")
    assert Talk(SOLAR, TO_NAME[0], "5 módulos", "oi", "sim").progress.fields == {}


def test_a_remark_that_the_knowledge_answers_is_a_question_and_not_a_value():
    talk = Talk(SOLAR, TO_NAME[0])
    assert talk.say("usa cabo cat 6", Found(text="Usamos.")).reply == "Usamos.\n\nQuantas placas?"


def test_confirming_a_correction_does_not_accept_the_summary():
    talk = Talk(SOLAR, *TO_SUMMARY, "são 15 placas?", "sim")
    assert (talk.state, talk.progress.fields["placas"]) == (S.CONFIRM, 15)


@pytest.mark.parametrize(
    ("before", "text", "said"),
    [
        (TO_NAME[:1], "12, é urgente", "Anotei: Urgente (Prazo)."),
        (TO_NAME[:1], "8 na frente e 4 no fundo", "Anotei: 12 placas."),
        (TO_NAME, "mais 5", "Anotei: 17 placas."),
    ],
)
def test_what_was_not_plainly_asked_for_is_said_back(before, text, said):
    assert said in Talk(SOLAR, *before, text).last.reply


def test_a_plain_answer_is_neither_confirmed_nor_said_back():
    assert Talk(SOLAR, TO_NAME[0], "umas 12 placas").last.reply == "Para quando?"


def test_a_model_cannot_store_what_the_rules_set_aside():
    talk, text = Talk(SOLAR, TO_NAME[0]), "fica no 5 andar"
    before = talk.progress
    talk.say(text)
    proposal = Proposal(intent="answer", values=[Given(field="placas", quote="5")])
    heard = vet(proposal, SOLAR, S.QUALIFYING, before, text, talk.heard, NOW)
    assert (heard.values, heard.doubts) == ({}, {"placas": 5})


@pytest.mark.parametrize("pick", ["1", "Garantia", "a primeira", "sobre a garantia"])
def test_an_offered_heading_is_answered_and_the_form_resumes(pick):
    talk = Talk(SOLAR, TO_NAME[0])
    offer = talk.say("dura muito?", UNSURE)
    assert (offer.choices, offer.drawn_from, talk.progress.failures) == (UNSURE.headings, "rh", 0)
    assert talk.say(pick, Found(text="Dez anos.")).reply == "Dez anos.\n\nQuantas placas?"
    assert (talk.heard.question, talk.progress.fields) == (picked("Garantia", "dura muito?"), {})


def test_offered_headings_may_be_declined_or_passed_over():
    for text, fields, unanswered in (("nenhuma dessas", {}, "dura muito?"), ("12", {"placas": 12}, None)):
        talk = Talk(SOLAR, TO_NAME[0])
        talk.say("dura muito?", UNSURE)
        assert (talk.say(text).unanswered, talk.progress.fields) == (unanswered, fields)


def test_questions_with_no_answer_are_no_failed_turns():
    talk = Talk(SOLAR, TO_NAME[0], *["vocês fazem drone?"] * 4)
    assert (talk.state, talk.progress.failures) == (S.QUALIFYING, 0)


def test_a_goodbye_at_the_summary_asks_once_and_leaves_the_request_unconfirmed():
    talk = Talk(SOLAR, *TO_SUMMARY, "obrigado, até mais")
    assert talk.last.reply == SOLAR.say("send_request")
    assert talk.say("tchau").close_reason is CloseReason.GOODBYE
    assert (talk.progress.unconfirmed, talk.progress.fields["placas"]) == (True, 12)


def test_a_request_is_unconfirmed_from_its_summary_until_it_is_accepted():
    paths = (TO_NAME, TO_SUMMARY, (*TO_SUMMARY, "atendente"), (*TO_SUMMARY, "sim"))
    assert [Talk(SOLAR, *path).progress.unconfirmed for path in paths] == [False, True, True, False]


def test_a_second_topic_waits_for_the_queue_and_is_offered_in_the_next_session():
    talk = Talk(SOLAR, *TO_SUMMARY, "sim, e também quero um aquecedor")
    assert talk.last.handoff_reason is HandoffReason.CONFIRMED
    assert "Aquecedor de piscina" in talk.last.reply
    later = Talk(SOLAR)
    later.progress.next_topic = talk.progress.next_topic
    later.say("oi")
    later.say("sim")
    assert (later.progress.topic, later.progress.next_topic) == ("aquecedor", None)


def test_with_no_queue_a_second_topic_starts_at_once():
    last = Talk(edited(SOLAR, handoff=False), *TO_SUMMARY, "sim, e também quero um aquecedor").last
    assert (last.actions, last.progress.asking) == ([A.NEW_SESSION, A.ADVANCE], "descricao")
    assert (last.completed.fields["placas"], last.completed.unconfirmed) == (12, False)
    assert last.reply.startswith(SOLAR.say("completed"))


def test_the_first_message_that_needed_the_menu_is_kept_with_its_values():
    assert Talk(SOLAR, "oi", "1").progress.missed is None
    talk = Talk(SOLAR, "oi", "quero uma pizza, é urgente", "xis", SOLAR.topics[0].title)
    assert (talk.progress.missed, talk.progress.topic) == ("quero uma pizza, é urgente", "paineis")
    assert talk.progress.fields == {"prazo": "Urgente"}


def test_in_the_queue_a_word_of_the_topic_gives_nothing_up():
    playbook = edited(SOLAR, topics=[topic("sair", "Cancelar plano", [])], collect=[])
    talk = Talk(playbook, "Cancelar plano", "sim")
    for text, cancels in (("pode cancelar", False), ("cancelar", False), ("desisto", True)):
        talk.say(text)
        assert (talk.state, talk.heard.cancel) == (S.HANDOFF_PENDING, cancels)


@pytest.mark.parametrize("text", ["não é isso", "tá errado", "voltar"])
def test_a_topic_that_was_guessed_wrongly_leads_back_to_the_menu(text):
    talk = Talk(SOLAR, TO_NAME[0], text)
    assert talk.last.choices == [topic.title for topic in SOLAR.topics]
    talk.say("2")
    assert talk.progress.topic == "aquecedor"
