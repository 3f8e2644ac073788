"""Pages as a PDF's reader leaves them, for what the samples are too small to hold."""

from domain.knowledge.layout.margins import without_margins
from domain.knowledge.layout.pieces import Body, Piece, PrintedPage
from domain.knowledge.layout.reading import blocks_of


def line(baseline, *cells, size=10, bold=False):
    return [
        Piece(text, 50 + 150 * column, 50 + 150 * column + 5 * len(text), baseline, size, bold)
        for column, text in enumerate(cells)
        if text
    ]


def read(*lines_by_page):
    pages = [
        PrintedPage(n, 800, [piece for each in lines for piece in each])
        for n, lines in enumerate(lines_by_page, 1)
    ]
    body = Body.of(pages)
    return [(block.page, block.text) for block in blocks_of(without_margins(pages, body), body)]


def test_a_table_over_many_pages_keeps_every_row_whether_or_not_its_header_is_repeated():
    def rows(page):
        return [line(70 + 20 * n, f"Peça {page}{n}", f"{page}{n},00") for n in range(3)]

    header = [line(50, "Nome", "Preço", bold=True)]
    for later in ([], header):
        pages = [[*(later if n else header), *rows(n), line(780, f"Página {n + 1} de 4")] for n in range(4)]
        assert read(*pages) == [
            (n + 1, f"Nome: Peça {n}{m}; Preço: {n}{m},00") for n in range(4) for m in range(3)
        ]


def test_empty_cells_shift_no_value_into_another_column():
    table = [
        line(200, "", "Dia", "Noite", bold=True),
        line(220, "Carro", "10", "20"),
        line(240, "Moto", "", "8"),
    ]
    assert read(table) == [(1, "Carro; Dia: 10; Noite: 20"), (1, "Moto; Noite: 8")]


def test_two_cells_that_touch_do_not_cost_the_rows_below_their_columns_names():
    table = [
        line(200, "Item", "Quem", "Verba", bold=True),
        line(220, "Mesa", "Todos", "10"),
        line(240, "Estação de trabalho com gavetas Todos", "", "20"),
        line(260, "Fone", "Todos", "30"),
    ]
    assert [text for _, text in read(table)][1:] == [
        "Item: Estação de trabalho com gavetas Todos; Verba: 20",
        "Item: Fone; Quem: Todos; Verba: 30",
    ]


def test_a_numbered_heading_at_the_top_of_every_page_is_no_running_header():
    pages = [
        [
            line(30, "Acme Ltda."),
            line(70, f"Capítulo {n}", size=16),
            line(200, f"O texto do capítulo {n} é este."),
        ]
        for n in (1, 2, 3)
    ]
    assert [text for _, text in read(*pages)][:3] == [
        "Capítulo 1",
        "O texto do capítulo 1 é este.",
        "Capítulo 2",
    ]


def test_a_table_of_contents_is_no_content_and_a_broken_word_is_whole():
    page = [line(200, "Férias ........ 3"), line(300, "Peça com antece\N{SOFT HYPHEN}"), line(312, "dência.")]
    assert read(page) == [(1, "Peça com antecedência.")]
