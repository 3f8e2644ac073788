import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activities.adapters.knowledge.index import Index
from domain.knowledge.passages import MAX_PASSAGE, Column, Document, Passage, TableDescription, passages

FAQ = """# Loja

## Garantia
A instalação tem 12 meses de cobertura.

## Formas de pagamento
Aceitamos Pix, boleto e cartões de crédito.

## Horário de atendimento
De segunda a sexta, das 8h às 18h, na capital.
"""


def split(text):
    return passages([Document(title="faq.md", text=text)])


def filler(count):
    return [
        Passage(text=f"Produto modelo{n} da linha{n % 50}, em estoque.", source="x") for n in range(count)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Loja\n## Entrega?\nEm dois dias.\n## Troca?\nEm sete.",
        "Entrega?\r\nEm dois dias.\r\n\r\nTroca?\r\nEm sete.\r\n",
        "**Entrega?**\n\nEm dois dias.\n\n---\n\n**Troca?**\n\nEm sete.",
        "---\ntitle: x\n---\nEntrega?\n--------\nEm dois dias.\n\nTroca?\n------\nEm sete.",
    ],
)
def test_each_answer_of_a_faq_is_a_passage_under_its_question(text):
    found = [(passage.source, passage.text) for passage in split(text)]
    assert found == [("faq.md › Entrega?", "Em dois dias."), ("faq.md › Troca?", "Em sete.")]


def test_a_comment_in_a_code_block_is_not_a_heading():
    [passage] = split("## VPN\n```\n# connect\nwg up\n```")
    assert "# connect" in passage.text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["um ", "dois. ", "\n", "\n\n", "x" * 700, "três " * 150, "Sr. A; "]), max_size=30
    )
)
def test_long_text_is_cut_to_size_and_none_is_lost(pieces):
    text = "".join(pieces)
    found = split(text)
    assert all(len(passage.text) <= MAX_PASSAGE for passage in found)
    assert "".join("".join(passage.text for passage in found).split()) == "".join(text.split())


def test_a_column_of_a_wide_table_is_found_with_its_table():
    columns = [Column(name=f"extra_{n}", type="int", description="Campo reservado") for n in range(80)]
    columns.append(Column(name="data_entrega", type="date", description="Quando chegou"))
    tables = [TableDescription(name="pedidos", columns=columns), TableDescription(name="clientes")]
    hit = Index(passages(tables=tables), "pt-BR").search("em que coluna fica a data de entrega?")[0]
    assert hit.passage.text.startswith("pedidos:")
    assert "- data_entrega (date): Quando chegou" in hit.passage.text


@pytest.fixture(scope="module", params=[0, 3000], ids=["alone", "among thousands"])
def index(request):
    return Index(split(FAQ) + filler(request.param), "pt-BR")


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("Oi, bom dia! Queria saber se vcs dão garantia", "Garantia"),
        ("tem garatia?", "Garantia"),
        ("as instalacoes tem cobertura", "Garantia"),
        ("aceita cartao?", "Formas de pagamento"),
        ("PIX", "Formas de pagamento"),
        ("posso pagar com pix?", "Formas de pagamento"),
        ("que horas vocês atendem?", "Horário de atendimento"),
    ],
)
def test_a_question_finds_its_passage_despite_accents_inflection_and_typos(index, question, heading):
    assert index.search(question)[0].passage.headings[-1] == heading


@pytest.mark.parametrize(
    "question", ["qual a capital da França?", "vocês vendem pizza?", "o que é?", "", "👍"]
)
def test_weak_evidence_finds_nothing(index, question):
    assert index.search(question) == []


def test_scores_compare_across_indexes_of_any_size():
    question = "garantia da instalação"
    small, large = (Index(split(FAQ) + filler(n), "pt-BR").search(question)[0].score for n in (0, 3000))
    mention = Passage(text="A garantia não cobre a instalação de terceiros.", source="x")
    [passing] = Index([mention, *filler(3000)], "pt-BR").search(question)
    assert small == pytest.approx(large, abs=0.1)
    assert small > passing.score


def test_english_is_stemmed_as_english():
    index = Index(split("## Shipping\nOrders ship in two days.\n## Returns\nWithin 30 days."), "en")
    assert [hit.passage.text for hit in index.search("can I return it?")] == ["Within 30 days."]


@pytest.mark.parametrize("text", ["", "de a o"])
def test_an_index_with_no_words_finds_nothing(text):
    assert Index([Passage(text=text, source="x")] if text else [], "pt-BR").search("garantia") == []
