import csv
import io
import re

import pytest

from domain.states import CloseReason, HandoffReason, SessionState
from starters.console.rendering import FOLDER, duration, templates
from tests.console.catalogues import assert_all_is_translated
from tests.console.office import Visitor, new_operator
from tests.conversation.shop import TO, Customer
from tests.harness.pairing import Person, new_lid
from tests.harness.stack import ROOT, new_phone
from tests.harness.waiting import eventually


def test_every_sentence_has_its_portuguese_and_no_other_is_kept():
    assert_all_is_translated(FOLDER)


def test_each_cause_that_the_console_translates_is_one_that_prosa_gives():
    source = "".join(
        file.read_text() for top in ("domain", "activities") for file in (ROOT / top).rglob("*.py")
    )
    causes = templates("en").get_template("causes.html").module.CAUSES
    assert [start for start in causes if f'"{start}' not in source] == []


def test_each_reason_for_a_handoff_or_a_close_has_its_words():
    portuguese = templates("pt-BR")
    close_reason = portuguese.get_template("labels.html").module.close_reason
    assert [reason for reason in CloseReason if close_reason(reason) == reason] == []
    assert all(map(portuguese.filters["handoff_reason"], HandoffReason))


def test_links_can_be_clicked_and_nothing_else_becomes_markup():
    formatted = templates("en").filters["formatted"]
    assert formatted('*Veja* <i> javascript:alert(1) (https://a.example/?q="x"&y).', bold=True) == (
        "<b>Veja</b> &lt;i&gt; javascript:alert(1) "
        '(<a href="https://a.example/?q=&#34;x&#34;&amp;y" rel="noreferrer" target="_blank">'
        "https://a.example/?q=&#34;x&#34;&amp;y</a>)."
    )


def test_a_duration_has_at_most_two_neighbouring_units():
    seconds = [0, 59, 60, 3605, 3660, 90_000]
    assert list(map(duration, seconds)) == ["0 s", "59 s", "1 min", "1 h", "1 h 1 min", "1 d 1 h"]


async def test_pages_speak_the_browsers_language_under_a_strict_policy(office):
    response = await office.anonymous.get("/console/sign-in", headers={"Accept-Language": "es,pt;q=0.8,en"})
    assert "Entrar no Prosa" in response.text
    policy = response.headers["content-security-policy"]
    assert set(re.findall(r" ([^ ;]+)(?:;|$)", policy)) == {"'none'", "'self'"}
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("?view=nada", 422),
        ("?rows=100000", 422),
        (f"?q={'a' * 201}", 422),
        ("?q=%00%ED%A0%80%F4%8F%BF%BF", 200),
        ("/overview?days=0", 422),
        ("/admin/users?cursor=nada", 422),
        ("/admin/users?q=nada", 200),
        ("/sessions/nada", 404),
        ("/nada/de/nada", 404),
        ("?team=nada&topic=nada&label=%23%00", 200),
        ("/report?from=2027-03-02&to=2027-03-01", 422),
        ("/report?from=2020-01-01&to=2029-01-01", 200),
        ("/admin/outreach?phone=nada", 200),
        ("/admin/outreach?status=nada", 422),
        ("/admin/knowledge?id_context=nada", 404),
    ],
    ids=lambda value: str(value)[:24],
)
async def test_a_bad_address_gets_a_page(ana, address, status):
    response = await ana.http.get(f"/console{address}")
    assert (response.status_code, response.headers["content-type"][:9]) == (status, "text/html")


async def test_a_session_moves_through_the_lists_and_the_longest_wait_is_first(office, ana):
    first, second = [await Customer.at("TRIAGE", office, "fila") for _ in range(2)]
    a, b = first.answer["session_id"], second.answer["session_id"]

    async def lists():
        views = ("waiting", "mine", "others", "bot", "closed")
        return {view: rows for view in views if (rows := await ana.rows(view=view, id_context="fila"))}

    assert await lists() == {"bot": [b, a]}
    for customer in (second, first):
        await customer.say(*TO["HANDOFF_PENDING"])
    assert await lists() == {"waiting": [b, a]}
    assert re.search("Overdue.*Asked for a person", await ana.row(a, id_context="fila"), re.DOTALL)
    short = await ana.page(id_context="fila", rows=1)
    assert (f"row-{a}" in short, "rows=2" in short) == (False, True)
    await office.ana.post(f"{first.url}/takeover")
    await office.bruno.post(f"{second.url}/takeover")
    assert await lists() == {"mine": [a], "others": [b]}
    await office.bruno.post(f"{second.url}/close")
    assert await lists() == {"mine": [a], "closed": [b]}


async def test_a_person_is_found_however_their_phone_address_or_name_is_typed(office, ana):
    customer = await Customer.at("DATA_COLLECT", office, phone="+5521987650001")
    await customer.say("Conceição Araújo", "sao@padaria.example")
    for query in ("(21) 98765-0001", "552187650001", "CONCEICAO", "conceição ar", "araujo", "sao@pad"):
        assert await ana.rows(q=query) == [customer.answer["session_id"]], query
    assert await ana.rows(q="conceição", id_context="fila") == []


async def test_a_paired_user_goes_by_their_name_in_the_directory(office, ana):
    person, lid = Person(office), new_lid()
    await person.put()
    await person.pair("interno", wpp_lid=lid)
    id = (await Customer.at("HANDOFF_PENDING", office, "interno", wpp_lid=lid)).answer["session_id"]
    assert "Joana Prado" in await ana.row(id, q=person.email)
    assert person.email in await ana.page(f"/sessions/{id}")

    async def mailed():
        return [mail for mail in await office.mailbox.mails_to("helpdesk@example.com") if id in mail.text]

    assert "Joana Prado" in (await eventually(mailed, every=0.2))[0].subject


async def test_a_conversation_shows_its_workflow_earlier_sessions_and_older_messages_on_request(office, ana):
    customer = await Customer.at("TRIAGE", office)
    earlier = (await customer.say("tchau"))["session_id"]
    path = f"/sessions/{(await customer.say('o wifi vive caindo', '37'))['session_id']}"
    page = await ana.page(path, messages=2)
    assert f"/console/sessions/{earlier}" in await ana.page(path)
    workflow = (await customer.session())["workflow_id"].replace(":", "%3A")
    assert f"http://127.0.0.1:1/namespaces/default/workflows/{workflow}" in page
    assert "<dt>Pontos de rede</dt><dd>37</dd>" in page
    assert re.findall(r'id="message-(\d+)"', page) == ["3", "4"]
    assert "Show older messages" in page
    assert "Show older messages" not in await ana.page(path)


async def test_the_overview_and_the_export_count_what_happened(office):
    name, operator = await new_operator(office, contexts=["painel"])
    lead = await Customer.at("CONFIRM", office, "painel", phone=new_phone(), name='=cmd("/c calc");@x')
    await lead.say("sim")
    await operator.post(f"{lead.url}/takeover")
    await (await Customer.at("QUALIFYING", office, "painel")).say("tchau")
    asker = await Customer.at("TRIAGE", office, "painel")
    await asker.say("qual é a capital da Mongólia?")

    overview = (await operator.get("/api/overview")).json()
    assert {state: count for state, count in overview["live"].items() if count} == {"TRIAGE": 1, "HUMAN": 1}
    funnel = [overview["reached"][state] for state in ("TRIAGE", "QUALIFYING", "CONFIRM", "CLOSED")]
    assert (funnel, overview["leads"]) == ([3, 2, 1, 1], 1)
    assert overview["mean_seconds_to_takeover"] is not None
    assert [(each["question"], each["count"]) for each in overview["drop_outs"]] == [
        ("Quantos pontos de rede?", 1)
    ]
    page = await (await Visitor.signed_in(office, name)).page("/overview")
    assert "qual é a capital da Mongólia?" in page
    assert (page.count('class="arrow"'), page.count('id="state-')) == (19, len(SessionState))

    export = await operator.get("/api/leads.csv", params={"delimiter": ";"})
    [row] = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig")), delimiter=";")
    assert (row["session_id"], row["owner"], row["pontos"]) == (lead.answer["session_id"], name, "40")
    assert row["contact_name"] == '\'=cmd("/c calc");@x'
