"""A wording made of the passage's own words may still say something else."""

import pytest

from domain.knowledge.results import Found
from domain.llm.sentences import tokens
from domain.llm.wording import Unsupported, Wording

CHEQUE = "Não aceitamos cheque. Aceitamos Pix e cartão, em até 10 vezes sem juros."
WARRANTY = "A garantia é de 12 meses, mas não cobre mau uso. A troca é feita somente na loja."
HOURS = "Abrimos todos os dias, exceto feriados. Cancele antes da consulta, com 2 dias úteis de prazo."
LIST = "O plano não cobre:\n- implantes\n- clareamento"
REFUND = "We don't refund shipping. Returns are accepted within 30 days, only with a receipt."


def finish(passage, text):
    wording = Wording([Found(text="…", passage=passage)], "en" if passage == REFUND else "pt-BR")
    for token in tokens(text):
        wording.add(token)
    return wording.finish().text


@pytest.mark.parametrize(
    ("passage", "text"),
    [
        (CHEQUE, "Aceitamos cheque."),
        (CHEQUE, "Aceitamos Pix, cartão e cheque."),
        (CHEQUE, "Não aceitamos Pix."),
        (CHEQUE, "Aceitamos cartão em até 10 vezes com juros."),
        (CHEQUE, "Aceitamos cartão em 10 vezes sem juros."),
        (WARRANTY, "A garantia cobre mau uso."),
        (WARRANTY, "A garantia é de 12 anos."),
        (WARRANTY, "A troca é feita na loja."),
        (WARRANTY, "A troca nunca é feita na loja."),
        (HOURS, "Abrimos todos os dias."),
        (HOURS, "Cancele depois da consulta."),
        (HOURS, "O prazo para cancelar é de 2 dias corridos."),
        (LIST, "O plano cobre clareamento."),
        ("Não. O estacionamento é do shopping.", "Sim, o estacionamento é do shopping."),
        ("O estacionamento é gratuito.", "Não, o estacionamento é gratuito."),
        ("O estacionamento é gratuito.", "O estacionamento é pago."),
        ("É proibido fumar no pátio.", "É permitido fumar no pátio."),
        (REFUND, "We refund shipping."),
        (REFUND, "Returns aren’t accepted within 30 days, only with a receipt."),
        (REFUND, "Returns are accepted within 30 days, without a receipt."),
        (REFUND, "Returns are accepted within 30 weeks, only with a receipt."),
    ],
)
def test_a_change_of_meaning_is_refused(passage, text):
    with pytest.raises(Unsupported):
        finish(passage, text)


@pytest.mark.parametrize(
    ("passage", "text"),
    [
        *((passage, passage) for passage in (CHEQUE, WARRANTY, HOURS, LIST, REFUND)),
        (CHEQUE, "Cheque não é aceito, mas aceitamos Pix."),
        (CHEQUE, "Sim, aceitamos Pix e não aceitamos cheque."),
        (CHEQUE, "Você pode pagar no cartão em até 10 vezes, sem juros."),
        (WARRANTY, "Não, mau uso não é coberto. A garantia dura 12 meses."),
        (WARRANTY, "A troca só é feita na loja."),
        (HOURS, "Abrimos todos os dias, mas há exceção nos feriados."),
        (LIST, "O plano não cobre implantes nem clareamento."),
        ("É proibido fumar no pátio.", "Não é permitido fumar no pátio."),
        (REFUND, "Shipping is not refunded."),
    ],
)
def test_a_faithful_wording_passes(passage, text):
    assert finish(passage, text) == text


def test_a_sentence_that_drops_a_negation_never_goes_out():
    wording = Wording([Found(text=CHEQUE)], "pt-BR")
    wording.add("Aceitamos Pix. Aceitamos")
    with pytest.raises(Unsupported):
        wording.add(" cheque. E")
    assert wording.checked == "Aceitamos Pix."
