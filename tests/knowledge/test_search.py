import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activities.adapters.knowledge.index import Index
from domain.knowledge.passages import MAX_PASSAGE, Column, Document, Passage, TableDescription, passages
from domain.knowledge.results import SearchResult, picked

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
    found = [(passage.section, passage.text) for passage in split(text)]
    assert found == [("Entrega?", "Em dois dias."), ("Troca?", "Em sete.")]


@pytest.mark.parametrize(
    ("title", "text", "source"),
    [
        ("faq.md", "# Loja\n## Troca\nEm sete dias.", "Loja › Troca"),
        ("faq.md", "---\ntitle: Ajuda\n---\n## Troca\nEm sete dias.\n## Frete\nGrátis.", "Ajuda › Troca"),
        ("faq_v2.md", "## Troca\nEm sete dias.\n## Frete\nGrátis.", "Troca"),
        ("faq_v2.txt", "Em sete dias.", ""),
        ("Política de trocas", "Em sete dias.", "Política de trocas"),
    ],
)
def test_the_source_is_a_title_and_never_a_files_name(title, text, source):
    assert passages([Document(title=title, text=text)])[0].source == source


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
    hit = Index(passages(tables=tables), "pt-BR").search("em que coluna fica a data de entrega?").best
    assert (hit.table, hit.text[:8]) == ("pedidos", "pedidos:")
    assert "- data_entrega (date): Quando chegou" in hit.text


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
    assert index.search(question).best.heading == heading


@pytest.mark.parametrize(
    "question", ["qual a capital da França?", "vocês vendem pizza?", "o que é?", "", "👍"]
)
def test_weak_evidence_finds_nothing(index, question):
    assert index.search(question).best is None


STAFF = """# RH
## Quando cai o salário?
No quinto dia útil.
## Qual é o valor do vale-refeição?
R$ 42,00 por dia, creditado no dia 1º.
## Como pedir reembolso de despesas?
Envie a nota pelo portal.
## Quais cidades têm escritório?
Temos escritório em Recife, Natal e Salvador. Nas outras, o trabalho é remoto.
## Quanto custa o estacionamento?
R$ 80,00 por mês.
"""


@pytest.mark.parametrize(
    "question", ["quando cai o vr", "como pedir demissão?", "qual o valor do vale-transporte?"]
)
def test_a_shared_word_or_two_is_no_answer(question):
    assert Index(split(STAFF), "pt-BR").search(question).best is None


@pytest.mark.parametrize("synonyms", [{"VR": ["vale-refeição"]}, {"Vale Refeição": ["ticket", "vr"]}])
def test_a_playbooks_synonyms_lead_to_the_passage(synonyms):
    assert "R$ 42,00" in Index(split(STAFF), "pt-BR", synonyms).search("quando cai o vr").best.text


@pytest.mark.parametrize(
    ("question", "answer"),
    [("tem escritório em Sorocaba?", "Nas outras"), ("qto fica pra estacionar?", "R$ 80")],
)
def test_a_place_that_a_list_lacks_and_a_price_in_other_words_are_answered(question, answer):
    assert answer in Index(split(STAFF), "pt-BR").search(question).best.text


def test_in_doubt_headings_are_offered_and_each_can_be_picked():
    text = "# Loja\n" + "".join(
        f"## {subject}\n### Prazo\nO prazo é de {days} dias.\n"
        for subject, days in (("Troca", 7), ("Entrega", 3), ("Conserto", 20), ("Estorno", 10))
    )
    index = Index(split(text), "pt-BR")
    result = index.search("qual o prazo?")
    assert result.best is None
    assert len(result.headings) == 3
    for heading, candidate in zip(result.headings, result.candidates, strict=True):
        assert heading.endswith(" › Prazo")
        assert index.search(heading).best.text == candidate.text


def test_a_picked_heading_is_answered_with_the_sentences_that_the_question_asked_for():
    rules = " ".join(f"A regra número {n} vale para todos os moradores do prédio." for n in range(40))
    index = Index(split(f"## Regras\n{rules} Cães passeiam de coleira.\n## Taxas\nR$ 500."), "pt-BR")
    assert index.search(picked("Regras", "precisa de coleira?")).best.text == "Cães passeiam de coleira."
    assert index.search("Regras").best.text.startswith("A regra número 0 ")


def test_the_same_text_in_two_documents_is_no_cause_for_doubt():
    twice = passages([Document(title=title, text=FAQ) for title in ("Antigo", "Novo")])
    assert "12 meses" in Index(twice, "pt-BR").search("tem garantia?").best.text


def test_a_word_that_many_rows_have_offers_some_and_one_that_few_have_gives_them():
    rows = [f"| Parafuso {size} mm | R$ {size},00 |" for size in range(10, 40)]
    rows += ["| Porca fina | R$ 1,00 |", "| Porca grossa | R$ 2,00 |"]
    index = Index(split("\n".join(["| Peça | Preço |", "|---|---|", *rows])), "pt-BR")
    assert index.search("quanto custa o parafuso de 25?").best.text == "Peça: Parafuso 25 mm; Preço: R$ 25,00"
    assert index.search("preço da porca").best.text.count("Porca") == 2
    offer = index.search("quanto custa o parafuso?")
    assert (offer.best, len(offer.headings)) == (None, 3)
    assert index.search(offer.headings[1]).best.text.startswith(f"Peça: {offer.headings[1]};")
    assert index.search("quanto custa o martelo?").best is None


def test_english_is_stemmed_as_english():
    index = Index(split("## Shipping\nOrders ship in two days.\n## Returns\nWithin 30 days."), "en")
    assert index.search("can I return it?").best.text == "Within 30 days."


@pytest.mark.parametrize("text", ["", "de a o"])
def test_an_index_with_no_words_finds_nothing(text):
    assert (
        Index([Passage(text=text, source="x")] if text else [], "pt-BR").search("garantia") == SearchResult()
    )
