from tests.harness.pairing import new_lid
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually

A_PERSON = "quero falar com um atendente"


def told(events):
    return [
        (event["type"], *(value for name, value in event["data"].items() if name != "session"))
        for event in events
    ]


async def test_a_lead_is_followed_from_hello_to_close(stack, crm):
    phone, lid = new_phone(), new_lid()
    for text in ("oi", "o wifi vive caindo", "12", "Maria Souza", "sim"):
        answer = await stack.say("loja", text, phone=phone, wpp_lid=lid)
    id = answer["session_id"]
    for operator, action, body in (
        (stack.ana, "takeover", None),
        (stack.ana, "notes", {"text": "cliente difícil"}),
        (stack.ana, "messages", {"text": "Olá, Maria!", "message_id": "m1"}),
        (stack.ana, "messages", {"text": "Olá, Maria!", "message_id": "m1"}),
        (stack.ana, "transfer", {"to": "bruno"}),
        (stack.bruno, "close", {"reason": "vendido"}),
    ):
        (await operator.post(f"/api/sessions/{id}/{action}", json=body)).raise_for_status()

    events = await crm.wait_for(id, "session.closed")
    to = {"wpp_lid": lid, "phone": phone, "email": None}
    assert told(events) == [
        ("session.state_changed", "NEW", "TRIAGE"),
        ("session.state_changed", "TRIAGE", "QUALIFYING"),
        ("session.state_changed", "QUALIFYING", "DATA_COLLECT"),
        ("session.state_changed", "DATA_COLLECT", "CONFIRM"),
        ("session.state_changed", "CONFIRM", "HANDOFF_PENDING"),
        ("lead.confirmed",),
        ("session.handoff", "confirmed"),
        ("session.state_changed", "HANDOFF_PENDING", "HUMAN"),
        ("session.takeover", "ana"),
        ("message.outbound", f"{id}.12", to, "operator", "Olá, Maria!", "ana", None),
        ("session.transferred", "ana", "bruno"),
        ("session.state_changed", "HUMAN", "CLOSED"),
        ("session.closed", "vendido"),
    ]
    assert [event["sequence"] for event in events] == list(range(1, 14))
    lead = events[5]["data"]["session"]
    assert (lead["topic"], lead["fields"]) == ("redes", {"pontos": 12, "nome": "Maria Souza"})
    assert (events[5]["id_context"], lead["contact"]["phone"]) == ("loja", phone)
    assert "difícil" not in str(crm.requests)


async def test_a_repeated_message_and_a_force_close_are_each_told_once(stack, crm):
    phone = new_phone()
    for _ in range(2):
        id = (await stack.say("loja", "oi", phone=phone, message_id="same"))["session_id"]
    (await stack.api.post(f"/api/admin/sessions/{id}/force_close")).raise_for_status()
    assert told(await crm.wait_for(id, "session.closed")) == [
        ("session.state_changed", "NEW", "TRIAGE"),
        ("session.state_changed", "TRIAGE", "CLOSED"),
        ("session.closed", "force_closed"),
    ]


async def test_the_idle_notice_reaches_the_caller_with_the_address(stack, crm):
    id = (await stack.say("pressa", "o wifi vive caindo", email="bia@example.com"))["session_id"]
    events = await crm.wait_for(id, "session.closed")
    (notice,) = (event["data"] for event in events if event["type"] == "message.outbound")
    assert notice["text"] == (await stack.messages(id))[-1]["text"] != ""
    assert (notice["author"], notice["to"]["email"]) == ("bot", "bia@example.com")


async def test_a_code_that_expires_is_announced_though_there_is_no_session(stack, crm):
    lid = new_lid()
    assert (await stack.say("interno", "alguem@example.com", wpp_lid=lid))["asking"] == "@code"
    (event,) = await eventually(lambda: [e for e in crm.of(None) if e["data"]["to"]["wpp_lid"] == lid])
    assert (event["type"], event["id_context"], event["sequence"]) == ("message.outbound", "interno", None)
    assert "expirou" in event["data"]["text"]


async def test_ids_that_the_crm_answers_with_or_sets_later_are_kept_and_sent_back(stack, crm):
    phone = new_phone()
    crm.manners[phone].answer = {"ok": True, "crm_ids": {"deal": 4711}}
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]

    async def has_the_deal():
        return (await stack.session(id))["crm_ids"] == {"deal": "4711"}

    await eventually(has_the_deal)
    (await stack.api.patch(f"/api/sessions/{id}/crm_ids", json={"person": "p-1"})).raise_for_status()
    await stack.ana.post(f"/api/sessions/{id}/takeover")
    events = await crm.wait_for(id, "session.takeover")
    assert events[-1]["data"]["session"]["crm_ids"] == {"deal": "4711", "person": "p-1"}


async def test_ids_that_cannot_be_read_raise_an_alert_and_hold_nothing_up(stack, crm):
    phone = new_phone()
    crm.manners[phone].answer = {"crm_ids": {"deal": {"nested": "x"}}}
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    assert len(await crm.wait_for(id, "session.handoff")) == 3
    assert (await stack.session(id))["crm_ids"] == {}
    assert "crm_ids" in [
        alert["kind"] for alert in (await stack.api.get("/api/admin/alerts")).json()["items"]
    ]
