import pytest

from domain.access.loops import quiet_in_a_loop
from domain.conversation.jobs import PairingMail
from domain.conversation.payloads import Gate, Turn, Verdict
from domain.messages import Media
from tests.conversation.phone import CONVERSATION, SENDER, TO_SUMMARY, Phone

AWAY = "Agradecemos sua mensagem. Não estamos disponíveis no momento, mas responderemos em breve."
WORDS = ["alfa", "bravo", "carta", "delta", "eco", "fado", "golfe", "hotel", "ilha", "jogo", "kilo", "lima"]
MACHINES = {
    "one text": lambda n: "Temos vaga de emprego, envie seu currículo.",
    "a ticket's number": lambda n: f"Seu protocolo é {1000 + 37 * n}. Aguarde o retorno do setor.",
    "two texts in turn": lambda n: ["Opção inválida, digite novamente.", "Escolha uma das opções do menu."][
        n % 2
    ],
    "a word": lambda n: "Oi",
    "never the same": lambda n: (
        f"Que interessante, conte mais sobre {WORDS[n % 12]} e {WORDS[n // 12]} agora"
    ),
}
STARTS = {"triage": ["oi"], "a form": TO_SUMMARY[:2], "the summary": TO_SUMMARY, "the queue": ["atendente"]}


@pytest.mark.parametrize("handoff", [True, False])
@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("machine", MACHINES)
def test_the_bot_goes_quiet_before_a_machine_and_keeps_storing(machine, start, handoff):
    phone = Phone(*STARTS[start], handoff=handoff)
    rounds = next(n for n in range(1, 11) if not phone.say(MACHINES[machine](n), after=1))
    assert phone.say(MACHINES[machine](0), after=1) is None
    assert phone.session.is_in_a_loop
    assert (
        len([each for each in phone.messages if each.author == "customer"]) == len(STARTS[start]) + rounds + 1
    )


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("answer", ["image", "sticker", "audio", "SAIR"])
def test_so_it_does_before_one_that_sends_a_file_or_an_opt_out(answer, start):
    phone, is_text = Phone(*STARTS[start]), answer == "SAIR"
    facts = {"text": answer} if is_text else {"media": Media(kind=answer, mime_type="a/b", path="a/b")}
    replies = [phone.say(after=1, **facts) for _ in range(15)]
    assert replies[0]
    assert replies[9:] == [None] * 6


def test_a_machine_that_answers_slowly_is_found_too_and_opens_no_more_sessions():
    phone = Phone("oi")
    replies = [phone.say(MACHINES["one text"](n), after=600) for n in range(12)]
    assert replies[4:] == [None] * 8
    assert len(phone.sessions) <= 4


@pytest.mark.parametrize(("text", "after"), [("quero instalar um ar-condicionado", 5), ("Oi", 120)])
def test_a_person_wakes_it(text, after):
    phone = Phone("oi", handoff=False)
    while phone.say("Oi", after=1):
        pass
    assert phone.say(text, after=after)
    assert not phone.session.is_in_a_loop


def test_a_quick_or_insistent_person_is_answered():
    phone = Phone()
    assert all(phone.say(text, after=1) for text in ["oi", "oi", "oi", *TO_SUMMARY, "sim", "alô?", "alô?"])
    assert all(phone.say(f"{word}, ainda estou esperando alguém", after=40) for word in WORDS)


def test_an_away_message_fills_no_field_and_calls_nobody():
    phone = Phone("tenho um vazamento")
    assert [phone.say(AWAY, after=2) for _ in range(5)] == [None] * 5
    assert (phone.session.state, phone.fields) == ("QUALIFYING", {})
    assert phone.messages[-1].automatic
    assert phone.say("Rua das Flores, 12")
    assert phone.fields == {"endereco": "Rua das Flores, 12"}


def test_what_only_reads_like_an_away_message_gets_the_question_again():
    phone = Phone("tenho um vazamento")
    assert "endereço" in phone.say(AWAY, after=300)
    assert phone.fields == {}


def test_a_form_that_a_machine_left_closes_without_a_word():
    phone = Phone("tenho um vazamento")
    for _ in range(3):
        phone.say(AWAY, after=1)
    assert phone.wait_for_the_deadline() == "idle"
    assert (phone.session.state, len(phone.said)) == ("CLOSED", 1)


@pytest.mark.parametrize("machine", [*MACHINES.values(), lambda n: f"{AWAY} Escreva para loja@example.com"])
def test_the_gate_goes_quiet_and_mails_no_more_codes(machine):
    phone, gate = Phone(), None
    mail = PairingMail(at=phone.now, about="code", user="someone", sender=SENDER)
    for n in range(11):
        turn = Turn(conversation=CONVERSATION, batch=[phone.inbound(machine(n))], at=phone.now, gate=gate)
        asked = Verdict(
            reply="Qual é o código?", gate=Gate(sender=SENDER, expires_at=phone.now), mails=[mail]
        )
        gate = (verdict := quiet_in_a_loop(asked, turn)).gate
    assert (verdict.reply, verdict.mails, gate.expires_at) == (None, [], None)
    turn = Turn(conversation=CONVERSATION, batch=[phone.inbound("ana@example.com")], at=phone.now, gate=gate)
    assert quiet_in_a_loop(asked, turn).reply
