import pytest
from openpyxl import Workbook

from domain.addresses import canonical_phone
from domain.errors import Invalid
from starters.cli.access.user_list import read_user_list

HR = (
    "Relação de colaboradores;;;;;\r\n"
    ";;;;;\r\n"
    "Matrícula;Nome Completo;E-mail;Telefone;Celular;Situação\r\n"
    '17;"Conceição; a Çãozinha";con@example.com;(11) 3555-0100;(11) 95555-0101;Ativo\r\n'
    "\r\n"
    "18;João  D’Ávila\0; joao@example.com ;;;DESLIGADO\r\n"
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "users.csv").write_bytes(text.encode(encoding))
        return read_user_list(tmp_path / "users.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_list_from_hr_is_read_in_any_windows_encoding(read, encoding):
    listed = read(HR, encoding)
    assert listed.users == {
        4: {
            "email": "con@example.com",
            "name": "Conceição; a Çãozinha",
            "phone": "(11) 95555-0101",
            "active": True,
        },
        6: {"email": "joao@example.com", "name": "João D’Ávila", "active": False},
    }
    assert listed.ignored == ["Matrícula", "Telefone"]


def test_utf_8_is_never_taken_for_another_encoding(read):
    assert read("Nome;E-mail\r\naAà;a@example.com").users[2]["name"] == "aAà"


def test_english_headers_join_the_names_and_split_the_contexts(read):
    listed = read('First name,Last name,Work email,Contexts\nAna,Lima,ana@example.com,"rh, ti"\n')
    assert listed.users == {2: {"email": "ana@example.com", "name": "Ana Lima", "contexts": ["rh", "ti"]}}


def test_a_bad_row_is_named_and_the_rest_kept(read):
    listed = read(
        "email,nome,ativo\na@example.com,Lima, Ana,sim\nb@example.com,Bia,férias\nc@example.com,Caio,\n"
    )
    assert list(listed.users) == [4]
    assert "more cells" in listed.problems[2]
    assert "'férias'" in listed.problems[3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("Ana,ana@example.com\n", "no header"),
        ("E-mail,Email\n", "Two columns"),
        ('email,nome\na@example.com,"Ana\nb@example.com,Bia\n', "quotes"),
    ],
)
def test_a_file_that_cannot_be_read_safely_says_why(read, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(text)


def test_a_workbook_gives_phones_kept_as_numbers_and_asks_which_list_is_meant(tmp_path):
    book, path = Workbook(), tmp_path / "users.xlsx"
    book.active.append(["Leia-me"])
    for row in (
        ["Quadro de pessoal"],
        [],
        ["E-mail", "WhatsApp", "Ativo?"],
        ["a@example.com", 11955550101.0, True],
    ):
        (book["Ativos"] if "Ativos" in book else book.create_sheet("Ativos")).append(row)
    book.save(path)
    expected = {4: {"email": "a@example.com", "phone": "11955550101", "active": True}}
    assert read_user_list(path).users == expected

    book.create_sheet("Desligados").append(["E-mail"])
    book.save(path)
    with pytest.raises(Invalid, match="Ativos, Desligados"):
        read_user_list(path)
    assert read_user_list(path, "Ativos").users == expected


@pytest.mark.parametrize(
    "cell",
    [
        "11955550202.0",
        "11955550202,00",
        "'+55 11 95555-0202",
        '"=""11955550202"""',
        "11 95555.0202",
        "11,955,550,202",
        "1,1955550202E+10",
    ],
)
def test_a_phone_is_read_through_what_a_spreadsheet_adds(read, cell):
    assert (
        canonical_phone(read(f"E-mail;Celular\na@example.com;{cell}").users[2]["phone"]) == "+5511955550202"
    )


def test_a_phone_that_lost_digits_to_an_exponent_says_so(read):
    assert "Format its column as text" in read("E-mail;Celular\na@example.com;5,51196E+12").problems[2]


@pytest.mark.parametrize("cell", ["", "-", "—", "N/A", "#N/D", "não tem"])
def test_a_cell_that_says_nothing_changes_nothing(read, cell):
    listed = read(f"E-mail;Nome;Celular;Ativo;Contextos\na@example.com;{cell};{cell};{cell};{cell}")
    assert listed.users == {2: {"email": "a@example.com"}}


def test_a_mark_that_may_mean_leaving_is_not_taken_for_an_empty_cell(read):
    assert "neither active nor inactive" in read("E-mail;Ativo\na@example.com;❌").problems[2]


def test_contexts_are_cleared_only_by_a_word(read):
    assert read("E-mail;Contextos\na@example.com;Nenhum").users[2]["contexts"] == []


def reviewed(read, names, encoding):
    listed = read(
        "Nome;E-mail\r\n" + "".join(f"{it};p{n}@example.com\r\n" for n, it in enumerate(names)), encoding
    )
    listed.review("BR")
    return [user["name"] for user in listed.users.values()]


ACCENTED = ["João", "José", "Márcia", "Patrícia", "Lúcia", "Antônio", "Mônica Araújo", "Sônia", "Vitória"]


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman"])
@pytest.mark.parametrize("names", [*([name] for name in ACCENTED), ["JOÃO", "Simões", "José"]])
def test_no_name_is_taken_from_a_file_in_another_code_page(read, names, encoding):
    assert reviewed(read, ["Ana", *names], encoding) == ["Ana"]


def test_a_file_that_fits_no_known_encoding_is_refused_whole(read):
    with pytest.raises(Invalid, match="CSV UTF-8"):
        reviewed(read, ["Conceição"], "mac_roman")


@pytest.mark.parametrize("name", ["JoÃ£o", "JOSÃ‰", "MÃ¡rcia", "Jo\ufffdo", "Jo?o", "Jos?", "Jo√£o", "Jos‚"])
def test_a_name_that_came_garbled_costs_only_its_row(read, name):
    assert reviewed(read, ["João", name], "utf-8") == ["João"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_real_names_are_not_taken_for_garbled(read, encoding):
    odd = [
        "JOÃO CONCEIÇÃO",
        "JoÃo",
        "D’Ávila",
        "Sant’ana",
        "O’neil",
        "Müller",
        "Mª José",
        "Zé “Grande”",
        "Lebœuf",
    ]
    for name in [*ACCENTED, *odd, "Ana\xa0da Silva", "Núñez", "Åsa Ørn", "IRMÃ ÂNGELA"]:
        assert reviewed(read, [name], encoding) == [" ".join(name.split())]
