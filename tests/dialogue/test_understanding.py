import pytest

from domain.actions import Action
from domain.states import HandoffReason
from domain.states import SessionState as S
from tests.dialogue.talk import HANDBOOK, SOLAR, TO_NAME, TO_SUMMARY, VET, Talk, edited


@pytest.mark.parametrize(
    ("playbook", "text", "topic"),
    [
        (SOLAR, "vcs instalam painel solar?", "paineis"),
        (SOLAR, "qria um aquesedor pra picina", "aquecedor"),
        (SOLAR, "não quero painel, quero aquecer a piscina", "aquecedor"),
        (SOLAR, "a segunda", "aquecedor"),
        (SOLAR, "3", "fatura"),
        (SOLAR, "Instalação de painéis s…", "paineis"),
        (VET, "hi, my dog needs his jabs", "shots"),
    ],
)
def test_a_topic_is_found_through_paraphrase_slips_and_the_menu(playbook, text, topic):
    assert Talk(playbook, "oi", text).progress.topic == topic


def test_two_topics_are_offered_and_not_guessed_between():
    talk = Talk(SOLAR, "aquecedor e revisão")
    assert (talk.state, set(talk.last.choices)) == (S.TRIAGE, {"Aquecedor de piscina", "Revisão de fatura"})
    talk.say(str(talk.last.choices.index("Revisão de fatura") + 1))
    assert (talk.progress.topic, talk.progress.missed) == ("fatura", "aquecedor e revisão")


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("quero mandar meu currículo", S.OUT_OF_SCOPE),
        ("vocês arrumam geladeira?", S.OUT_OF_SCOPE),
        ("quero uma pizza", S.TRIAGE),
    ],
)
def test_only_strong_evidence_closes_as_out_of_scope(text, state):
    assert Talk(SOLAR, text).state is state


def test_values_are_taken_ahead_of_their_questions():
    talk = Talk(SOLAR, "oi, sou a Ana Lima, ana@acme.com.br\npreciso de 12 placas solares, é urgente")
    if talk.state is S.TRIAGE:
        talk.say(SOLAR.topics[0].title)
    assert talk.progress.fields == {
        "nome": "Ana Lima",
        "email": "ana@acme.com.br",
        "placas": 12,
        "prazo": "Urgente",
    }
    assert talk.progress.asking == "fone"


@pytest.mark.parametrize("text", ["bom dia", "não sei", "pra que precisa disso?", "ok", "kkkk", "aquecedor"])
def test_chatter_is_never_stored_as_a_name(text):
    talk = Talk(SOLAR, *TO_NAME, text)
    assert "nome" not in talk.progress.fields
    assert talk.progress.asking == "nome"


@pytest.mark.parametrize(
    "text",
    ["não tem aquecimento, fica gelada", "veio com o tamanho errado", "o e-mail loja@x.com tem as medidas"],
)
def test_free_text_is_kept_whole_whatever_words_it_uses(text):
    assert Talk(SOLAR, "Aquecedor de piscina", text).progress.fields == {"descricao": text}


@pytest.mark.parametrize(
    ("before", "text", "changed"),
    [
        (TO_NAME[:2], "ops, são 15", {"placas": 15}),
        (TO_NAME[:2], "*15", {"placas": 15}),
        (TO_NAME[:2], "na verdade são 2", {"placas": 2}),
        (TO_SUMMARY[:4], "muda o prazo pra sem pressa", {"prazo": "Sem pressa"}),
        (TO_SUMMARY, "não são 12, são 15", {"placas": 15}),
        (TO_SUMMARY, "troca ana@acme.com.br por ana@x.com", {"email": "ana@x.com"}),
        (TO_SUMMARY, "sim, só que o nome é Ana Souza", {"nome": "Ana Souza"}),
    ],
)
def test_any_earlier_answer_is_corrected_at_any_time(before, text, changed):
    talk = Talk(SOLAR, *before)
    fields, state = talk.progress.fields, talk.state
    talk.say(text)
    assert (talk.progress.fields, talk.state) == (fields | changed, state)


@pytest.mark.parametrize(
    "text", ["sim", "1", "👍", "tá tudo certinho, obg", "não tem nada errado", "simmm pode mandar"]
)
def test_a_plain_yes_accepts_the_summary(text):
    assert Talk(SOLAR, *TO_SUMMARY, text).last.handoff_reason is HandoffReason.CONFIRMED


@pytest.mark.parametrize(
    "text",
    ["sim, mas o e-mail é outro", "não tá certo", "ok vou pensar", "oi, tudo bem?", "ok, quanto custa?"],
)
def test_a_yes_with_a_reservation_does_not(text):
    assert Talk(SOLAR, *TO_SUMMARY, text).last.handoff_reason is None


@pytest.mark.parametrize(
    ("playbook", "text", "wanted"),
    [
        (SOLAR, "atendente", True),
        (SOLAR, "qro flr com alguem", True),
        (SOLAR, "não quero falar com robô", True),
        (SOLAR, "não consigo falar com um atendnete", True),
        (SOLAR, "não precisa de atendente", False),
        (SOLAR, "não quero falar com atendente", False),
        (SOLAR, "vou falar com o gerente e te aviso", False),
        (VET, "can I talk to a real person", True),
        (VET, "no need for an agent", False),
    ],
)
def test_asking_for_a_person_is_told_from_mentioning_one(playbook, text, wanted):
    assert (Talk(playbook, text).state is S.HANDOFF_PENDING) is wanted


def test_this_same_number_means_the_senders():
    talk = Talk(SOLAR, *TO_SUMMARY[:5])
    talk.say("pode ser esse mesmo", phone="+5511988887777")
    assert talk.progress.fields["fone"] == "+5511988887777"


@pytest.mark.parametrize("text", ["como peço férias", "tabela de clientes", "cancelar pedido"])
def test_with_no_topics_any_real_sentence_is_a_question(text):
    talk = Talk(HANDBOOK, f"bom dia, {text}")
    assert (talk.heard.question, talk.last.actions, talk.state) == (text, [Action.ANSWER], S.TRIAGE)


def test_an_ordinary_intake_needs_no_model():
    talk = Talk(VET)
    for text in (
        "hello",
        "my puppy needs shots",
        "two",
        "next friday",
        "I'm Ann Lee",
        "ann@x.com",
        "looks good",
    ):
        talk.say(text)
        assert talk.heard.sure, text
    assert talk.progress.fields == {"pets": 2, "day": "2027-03-05", "name": "Ann Lee", "email": "ann@x.com"}
    assert talk.state is S.HANDOFF_PENDING
    assert not Talk(VET, "the thing we spoke about").heard.sure


def test_a_title_that_reads_like_a_command_is_still_a_topic():
    playbook = edited(
        SOLAR, topics=[{"id": "a", "title": "Cancelar pedido"}, {"id": "b", "title": "Outro assunto"}]
    )
    assert Talk(playbook, "quero cancelar").progress.topic == "a"
    assert Talk(playbook, "oi", "Outro assunto").progress.topic == "b"
