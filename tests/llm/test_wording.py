"""The pure parts: cutting sentences, checking a wording, weighing a proposal, and relaying pieces."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from activities.services.conversation.streaming import relay
from domain.conversation.payloads import TurnPlan, Verdict
from domain.dialogue.meaning import Understanding
from domain.dialogue.progress import Decision, Progress
from domain.errors import TimedOut
from domain.knowledge.results import Found
from domain.llm.proposal import Given, Proposal, vet
from domain.llm.sentences import sentences, tokens
from domain.llm.wording import Unsupported, Wording, carry_on
from starters.http.conversation.streaming import respond
from tests.dialogue.talk import NOW, SOLAR, TO_NAME, Talk
from tests.llm.office import FIRST, PASSAGE


@pytest.mark.parametrize(
    "pieces",
    [
        ["Fale com o Sr. Silva ou a Dra. Ana.", " Custa R$ 1.500,00.", " Pode ser?"],
        ["Veja https://example.com/a.b?c=D.E ou www.example.com.br.", " Até mais!"],
        ["Fica na Av. Paulista, com J. R. Souza.", " “Ligue antes.”", " Obrigado."],
        ["Confira:\n1. Nome\n2. E-mail", "\n\nEstá certo?"],
        ["Hmm... talvez, e.g. Monday.", " Ok"],
    ],
)
def test_a_sentence_ends_only_where_it_ends(pieces):
    assert sentences("".join(pieces)) == pieces


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["Sr", "a", "Oi", "1", "R$", *'. . ?!"\n\n\r'])).map("".join))
def test_pieces_join_up_and_a_sentence_once_ended_stays_ended(text):
    assert "".join(sentences(text)) == "".join(tokens(text)) == text
    for end in range(len(text)):
        final = sentences(text[:end].rstrip())[:-1]
        assert sentences(text)[: len(final)] == final


def worded(text):
    wording = Wording([Found(text="Abrimos às 08:00.", source="a"), Found(text=PASSAGE, source="b")], "pt-BR")
    for token in tokens(text):
        wording.add(token)
    return wording


@pytest.mark.parametrize(
    ("text", "source"), [(FIRST, "b"), ("O cabeamento sai por R$ 1.500.", "b"), ("Abrimos às 8h.", "a")]
)
def test_a_wording_is_credited_to_its_closest_passage(text, source):
    assert worded(text).finish() == Found(text=text, source=source)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Claro!",
        "A garantia é de 120 meses.",
        "A garantia do cabeamento está em https://example.com/pagar",
        "Sobre a garantia do cabeamento, escreva a pix@example.com",
        "I am a helpful assistant, trained to answer questions.",
    ],
)
def test_a_wording_that_the_passages_do_not_support_is_refused(text):
    with pytest.raises(Unsupported):
        worded(text).finish()


@pytest.mark.parametrize("opening", ["Claro! ", "Sobre a garantia:\n\n", "A garantia? "])
def test_a_sentence_that_states_nothing_waits_for_one_that_can_be_checked(opening):
    assert worded(f"{opening}A").checked == ""
    assert worded(f"{opening}{FIRST} E").checked == opening + FIRST


@pytest.mark.parametrize("welcome", ["Olá!", "Olá!\n\nQue bom ter você aqui."])
def test_a_welcome_that_went_out_is_not_said_twice(welcome):
    decision = Decision(reply=f"{FIRST} Mais algo?", progress=Progress())
    reading = TurnPlan(verdict=Verdict(user="ana", reply=welcome), decision=decision)
    carry_on(reading, f"{welcome}\n\n{FIRST}", Progress())
    assert (reading.verdict.reply, reading.decision.reply) == (welcome, f"{FIRST} Mais algo?")


def weighed(path, text, **proposal):
    talk = Talk(SOLAR, *path)
    return vet(Proposal(**proposal), SOLAR, talk.state, talk.progress, text, Understanding(), NOW)


@pytest.mark.parametrize(
    ("text", "given", "values"),
    [
        ("bota Doze aí", {"field": "placas", "quote": "doze"}, {"placas": 12}),
        ("tipo 4.000", {"field": "placas", "quote": "4"}, {}),
        ("não sei", {"field": "nome", "quote": "não sei"}, {}),
        ("ana@acme", {"field": "email", "quote": "ana@acme"}, {}),
        ("jamais", {"field": "prazo", "quote": "jamais", "option": "Nunca"}, {}),
        (
            "tanto faz",
            {"field": "prazo", "quote": "tanto faz", "option": "Sem pressa"},
            {"prazo": "Sem pressa"},
        ),
    ],
)
def test_a_proposed_value_is_read_from_the_customers_words(text, given, values):
    assert weighed(TO_NAME[:2], text, intent="answer", values=[Given(**given)]).values == values


def test_a_proposal_names_only_what_the_playbook_lists():
    assert weighed((), "x", intent="topic", topic="invented") == Understanding()
    assert weighed((), "x", intent="out_of_scope", topic="invented") == Understanding()
    assert weighed((), "x", intent="out_of_scope", topic="vaga de emprego").out_of_scope


async def published(*events):
    for event in events:
        if isinstance(event, Exception):
            raise event
        yield event


def piece(offset, text):
    return {"type": "piece", "draft": "a", "offset": offset, "text": text, "firm": True}


@pytest.mark.parametrize("unit", ["sentence", "token"])
async def test_a_piece_that_redis_lost_is_made_up_from_the_stored_answer(unit):
    turn = published(piece(0, "Um."), piece(9, " Três."), {"type": "answer", "reply": "Um. Dois. Três."})
    assert [event.text async for event in relay(turn, unit) if event.name != "done"] == [
        "Um.",
        " Dois.",
        " Três.",
    ]


async def test_a_stream_that_runs_out_of_time_ends_in_the_problem():
    turn = published(piece(0, "Um."), TimedOut("answer_timeout", "Not yet.", message_id="7"))
    frames = [frame async for frame in respond(relay(turn, "token")).body_iterator]
    assert [frame["event"] for frame in frames] == ["delta", "error"]
    assert '"message_id":"7"' in frames[-1]["data"]
