"""A damaged playbook, script or user list is read, or refused with its place and cause."""

import csv
import io
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from activities.adapters.playbook.files import BrokenFiles
from activities.adapters.playbook.folder import Playbooks
from activities.services.playbook.checking import play_scripts
from domain.errors import Invalid
from domain.languages.columns import is_blank
from starters.cli.access.user_list import read_user_list
from tests.properties.quick import tries

STARTERS = Path(__file__).parents[2] / "starters"
YAML_PIECES = [
    *"{}[]:,-#&*!|>'\"%@`?\t\n\r\0\ufeff\x85",
    *(
        "&a ",
        "*a",
        "&a [*a]",
        "<<: ",
        "!!binary ",
        "!!set ",
        "!x ",
        "---\n",
        "%YAML 1.3\n---\n",
        "%TAG ! !\n",
    ),
    *("null", "[]", "{}", ".nan", ".inf", "-1", "1e999", "9" * 5000, '"\\ud83d"', '"\\0"', '"\\UFFFFFFFF"'),
    *("{x}", '"{"', "../a.md", "a" * 300 + ".md", "24:00", "0001-01-01 00:00", "9999-12-31 23:59"),
]
YAML_KEYS = [
    *("timezone: {}", "language: {}", "hours: {}", "hours: {{mon: {}}}", "holidays: [{}]", "knowledge: [{}]"),
    *(
        "timers: {{idle: {}}}",
        "phrases: {{welcome: {}}}",
        "channels: {{meta: {}}}",
        "templates: [{}]",
        "{}: 1",
    ),
]
pieces = st.sampled_from(YAML_PIECES) | st.text(max_size=3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@st.composite
def edits(draw, text):
    """As a person might slip: in a value, in the middle of a line, with a whole line, or with a new key."""
    lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    for _ in range(draw(st.integers(1, 2))):
        at, piece = draw(st.integers(0, len(lines) - 1)), draw(pieces)
        line = lines[at]
        column = draw(st.integers(0, len(line)))
        slips = [f"{line.partition(':')[0]}: {piece}", line[:column] + piece + line[column:], "", f" {line}"]
        if draw(st.integers(0, 3)):
            lines[at] = draw(st.sampled_from(slips))
        else:
            lines.append(draw(st.sampled_from(YAML_KEYS)).format(piece))
    return "\n".join(lines)


@pytest.mark.parametrize("kind", [".yaml", ".test.yaml"])
@pytest.mark.parametrize("start", ["scaffold/pt-BR/atendimento", "examples/clinica/clinica"])
@tries(30)
@given(data=st.data())
def test_a_slip_in_a_playbook_or_script_is_named_with_its_line(folder, start, kind, data):
    file = STARTERS / f"{start}{kind}"
    copy = shutil.copytree(file.parent, folder / file.parent.name, dirs_exist_ok=True)
    (copy / file.name).write_text(data.draw(edits(file.read_text())))
    try:
        problems = [it for played in play_scripts(Playbooks(copy)) for it in played.problems]
    except BrokenFiles as error:
        problems = error.problems
        assert problems
    assert all(re.match(r".+\.yaml:\d+: \S", problem) for problem in problems)


names = st.text(
    st.characters(categories=["L"], max_codepoint=0xFF) | st.sampled_from(" ;,\"'|\n"), max_size=20
)


@tries(30)
@given(
    st.lists(names, max_size=5),
    st.sampled_from(";,\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_user_list_is_read_as_a_spreadsheet_saved_it(folder, people, delimiter, encoding):
    rows = [(name, f"p{n}@example.com") for n, name in enumerate(people)]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("Nome", "E-mail"), *rows])
    (folder / "users").write_bytes(text.getvalue().encode(encoding))
    users = read_user_list(folder / "users").users.values()
    assert [(it.get("name"), it["email"]) for it in users] == [
        (None if is_blank(name) else " ".join(name.split()), email) for name, email in rows
    ]


def _workbook():
    book, file = Workbook(), io.BytesIO()
    for row in (("Nome", "E-mail", "Celular", "Ativo"), ("Ana", "ana@example.com", 11988887777, True)):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


WORKBOOK = _workbook()
CSV = 'Nome;E-mail;Ativo\r\n"Ana; a Sá";ana@example.com;sim\r\nJoão;joao@example.com;não\r\n'.encode()


@st.composite
def damaged(draw, content):
    at, junk = draw(st.integers(0, len(content))), draw(st.binary(max_size=3) | st.sampled_from([b"9", b'"']))
    return content[:at] + junk + content[at + draw(st.sampled_from([0, len(junk), len(content)])) :]


@st.composite
def workbooks_damaged_inside(draw):
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as whole, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        victim = draw(st.sampled_from(whole.namelist()))
        for name in whole.namelist():
            copy.writestr(name, draw(damaged(whole.read(name))) if name == victim else whole.read(name))
    return file.getvalue()


@pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")
@tries(60)
@given(damaged(CSV) | damaged(WORKBOOK) | workbooks_damaged_inside() | st.binary())
def test_a_damaged_user_list_is_read_or_refused_with_a_cause(folder, content):
    (folder / "users").write_bytes(content)
    try:
        listed = read_user_list(folder / "users")
    except Invalid:
        return
    assert all("email" in user for user in listed.users.values())
    assert not listed.users.keys() & listed.problems.keys()
