from datetime import UTC, datetime

import pytest

from domain.access.pairing import (
    HIDDEN,
    asks_resend,
    duration,
    find_address,
    mask,
    question_to_hold,
    take_codes,
)
from domain.conversation.payloads import Gate
from domain.messages import Inbound, Sender


@pytest.mark.parametrize(
    "text",
    [
        "048213",
        "048 213",
        "048-213",
        "048 – 213",
        "048.213",
        "04 82 13",
        "0 4 8 2 1 3",
        "código: 048213",
        "codigo048213.",
        "*048213*",
        "０４８２１３",
        "048213 048213",
        "ana@example.com 048213",
    ],
)
def test_a_code_is_taken_out_however_it_is_typed(text):
    hidden, codes = take_codes(text)
    assert set(codes) == {"048213"}
    assert not any(character.isdecimal() for character in hidden)


@pytest.mark.parametrize(
    "text",
    [
        "12345",
        "1234567",
        "(11) 95555-0101",
        "529.982.247-25",
        "01310-100",
        "R$ 150.000,00",
        "ana.240599@example.com",
    ],
)
def test_other_numbers_are_no_code(text):
    assert take_codes(text) == (text, [])


@pytest.mark.parametrize(
    "text",
    [
        "Meu e-mail é JOAO@Empresa.com.",
        "email:joao@empresa.com, obrigado",
        "<joao@empresa.com>",
        "_joao@empresa.com_",
        "*joao@empresa.com*",
        "'joao@empresa.com'",
    ],
)
def test_an_address_is_found_inside_a_sentence(text):
    assert find_address(text) == "joao@empresa.com"


@pytest.mark.parametrize(
    ("email", "masked"),
    [("joao@empresa.com", "j**o@empresa.com"), ("jo@empresa.com", "j*@empresa.com"), ("j@e.com", "*@e.com")],
)
def test_a_mask_always_hides_something(email, masked):
    assert mask(email) == masked


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Reenviar", True),
        ("não chegou", True),
        ("manda o código de novo por favor", True),
        ("I didn't get it", True),
        ("please resend", True),
        ("chegou, um momento", False),
        ("vou olhar", False),
    ],
)
def test_a_resend_is_asked_for_in_everyday_words(text, asks):
    assert asks_resend(text) is asks


@pytest.mark.parametrize(
    ("said", "held"),
    [
        (["Como peço férias?", "E o holerite?", "ana@example.com"], "Como peço férias?"),
        (["Oi, bom dia!", "preciso da senha do wifi", "ana@example.com"], "preciso da senha do wifi"),
        (["Oi", "ana@example.com", "ok vou olhar lá", "cadê o código?", HIDDEN], "Oi"),
        (["ana@example.com", "reenviar", f"código {HIDDEN}"], None),
    ],
)
def test_the_question_that_started_it_is_the_one_held(said, held):
    gate = None
    for text in said:
        expires_at = datetime.now(UTC) if "@" in text else gate and gate.expires_at
        gate = Gate(
            sender=Sender(), held=question_to_hold(gate, Inbound(key="k", text=text)), expires_at=expires_at
        )
    assert (gate.held and gate.held.text) == held


def test_a_wait_is_said_in_the_contexts_language():
    assert [duration(300, "pt-BR"), duration(41.2, "en")] == ["5 minutos", "42 seconds"]
