"""The samples were saved by LibreOffice and Chromium. `samples/make.py` makes them again."""

import io
import os
import shutil
import time
import zipfile
from functools import cache
from pathlib import Path

import pytest

from activities.adapters.knowledge.apart import Died, run_apart
from activities.adapters.knowledge.documents import DocumentContent, read_documents
from activities.adapters.knowledge.index import Index
from activities.adapters.playbook.files import BrokenFiles
from activities.adapters.playbook.folder import Playbooks
from domain.errors import ProsaError
from domain.knowledge import refusals
from domain.knowledge.passages import passages

SAMPLES = Path(__file__).parent / "samples"
MANUALS = ["manual.md", "manual.pdf", "columns.pdf", "manual.docx", "manual.html"]


def read(name, data=None):
    content = DocumentContent(name, (SAMPLES / name).read_bytes() if data is None else data)
    return read_documents([content], "pt-BR", "playbook")[0]


@cache
def index_of(name):
    return Index(passages([read(name)]), "pt-BR")


@pytest.mark.parametrize("name", MANUALS)
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("quantos dias de férias eu tenho?", "30 dias de férias"),
        ("posso vender minhas férias?", "vender até 10 dias"),
        ("quando sai o décimo terceiro?", "30 de novembro"),
        ("onde vejo meu holerite", "Portal do Colaborador na véspera do pagamento"),
        ("qual o valor do vale refeição?", "R$ 38,00"),
        ("esqueci de bater o ponto", "pedir o ajuste"),
        ("quanto paga a hora extra no domingo?", "100%"),
        ("posso colocar meu filho no plano de saude?", "R$ 160,00"),
        ("quantos dias de licença paternidade?", "Paternidade: 20 dias"),
        ("qual o limite de hotel no interior?", "Destino: Interior; Hotel: R$ 240,00; Alimentação: R$ 85,00"),
        ("como peço reembolso?", "2. Lance a despesa no portal em até 15 dias.\n3. Aguarde"),
        ("onde posso fumar?", "área sinalizada"),
    ],
)
def test_a_staff_manual_gives_short_answers_under_its_title_in_every_format(name, question, answer):
    found = index_of(name).search(question).best
    assert answer in found.text
    assert len(found.text) <= 330
    assert found.source.startswith("Manual do Colaborador › ")


@pytest.mark.parametrize("name", MANUALS)
def test_every_format_keeps_the_manuals_words_and_headings_and_adds_no_running_header(name):
    def content(name):
        blocks = read(name).parsed().blocks
        words = [word for block in blocks for word in block.text.split() if word != "-"]
        return words, [block.text for block in blocks if block.level]

    assert content(name) == content("manual.md")


def test_an_answer_from_a_pdf_names_its_page():
    sources = [index_of("manual.pdf").search(text).best.source for text in ("hora extra no domingo", "fumar")]
    assert sources == ["Manual do Colaborador › Horas extras, p. 1", "Manual do Colaborador › Conduta, p. 3"]


def test_a_row_is_given_as_the_spreadsheet_shows_it():
    found = index_of("prices.xlsx").search("quanto custa a cadeira gamer?").best
    shown = "Preço: R$ 1.299,00; Desconto à vista: 10,0%; Válido até: 31/03/2027"
    assert (found.text, found.source) == (
        f"Código: 0018; Produto: Cadeira gamer; {shown}",
        "Tabela de preços",
    )


@pytest.mark.parametrize("name", ["prices.xlsx", "prices.csv"])
def test_a_row_is_found_by_its_cells_and_its_columns_names(name):
    assert "Produto: Armário de aço" in index_of(name).search("qual o desconto do armario?").best.text
    assert "Produto: Cadeira;" in index_of(name).search("preço da cadeira").best.text
    assert index_of(name).search("preço da mesa redonda").headings == ["Mesa retangular", "Mesa de canto"]


def test_a_web_page_loses_its_menus_and_keeps_its_links_and_merged_cells():
    page = b"""<title>Ajuda</title><nav>Menu</nav><script>x()</script><!-- nota -->
    <details><summary>Como rastrear</summary>Clique <a href="https://example.com/r">aqui</a>.</details>
    <p><b>Frete</b><br>Depende do estado.
    <table><tr><th>Estado<th>Modo<th>Valor<tr><td rowspan=2>SP<td>Normal<td>10<tr><td>Expresso<td>25</table>
    <footer>Todos os direitos</footer>"""
    assert [(each.source, each.text) for each in passages([read("a.html", page)])] == [
        ("Ajuda › Como rastrear", "Clique aqui (https://example.com/r)."),
        ("Ajuda › Frete", "Depende do estado."),
        ("Ajuda › Frete", "Estado: SP; Modo: Normal; Valor: 10"),
        ("Ajuda › Frete", "Estado: SP; Modo: Expresso; Valor: 25"),
    ]


def half(name):
    return (data := (SAMPLES / name).read_bytes())[: len(data) // 2]


def bomb():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "x")
        archive.infolist()[0].file_size = refusals.MAX_UNPACKED_BYTES + 1
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("scanned.pdf", None, "scanned_file"),
        ("locked.pdf", None, "encrypted_file"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted_file"),
        ("half.pdf", half("manual.pdf"), "corrupt_file"),
        ("half.docx", half("manual.docx"), "corrupt_file"),
        ("half.xlsx", half("prices.xlsx"), "corrupt_file"),
        ("word.txt", half("manual.docx"), "corrupt_file"),
        ("quote.csv", b'a,b\n"1,2\n', "corrupt_file"),
        ("nothing.pdf", b"", "empty_file"),
        ("blank.html", b"<script>x()</script>", "empty_file"),
        ("old.xlsx", b"\xd0\xcf\x11\xe0 old", "unsupported_file"),
        ("slides.pptx", b"PK", "unsupported_file"),
        ("bomb.docx", bomb(), "file_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_by_its_name_and_the_cause(name, data, code):
    with pytest.raises(ProsaError) as refusal:
        read(name, data)
    assert (refusal.value.code, refusal.value.extra) == (code, {"name": name})
    assert name in refusal.value.detail


@pytest.mark.parametrize(
    ("limit", "most"), [("MAX_PAGES", 2), ("MAX_CHARACTERS", 1000), ("MAX_FILE_BYTES", 1000)]
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, most):
    monkeypatch.setattr(refusals, limit, most)
    with pytest.raises(ProsaError, match=r"'manual\.pdf' is too large"):
        read("manual.pdf")


def test_work_that_crashes_or_never_ends_costs_only_its_own_process():
    with pytest.raises(Died):
        run_apart(60, os._exit, 3)
    with pytest.raises(TimeoutError):
        run_apart(0.2, time.sleep, 600)


def test_a_playbook_reads_a_folder_and_keeps_its_knowledge_when_a_bad_file_joins_it(tmp_path):
    (folder := tmp_path / "politicas" / "rh").mkdir(parents=True)
    for name in ("manual.pdf", "columns.pdf", "prices.csv"):
        shutil.copy(SAMPLES / name, folder)
    for name in ("logo.png", "~$aberto.docx", ".oculto.md"):
        (folder / name).write_text("x")
    (tmp_path / "a.yaml").write_text("id: a\nknowledge: [politicas/]")
    playbooks = Playbooks(tmp_path)
    shutil.copy(SAMPLES / "scanned.pdf", folder)
    with pytest.raises(BrokenFiles, match=r"a\.yaml:2: .*'politicas/rh/scanned\.pdf' is scanned"):
        playbooks.reload()
    names = [Path(document.name).name for document in playbooks.documents("a")]
    assert names == ["columns.pdf", "manual.pdf", "prices.csv"]
