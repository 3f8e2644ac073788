import pytest

from domain.messages import Channel, Sender
from domain.outreach.message import OutreachWording
from domain.outreach.wording import Recipient, opening_for
from tests.steps.desk import ANA, BRUNO, CLINIC, TO_SUMMARY, Desk, one_topic, playbook_of


def steps_called(desk):
    return [call.step for call in desk.calls]


def test_a_booking_runs_from_the_first_question_to_the_close_on_the_usual_edges():
    desk = Desk(CLINIC, "quero marcar uma consulta")
    assert desk.say(ANA).endswith("Como paga, Ana?")
    desk.say("particular")
    desk.say("10/01")
    assert desk.played.choices == ["09:00", "14:00"]
    summary = desk.say("14:00")
    assert "• Horário: 14:00" in summary
    assert "carteirinha" not in summary
    assert desk.say("sim") == "Marcado! Protocolo 7."
    assert desk.calls[-1].data == {"cpf": ANA, "dia": "2030-01-10", "hora": "14:00"}
    assert (desk.session.close_reason, desk.progress.trail.resolved) == ("completed", True)
    assert desk.progress.results.keys() == {"paciente", "livres", "consulta"}
    assert desk.progress.fields.keys() == {"cpf", "pagamento", "dia", "hora"}
    states = list(dict.fromkeys(edge.target for edge in desk.session.transitions))
    assert states == ["TRIAGE", "QUALIFYING", "DATA_COLLECT", "CONFIRM", "CLOSED"]


def test_a_changed_day_forgets_its_times_and_the_time_picked_but_nothing_else():
    desk = Desk(CLINIC, *TO_SUMMARY)
    desk.say("na verdade o dia é 11/01")
    assert (desk.session.state, desk.progress.asking) == ("DATA_COLLECT", "hora")
    assert desk.progress.fields == {"cpf": ANA, "pagamento": "Particular", "dia": "2030-01-11"}
    assert steps_called(desk) == ["paciente", "livres", "livres"]


def test_a_changed_cpf_is_looked_up_before_the_pending_question_is_asked_again():
    desk = Desk(CLINIC, *TO_SUMMARY[:3], paciente={"nome": "Bruno"})
    desk.say(f"na verdade meu CPF é {BRUNO}")
    assert desk.calls[-1].text == f"/pacientes/{BRUNO}"
    assert (desk.progress.asking, desk.progress.fields["pagamento"]) == ("dia", "Particular")


def test_an_answer_on_a_branch_no_longer_taken_is_forgotten():
    desk = Desk(CLINIC, *TO_SUMMARY[:2], "convênio")
    desk.say(file="card.jpg")
    assert "carteirinha" in desk.progress.fields
    desk.say("na verdade é particular")
    assert desk.progress.fields == {"cpf": ANA, "pagamento": "Particular"}


def test_a_yes_is_forgotten_with_what_it_was_about():
    playbook = one_topic(
        {"id": "cep", "label": "CEP", "ask": "CEP?", "type": "cep"},
        {"id": "rua", "system": "s", "get": "/{cep}"},
        {"id": "certo", "ask": "É na {rua.nome}?", "type": "boolean"},
    )
    desk = Desk(playbook, "fazer um pedido", "04538-133", "sim", rua={"nome": "Rua A"})
    desk.results["rua"] = {"nome": "Rua B"}
    assert desk.say("o CEP é 01310-100").endswith("É na Rua B?")


def test_the_third_retry_in_a_row_hands_off_to_the_topics_team():
    desk = Desk(CLINIC, "quero marcar uma consulta", paciente=None)
    for _ in range(2):
        assert desk.say(ANA) == "Não achei esse CPF.\n\nQual é o seu CPF?"
    assert desk.say(ANA).startswith("Não achei esse CPF.")
    assert (desk.session.handoff_reason, desk.session.team) == ("retries", "recepcao")
    assert steps_called(desk) == ["paciente"] * 3


def test_retries_with_a_success_between_them_are_not_in_a_row():
    desk = Desk(CLINIC, *TO_SUMMARY[:3], livres=[])
    desk.say("10/01")
    desk.say("11/01")
    desk.results |= {"livres": ["09:00", "14:00"], "consulta": None}
    for day in ("14/01", "15/01"):
        for text in (day, "14:00", "sim"):
            desk.say(text)
        assert (desk.session.state, desk.progress.asking) == ("DATA_COLLECT", "dia")
    for text in ("16/01", "14:00", "sim"):
        desk.say(text)
    assert desk.session.handoff_reason == "retries"


def test_a_retry_also_forgets_the_answer_that_caused_it():
    playbook = one_topic(
        {"id": "n", "ask": "Quantos?", "type": "integer"},
        {"id": "certo", "ask": "Tem certeza?", "type": "boolean"},
        {"when": "not certo", "retry": "n"},
    )
    assert Desk(playbook, "fazer um pedido", "3", "não").say("4").endswith("Tem certeza?")


def test_a_retry_of_a_question_on_another_branch_repeats_no_write():
    playbook = one_topic(
        {"id": "n", "when": "contact.email", "ask": "Quantos?"},
        on_confirm=[{"id": "x", "system": "s", "post": "/x"}, {"when": "x.falta", "retry": "n"}],
    )
    desk = Desk(playbook, "fazer um pedido", "sim", x={"falta": True})
    assert (steps_called(desk), desk.session.state) == (["x"], "HANDOFF_PENDING")


def test_a_second_confirmation_repeats_only_the_writes_whose_values_changed():
    playbook = one_topic(
        {"id": "n", "ask": "Quantos?", "type": "integer"},
        on_confirm=[
            {"id": "cadastro", "system": "s", "post": "/clientes", "json": {"fone": "{contact.phone}"}},
            {"id": "pedido", "system": "s", "post": "/pedidos", "json": {"n": "{n}"}},
            {"when": "not pedido", "retry": "n"},
        ],
    )
    desk = Desk(playbook, "fazer um pedido", "3", "sim", cadastro=True)
    desk.results["pedido"] = True
    desk.say("2")
    desk.say("sim")
    assert steps_called(desk) == ["cadastro", "pedido", "pedido"]
    assert desk.session.handoff_reason == "confirmed"


def test_a_refused_write_that_no_step_looks_at_is_not_reported_as_done():
    playbook = one_topic(
        on_confirm=[{"id": "x", "system": "s", "post": "/x"}, {"say": "Feito!", "end": "close"}]
    )
    desk = Desk(playbook, "fazer um pedido")
    assert "Feito" not in desk.say("sim")
    assert desk.session.handoff_reason == "call_failed"


@pytest.mark.parametrize(("handoff", "state"), [(True, "HANDOFF_PENDING"), (False, "CLOSED")])
def test_a_write_whose_fate_is_unknown_is_told_as_unknown(handoff, state):
    desk = Desk(one_topic(on_confirm=[{"id": "x", "system": "s", "post": "/x"}], handoff=handoff))
    desk.slow.add("x")
    desk.say("fazer um pedido")
    desk.say("sim")
    assert desk.finish(outcome="failed", may_be_done=True).startswith("Não consegui confirmar")
    assert desk.session.state == state


def test_something_is_said_once_however_often_the_walk_passes_it():
    playbook = one_topic({"say": "Bem-vindo."}, {"id": "n", "ask": "Quantos?", "type": "integer"})
    desk = Desk(playbook)
    assert desk.say("fazer um pedido").endswith("\n\nBem-vindo.\n\nQuantos?")
    assert "Bem-vindo" not in desk.say("oi") + desk.say("3")


def test_live_options_store_the_id_and_show_the_label():
    playbook = one_topic(
        {"id": "lojas", "system": "s", "get": "/lojas"},
        {"id": "loja", "ask": "Qual?", "type": "choice", "options_from": "lojas | selectattr('aberta')"},
        {"id": "x", "system": "s", "post": "/x", "json": {"loja": "{loja}"}},
        {"say": "Na {loja}.", "end": "close"},
    )
    lojas = [{"id": n, "label": "Centro", "aberta": n > 1} for n in (1, 7, 9)]
    desk = Desk(playbook, "fazer um pedido", lojas=lojas, x=True)
    assert desk.played.choices == ["Centro", "Centro (2)"]
    assert desk.say("2").endswith("Na Centro (2).")
    assert desk.calls[-1].data == {"loja": 9}


@pytest.mark.parametrize("given", [[], {"a": 1}, [[1]], "texto"])
def test_a_required_choice_with_no_options_to_offer_calls_a_person(given):
    playbook = one_topic(
        {"id": "r", "system": "s", "get": "/r"},
        {"id": "c", "ask": "?", "type": "choice", "options_from": "r"},
    )
    desk = Desk(playbook, "fazer um pedido", r=given)
    assert (desk.calls[-1].kind, desk.session.handoff_reason) == ("fault", "call_failed")


def test_results_that_would_not_fit_the_store_fail_their_call():
    steps = [{"id": f"r{n}", "system": "s", "get": "/r"} for n in range(4)]
    desk = Desk(one_topic(*steps), "fazer um pedido", **{f"r{n}": "x" * 64_000 for n in range(4)})
    assert (len(desk.progress.results), desk.session.handoff_reason) == (3, "call_failed")


def test_a_hidden_topic_is_neither_offered_nor_matched():
    desk = Desk(CLINIC, "oi")
    assert "Confirmar presença" not in desk.played.choices
    desk.say("confirmar presença")
    assert desk.progress.topic != "lembrete"


def test_a_reminder_carries_the_sessions_values_into_its_topic():
    desk = Desk(CLINIC, *TO_SUMMARY, "sim")
    [reminder] = desk.played.reminders
    assert reminder.send_at.isoformat() == "2030-01-09T17:00:00+00:00"
    assert (reminder.key, reminder.params) == ("2030-01-10 14:00", {"dia": "10/01/2030"})
    assert desk.open("lembrete") == "Você vem em 10/01/2030, Ana?"
    desk.say("não")
    assert (desk.session.handoff_reason, desk.session.team) == ("step", "financeiro")


@pytest.mark.parametrize(("hora", "asking"), [("14:00", None), ("23:00", "hora")])
def test_a_value_given_at_the_opening_must_be_among_the_live_options(hora, asking):
    desk = Desk(CLINIC)
    desk.open("marcar", cpf=ANA, pagamento="Particular", dia="2030-01-10", hora=hora)
    assert desk.progress.asking == asking
    assert ("hora" in desk.progress.fields) is (asking is None)


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ("idade > 18", False),
        ("idade > 18 or cliente.vip", True),
        ("not idade >= 18", True),
        ("18 < cliente.idade or cliente.vip", True),
        ("idade is none", True),
        ("idade != none", False),
        ("idade != 3", True),
        ("cliente.saldo > 0 or cliente['saldo'] > 0 or cliente.items", False),
        ("cliente.get('vip') and cliente.keys() | list | length == 2", True),
        ("contas | length == 0 and contas == none and contas is none", True),
        ("cliente.saldo | int == 0 and idade | float(2.5) == 2.5", True),
        ("contas is defined and idade is not defined", True),
    ],
)
def test_a_value_that_is_missing_decides_only_its_own_comparison(when, holds):
    playbook = one_topic(
        {"id": "idade", "ask": "Idade?", "type": "integer", "required": False},
        {"id": "cliente", "system": "s", "get": "/c"},
        {"id": "contas", "system": "s", "get": "/contas"},
        {"when": when, "say": "Vale."},
    )
    desk = Desk(playbook, "fazer um pedido", cliente={"vip": True, "saldo": None})
    assert ("Vale." in desk.say("pular"), desk.session.state) == (holds, "CONFIRM")


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("2030-01-10T14:00:00", "10/01/2030 14:00"),
        ("2030-01-11T01:30:00.000Z", "10/01/2030 22:30"),
        ("2030-13-10 14:00", "2030-13-10 14:00"),
    ],
)
def test_a_moment_in_a_result_is_said_in_the_playbooks_language_and_zone(given, shown):
    playbook = one_topic({"id": "r", "system": "s", "get": "/r"}, {"say": "Em {r.quando}.", "end": "close"})
    assert Desk(playbook, r={"quando": given}).say("fazer um pedido").endswith(f"Em {shown}.")


@pytest.mark.parametrize("channel", [Channel.META, Channel.EVOLUTION])
def test_a_reminder_goes_with_a_template_that_only_its_step_names(channel):
    [reminder] = Desk(CLINIC, *TO_SUMMARY, "sim").played.reminders
    wording = OutreachWording(**reminder.model_dump(include={"topic", "template", "params", "carried"}))
    to = Recipient(Sender(channel=channel, account="1", phone="+5511999990000"))
    opening = opening_for(playbook_of(CLINIC), wording, to, reminder.send_at)
    assert opening.decision.reply == "Você vem em 10/01/2030, Ana?"
    if channel is Channel.META:
        assert (opening.template.name, opening.template.params) == ("lembrete", {"dia": "10/01/2030"})
    else:
        assert (opening.template, opening.text) == (None, "")
