import json
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from domain.dialogue.form import Form
from domain.dialogue.policy.walk import open_topic
from domain.dialogue.progress import Progress
from domain.steps.expressions import StepError, expression
from domain.steps.values import Values
from tests.properties.quick import tries
from tests.steps.desk import NOW, Desk, one_topic

ASK = {"id": "x", "ask": "?"}
REQUEST = one_topic(
    ASK,
    {
        "id": "r",
        "system": "s",
        "post": "/a/{x}/b?q={x}&n=1",
        "headers": {"X-Note": "{x}"},
        "json": {"x": "{x}", "in": ["<{x}>"], "n": 1},
    },
)


@tries(100)
@given(st.text(min_size=1))
@example("../../admin?x=1#y")
@example("@127.0.0.1:1/")
@example('", "admin": true, "y": "')
@example("a\r\nX-Admin: 1")
@example("{contact.phone} {{7*7}} ${PROSA_SECRET_KEY}")
def test_a_customers_text_fills_its_place_in_a_request_and_no_other(text):
    call = open_topic(REQUEST, "t", {"x": text}, {}, NOW).call
    url = urlsplit(call.text)
    assert [unquote(part) for part in url.path.split("/")] == ["", "a", text, "b"]
    assert parse_qs(url.query) == {"q": [text], "n": ["1"]}
    assert json.loads(json.dumps(call.data)) == {"x": text, "in": [f"<{text}>"], "n": 1}
    header = call.headers["X-Note"]
    assert header.isascii()
    assert header.isprintable()


@pytest.mark.parametrize("text", ["{contact.phone}", "{{7*7}}", "x or true", "{% raise %}"])
def test_a_value_is_never_expanded_or_evaluated(text):
    playbook = one_topic(ASK, {"when": "x == 'sim'", "end": "handoff"}, {"say": "[{x}]", "end": "close"})
    assert open_topic(playbook, "t", {"x": text}, {}, NOW).reply == f"[{text}]"


def test_a_query_gets_its_values_as_parameters():
    sql = "SELECT ':no', a::text FROM t WHERE x = :x AND f = :fone -- :nor"
    step = {"id": "q", "database": "d", "sql": sql, "params": {"fone": "{contact.phone}"}}
    desk = Desk(one_topic(ASK, step, {"say": "{q}", "end": "close"}, databases={"d": {"url": "sqlite://"}}))
    desk.results["q"] = [{"mês": "2030-01-31", "total": 1234.5}, {"mês": "2030-02-28", "total": 7}]
    assert desk.open(x="x'; DROP TABLE t") == "• 31/01/2030 · 1.234,50\n• 28/02/2030 · 7"
    [call] = desk.calls
    assert (call.text, call.data) == (sql, {"x": "x'; DROP TABLE t", "fone": "+5511999990000"})


def test_a_path_with_a_hole_in_it_is_not_requested():
    playbook = one_topic(
        {"id": "a", "system": "s", "get": "/a"}, {"id": "b", "system": "s", "delete": "/b/{a.id}"}
    )
    desk = Desk(playbook, "fazer um pedido", a={})
    assert (desk.calls[-1].kind, desk.session.handoff_reason) == ("fault", "call_failed")


@pytest.mark.parametrize("source", ["x['__class__']()", "x * n", "2 ** n", "xs.append(1)", "x > n"])
def test_an_expression_cannot_reach_into_python_or_take_the_memory(source):
    with pytest.raises(StepError):
        expression(source).value({"x": "a", "n": 10**12, "xs": []})


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("pedido.items | length", 2),
        ("idade > 18", False),
        ("not nada.de.nada", True),
        ("'a' in x.lower()", True),
    ],
)
def test_an_expression_reads_data_as_its_author_expects(source, value):
    assert expression(source).value({"pedido": {"items": [1, 2]}, "x": "A"}) == value


def test_the_form_that_a_model_sees_holds_no_result_that_has_not_been_said():
    playbook = one_topic(
        {"id": "r", "system": "s", "get": "/r"},
        ASK,
        {"id": "y", "ask": "Deve {r.saldo}?"},
        {"id": "z", "ask": "?", "type": "choice", "options_from": "r.itens"},
    )
    desk = Desk(playbook, "fazer um pedido", r={"saldo": "segredo", "itens": ["segredo"]})
    assert "segredo" not in repr(Form(playbook, desk.progress).fields)


def test_a_released_playbook_prints_its_braces_as_before():
    ask = "Use {ex: 1}, {modelo}, {{modelo}}, {a.b} ou {}"
    assert open_topic(one_topic({"id": "x", "ask": ask}), "t", {}, {}, NOW).reply == ask


def test_doubled_braces_print_a_name_in_a_playbook_with_steps():
    assert Values(REQUEST, Progress(), {"x": 1}).text("{{x}} {x} {ex: 1}") == "{x} 1 {ex: 1}"
