import asyncio
import csv
import time

from playwright.async_api import expect

from tests.console.office import LISTENING, Visitor, new_operator, path_of, said, sign_in
from tests.conversation.shop import Customer
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually

MARKUP = '<img src=x onerror="document.title=1"><b>oi</b>'
NOTE = "Cliente sensível a preço"


async def test_a_visitor_and_two_operators_go_through_the_whole_journey(office, ana, tab):
    first, second, visitor = await tab(None, as_=ana), await tab(None), await tab("/chat/vendas")
    await first.add_init_script(LISTENING)
    await first.goto(f"{office.url}/console?id_context=vendas")
    await first.click("h1")

    for line in ["o wifi vive caindo", "40", "Urgente", "Vera Lopes", "vera@acme.example", "pular", "sim"]:
        heard = await visitor.locator("#log .message.bot").count()
        await visitor.fill("#text", line)
        await visitor.press("#text", "Enter")
        await expect(visitor.locator("#log .message.bot")).not_to_have_count(heard)
    row = first.locator(".row", has_text="Vera Lopes")
    await expect(row).to_contain_text("Confirmed the summary")
    await eventually(
        lambda: first.evaluate("rung.tones > 0 && rung.notices.includes('Vera Lopes is waiting')")
    )

    await row.click()
    await expect(first.locator("#details")).to_contain_text("vera@acme.example")
    await first.keyboard.press("a")
    await expect(first.get_by_label("Your reply")).to_be_focused()
    await first.keyboard.type("/visita")
    await first.keyboard.press("Enter")
    await first.keyboard.press("Enter")
    await expect(visitor.locator("#log .message.operator")).to_contain_text("visita técnica")
    await expect(first.get_by_label("Your reply")).to_have_value("")

    for key in ("Escape", "n"):
        await first.keyboard.press(key)
    await first.keyboard.type(f"{NOTE}\n")
    await expect(said(first, "note")).to_have_text(NOTE)
    for key in ("Escape", "t"):
        await first.keyboard.press(key)
    await first.select_option("#transfer select", "bruno")
    await first.click("#transfer .primary")
    await expect(first.locator("#standing")).to_have_text("With bruno")

    await sign_in(second, first.url, "bruno")
    await expect(said(second, "note")).to_have_text(NOTE)
    await second.get_by_label("Your reply").fill(MARKUP)
    await visitor.fill("#text", "Pode ser amanhã?")
    await visitor.press("#text", "Enter")
    await expect(said(second, "customer").last).to_have_text("Pode ser amanhã?")
    await expect(second.get_by_label("Your reply")).to_be_focused()
    await second.get_by_role("button", name="Send", exact=True).dblclick()
    await expect(visitor.locator("#log .message.operator").last).to_contain_text(MARKUP)

    await second.get_by_role("button", name="Close", exact=True).click()
    await second.fill("#close input", "Visita marcada")
    await second.keyboard.press("Enter")
    await expect(first.locator("#activity li")).to_contain_text(
        [
            "Joined the queue",
            "ana took over",
            "ana transferred it to bruno",
            "bruno closed it · Visita marcada",
        ]
    )
    await expect(said(first, "operator")).to_have_count(2)
    await visitor.reload()
    await expect(visitor.locator("#log .message.operator")).to_have_count(2)
    assert NOTE not in await visitor.content()


async def test_the_loser_of_a_takeover_race_sees_who_won(office, ana, tab):
    customer = await Customer.at("HANDOFF_PENDING", office)
    people = {"ana": ana, "bruno": await Visitor.signed_in(office, "bruno")}
    pages = {name: await tab(path_of(customer), as_=person) for name, person in people.items()}
    held = []
    for page in pages.values():
        await page.route("**/takeover", lambda route: held.append(route))
        await page.get_by_role("button", name="Take over").click()
    await eventually(lambda: len(held) == 2)
    await asyncio.gather(*(route.continue_() for route in held))

    winner = (await customer.until(state="HUMAN"))["owner"]
    await expect(pages.pop(winner).locator("#standing")).to_have_text("With you")
    [loser] = pages.values()
    await expect(loser.locator("#toast")).to_have_text(f"{winner} took this conversation first.")
    await expect(loser.locator("#standing")).to_have_text(f"With {winner}")
    await expect(loser.get_by_label("Your reply")).to_have_count(0)


async def test_a_console_catches_up_after_its_server_dies_and_keeps_the_draft(office, ana, tab):
    customer = await Customer.at("HANDOFF_PENDING", office)
    await office.ana.post(f"{customer.url}/takeover")
    server = await office.add_server()
    page = await tab(None, as_=ana)
    await page.goto(f"http://127.0.0.1:{server.ports[0]}{path_of(customer)}")
    await page.get_by_label("Your reply").fill("Um momento")

    server.kill()
    await expect(page.locator("#offline")).to_be_visible()
    await page.keyboard.press("Enter")
    await expect(page.locator("#pending .if-late")).to_be_visible()
    await page.keyboard.type("Já volto")
    await customer.say("Ainda está aí?")
    newcomer = await Customer.at("HANDOFF_PENDING", office)
    await office.restart(server)

    await expect(said(page, "customer").last).to_have_text("Ainda está aí?")
    await expect(page.locator(f"#row-{newcomer.answer['session_id']}")).to_be_visible()
    await expect(page.locator("#offline")).to_be_hidden()
    await expect(page.get_by_label("Your reply")).to_have_value("Já volto")
    await expect(said(page, "operator")).to_have_text("Um momento")
    server.kill()


async def test_a_reply_whose_answer_was_lost_is_not_sent_twice(office, ana, tab):
    customer = await Customer.at("HANDOFF_PENDING", office)
    await office.ana.post(f"{customer.url}/takeover")
    page = await tab(path_of(customer), as_=ana)

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/messages", lose_the_answer, times=1)
    await page.get_by_label("Your reply").fill("Só uma vez")
    await page.keyboard.press("Enter")
    await expect(said(page, "operator")).to_have_text("Só uma vez")
    await expect(page.locator("#pending li")).to_have_count(0)
    assert (await customer.transcript()).count(("operator", "Só uma vez")) == 1


async def test_more_tabs_than_a_browser_has_connections_all_stay_live(office, ana, tab):
    customer = await Customer.at("HANDOFF_PENDING", office)
    pages = [await tab(path_of(customer), as_=ana)]
    for _ in range(6):
        pages.append(await pages[0].context.new_page())
        await pages[-1].goto(pages[0].url)
    for line in ("Em todas as abas", "E depois de fechar uma"):
        await customer.say(line)
        for page in pages:
            await expect(said(page, "customer").last).to_have_text(line)
        await pages.pop().close()


async def test_the_keyboard_walks_the_lists_and_each_conversation_keeps_its_draft(office, tab):
    name, own = await new_operator(office)
    for who in ("Primeira", "Segunda"):
        await own.post(f"{(await Customer.at('TRIAGE', office, phone=new_phone(), name=who)).url}/takeover")
    page = await tab("/console", as_=await Visitor.signed_in(office, name))
    await page.keyboard.press("2")
    await expect(page.locator(".row strong")).to_have_text(["Primeira", "Segunda"])
    for key, who, draft in [("j", "Primeira", ""), ("j", "Segunda", ""), ("k", "Primeira", "jk Primeira")]:
        await page.keyboard.press(key)
        await expect(page.locator(".title h2")).to_have_text(who)
        await expect(page.get_by_label("Your reply")).to_have_value(draft)
        await page.keyboard.type(f"rjk {who}")
        await page.keyboard.press("Escape")
    await page.go_back()
    await expect(page.get_by_label("Your reply")).to_have_value("jk Segunda")


async def test_markup_and_formulas_stay_text(office, ana, tab):
    marked = await Customer.at("HANDOFF_PENDING", office, phone=new_phone(), name=MARKUP)
    await marked.say(MARKUP)
    await office.api.patch(f"{marked.url}/crm_ids", json={"deal": f"crm@{MARKUP}"})
    lead = await Customer.at("CONFIRM", office)
    await lead.say("sim")
    await office.ana.put(f"{lead.url}/labels", json={"labels": ["=cmd()"]})
    await office.ana.put(f"{marked.url}/labels", json={"labels": ["<img src=x>"]})
    page = await tab(path_of(marked), as_=ana)
    await expect(page.locator(".title h2")).to_have_text(MARKUP)
    await expect(said(page, "customer").last).to_have_text(MARKUP)
    await expect(page.locator(".row[aria-current] strong")).to_have_text(MARKUP)
    await expect(page.locator("#details dd").first).to_have_text(MARKUP)
    call = page.locator(f"#calls [data-call='{marked.answer['session_id']}']")
    await expect(call).to_have_attribute("title", f"{MARKUP} is waiting")
    await expect(page.locator("#details dd", has_text="crm")).to_have_text(f"crm@{MARKUP}")
    await expect(page.locator("img")).to_have_count(0)

    await page.keyboard.press("o")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Export leads").click()
    rows = csv.reader((await (await download.value).path()).read_text("utf-8-sig").splitlines())
    assert "'=cmd()" in next(row for row in rows if lead.answer["session_id"] in row)


async def test_on_a_phone_whatsapp_gets_a_template_after_24_hours_and_then_files(office, ana, tab):
    customer = office.meta.customer(name="Wanda Tardia")
    await customer.say("quero falar com um atendente", at=time.time() - 25 * 3600)
    page = await tab("/console", as_=ana, locale="pt-BR", viewport={"width": 360, "height": 740})
    await page.get_by_label("Buscar uma pessoa").fill("wanda")
    await expect(page.locator(".row")).to_have_count(1)
    await page.locator(".row", has_text="Wanda").click()
    await page.get_by_role("button", name="Assumir").click()
    await expect(page.locator("#window")).to_have_text("Janela de 24 h fechada")
    await expect(page.locator("#list")).to_be_hidden()
    await page.get_by_role("button", name="Enviar um modelo").click()
    await page.fill("#templates [required]", "Wanda")
    await page.keyboard.press("Enter")
    await expect(said(page, "operator")).to_contain_text("Olá, Wanda!")
    await expect(page.locator(".operator .delivery")).to_have_text("Lida")

    photo = await page.screenshot(type="jpeg")
    await office.meta.deliver(customer.file(photo, caption="Podemos"))
    await expect(said(page, "customer").locator("img")).to_have_js_property("naturalWidth", 360)
    await expect(page.locator("#window")).to_contain_text("restam 23 h")
    await page.get_by_role("button", name="Arquivo").click()
    await page.set_input_files(
        "#file [type=file]", {"name": "proposta.pdf", "mimeType": "", "buffer": b"%PDF"}
    )
    await page.click("#file .primary")
    await expect(said(page, "operator").last).to_have_text("proposta.pdf")
    await eventually(lambda: customer.inbox[-1].body["type"] == "document")
    assert await page.evaluate("document.documentElement.scrollWidth") == 360


async def test_a_revoked_operators_open_console_goes_to_the_sign_in(office, tab):
    name, _ = await new_operator(office)
    page = await tab("/console/account", as_=await Visitor.signed_in(office, name))
    await page.get_by_label("Dark").click()
    await page.get_by_label("Português").click()
    await expect(page.locator("html[data-theme=dark] #rail")).to_contain_text("Conversas")
    await office.api.post(f"/api/admin/operators/{name}/revoke")
    await expect(page.locator("h1")).to_have_text("Entrar no Prosa")
