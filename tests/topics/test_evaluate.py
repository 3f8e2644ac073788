import re

import pytest

from domain.errors import Invalid
from starters.cli.playbook.evaluate import evaluate

SHOP = """
id: loja
access: public
knowledge: [faq.md]
topics:
  - {id: troca, title: Trocar um produto, examples: [veio com defeito, quero devolver]}
  - {id: entrega, title: Rastrear a entrega, examples: [cadê a encomenda, não chegou]}
  - {id: atacado, title: Comprar no atacado, examples: [sou revendedor]}
  - {id: nota, title: Nota fiscal, examples: [segunda via da nota]}
collect: [{id: nome, ask: "Qual é o seu nome?", type: name}]
"""
FAQ = "## Qual é a garantia?\nDoze meses.\n\n## Aceitam Pix?\nSim, e boleto."
MESSAGES = """text,topic
"oi, veio com defeito",troca
cadê a encomenda,troca
defeito ou encomenda,entrega
bananas maduras,atacado
sou revendedor,
qual a capital da França?,
"""


@pytest.fixture
def run(tmp_path, capsys):
    (tmp_path / "loja.yaml").write_text(SHOP)
    (tmp_path / "faq.md").write_text(FAQ)

    def run(content, encoding="utf-8", **options):
        (tmp_path / "m.csv").write_bytes(content.encode(encoding))
        evaluate(tmp_path, tmp_path / "m.csv", **options)
        return capsys.readouterr().out

    return run


def counts(report):
    return dict(re.findall(r"^  ([A-Z]\w+) .*% +(\d+ of \d+)", report, re.MULTILINE))


def test_it_prints_the_measures_the_confusions_and_the_misses(run):
    report = run(MESSAGES)
    expected = {
        "Right": "1 of 4",
        "Reach": "2 of 4",
        "Wrong": "1 of 4",
        "Stray": "1 of 2",
        "Accuracy": "2 of 6",
    }
    assert counts(report) == expected
    assert "1  troca → entrega" in report
    assert "line 3: cadê a encomenda\n      expected troca; got entrega" in report
    assert "line 6: sou revendedor\n      expected nothing; got atacado" in report


def test_passages_are_measured_by_their_headings(run):
    report = run(
        "text,heading\ntem garantia?,Qual é a garantia?\naceita pix?,qual e a garantia?\ntem pizza?,\n"
    )
    assert counts(report).items() >= {"Right": "1 of 2", "Stray": "0 of 1", "Precision": "1 of 2"}.items()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "windows-1252", "utf-16"])
def test_a_sheet_as_excel_saves_it_reads_like_a_clean_one(run, encoding):
    saved = (
        "Março\r\n\r\nTópico;Texto\r\nTROCA ;oi, veio com defeito\r\n;\r\nRastrear a entrega;não chegou\r\n"
    )
    assert counts(run(saved, encoding))["Right"] == "2 of 2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,topic\noi,trocas\n", r"m\.csv:2: .*'trocas'"),
        ("text,heading\noi,Frete\n", r"m\.csv:2: .*heading 'Frete'"),
        ("text,topic\noi, quero trocar,troca\n", r"m\.csv:2: .*quotes"),
        ("text,topic\n,troca\n", r"m\.csv:2: .*no text"),
        ("frase,rotulo\noi,troca\n", "needs a header"),
        ("text,topic\n", "no messages"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_line_and_the_cause(run, content, cause):
    with pytest.raises(Invalid, match=cause):
        run(content)


def test_among_several_playbooks_the_labels_or_the_option_pick_one(run, tmp_path):
    (tmp_path / "rh.yaml").write_text("id: rh")
    assert run(MESSAGES).startswith("loja: 6 messages")
    with pytest.raises(Invalid, match="--context: loja, rh"):
        run("text,topic\noi,\n")
    assert run("text,topic\noi,\n", context="rh").startswith("rh:")
