import random

import pytest

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.topics import ridge
from activities.adapters.topics.classifier import classifier_of
from activities.adapters.topics.collisions import collisions
from domain.playbook.model import Playbook
from domain.topics.guess import TopicGuess

TOPICS = [
    {
        "id": "paineis",
        "title": "Instalação de painéis solares",
        "examples": ["quero gerar minha energia", "colocar placa no telhado", "baixar a conta de luz"],
    },
    {
        "id": "piscina",
        "title": "Aquecedor de piscina",
        "examples": ["a água da piscina está gelada", "quero esquentar a piscina", "trocador de calor"],
    },
    {"id": "boleto", "title": "Segunda via de boleto"},
    {"id": "lembrete", "title": "Confirmar vistoria", "examples": ["confirmo a vistoria"], "hidden": True},
]


def playbook(topics=TOPICS, **keys):
    return Playbook.model_validate({"id": "solar", "topics": topics, **keys})


@pytest.fixture(scope="module")
def classify():
    declined = ["vaga de emprego", "conserto de geladeira"]
    return classifier_of(playbook(out_of_scope=declined, synonyms={"FV": "painel solar"}))


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("Oi, bom dia! Queria gerar energia aqui em casa", "paineis"),
        ("qto fica p colocar placa?", "paineis"),
        ("vcs colocam painel solar?", "paineis"),
        ("orçamento de FV", "paineis"),
        ("AQUECEDOR", "piscina"),
        ("minha pissina ta muito fria", "piscina"),
        ("aquecdor", "piscina"),
        ("preciso do boleto", "boleto"),
        ("cadê minha fatura", "boleto"),
    ],
)
def test_a_topic_is_found_through_slang_typos_and_synonyms_even_with_no_examples(classify, text, topic):
    assert classify(text).topic == topic


@pytest.mark.parametrize(
    "text", ["quero", "quero uma pizza", "a minha está", "qual a capital da França?", "", "👍", "12345"]
)
def test_a_stray_message_gets_no_topic(classify, text):
    assert classify(text).verdict != "act"


def test_a_message_about_two_topics_offers_both(classify):
    guess = classify("placa ou aquecedor")
    assert (guess.topic, set(guess.offered[:2])) == (None, {"paineis", "piscina"})


def test_a_hidden_topic_is_never_ranked(classify):
    assert "lembrete" not in classify("confirmo a vistoria").ranked


@pytest.mark.parametrize(
    ("text", "declined"),
    [
        ("vcs tem vaga de emprego?", True),
        ("minha geladeira quebrou", True),
        ("tem vaga para estacionar?", False),
        ("conserto", False),
        ("conserto de aquecedor", False),
    ],
)
def test_only_most_of_a_subject_turns_a_customer_away(classify, text, declined):
    assert classify(text).is_out_of_scope is declined


def test_a_playbook_with_no_topics_guesses_nothing():
    assert classifier_of(playbook([]))("quero um boleto") == TopicGuess()


def test_an_example_that_two_topics_share_offers_them_and_is_a_collision():
    shared = playbook(
        [
            {"id": "pedido", "title": "Pedido", "examples": ["quero cancelar", "meu pedido não chegou"]},
            {"id": "plano", "title": "Plano", "examples": ["Quero cancelar!", "mudar de plano"]},
        ]
    )
    assert sorted(classifier_of(shared)("quero cancelar").offered) == ["pedido", "plano"]
    [collision] = collisions(shared)
    assert all(part in str(collision) for part in ("'pedido'", "'plano'", "'quero cancelar'"))
    assert collisions(playbook()) == []


@pytest.mark.parametrize("most_rows", [ridge.MOST_ROWS, 150], ids=["one by one", "joined in groups"])
def test_a_hundred_topics_are_told_apart(monkeypatch, most_rows):
    monkeypatch.setattr(ridge, "MOST_ROWS", most_rows)
    chance = random.Random(1)
    words = [["".join(chance.choices("bcdfgjlmnprtvaeiou", k=8)) for _ in range(3)] for _ in range(100)]
    topics = [
        {"id": f"t{n}", "title": a, "examples": [f"quero {a} {b}", f"preciso de {b} {c}", f"meu {c} tem {a}"]}
        for n, (a, b, c) in enumerate(words)
    ]
    classify = classifier_of(playbook(topics))
    assert [classify(f"queria {c} com {a}").topic for a, _, c in words] == [f"t{n}" for n in range(100)]


def test_a_reloaded_playbook_learns_its_new_examples(tmp_path):
    file, text = tmp_path / "a.yaml", "id: a\ntopics: [{{id: x, title: Pneus, examples: [{}]}}, {{id: y}}]"
    file.write_text(text.format("calibrar"))
    playbooks = Playbooks(tmp_path)
    assert classifier_of(playbooks.get("a"))("fazer alinhamento").topic is None
    file.write_text(text.format("alinhamento"))
    playbooks.reload()
    assert classifier_of(playbooks.get("a"))("fazer alinhamento").topic == "x"
