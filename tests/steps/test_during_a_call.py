"""What the customer, an operator or the playbook's author does while a call is out."""

import pytest

from tests.steps.desk import ANA, BRUNO, CLINIC, TO_SUMMARY, Desk


def waiting_for(step, *texts):
    desk = Desk(CLINIC)
    desk.slow.add(step)
    for text in texts:
        desk.say(text)
    assert len(desk.out) == 1
    return desk


def booking():
    return waiting_for("consulta", *TO_SUMMARY, "sim")


@pytest.mark.parametrize("text", ["sim", "oi?", "asdf qwer", "obrigada, tchau"])
def test_impatience_books_nothing_more_and_the_result_is_still_told(text):
    desk = booking()
    for _ in range(3):
        assert "Só um instante" in desk.say(text)
    assert len(desk.out) == 1
    assert desk.finish() == "Marcado! Protocolo 7."


@pytest.mark.parametrize("text", ["cancelar", "na verdade o dia é 11/01", "quero falar com um atendente"])
def test_a_change_of_mind_during_a_write_goes_to_a_person_who_gets_the_result(text):
    desk = booking()
    desk.say(text)
    assert (desk.session.state, desk.progress.fields["dia"]) == ("HANDOFF_PENDING", "2030-01-10")
    assert desk.finish() == ""
    assert desk.progress.results["consulta"] == {"id": 7}


def test_after_a_takeover_the_result_is_kept_and_the_bot_says_nothing():
    desk = booking()
    desk.operate("takeover")
    assert desk.finish() == ""
    assert (desk.session.state, desk.progress.results["consulta"]) == ("HUMAN", {"id": 7})


def test_a_look_up_for_an_answer_that_was_corrected_is_ignored():
    desk = waiting_for("paciente", "quero marcar uma consulta", ANA)
    desk.say(f"errei, meu CPF é {BRUNO}")
    assert desk.finish(value={"nome": "Ana"}) == ""
    assert desk.finish(value={"nome": "Bruno"}) == "Como paga, Bruno?"


def test_a_write_whose_step_was_renamed_meanwhile_is_not_made_again():
    desk = booking()
    desk.edit(
        CLINIC.replace("consulta, system", "nova, system")
        .replace("not consulta", "not nova")
        .replace("{consulta.", "{nova.")
    )
    desk.finish()
    assert [call.step for call in desk.calls if call.writes] == ["consulta"]
    assert desk.session.state == "HANDOFF_PENDING"


def test_a_write_whose_request_was_edited_meanwhile_is_not_made_again():
    desk = booking()
    desk.edit(CLINIC.replace("post: /consultas, json: {", 'post: /v2, json: {paga: "{pagamento}", '))
    assert desk.finish() == "Marcado! Protocolo 7."


def test_a_question_added_before_the_pending_one_is_asked_and_no_look_up_is_repeated():
    desk = Desk(CLINIC, *TO_SUMMARY[:4])
    desk.edit(
        CLINIC.replace(
            "      - {id: dia,", '      - {id: n, ask: "Idade?", type: integer}\n      - {id: dia,'
        )
    )
    assert desk.say("14:00").endswith("Idade?")
    assert "Horário: 14:00" in desk.say("30")
    assert len(desk.calls) == 2


def test_a_topic_removed_during_a_look_up_leaves_the_conversation_going():
    desk = waiting_for("paciente", "quero marcar uma consulta", ANA)
    desk.edit("{id: clinica, access: public}")
    assert desk.finish()
    desk.say("sim")
    assert desk.session.state == "HANDOFF_PENDING"
