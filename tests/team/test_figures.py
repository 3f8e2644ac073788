import csv
import io

from openpyxl import load_workbook

from tests.conversation.shop import Customer
from tests.team.desk import hire, refusal


def rows_of(response, **options):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")), **options))


async def test_the_overview_the_report_and_the_files_agree_on_what_happened(desk):
    owner, query = await hire(desk, "conta"), {"id_context": "contas"}
    lead = Customer(desk, "contas", phone="+5511955550142", name="=1+1, -2; @eu")
    await lead.say("zzz qqq xyzzy wvw", "Segunda via", "não", "Ana Lima", "ana@acme.com.br", "sim")
    await owner.post(f"{lead.url}/takeover")
    await owner.post(f"{lead.url}/messages", json={"text": "Olá"})
    queued = (await owner.post(f"{lead.url}/transfer", json={"team": "recepcao"})).json()["next_session_id"]
    await desk.bruno.post(f"/api/sessions/{queued}/takeover")
    await desk.bruno.post(f"/api/sessions/{queued}/close")
    assert (await Customer(desk, "contas").say("informar o horário de funcionamento"))["state"] == "CLOSED"

    overview = (await owner.get("/api/overview", params=query | {"days": 2})).json()
    assert (overview["leads"], overview["resolved_by_bot"], overview["reached"]["HUMAN"]) == (1, 1, 1)
    assert [(each["text"], each["topic"]) for each in overview["menu_picks"]] == [
        ("zzz qqq xyzzy wvw", "boleto")
    ]
    picks = rows_of(await owner.get("/api/menu_picks.csv", params=query))
    assert picks == [{"text": "zzz qqq xyzzy wvw", "topic": "boleto"}]

    report = (await owner.get("/api/report", params=query)).json()
    total = report["total"]
    assert (total["handoffs"], total["answered"], total["resolved"], total["bot_share"]) == (1, 1, 1, 0.5)
    teams = [
        (each["team"], each["handoffs"], each["answered"], each["bot_resolved"]) for each in report["teams"]
    ]
    assert teams == [("financeiro", 1, 1, 0), ("recepcao", 1, 0, 1)]
    assert [(each["operator"], each["resolved"]) for each in report["operators"]] == [
        ("bruno", 1),
        ("conta", 0),
    ]
    assert sum(each["handoffs"] for each in report["days"]) == 1
    sheet = rows_of(await owner.get("/api/report.csv", params=query | {"language": "pt-BR"}))
    assert [(row["Grupo"], row["Nome"]) for row in sheet[1:4]] == [
        ("Equipe", "financeiro"),
        ("Equipe", "Recepção"),
        ("Atendente", "bruno"),
    ]
    past = {"from": "2020-01-01", "to": "2020-01-31"}
    assert (await owner.get("/api/report", params=past)).json()["total"]["sessions"] == 0
    assert rows_of(await owner.get("/api/leads.csv", params=past)) == []
    assert refusal(await owner.get("/api/leads.xlsx", params=past | {"to": "2019-01-01"})) == (
        422,
        "bad_period",
    )

    [row] = rows_of(await owner.get("/api/leads.csv", params=query | {"days": 2}))
    assert (row["contact_name"], row["contact_phone"], row["pago"]) == (
        "'=1+1, -2; @eu",
        "55 11 95555-0142",
        "Não",
    )
    book = load_workbook(
        io.BytesIO((await owner.get("/api/leads.xlsx", params=query | {"language": "en"})).content)
    )
    cells = dict(zip(*book.active.values, strict=True))
    assert (cells["Contact's phone"], cells["Pago"], cells["Topic"]) == (
        "+55 11 95555-0142",
        "No",
        "Segunda via",
    )
