import pytest
from openpyxl import Workbook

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
        6: {"email": "joao@example.com", "name": "João D’Ávila", "phone": "", "active": False},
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
