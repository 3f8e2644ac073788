"""What loading says of a playbook's steps."""

import pytest

from activities.adapters.playbook.files import BrokenFiles
from activities.adapters.playbook.folder import Playbooks
from activities.services.playbook.doubts import warnings_about

START = """id: a
systems: {s: {url: "http://127.0.0.1:9"}}
teams: {vendas: {}}
templates: [{name: aviso, params: [hora]}]
topics:
- id: t
  questions:
  - {id: cpf, ask: CPF?}
  - STEP
  - {id: dia, ask: Dia?}
"""


def load(folder, text):
    (folder / "a.yaml").write_text(text)
    (folder / "f.py").write_text("def boa(values, key): ...\ndef curta(values): ...")
    (folder / "g.py").write_text("\ndef (")
    return Playbooks(folder).get("a")


def problem_in(folder, text):
    with pytest.raises(BrokenFiles) as raised:
        load(folder, text)
    [problem] = raised.value.problems
    return problem.removeprefix(str(folder / "a.yaml"))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("{when: cfp, say: x}", "unknown name 'cfp'"),
        ("{when: cpf == abc, say: x}", "put quotes around text"),
        ("{when: cpf = 1, say: x}", "compare with =="),
        ("{when: cpf | uper, say: x}", "is not an expression"),
        ("{when: cpf.__class__, say: x}", "which an expression may not"),
        ("{when: cpf && cpf, say: x}", "write and, or and not"),
        ("{when: cpf == null, say: x}", "write none"),
        ("{when: len(cpf) > 1, say: x}", "use a filter instead"),
        ("{if: cpf, say: x}", "did you mean 'when'?"),
        ("{say: 'Olá, {{ cpf }}'}", "{{ cpf }} is not a placeholder: write {cpf}"),
        ("{say: '{cpf|upper}'}", "is not a placeholder"),
        ("{id: r, system: s, get: '/{contact[0]}'}", "is not a placeholder"),
        ("{id: r, system: s, get: /x/{cpf}}", "put quotes around text that has a placeholder"),
        ("{id: r, system: s, post: /, json: {a: {cpf}}}", 'quotes around the placeholder: "{cpf}"'),
        ("{id: r, system: s, post: /, body: {}}", "did you mean 'json'?"),
        ("{remind: t, at: amanhã}", "'amanhã' is not a date and time"),
        ("{when: false, say: x}", "never reached"),
        ("{say: '{cpff}'}", "unknown name 'cpff'; did you mean 'cpf'?"),
        ("{say: '{dia}'}", "'dia' is used before it is known"),
        ("{say: '{cpf.nome}'}", "'cpf' is an answer"),
        ("{say: '{contact.fone}'}", "use one of: phone, name"),
        ("{say: x, whenn: cpf}", "unknown key 'whenn'; did you mean 'when'?"),
        ("{id: r, system: s, get: '/{r}'}", "'r' is used before it is known"),
        ("{id: r, system: s, post: /, json: {a: ['{nada}']}}", "unknown name 'nada'"),
        ("{id: r, system: erp, get: /}", "unknown system 'erp'"),
        ("{id: r, system: s}", "exactly one of get"),
        ("{id: r, system: s, get: 'http://127.0.0.1/'}", "is not a path on the system"),
        ("{id: r, system: s, get: /, say: x}", "'say' does not go with this kind of step"),
        ("{id: cpf, system: s, get: /}", "'cpf' is used twice"),
        ("{id: r, python: h.py:boa}", "there is no file 'h.py'"),
        ("{id: r, python: ../f.py:boa}", "outside the playbooks' folder"),
        ("{id: r, python: f.py:boaa}", "did you mean 'boa'?"),
        ("{id: r, python: f.py:curta}", "f.py:2: curta must take (values, key)"),
        ("{id: r, python: g.py:boa}", "g.py:2: invalid syntax"),
        ("{id: r, database: d, sql: SELECT 1}", "unknown database 'd'"),
        ("{when: cpf, retry: dia}", "unknown earlier question 'dia'"),
        ("{retry: cpf}", "needs a `when`"),
        ("{when: cpf}", "this step does nothing"),
        ("{when: cpf, end: handoff, team: venda}", "did you mean 'vendas'?"),
        ("{say: x, file: nota.pdf}", "there is no file 'nota.pdf'"),
        ("{say: x, file: '{cpf}.pdf'}", "takes no placeholder"),
        ("{say: x, file: '{cpf}'}", "must not choose an address"),
        ("{say: x, file: 'http://127.0.0.1:10/a.pdf'}", "on none of the playbook's `systems`"),
        ("{remind: u, at: '{cpf}'}", "unknown topic 'u'"),
        ("{remind: t, at: '{cpf}', template: aviso}", "the template's params are: hora"),
        ("{id: c, ask: x, type: choice, options_from: livres}", "unknown name 'livres'"),
        ("{id: c, ask: x, type: date, min: ontem}", "'ontem' is not a date"),
        ("{id: c, ask: x, type: integer, min: 5, max: 2}", "no answer would do"),
        ("{id: c, ask: x, min: 5}", "`min` needs one of the types"),
        ("{id: c, ask: x, pattern: '('}", "is not a regular expression"),
    ],
)
def test_a_mistake_in_a_step_is_named_with_its_line(tmp_path, step, cause):
    problem = problem_in(tmp_path, START.replace("STEP", step))
    assert problem.startswith(":9: ")
    assert cause in problem


def test_a_step_after_a_certain_end_is_never_reached(tmp_path):
    assert problem_in(tmp_path, START.replace("STEP", "{end: close}")).startswith(
        ":10: this step is never reached"
    )


def test_on_confirm_cannot_ask(tmp_path):
    text = START.replace("STEP", "{say: x}") + "  on_confirm:\n  - {id: z, ask: x}"
    assert problem_in(tmp_path, text).startswith(":12: `on_confirm` cannot ask")


def test_json_keeps_the_types_that_were_written(tmp_path):
    step = "{id: r, system: s, post: /, json: {a: 2, b: '2', c: true, d: 010, e: null, f: [1.5, No]}}"
    body = load(tmp_path, START.replace("STEP", step)).topics[0].questions[1].body
    assert body == {"a": 2, "b": "2", "c": True, "d": "010", "e": None, "f": [1.5, "No"]}


def test_variables_are_read_only_where_secrets_belong_and_are_never_shown(tmp_path, monkeypatch):
    text = 'id: a\nname: "${SEGREDO}"\nsystems:\n  s:\n    url: "${ONDE:-http://127.0.0.1:9}"\n'
    text += '    headers: {Authorization: "${SEGREDO}"}'
    assert problem_in(tmp_path, text).startswith(":6: the variable SEGREDO is not set")
    monkeypatch.setenv("SEGREDO", "hunter2")
    playbook = load(tmp_path, text)
    assert (playbook.name, playbook.systems["s"].headers) == ("${SEGREDO}", {"Authorization": "hunter2"})
    assert "hunter2" not in repr(playbook)
    monkeypatch.setenv("ONDE", "hunter2")
    assert problem_in(tmp_path, text) == ":5: url: must be an http:// or https:// address"


def test_braces_round_what_names_no_value_stay_text(tmp_path):
    text = "{{ 7*7 }} { outro } {{cpf}}"
    assert load(tmp_path, START.replace("STEP", f"{{say: '{text}'}}")).topics[0].questions[1].say == text


def test_an_id_with_a_dash_is_explained_in_an_expression(tmp_path):
    with pytest.raises(BrokenFiles, match="reads 'meu-cpf' as a subtraction"):
        load(tmp_path, START.replace("id: cpf", "id: meu-cpf").replace("STEP", "{when: meu-cpf, say: x}"))


SHOP = """id: a
databases: {d: {files: [pratos.csv]}}
topics:
- id: t
  questions:
  - {id: como, ask: x, type: choice, options: [Convênio, Particular]}
  - {id: quer, ask: x, type: boolean}
  - {id: n, ask: x, type: integer}
  - STEP
"""


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("{when: como == 'Convenio', say: x}", "did you mean 'Convênio'?"),
        ("""{when: "como in ['Particular', 'SUS']", say: x}""", "unknown option of como 'SUS'"),
        ("{when: quer == 'sim', say: x}", "write `quer` or `not quer`"),
        ("{when: n > '3', say: x}", "write 3 with no quotes"),
        ("{when: como > 3, say: x}", "is stored as text"),
        ("{id: r, database: d, sql: SELECT nome FROM prato}", "prato does not exist"),
        ("{id: r, database: d, sql: SELECT cor FROM pratos WHERE preco < :n}", '"cor" not found'),
        ("{id: r, database: d, sql: SELECT Preço FROM pratos WHERE preco < :n}", None),
        ("{when: como != 'Convênio' and n >= 3 and quer == true, say: x}", None),
    ],
)
def test_a_check_points_at_a_comparison_or_a_query_that_cannot_work(tmp_path, step, cause):
    (tmp_path / "pratos.csv").write_text("Nome;Preço\nLasanha;45,90\n")
    playbook = load(tmp_path, SHOP.replace("STEP", step))
    warnings = list(warnings_about(Playbooks(tmp_path), playbook))
    assert [":9: " in it and cause in it for it in warnings] == ([True] if cause else []), warnings


def test_sql_takes_parameters_and_no_placeholders(tmp_path):
    step = """{id: r, database: d, sql: "SELECT 1 FROM pratos WHERE nome = '{como}'"}"""
    assert problem_in(tmp_path, SHOP.replace("STEP", step)).startswith(":9: `sql` takes no placeholder")
