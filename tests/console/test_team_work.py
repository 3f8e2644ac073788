"""Teams, and what an operator does beside replying."""

import io

import openpyxl
from playwright.async_api import expect

from tests.console.office import LISTENING, Visitor, new_operator, path_of, said
from tests.conversation.shop import TO, Customer
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.standins.provider import Fault


async def test_an_available_member_is_assigned_a_customer_and_passes_them_to_another_team(office, tab):
    rita = await office.add_operator("rita")
    page = await tab("/console?view=mine", as_=await Visitor.signed_in(office, "rita"))
    await page.get_by_role("button", name="Capacity").click()
    await page.fill("#capacity input", "1")
    await page.keyboard.press("Enter")
    await expect(page.locator("#availability")).to_contain_text("0/1")
    await page.get_by_role("switch", name="Available").click()
    await expect(page.get_by_role("switch", name="Available")).to_be_checked()
    first = await Customer.at("HANDOFF_PENDING", office, "equipes", phone=new_phone(), name="Primeira")
    await page.locator(".row", has_text="Primeira").click()
    await expect(page.locator("#transcript")).to_contain_text("Assigned to rita")
    await Customer.at("HANDOFF_PENDING", office, "equipes", phone=new_phone(), name="Segunda")

    await page.keyboard.press("t")
    await page.select_option("#transfer select", label="Financeiro")
    await page.click("#transfer .primary")
    await expect(page.locator("#transcript")).to_contain_text("rita transferred it to Financeiro")
    await expect(page.locator(".row strong")).to_have_text(["Segunda"])
    assert (await first.session())["close_reason"] == "transferred"
    await page.get_by_role("link", name="Teams").click()
    await expect(page.locator("#team-equipes-recepcao")).to_contain_text("1 of 1")
    await page.locator("#team-equipes-financeiro").get_by_role("link", name="1 waiting").click()
    await expect(page.locator(".row strong")).to_have_text(["Primeira"])
    await page.get_by_role("switch", name="Available").click()
    await expect(page.locator("#availability")).to_contain_text("Away")
    assert (await rita.get("/api/me/availability")).json()["available"] is False


async def test_a_lead_is_corrected_labelled_answered_by_name_and_handed_back(office, desk, tab):
    customer = await Customer.at("CONFIRM", office, "equipes")
    await customer.say("sim")
    await desk.api.post(f"{customer.url}/takeover")
    page = await tab(f"{path_of(customer)}?view=mine", as_=desk.visitor)
    await page.get_by_role("button", name="Correct").click()
    await page.locator("#correct").get_by_label("E-mail").fill("não tem")
    await page.keyboard.press("Enter")
    await expect(page.locator("#correct .problem")).to_contain_text("E-mail")
    await page.locator("#correct").get_by_label("E-mail").fill("ana@lima.example")
    await page.keyboard.press("Enter")
    await expect(page.locator("#answers")).to_contain_text("ana@lima.example")
    await expect(page.locator("#activity")).to_contain_text(f"{desk.name} corrected")

    await page.keyboard.type("lVIP\n")
    await page.get_by_role("combobox", name="Label", exact=True).select_option("vip")
    await expect(page.locator(".row .label")).to_have_text("vip")
    await page.get_by_label("Your reply").click()
    await page.keyboard.type("/")
    for key in ("ArrowDown", "Enter", "Enter"):
        await page.keyboard.press(key)
    await expect(said(page, "operator")).to_have_text("Ana, veja em https://loja.example/orcamento?p=40.")
    await expect(said(page, "operator").get_by_role("link")).to_have_attribute(
        "href", "https://loja.example/orcamento?p=40"
    )

    await page.get_by_role("button", name="Hand back to the bot").click()
    await page.select_option("#hand-back-topic", "redes")
    await page.locator("#hand-back").get_by_label("Pontos de rede").fill("12")
    await page.keyboard.press("Enter")
    await expect(said(page, "bot").last).to_contain_text("Para quando?")
    await page.get_by_role("link", name="Go to the later one").click()
    await expect(page.locator("#answers")).to_contain_text("12")


async def test_a_failed_reply_leaves_the_customer_waiting_and_can_be_sent_again(desk, tab):
    customer, path = await desk.on_whatsapp()
    await customer.hear()
    page = await tab(f"{path}?view=mine", as_=desk.visitor, locale="pt-BR")
    customer.befall(Fault(error=131026))
    await page.keyboard.type("rBom dia\n")
    await expect(page.locator(".row.owed")).to_contain_text("Resposta falhou")
    await expect(page.locator(".operator .problem")).to_contain_text("Este número não pode receber")
    await page.get_by_role("button", name="Reenviar").dblclick()
    assert (await customer.hear()).text == "Bom dia"
    await expect(page.locator("#warnings p")).to_have_count(0)
    await expect(page.locator(".row.owed")).to_have_count(0)


async def test_a_transfer_back_rings(office, desk, tab):
    customer = await desk.owned()
    page = await tab(None, as_=desk.visitor)
    await page.add_init_script(LISTENING)
    await page.goto(f"{office.url}/console?view=mine")
    await desk.api.post(f"{customer.url}/transfer", json={"to": "bruno"})
    await expect(page.locator(".row")).to_have_count(0)
    await office.bruno.post(f"{customer.url}/transfer", json={"to": desk.name})
    await eventually(lambda: page.evaluate("rung.notices.includes('Cliente')"))


async def test_an_operator_writes_first_to_a_number_and_then_to_that_contact_again(office, desk, tab):
    customer = office.meta.customer()
    page = await tab("/console", as_=desk.visitor)
    form = page.locator("dialog[open]")
    await page.keyboard.press("c")
    await form.get_by_label("Phone").fill(customer.phone[2:])
    await form.get_by_label("Context").select_option("vendas")
    await form.get_by_role("textbox", name="Message").fill("Bom dia")
    await form.get_by_role("button", name="Send").click()
    await expect(form.get_by_role("alert")).to_contain_text("Send a template")
    await form.get_by_role("combobox", name="Template").select_option("retomar_contato")
    await form.get_by_role("textbox", name="nome").fill("Lia")
    await page.keyboard.press("Enter")
    await expect(page.locator("#standing")).to_have_text("With you")
    assert (await customer.hear()).body["template"]["name"] == "retomar_contato"

    await customer.say("Oi, pode falar")
    await expect(said(page, "customer")).to_have_text("Oi, pode falar")
    await page.keyboard.press("Escape")
    await page.keyboard.type("e\n")
    await page.get_by_role("button", name="Write to them again").click()
    await form.get_by_role("textbox", name="Message").fill("Esqueci uma coisa")
    await form.get_by_role("button", name="Send").click()
    await expect(page.get_by_label("Your reply")).to_be_focused()
    await expect(said(page, "operator")).to_contain_text(["Olá, Lia!", "Esqueci uma coisa"])


async def test_the_report_has_charts_and_rows_and_its_files_hold_what_the_page_shows(office, tab):
    name, operator = await new_operator(office, contexts=["relatorio"])
    customer = Customer(office, "relatorio", phone="+5511987650002")
    await customer.say(*TO["CONFIRM"], "sim")
    for action, body in (("takeover", None), ("messages", {"text": "Olá"}), ("close", None)):
        await operator.post(f"{customer.url}/{action}", json=body)
    page = await tab("/console/report", as_=await Visitor.signed_in(office, name))
    await expect(page.locator("#by-operator tbody tr")).to_contain_text(name)
    await expect(page.locator(".chart").first.locator("g").last).to_contain_text("Passed to people: 1")

    async def sheet():
        async with page.expect_download() as download:
            await page.get_by_role("link", name="XLSX").click()
        book = openpyxl.load_workbook(io.BytesIO((await (await download.value).path()).read_bytes()))
        return [cell.value for each in book for row in each for cell in row]

    assert name in await sheet()
    await page.get_by_label("Period").select_option("")
    await page.get_by_label("First day").fill("2020-01-01")
    await page.get_by_label("Last day").fill("2020-01-31")
    await expect(page.locator(".chart").first.locator("g")).to_have_count(31)
    assert name not in await sheet()
    await page.get_by_role("link", name="Overview").click()
    await expect(page.locator("#leads")).to_contain_text("1")
    assert {"Ana Lima", "+55 11 98765-0002", "Redes e Wi-Fi", 40} <= set(await sheet())
