"""Values that come from outside a conversation, and the limits that hold for every value."""

import pytest

from domain.fields.choice import Choice
from domain.fields.stored import RefusedValueError, display, validate
from domain.playbook.field import Field
from tests.dialogue.talk import NOW, SOLAR, VET


def asking(type, **keys):
    return Field(id="placa", ask="?", type=type, **keys)


LIVE = asking("choice", options_from="livres")


@pytest.mark.parametrize(
    ("field", "given", "stored"),
    [
        (asking("integer", min="1", max="10"), "dez", 10),
        (asking("integer"), 3.0, 3),
        (asking("cpf"), 52998224725, "52998224725"),
        (asking("date", min="today"), "03/03/2027", "2027-03-03"),
        (asking("time"), "14h30", "14:30"),
        (asking("time", min="18:00"), "às 8", "20:00"),
        (asking("text", pattern="[A-Z]{3}[0-9]{4}"), "abc-1234", "ABC1234"),
        (asking("choice", options=["Manhã", "Tarde"]), "manha", "Manhã"),
        (LIVE.offering([Choice(7, "09:00"), Choice(8, "10:00")]), "8", 8),
        (LIVE.offering([Choice(7, "09:00"), Choice(8, "10:00")]), "09:00", 7),
        (LIVE, 7, 7),
    ],
)
def test_a_value_is_brought_to_its_stored_form(field, given, stored):
    assert validate(field, given, SOLAR, NOW) == stored


@pytest.mark.parametrize(
    ("field", "given", "cause"),
    [
        (asking("integer", min="1"), 0, "O mínimo é 1."),
        (asking("number", max="2.5"), "3", "O máximo é 2,50."),
        (asking("date", min="today"), "02/03/2027", "Precisa ser a partir de 03/03/2027."),
        (asking("time", max="18:00"), "19h", "Precisa ser até 18:00."),
        (asking("text", pattern="[0-9]+"), "abc", "formato esperado para placa"),
        (asking("text", pattern="(a+)+b"), "a" * 500, "formato esperado"),
        (asking("choice", options=["Manhã", "Tarde"]), "2", "uma das opções"),
        (asking("integer"), True, "número inteiro"),
        (asking("number"), float("nan"), "um número"),
    ],
)
def test_a_refusal_names_its_cause(field, given, cause):
    with pytest.raises(RefusedValueError, match=cause):
        validate(field, given, SOLAR, NOW)


def test_a_value_is_shown_in_the_playbooks_language():
    shown = [(asking("date"), "2027-03-04"), (asking("time"), "14:30"), (asking("number"), 1500.5)]
    assert [display(*it, SOLAR) for it in shown] == ["04/03/2027", "14:30", "1.500,50"]
    assert [display(*it, VET) for it in shown] == ["March 4, 2027", "2:30 PM", "1,500.50"]
    assert display(LIVE.offering([Choice(7, "09:00")]), 7, SOLAR) == "09:00"


def test_an_answer_from_before_its_field_changed_type_is_shown_as_it_was():
    assert [display(asking("cpf"), old, SOLAR) for old in ("Rua Sete", True, 2.5)] == [
        "Rua Sete",
        "Sim",
        "2,50",
    ]
