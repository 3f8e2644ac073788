import pytest

from domain.actions import Action as A
from domain.dialogue.policy.decide import apologise
from domain.dialogue.understanding.rules import Understanding
from domain.knowledge.results import Found
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S
from tests.dialogue.talk import NOW, SOLAR, TO_NAME, TO_SUMMARY, Talk, edited, field, topic

ALONE = edited(SOLAR, handoff=False)


def test_the_journey_from_a_greeting_to_the_queue():
    talk = Talk(SOLAR)
    for text, actions, asking in [
        ("oi", [A.CONTINUE], None),
        ("placa fotovoltaica", [A.ADVANCE], "placas"),
        ("12", [A.CONTINUE], "prazo"),
        ("1", [A.ADVANCE], "nome"),
        ("Ana Lima", [A.CONTINUE], "email"),
        ("ana@acme", [A.CONTINUE], "email"),
        ("ana@acme.com", [A.CONTINUE], "fone"),
        ("não tenho", [A.ADVANCE], None),
        ("hein", [A.STAY], None),
        ("são 15 placas", [A.CORRECT, A.ADVANCE], None),
        ("não", [A.CORRECT], None),
        ("E-mail", [A.CORRECT], "email"),
        ("ana@x.com", [A.ADVANCE], None),
        ("sim", [A.HAND_OFF], None),
        ("alguém aí?", [], None),
    ]:
        assert (talk.say(text).actions, talk.progress.asking) == (actions, asking), text
    assert talk.progress.fields == {
        "placas": 15,
        "prazo": "Urgente",
        "nome": "Ana Lima",
        "email": "ana@x.com",
    }
    assert talk.last.reply == SOLAR.say("handoff_waiting")


def test_the_summary_shows_every_answer_and_leaves_the_choices_to_the_channel():
    last = Talk(SOLAR, *TO_SUMMARY).last
    assert "• Placas: 12\n• Prazo: Urgente\n• Nome: Ana Lima" in last.reply
    assert last.reply.endswith("• Telefone: não informado\n\nEstá tudo certo?")
    assert last.choices == ["Sim", "Não"]


def test_a_question_in_mid_form_is_answered_first_and_the_form_resumes():
    talk = Talk(SOLAR, *TO_NAME)
    last = talk.say("qual a garantia?", Found(text="Dez anos.", source="faq.md", context_name="Vendas"))
    assert last.actions == [A.ANSWER]
    assert last.reply == "Dez anos.\nFonte: faq.md\nBase consultada: Vendas\n\nQual é o seu nome?"


def test_not_knowing_is_admitted_and_a_person_is_offered():
    talk = Talk(SOLAR, "oi", "aceitam pix?")
    assert talk.last.unanswered == "aceitam pix?"
    assert talk.say("sim").handoff_reason is HandoffReason.REQUESTED
    assert SOLAR.say("mention_person") in Talk(SOLAR, *TO_NAME, "aceitam pix?").last.reply


def test_a_confirmed_new_subject_opens_a_session_with_the_registration_data():
    talk = Talk(SOLAR, *TO_SUMMARY[:4])
    assert talk.say("também quero um aquecedor").actions == [A.NOTE_SUBJECT]
    last = talk.say("sim")
    assert (last.actions, last.close_reason) == ([A.NEW_SESSION, A.ADVANCE], CloseReason.NEW_SUBJECT)
    assert (last.progress.topic, last.progress.fields) == ("aquecedor", {"nome": "Ana Lima"})


def test_a_declined_new_subject_resumes_the_form_and_accepts_nothing():
    talk = Talk(SOLAR, *TO_SUMMARY, "também quero um aquecedor", "não")
    assert (talk.state, talk.progress.topic) == (S.CONFIRM, "paineis")


def test_a_returning_customer_confirms_known_data_at_the_summary():
    talk = Talk(SOLAR, *TO_NAME, known={"nome": "Ana Lima", "email": "ana@x.com", "placas": 99})
    assert talk.state is S.CONFIRM
    assert "• Placas: 12" in talk.last.reply
    assert "• E-mail: ana@x.com" in talk.last.reply


def test_going_back_asks_the_previous_question_again():
    talk = Talk(SOLAR, *TO_NAME, "voltar")
    assert (talk.progress.asking, talk.progress.fields) == ("prazo", {"placas": 12})
    talk.say("3")
    assert (talk.progress.asking, talk.progress.fields["prazo"]) == ("nome", "Sem pressa")


def test_a_required_field_is_not_skipped():
    assert Talk(SOLAR, *TO_NAME, "pular").progress.asking == "nome"


@pytest.mark.parametrize(
    ("text", "reason"), [("tchau", CloseReason.GOODBYE), ("desisto", CloseReason.CANCELLED)]
)
def test_answers_are_dropped_only_on_the_customers_second_word(text, reason):
    assert Talk(SOLAR, TO_NAME[0], text).last.close_reason is reason
    assert Talk(SOLAR, *TO_NAME, text).last.reply == SOLAR.say("drop_request")
    for second in ("sim", "1", text):
        assert Talk(SOLAR, *TO_NAME, text, second).last.close_reason is reason
    for second, asking in (("não", "nome"), ("Ana Lima", "email")):
        talk = Talk(SOLAR, *TO_NAME, text, second)
        assert (talk.progress.asking, talk.progress.fields["placas"]) == (asking, 12)


def test_three_failed_turns_in_a_row_hand_off():
    talk = Talk(SOLAR, TO_NAME[0], "xis", "xis", "12", "xis", "xis")
    assert talk.state is S.QUALIFYING
    assert talk.say("xis").handoff_reason is HandoffReason.NOT_UNDERSTOOD


def test_the_second_voice_note_hands_off():
    talk = Talk(SOLAR, "oi")
    assert talk.say(unreadable="audio").reply.startswith(SOLAR.say("text_please"))
    assert talk.say(unreadable="audio").handoff_reason is HandoffReason.UNREADABLE


def test_a_handoff_outside_hours_says_when_to_expect_someone():
    playbook = edited(SOLAR, hours={"mon-fri": ["09:00-18:00"]})
    talk = Talk(playbook, "atendente")
    assert talk.last.reply.endswith(playbook.opening_notice(NOW))
    assert talk.say("alguém?").reply == f"{playbook.say('handoff_waiting')} {playbook.opening_notice(NOW)}"


def test_with_no_handoff_the_queue_is_never_offered_or_entered():
    talk = Talk(ALONE, "atendente", "xis", "xis", "xis", "xis", "aceitam pix?")
    assert "pessoa" not in talk.last.reply
    talk.say(unreadable="audio")
    talk.say(unreadable="audio")
    assert talk.state is S.TRIAGE
    assert Talk(ALONE, *TO_SUMMARY, "sim").last.close_reason is CloseReason.COMPLETED


def test_a_bug_hands_off_where_it_can():
    progress = Talk(SOLAR, *TO_NAME).progress
    assert apologise(SOLAR, S.DATA_COLLECT, progress, NOW).handoff_reason is HandoffReason.ERROR
    assert apologise(ALONE, S.DATA_COLLECT, progress, NOW).actions == [A.STAY]
    assert apologise(SOLAR, S.HANDOFF_PENDING, progress, NOW).actions == []


def test_only_a_file_answers_a_file_field():
    talk = Talk(SOLAR, "Revisão de fatura", "fatura.pdf")
    talk.mean(Understanding(values={"foto": "someone/else.jpg"}))
    assert talk.progress.fields == {}
    talk.say("segue", files=("own/1.jpg",))
    assert talk.progress.fields == {"foto": "own/1.jpg"}


def test_only_known_ids_and_values_that_fit_are_acted_on():
    talk = Talk(SOLAR)
    talk.mean(Understanding(topic="invented", yes=True))
    assert talk.state is S.TRIAGE
    values = {"placas": 12, "prazo": "Nunca", "nome": 7, "email": "x", "admin": True}
    talk.mean(Understanding(topic="paineis", values=values, yes=True))
    assert (talk.state, talk.progress.fields) == (S.QUALIFYING, {"placas": 12})


def test_a_session_outlives_the_removal_of_its_topic():
    talk = Talk(SOLAR, TO_NAME[0])
    talk.playbook = edited(SOLAR, topics=[])
    talk.say("12")
    assert (talk.state, talk.progress.asking, talk.progress.failures) == (S.DATA_COLLECT, "nome", 0)


@pytest.mark.parametrize(("id", "type"), [("placas", "date"), ("prazo", "file"), ("novo", "text")])
def test_a_summary_is_not_accepted_once_an_edit_has_outdated_it(id, type):
    talk = Talk(SOLAR, *TO_SUMMARY)
    talk.playbook = edited(SOLAR, topics=[topic("paineis", "Painéis", [], field(id, "Outro", "Qual?", type))])
    talk.say("sim")
    assert (talk.state, talk.progress.asking) == (S.DATA_COLLECT, id)
