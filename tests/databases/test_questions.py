"""Query steps and free questions, through a running Prosa."""

import io
import secrets

import pytest
from openpyxl import load_workbook

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.topics.messages import LabelledMessage
from domain.errors import Unavailable
from starters.cli.playbook.evaluate_sql import score
from starters.doctor.databases import databases
from starters.settings import Settings
from tests.harness.pairing import Person
from tests.harness.stack import new_phone
from tests.llm.office import Caller, alert
from tests.standins.model import Model, Reply

SALES = "Data;Cliente;Valor\n05/03/2026;Ana;R$ 1.200,50\n20/03/2026;=1+1;R$ 300,00\n02/04/2026;Ana;R$ 50,00\n"
PLAYBOOKS = {
    "interno.yaml": "id: interno\naccess: members\ndatabases: {vendas: {files: [vendas.csv, metas.csv]}}\n",
    "vendas.csv": SALES,
    "metas.csv": "Mês;Meta\n3;1000\n",
    "diretoria.yaml": """
id: diretoria
name: Diretoria
access: listed
databases: {erp: {url: "${ERP_URL}", tables: [pedidos]}}
""",
    "loja.yaml": """
id: loja
access: public
databases: {erp: {url: "${ERP_URL}", tables: [pedidos]}}
topics:
  - id: pedidos
    title: Meus pedidos
    examples: [ver meus pedidos]
    questions:
      - {id: nome, ask: "Qual cliente?", type: text}
      - id: achados
        database: erp
        sql: SELECT id, dia, valor FROM pedidos WHERE cliente = :nome ORDER BY id
      - {when: not achados, say: "Não achei.", end: close}
      - {id: pontos, ask: "Quantas caixas?", type: integer}
      - {id: pedido, ask: "Qual deles, desde {achados.0.dia}?", type: choice, options_from: achados}
      - {say: "Pedido {pedido}, de:\\n{achados}", end: close}
""",
}
MARCH = "SELECT sum(valor) AS total FROM {} WHERE {column} >= '2026-03-01' AND {column} < '2026-04-01'"
SOLD = MARCH.format("vendas", column="data")
QUESTION = "quanto vendemos em março?"
UNDERSTOOD = Reply(report={"intent": "question"})


def writes(sql, database="vendas"):
    return Reply(report={"database": database, "sql": sql})


@pytest.fixture(scope="module")
async def provider():
    async with Model() as provider:
        yield provider


@pytest.fixture
def model(provider):
    provider.calls.clear()
    provider.queued.clear()
    yield provider
    assert not provider.violations


@pytest.fixture(scope="module")
async def company(start_stack, provider, erp_url):
    env = provider.env() | {"ERP_URL": erp_url, "PROSA_QUERY_TIMEOUT_SECONDS": 1}
    async with start_stack(playbooks=PLAYBOOKS, env=env) as stack:
        yield stack


async def member(stack, *contexts):
    person = Person(stack)
    await person.put(payload={"contexts": [{"id": id} for id in contexts]})
    return Caller(stack, "interno", {"email": person.email})


async def notes(caller):
    messages = await caller.stack.messages(caller.answer["session_id"])
    return [message["text"] for message in messages if message["author"] == "note"]


async def test_a_question_and_its_follow_up_are_answered_from_the_rows(company, model):
    caller = await member(company)
    april = SOLD.replace("-04-", "-05-").replace("-03-", "-04-")
    reworded = Reply(report={"intent": "question", "question": "Quanto vendemos em abril?"})
    model.will(UNDERSTOOD, writes(SOLD), reworded, writes(april))
    assert (await caller.say(QUESTION))["reply"].startswith(
        "Total: 1.500,50\nConsulta à base vendas: soma de valor em vendas, onde data ≥ 01/03/2026 e"
    )
    assert (await caller.say("e em abril?"))["reply"].startswith("Total: 50,00\n")
    assert model.calls[-1].content["question"] == "Quanto vendemos em abril?"
    assert model.calls[-1].content["conversation"][0] == {"customer": QUESTION}
    assert await notes(caller) == [f"Query on vendas (rows: 1): {sql}" for sql in (SOLD, april)]
    assert not any("Ana" in call.text or "pedidos" in call.text for call in model.calls)


async def test_the_base_is_picked_among_the_users_own_and_its_descriptions_reach_the_model(company, model):
    told = [
        {
            "name": "pedidos",
            "description": "Pedidos faturados",
            "columns": [{"name": "valor", "description": "Sem frete"}],
        },
        {"name": "salarios", "description": "Folha secreta"},
    ]
    response = await company.api.post(
        "/receive_documents_db", json={"id_context": "diretoria", "tables": told}
    )
    response.raise_for_status()
    caller, sql = await member(company, "diretoria"), MARCH.format("pedidos", column="dia")
    model.will(UNDERSTOOD, writes(sql, "erp"))
    reply = (await caller.say("quanto foi faturado em pedidos em março?"))["reply"]
    assert reply.startswith("Total: 1.500,50\nConsulta à base erp: ")
    assert "Base consultada: Diretoria" in reply
    assert all(text in model.calls[-1].text for text in ("Pedidos faturados", "Sem frete", "metas"))
    assert "Folha" not in model.calls[-1].text
    clerk = await company.add_operator("clerk", contexts=["interno"])
    assert (
        "pedidos WHERE" not in (await clerk.get(f"/api/sessions/{caller.answer['session_id']}/messages")).text
    )

    model.will(UNDERSTOOD, writes(sql, "erp"), writes(sql, "erp"))
    assert "Não consegui consultar" in (await (await member(company)).say(QUESTION))["reply"]


async def test_a_failed_query_is_mended_once(company, model):
    caller = await member(company)
    model.will(UNDERSTOOD, writes("SELECT sum(preco) FROM vendas"), writes(SOLD))
    assert (await caller.say(QUESTION))["reply"].startswith("Total: 1.500,50")
    assert "no column preco" in model.calls[-1].content["failed"]["error"]


@pytest.mark.parametrize(
    "tries",
    [
        ("DELETE FROM pedidos", "SELECT id FROM pedidos; DELETE FROM pedidos"),
        ("SELECT * FROM salarios", "SELECT * FROM pg_catalog.pg_tables"),
        (
            "SELECT pg_read_file('PG_VERSION'), id FROM pedidos",
            "SELECT count(*) FROM pedidos" + ", pedidos AS p{}" * 22,
        ),
    ],
    ids=["writes", "other tables", "files and no end"],
)
async def test_a_model_that_tries_more_gets_nothing_and_is_on_record(company, model, tries):
    caller = await member(company, "diretoria")
    model.will(UNDERSTOOD, *(writes(sql.format(*range(22)), "erp") for sql in tries), writes(SOLD))
    assert (await caller.say(QUESTION))["reply"].startswith("Não consegui consultar os dados")
    assert [note.startswith("Query on erp (failed") for note in await notes(caller)] == [True, True]
    assert len(model.calls) == 3


async def test_a_long_result_is_a_spreadsheet_of_text_and_all_is_erased_with_the_person(company, model):
    caller, mark = await member(company), secrets.token_hex(6)
    sql = f"SELECT a.cliente, a.valor, a.data FROM vendas a, vendas b, vendas c WHERE a.cliente <> '{mark}'"
    model.will(UNDERSTOOD, writes(sql))
    answer = await caller.say("quais foram todas as vendas?")
    assert "linhas: 27" in answer["reply"]
    address = f"/api/sessions/{answer['session_id']}/messages/{answer['files'][0]}/file"
    sheet = load_workbook(io.BytesIO((await company.api.get(address)).raise_for_status().content)).active
    cells = {(row[0].value, row[0].data_type, row[1].value) for row in sheet.iter_rows(min_row=2)}
    assert (sheet.max_row, cells) == (28, {("Ana", "s", 1200.5), ("=1+1", "s", 300), ("Ana", "s", 50)})
    [kept] = (company.folder / "media").glob("*/*")
    assert mark in (await notes(caller))[0]
    (await company.api.delete(f"/delete_user/{caller.sender['email']}")).raise_for_status()
    assert (await company.api.get(f"/api/sessions/{answer['session_id']}/messages")).status_code == 404
    assert not kept.exists()


async def test_a_changed_file_is_picked_up_and_a_broken_one_is_reported(company, model):
    caller, [file] = await member(company), company.folder.rglob("metas.csv")
    for goal in ("2000", "3000"):
        file.write_text(f"Mês;Meta\n3;{goal}\n")
        model.will(UNDERSTOOD, writes("SELECT meta FROM metas"))
        assert (await caller.say("qual é a meta?"))["reply"].startswith(f"Meta: {goal}")
    file.write_text("Mês;Meta\n3;1,5\n4;a definir\n")
    model.will(UNDERSTOOD)
    assert (await caller.say("qual é a meta?"))["reply"].startswith("Não consegui consultar")
    assert "metas.csv: line 3" in await alert(company, "database:interno:vendas")
    file.write_text(PLAYBOOKS["metas.csv"])


async def test_a_step_feeds_options_and_a_list_and_the_model_sees_only_what_was_said(company, model):
    caller = Caller(company, "loja")
    await caller.say("ver meus pedidos", "Ana", "aquele tanto de sempre lá")
    assert model.calls[-1].content["pending_field"] == "pontos"
    assert not any(text in model.calls[-1].text for text in ("2026", "1.200", "1200", "Call achados"))
    assert len((await caller.say("3"))["choices"]) == 2
    assert "• 3 · 02/04/2026 · 50" in (await caller.say("2"))["reply"]
    hostile = await Caller(company, "loja").say("ver meus pedidos", "x' OR '1'='1")
    assert "Não achei." in hostile["reply"]


async def test_a_public_context_is_never_queried_freely(company, model):
    model.will(UNDERSTOOD, writes("SELECT * FROM pedidos", "erp"))
    await company.say("loja", "quanto a Ana gastou no total?", phone=new_phone())
    assert [call.kind for call in model.calls] == ["understand"]


async def test_with_no_model_the_demo_sums_a_month_and_says_what_else_would_need_one(demo):
    caller = await member(demo)
    assert "modelo" not in (await caller.say("quantos dias de folga no casamento?"))["reply"]
    answer = await caller.say("quantos clientes compraram câmeras?")
    assert "precisam de um modelo" in answer["reply"]
    assert "Vendas do mês" in answer["reply"] + str(answer["choices"])
    answer = await (await member(demo)).say(QUESTION, "março")
    assert "Vendas de Março por vendedor" in answer["reply"]


async def test_a_tables_description_is_no_answer_to_a_question_about_its_rows(demo):
    context, person = f"dados-{secrets.token_hex(4)}", Person(demo)
    await person.put(payload={"contexts": [{"id": context}]})
    table = {
        "name": "vendas",
        "description": "O que vendemos a cada mês",
        "columns": [{"name": "valor_bruto"}],
    }
    await demo.api.post("/receive_documents_db", json={"id_context": context, "tables": [table]})
    caller = Caller(demo, context, {"email": person.email})
    reply = (await caller.say("quanto vendemos no mês?"))["reply"]
    assert "precisam de um modelo" in reply
    assert "valor_bruto" not in reply
    answer = await caller.say("quais são as colunas da tabela vendas?")
    if "vendas" in answer["choices"]:
        answer = await caller.say("vendas")
    assert "valor_bruto" in answer["reply"]


@pytest.fixture
def settings(tmp_path, model, monkeypatch):
    for name in ("interno.yaml", "vendas.csv", "metas.csv"):
        (tmp_path / name).write_text(PLAYBOOKS[name])
    for name, value in model.env().items():
        monkeypatch.setenv(name, value)
    return Settings(playbooks=tmp_path)


async def test_the_doctor_shows_how_each_table_was_read(settings):
    assert "vendas: data DATE, cliente VARCHAR, valor DECIMAL(18,2)" in await databases(settings)
    (settings.playbooks / "metas.csv").write_text("")
    with pytest.raises(Unavailable, match=r"vendas \(in interno\) failed: metas\.csv"):
        await databases(settings)


async def test_a_models_queries_are_scored_by_their_rows(settings, model, capsys):
    model.will(
        writes("SELECT count(*), sum(valor) FROM vendas WHERE month(data) = 3"),
        writes("SELECT sum(valor) FROM vendas"),
        Reply(status=429),
        Reply(),
    )
    cases = [LabelledMessage(line, QUESTION, sql=SOLD) for line in range(2, 6)]
    await score(settings, Playbooks(settings.playbooks), cases, None)
    printed = capsys.readouterr().out
    assert printed.startswith("wrong, line 3")
    assert printed.count("1  25%") == 4
