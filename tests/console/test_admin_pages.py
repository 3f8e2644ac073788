import re

from playwright.async_api import expect

from tests.console.office import OPENING, Visitor, new_operator
from tests.conversation.shop import Customer
from tests.harness.pairing import Person, new_lid
from tests.harness.stack import PASSWORD, new_phone
from tests.harness.waiting import eventually


async def confirm(place, button):
    await place.get_by_role("button", name=button, exact=True).click()
    await place.locator("dialog[open] .danger").click()


async def test_an_admin_adds_restricts_and_removes_an_operator(office, ana, tab):
    page = await tab("/console/admin/operators", as_=ana)
    form, row = page.locator("dialog[open]"), page.locator("#operator-dora")
    await page.get_by_role("button", name="Add an operator").click()
    await form.get_by_label("Name").fill("bruno")
    await form.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await expect(form.get_by_role("alert")).to_have_text("There is already an operator with this name.")
    await form.get_by_label("Name").fill("dora")
    await page.keyboard.press("Enter")
    await expect(row.locator(".tags")).to_contain_text("All contexts")

    await row.get_by_role("button", name="Edit").click()
    await form.get_by_label("All contexts").uncheck()
    await form.get_by_label("fila").check()
    await form.get_by_role("button", name="Save").click()
    await expect(row.locator(".tags")).to_contain_text("fila")
    dora = await Visitor.signed_in(office, "dora")
    await confirm(row, "Remove")
    await expect(row).to_have_count(0)
    assert not await dora.is_in()


async def test_an_admin_adds_unpairs_deactivates_and_erases_a_user(office, ana, tab):
    person, page = Person(office), await tab("/console/admin/users", as_=ana)
    form, row = page.locator("dialog[open]"), page.locator(".records li", has_text=person.email)
    await page.get_by_role("button", name="Add a user").click()
    await form.get_by_label("E-mail").fill(person.email)
    await page.keyboard.press("Enter")
    await expect(row).to_contain_text("Not paired")

    await person.pair("interno", wpp_lid=new_lid())
    await page.get_by_label("Find a person").fill(person.email.upper())
    await confirm(row, "Unpair")
    await expect(row).to_contain_text("Not paired")
    await row.get_by_role("button", name="Edit").click()
    await form.get_by_label("Active").uncheck()
    await form.get_by_role("button", name="Save").click()
    await expect(row).to_contain_text("Inactive")
    await confirm(row, "Erase")
    await expect(row).to_have_count(0)
    await page.get_by_role("link", name="Contexts").click()
    await expect(page.locator("#context-fechada")).to_contain_text("Opens")


async def test_a_user_is_not_added_twice_and_a_stale_form_changes_only_what_was_changed(office, ana, tab):
    person = Person(office)
    await person.put(name="Maria da Silva Quintela")
    page = await tab("/console/admin/users?q=maria+quintela", as_=ana, locale="pt-BR")
    form, row = page.locator("dialog[open]"), page.locator(".records li", has_text=person.email)
    await page.get_by_role("button", name="Adicionar usuário").click()
    await page.keyboard.type(f"{person.email}\n")
    await expect(form.get_by_role("alert")).to_have_text(f"Já existe um usuário com o e-mail {person.email}.")
    await page.keyboard.press("Escape")

    await row.get_by_role("button", name="Editar").click()
    await office.api.patch(f"/api/admin/users/{person.email}", json={"active": False})
    await form.get_by_label("Nome").fill("Maria Quintela")
    await page.keyboard.press("Enter")
    await expect(row.locator("strong")).to_have_text("Maria Quintela")
    await expect(row).to_contain_text("Inativo")

    await row.get_by_role("button", name="Editar").click()
    await office.api.patch(f"/api/admin/users/{person.email}", json={"name": "Maria S. Quintela"})
    await form.get_by_label("Nome").fill("Mariana Quintela")
    await page.keyboard.press("Enter")
    await expect(form.get_by_role("alert")).to_contain_text("Outra pessoa alterou")


async def test_a_stale_form_gives_no_admin_their_rights_back(office, ana, tab):
    name, _ = await new_operator(office, role="admin")
    page = await tab("/console/admin/operators", as_=ana)
    row = page.locator(f"#operator-{name}")
    await row.get_by_role("button", name="Edit").click()
    await office.api.patch(f"/api/admin/operators/{name}", json={"role": "operator"})
    await page.keyboard.type("novo@example.com\n")
    await expect(row.locator("div small")).to_have_text("novo@example.com")
    await expect(row.locator(".tag").first).to_have_text("Operator")


async def test_a_token_made_in_the_console_talks_only_to_its_contexts(office, ana, tab):
    page = await tab("/console/admin/tokens", as_=ana, viewport={"width": 360, "height": 740})
    for link in await page.locator(".tabs a").all():
        await expect(link).to_be_in_viewport(ratio=1)
    await page.get_by_role("button", name="Add a token").click()
    await page.keyboard.type("gateway")
    await page.get_by_label("loja").check()
    await page.click("#add .primary")
    await expect(page.locator("#secret")).to_be_visible()
    gateway = office.client(await page.input_value("#secret input"))

    async def status(context):
        body = {"id_context": context, "message": "oi", "phone": new_phone()}
        return (await gateway.post("/block_streaming", json=body)).status_code

    assert await status("loja") == 200
    assert await status("fila") in (403, 404)
    await page.keyboard.press("Escape")
    await confirm(page.locator("#token-gateway"), "Revoke")
    await expect(page.locator("#token-gateway")).to_have_count(0)
    assert await status("loja") == 401


async def test_an_admin_cancels_a_scheduled_message_and_lifts_an_opt_out(office, ana, tab):
    body = {"id_context": "loja", "phone": (phone := new_phone()), "text": "Até amanhã!", "message_id": phone}
    scheduled = await office.api.post("/api/outreach", json=body | {"send_at": OPENING.isoformat()})
    page = await tab("/console/admin/outreach", as_=ana)
    row = page.locator(f"[id='outreach-{scheduled.json()['id']}']")
    await confirm(row, "Cancel it")
    await expect(row).to_have_count(0)
    await page.get_by_label("Status").select_option("cancelled")
    await expect(row).to_contain_text("Até amanhã!")

    await office.api.put(f"/api/opt_outs/loja/{phone}")
    await page.get_by_label("Has this phone opted out?").fill(f"({phone[3:5]}) {phone[5:]}")
    await confirm(page.locator("#opt-out-loja"), "Lift the opt-out")
    await expect(page.locator("#opt-out-loja .tag")).to_have_text("Takes messages")
    assert (await office.api.get(f"/api/opt_outs/loja/{phone}")).status_code == 404


async def test_an_admin_reassigns_and_force_closes(office, ana, tab):
    customer = await Customer.at("QUALIFYING", office)
    page = await tab(f"/console/sessions/{customer.answer['session_id']}", as_=ana)
    await page.get_by_role("button", name="Reassign").click()
    await page.select_option("#reassign select", "bruno")
    await page.click("#reassign .primary")
    await expect(page.locator("#standing")).to_have_text("With bruno")
    await confirm(page.locator("article"), "Force-close")
    await expect(page.locator("#activity")).to_contain_text("ana force-closed it")


async def test_an_event_that_the_crm_refused_is_shown_and_can_be_sent_again(office, ana, tab):
    manner = office.crm.manners[phone := new_phone()]
    manner.status = 500
    id = (await Customer.at("TRIAGE", office, phone=phone)).answer["session_id"]

    async def is_listed():
        return id in await ana.page("/admin/deliveries")

    await eventually(is_listed, every=0.2)
    page = await tab("/console/admin/deliveries", as_=ana)
    row = page.locator(".records li", has=page.locator(f"[href$='{id}']")).first
    await expect(row).to_contain_text(re.compile(rf"{re.escape(phone)}.*Event 1.*500", re.DOTALL))
    async with page.expect_response("**/resend") as resent:
        await row.get_by_role("button", name="Send again").click()
    assert (await resent.value).status == 202
    manner.status = 200
    await eventually(lambda: office.crm.of(id))
    await expect(row).to_have_count(0)


async def test_an_alert_is_shown_until_it_is_dismissed(office, ana, tab):
    await office.meta.customer(account="123").say("oi")
    page = await tab("/console/admin/alerts", as_=ana)
    await page.locator("#alert-unknown_number").get_by_role("button", name="Dismiss").click()
    await expect(page.locator("#alert-unknown_number")).to_have_count(0)


async def test_an_admin_uploads_tries_and_removes_a_document(office, ana, tab):
    page = await tab("/console/admin/knowledge?id_context=pressa", as_=ana, locale="pt-BR")
    manual = "# Manual\n\n## Estacionamento\n\nO estacionamento fica na Rua das Acácias."
    await page.get_by_role("button", name="Enviar documento").click()
    for name, content in (("quebrado.pdf", "%PDF-1.7 nada"), ("manual.md", manual)):
        file = {"name": name, "mimeType": "", "buffer": content.encode()}
        await page.set_input_files("#upload [type=file]", file)
        await page.click("#upload .primary")
        if name == "quebrado.pdf":
            await expect(page.locator("#upload .problem")).to_contain_text("quebrado.pdf está danificado")
    await expect(page.locator(".records strong")).to_have_text("Manual")
    await page.get_by_label("Teste uma pergunta").fill("onde fica o estacionamento?")
    await expect(page.locator("#result")).to_contain_text("Rua das Acácias")
    await confirm(page.locator(".records"), "Remover")
    await expect(page.locator("#result")).to_contain_text("não tem resposta")


async def test_an_unanswered_question_becomes_an_entry(office, ana, tab):
    question = "posso levar meu cachorro?"
    await (await Customer.at("TRIAGE", office, "curiosa")).say(question)
    page = await tab("/console/overview?id_context=curiosa", as_=ana)
    await page.get_by_role("button", name="Write the answer").click()
    await page.keyboard.type("Pode, na coleira.")
    await page.locator("dialog[open] .primary").click()
    await expect(page.locator("#unanswered")).not_to_contain_text("cachorro")
    assert "Pode, na coleira." in (await Customer(office, "curiosa").say(question))["reply"]
