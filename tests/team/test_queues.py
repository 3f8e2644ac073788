from domain.team.completion import NO_EVENTS_URL
from tests.console.office import Visitor
from tests.conversation.shop import FORM, Customer
from tests.standins.provider import Fault
from tests.team.desk import hire, listed, mail_about, refusal, trail

BILL = ("preciso da segunda via do boleto", "não", "Ana Lima", "ana@acme.com.br", "sim")


async def owned_lead(desk):
    customer = Customer(desk, "clinica")
    await customer.say(*BILL)
    await desk.carla.post(f"{customer.url}/takeover")
    return customer


async def test_a_handoff_goes_to_its_topics_team_or_the_default_and_mails_that_team(desk):
    billing, asker = Customer(desk, "clinica"), await Customer.at("HANDOFF_PENDING", desk, "clinica")
    a, b = (await billing.say(*BILL))["session_id"], asker.answer["session_id"]
    assert [(await each.session())["team"] for each in (billing, asker)] == ["financeiro", "recepcao"]
    await mail_about(desk, "carla@desk.example", a, "Ana Lima")
    assert "Equipe: Recepção" in (await mail_about(desk, "recepcao@clinica.example", b)).text
    assert {a, b} & set(await listed(desk.api, team="financeiro", state="HANDOFF_PENDING")) == {a}
    assert {a, b} & set(await listed(desk.api, team="recepcao", id_context="clinica")) == {b}
    assert {a, b} & set(await listed(desk.api, topic="boleto")) == {a}
    assert await listed(desk.api, topic="boleto", id_context="loja") == []


async def test_with_no_list_a_handoff_mails_the_contexts_operators(desk):
    await hire(desk, "lojista", contexts=["loja"])
    id = (await Customer.at("HANDOFF_PENDING", desk)).answer["session_id"]
    await mail_about(desk, "lojista@desk.example", id)
    assert [mail for mail in await desk.mailbox.mails_to("carla@desk.example") if id in mail.text] == []


async def test_a_transfer_to_a_team_opens_a_linked_session_with_the_answers(desk):
    customer = await owned_lead(desk)
    url = f"{customer.url}/transfer"
    assert refusal(await desk.carla.post(url, json={"team": "recepção"})) == (422, "unknown_team")
    assert refusal(await desk.carla.post(url, json={"team": "recepcao", "to": "ana"})) == (
        422,
        "invalid_request",
    )
    assert refusal(await desk.bruno.post(url, json={"team": "recepcao"})) == (403, "not_owner")
    closed = (await desk.carla.post(url, json={"team": "recepcao"})).json()
    queued = await desk.session(closed["next_session_id"])
    assert (closed["state"], closed["close_reason"]) == ("CLOSED", "transferred")
    assert (queued["state"], queued["team"], queued["owner"]) == ("HANDOFF_PENDING", "recepcao", None)
    assert (queued["previous_session_id"], queued["topic"]) == (closed["id"], "boleto")
    assert queued["fields"] == closed["fields"] != {}
    await mail_about(desk, "recepcao@clinica.example", queued["id"])

    moved = await desk.api.post(f"/api/admin/sessions/{queued['id']}/reassign", json={"team": "financeiro"})
    assert (moved.json()["team"], moved.json()["handoff_at"]) == ("financeiro", queued["handoff_at"])
    assert queued["id"] not in await listed(desk.api, team="recepcao")


async def test_a_reassignment_tells_both_operators(desk):
    customer, _ = await owned_lead(desk), await hire(desk, "herdeira")
    id = customer.answer["session_id"]
    await desk.ana.post(f"/api/admin/sessions/{id}/reassign", json={"to": "herdeira"})
    await mail_about(desk, "herdeira@desk.example", id, "agora é com você")
    await mail_about(desk, "carla@desk.example", id, "passou para outra pessoa")
    assert await listed(desk.api, owner="herdeira") == [id]
    assert id not in await listed(desk.api, owner="carla")


async def test_a_hand_back_has_the_bot_go_on_with_a_topic(desk):
    customer = await owned_lead(desk)
    url = f"{customer.url}/close"
    for body, code in [
        ({"topic": "nada"}, "unknown_topic"),
        ({"topic": "pesquisa", "fields": {"dia": 3}}, "unknown_field"),
        ({"topic": "pesquisa", "fields": {"dias": "muitos"}}, "bad_value"),
        ({"fields": {"dias": 3}}, "invalid_request"),
    ]:
        assert refusal(await desk.carla.post(url, json=body)) == (422, code)
    closed = (await desk.carla.post(url, json={"topic": "pesquisa", "fields": {"dias": "3"}})).json()
    assert "Em que turno?" in (await desk.messages(closed["next_session_id"]))[-1]["text"]
    assert (await customer.say("de tarde"))["state"] == "CONFIRM"
    session = await customer.session()
    assert (session["previous_session_id"], closed["close_reason"]) == (closed["id"], "handed_back")
    assert session["fields"] == {"dias": 3, "turno": "Tarde", "nome": "Ana Lima", "email": "ana@acme.com.br"}


async def test_a_correction_is_checked_audited_and_told_to_the_crm(desk):
    customer = await owned_lead(desk)
    url, id = f"{customer.url}/fields", customer.answer["session_id"]
    assert refusal(await desk.carla.patch(url, json={"email": "sem arroba"})) == (422, "bad_value")
    assert refusal(await desk.carla.patch(url, json={"emial": None})) == (422, "unknown_field")
    assert refusal(await desk.bruno.patch(url, json={"pago": True})) == (403, "not_owner")
    session = (await desk.carla.patch(url, json={"pago": "sim", "email": None, "nome": "Ana Lima"})).json()
    assert session["fields"] == {"pago": True, "nome": "Ana Lima"}
    assert (await trail(desk, id))[-1] == ("carla", "correct", "Pago: Não → Sim; E-mail: ana@acme.com.br → —")
    await desk.crm.wait_for(id, "session.field_corrected")
    asking = await Customer.at("QUALIFYING", desk)
    assert refusal(await desk.ana.patch(f"{asking.url}/fields", json={"pontos": 3})) == (409, "with_bot")


async def test_labels_have_one_spelling_and_filter_the_lists(desk):
    customer = await owned_lead(desk)
    url, id = f"{customer.url}/labels", customer.answer["session_id"]
    assert (await desk.carla.put(url, json={"labels": ["VIP", " vip", "Em  atraso", ""]})).json()[
        "labels"
    ] == ["vip", "em atraso"]
    await desk.carla.put(url, json={"labels": ["em atraso"]})
    assert (await listed(desk.api, label="Em atraso"), await listed(desk.api, label="vip")) == ([id], [])
    await desk.carla.post(f"{customer.url}/close")
    console = await Visitor.signed_in(desk, "ana")
    assert await console.rows(view="closed", label="em atraso", team="financeiro") == [id]
    assert await console.rows(view="others", label="em atraso") == []
    assert (await desk.carla.get("/api/labels")).json()["items"] == ["em atraso", "vip"]


async def test_a_reply_that_nothing_will_deliver_is_not_shown_as_sent(desk):
    with_crm, without = await owned_lead(desk), await Customer.at("HANDOFF_PENDING", desk)
    await desk.bruno.post(f"{without.url}/takeover")
    lost = (await desk.bruno.post(f"{without.url}/messages", json={"text": "Olá"})).json()
    assert (lost["delivery"], lost["error"]) == ("unknown", NO_EVENTS_URL)
    assert (await desk.carla.post(f"{with_crm.url}/messages", json={"text": "Olá"})).json()[
        "delivery"
    ] == "sent"


async def test_a_failed_reply_leaves_the_customer_waiting_tells_the_owner_and_goes_again_once(desk):
    owner, customer = await hire(desk, "dona", contexts=["zap"]), desk.meta.customer()
    await customer.ask("quero falar com um atendente")
    [id] = await listed(owner)
    url = f"/api/sessions/{id}"
    await owner.post(f"{url}/takeover")
    customer.befall(Fault(error=131026))
    reply = (await owner.post(f"{url}/messages", json={"text": "Bom dia"})).json()
    await mail_about(desk, "dona@desk.example", id, "não foi entregue")
    workflow = desk.temporal.get_workflow_handle((await desk.session(id))["workflow_id"])
    assert (await workflow.query("state"))["deadline"]["kind"] == "unanswered"
    assert (await owner.get("/api/report")).json()["total"]["answered"] == 0

    assert (await owner.post(f"{url}/messages/{reply['id']}/retry")).status_code == 200
    assert (await customer.hear()).text == "Bom dia"
    assert (await workflow.query("state"))["deadline"]["kind"] == "human_idle"
    assert (await owner.get("/api/report")).json()["total"]["answered"] == 1
    await desk.meta.reported()
    assert refusal(await owner.post(f"{url}/messages/{reply['id']}/retry")) == (409, "not_failed")
    assert [sent.text for sent in customer.inbox].count("Bom dia") == 1


async def test_a_renamed_playbooks_customers_stay_in_the_queue_the_reminders_and_the_leads(start_stack):
    body = f"{FORM}handoff: {{notify: [antiga@desk.example]}}\ntimers: {{renotify: 0.5}}"
    async with start_stack(playbooks={"loja.yaml": f"id: antiga{body}"}) as stack:
        customer = await Customer.at("CONFIRM", stack, "antiga")
        id = (await customer.say("sim"))["session_id"]
        await mail_about(stack, "antiga@desk.example", id)
        stack.server.kill()
        mailed = len(await stack.mailbox.mails_to("antiga@desk.example"))
        (stack.folder / "playbooks" / "loja.yaml").write_text(f"id: nova{FORM}")
        await stack.restart(stack.server)
        assert await (await Visitor.signed_in(stack, "bruno")).rows() == [id]
        leads = (await stack.bruno.get("/api/leads.csv", params={"language": "pt-BR"})).text
        assert (id in leads, "Pontos de rede" in leads) == (True, True)
        await stack.mailbox.wait_for("antiga@desk.example", mailed + 1)
        assert (await stack.bruno.post(f"{customer.url}/takeover")).json()["owner"] == "bruno"
