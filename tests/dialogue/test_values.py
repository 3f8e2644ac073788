import pytest

from domain.fields.values import parse_value
from domain.playbook.field import Field
from tests.dialogue.talk import NOW, SOLAR, VET


def read(type, text, playbook=SOLAR, ask="?", **more):
    return parse_value(Field(id="it", ask=ask, type=type, **more), text, playbook, NOW)


@pytest.mark.parametrize(
    ("type", "text", "stored"),
    [
        ("integer", "uns quarenta", 40),
        ("integer", "cento e vinte e cinco", 125),
        ("integer", "meia dúzia", 6),
        ("integer", "1.500", 1500),
        ("integer", "só um", 1),
        ("number", "R$ 1.500,00", 1500),
        ("number", "1500.50", 1500.5),
        ("number", "2,5 mil", 2500),
        ("number", "um milhão e meio", 1_500_000),
        ("date", "hoje", "2027-03-03"),
        ("date", "depois de amanhã", "2027-03-05"),
        ("date", "sexta que vem", "2027-03-05"),
        ("date", "quarta", "2027-03-10"),
        ("date", "sexta da semana que vem", "2027-03-12"),
        ("date", "dia 2", "2027-04-02"),
        ("date", "4/5", "2027-05-04"),
        ("date", "10 de janeiro", "2028-01-10"),
        ("date", "1º de abril", "2027-04-01"),
        ("date", "daqui a duas semanas", "2027-03-17"),
        ("email", "Meu e-mail é ANA@Acme.com.br.", "ana@acme.com.br"),
        ("email", "ana arroba acme ponto com", "ana@acme.com"),
        ("phone", "meu zap é (11) 9 8888-7777", "+5511988887777"),
        ("cpf", "529.982.247-25", "52998224725"),
        ("cnpj", "é 12.abc.345/01de-35", "12ABC34501DE35"),
        ("cep", "01310-100", "01310100"),
        ("boolean", "tenho sim", True),
        ("boolean", "tenho não", False),
        ("name", "oi, meu nome é maria das dores", "Maria das Dores"),
        ("name", "Fernando Pessoa", "Fernando Pessoa"),
        ("name", "aqui é o Marcos da Acme", "Marcos"),
        ("name", "Kauã D'Ávila", "Kauã D'Ávila"),
        ("text", "Rua Sete, 90 (fundos)", "Rua Sete, 90 (fundos)"),
    ],
)
def test_a_value_is_read_into_a_stored_form_that_reads_as_itself(type, text, stored):
    assert read(type, text) == stored
    assert read(type, str(stored)) == stored or type == "boolean"


@pytest.mark.parametrize(
    ("type", "text"),
    [
        ("integer", "2,5"),
        ("integer", "30 ou 40"),
        ("integer", "um momento"),
        ("integer", "11 98888-7777"),
        ("integer", "9" * 30),
        ("date", "31/02"),
        ("date", "semana que vem"),
        ("email", "ana@acme"),
        ("phone", "98888-7777"),
        ("cpf", "111.111.111-11"),
        ("cnpj", "11.222.333/0001-00"),
        ("cep", "0131010"),
        ("boolean", "não sei"),
        ("name", "bom dia"),
        ("name", "não sei"),
        ("name", "quanto custa"),
        ("name", "asdfgh"),
        ("name", "tô almoçando"),
        ("text", "qual é o preço?"),
        ("text", "não sei"),
        ("file", "someone/else.jpg"),
    ],
)
def test_what_is_not_a_value_of_the_type_is_refused(type, text):
    assert read(type, text) is None


@pytest.mark.parametrize(
    ("type", "text", "stored"),
    [
        ("number", "$1,500.50", 1500.5),
        ("integer", "two hundred and five", 205),
        ("date", "4/5", "2027-04-05"),
        ("date", "March 30th", "2027-03-30"),
        ("phone", "(415) 555-2671", "+14155552671"),
        ("name", "it's ann lee", "Ann Lee"),
    ],
)
def test_english_has_its_own_numbers_dates_and_phones(type, text, stored):
    assert read(type, text, VET) == stored


def test_a_question_about_the_past_looks_backwards():
    assert read("date", "sexta", ask="Quando foi a compra?") == "2027-02-26"
    assert read("date", "12/03/90", ask="Data de nascimento?") == "1990-03-12"
    assert read("date", "12/03", ask="Data de nascimento?") is None


@pytest.mark.parametrize(
    ("options", "text", "picked"),
    [
        (["Urgente", "Este mês", "Sem pressa"], "a segunda opção", "Este mês"),
        (["Urgente", "Este mês", "Sem pressa"], "pra ontem", "Urgente"),
        (["Urgente", "Este mês", "Sem pressa"], "não é urgente", "Sem pressa"),
        (["Urgente", "Este mês", "Sem pressa"], "mês que vem", None),
        (["Urgente", "Este mês", "Sem pressa"], "4", None),
        (["Segunda", "Quarta"], "segunda", "Segunda"),
        (["2 quartos", "3 quartos"], "2", "3 quartos"),
        (["2 quartos", "3 quartos"], "dois", "2 quartos"),
        (["Até 10", "De 11 a 50", "Mais de 50"], "umas trinta", "De 11 a 50"),
        (["Cartão de crédito", "Cartão de débito"], "cartão", None),
        (["Cartão de crédito", "Cartão de débito"], "no debto", "Cartão de débito"),
        (
            ["Entrega agendada para a manhã", "Retirada"],
            "Entrega agendada pa…",
            "Entrega agendada para a manhã",
        ),
    ],
)
def test_a_choice_is_picked_by_place_text_or_range(options, text, picked):
    assert read("choice", text, options=options) == picked
