from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.outreach.clinic import in_seconds

TEMPLATE = {"template": "lembrete_consulta", "params": ["14:00"]}


async def has_opted_out(clinic, context, phone):
    return {200: True, 404: False}[
        (await clinic.stack.api.get(f"/api/opt_outs/{context}/{phone}")).status_code
    ]


async def test_a_customers_stop_holds_until_they_ask_for_messages_again(clinic):
    customer = clinic.meta.customer()
    await clinic.schedule("clinica", customer.phone, topic="lembrete", **TEMPLATE)
    await customer.hear()
    await customer.ask("me tira dessa lista")
    assert (await clinic.post("clinica", customer.phone)).json()["status"] == "opted_out"
    start = {"id_context": "clinica", "phone": customer.phone, "text": "Oi"}
    assert (await clinic.stack.ana.post("/api/outreach/start", json=start)).json()["code"] == "opted_out"
    assert not await has_opted_out(clinic, "central", customer.phone)

    await customer.ask("oi")
    assert await has_opted_out(clinic, "clinica", customer.phone)
    assert (await customer.ask("quero voltar a receber")).text.startswith("Pronto, você volta a receber")
    assert not await has_opted_out(clinic, "clinica", customer.phone)


async def test_an_admins_opt_out_stops_what_was_already_scheduled_and_can_be_lifted(clinic):
    api, phone = clinic.stack.api, new_phone()
    id = await clinic.schedule("central", phone, send_at=in_seconds(1))
    assert (await api.put(path := f"/api/opt_outs/central/{phone[3:]}")).json()["by"] == "admin"
    await clinic.becomes(id, "opted_out")
    assert [(await api.delete(path)).status_code for _ in range(2)] == [204, 404]
    await clinic.becomes(await clinic.schedule("central", phone), "sent")


async def test_an_erasure_takes_scheduled_messages_and_leaves_the_opt_out(clinic):
    api, phone = clinic.stack.api, new_phone()
    id = await clinic.schedule("central", phone, send_at=in_seconds(3600))
    await clinic.stack.say("central", "STOP", phone=phone)
    (await api.delete("/delete_contact", params={"phone": phone})).raise_for_status()

    async def is_gone():
        return (await api.get(f"/api/outreach/{id}")).status_code == 404

    await eventually(is_gone)
    assert await has_opted_out(clinic, "central", phone)


async def test_someone_who_was_only_ever_scheduled_can_be_erased(clinic):
    await clinic.schedule("central", phone := new_phone(), send_at=in_seconds(3600))
    assert (await clinic.stack.api.delete("/delete_contact", params={"phone": phone})).status_code == 204
    assert await clinic.listed(phone) == []


async def test_an_opt_out_under_a_hidden_number_counts_once_the_number_is_known(clinic):
    stack, lid, phone = clinic.stack, f"{new_phone()[1:]}@lid", new_phone()
    await stack.say("central", "STOP", wpp_lid=lid)
    await stack.say("central", "preciso desmarcar", wpp_lid=lid, phone=phone)
    assert (await clinic.post("central", phone)).json()["status"] == "opted_out"
    assert (await stack.api.delete(f"/api/opt_outs/central/{phone}")).status_code == 204
    assert (await clinic.post("central", phone)).json()["status"] == "scheduled"


async def test_metas_marketing_preference_counts(clinic):
    customer = clinic.meta.customer()
    await clinic.meta.deliver(customer.prefers("stop"))
    assert (await clinic.post("clinica", customer.phone, **TEMPLATE)).json()["status"] == "opted_out"
    await clinic.meta.deliver(customer.prefers("resume"))
    assert not await has_opted_out(clinic, "clinica", customer.phone)


async def test_an_opt_out_follows_a_change_of_number(clinic):
    before, after = clinic.meta.customer(), clinic.meta.customer()
    await before.ask("STOP")
    await clinic.meta.deliver(before.becomes(after))
    assert await has_opted_out(clinic, "clinica", after.phone)
