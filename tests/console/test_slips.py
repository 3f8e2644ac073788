"""An operator who is quicker than their connection."""

import asyncio

from playwright.async_api import expect

from tests.console.office import path_of, said
from tests.harness.waiting import eventually

NOTE = "cliente irritado, não oferecer desconto"
PASTE = """async ([type, name]) => {
    const picture = await new Promise((resolve) => document.createElement("canvas").toBlob(resolve));
    const data = new DataTransfer();
    data.items.add(new File([picture], name, {type: "image/png"}));
    const event = new Event(type, {bubbles: true, cancelable: true});
    document.activeElement.dispatchEvent(Object.assign(event, {clipboardData: data, dataTransfer: data}));
}"""


async def by_the_team(customer):
    return [line for line in await customer.transcript() if line[0] in ("operator", "note")]


async def test_a_note_typed_ahead_goes_to_the_next_conversation_as_a_note(desk, slow_tab):
    first, second = await desk.owned(), await desk.owned()
    page = await slow_tab(f"{path_of(first)}?view=mine", desk.visitor, 0.15)
    await expect(page.locator(".row")).to_have_count(2)
    await page.keyboard.type(f"jn{NOTE}\n", delay=10)
    await expect(said(page, "note")).to_have_text(NOTE)
    assert (await by_the_team(first), await by_the_team(second)) == ([], [("note", NOTE)])


async def test_what_is_typed_after_a_note_and_a_takeover_is_a_reply(desk, slow_tab):
    customer = await desk.waiting()
    page = await slow_tab(path_of(customer), desk.visitor, 0.15)
    await page.keyboard.type(f"n{NOTE}\n")
    await page.get_by_role("button", name="Take over").click()
    await page.keyboard.type("Certo, pode falar\n")
    await expect(said(page, "operator")).to_have_text("Certo, pode falar")
    assert await by_the_team(customer) == [("note", NOTE), ("operator", "Certo, pode falar")]
    assert (await customer.session())["state"] == "HUMAN"


async def test_keys_act_on_the_conversation_that_was_moved_to(desk, slow_tab):
    first, second, third = [await desk.waiting("pressa") for _ in range(3)]
    page = await slow_tab(f"{path_of(first)}?id_context=pressa", desk.visitor, 0.3)
    await expect(page.locator(".row")).to_have_count(3)
    await page.keyboard.type("jaOlá\n")
    await page.keyboard.press("Escape")
    await page.keyboard.type(f"e\njn{NOTE}\n")
    await expect(said(page, "note")).to_have_text(NOTE)
    assert (await second.until(state="CLOSED"))["owner"] == desk.name
    assert await by_the_team(second) == [("operator", "Olá")]
    assert await by_the_team(first) == [("note", NOTE)]
    assert [(await each.session())["owner"] for each in (first, third)] == [None, None]


async def test_text_with_no_box_to_go_to_is_never_a_string_of_shortcuts(office, desk, slow_tab):
    customer, other = await desk.owned(), await desk.owned()
    page = await slow_tab(f"{path_of(customer)}?view=mine", desk.visitor, 0.15)
    for sentence in ("Certo, pode falar\n", "entendi, obrigado\n", "tudo bem\n"):
        await page.click("#transcript")
        await page.keyboard.type(sentence)
    await expect(page.locator("#toast")).to_contain_text("Press Esc")

    await page.get_by_label("Your reply").click()
    await page.keyboard.type("Vou ver")
    await office.ana.post(f"/api/admin/sessions/{customer.answer['session_id']}/reassign", json={"to": "ana"})
    await expect(page.locator("#standing")).to_have_text("With ana")
    await page.keyboard.type("jre te aviso\n")
    await page.keyboard.press("Escape")
    await page.keyboard.type("nFim\n")
    await expect(said(page, "note")).to_have_text("Fim")
    assert (await by_the_team(customer), await by_the_team(other)) == ([("note", "Fim")], [])
    assert (await customer.session())["state"] == "HUMAN"


async def test_the_rest_of_a_reason_does_nothing_when_its_dialog_is_taken_away(office, desk, tab):
    customer = await desk.owned()
    page = await tab(path_of(customer), as_=desk.visitor)
    await page.keyboard.type("eVe")
    await office.ana.post(f"/api/admin/sessions/{customer.answer['session_id']}/force_close")
    await expect(page.locator("#close")).to_have_count(0)
    await page.keyboard.type("nda feita\n")
    await expect(page.locator("#toast")).to_contain_text("Press Esc")
    await expect(page.get_by_label("Your note")).to_be_hidden()


async def test_a_reply_typed_after_a_lost_takeover_does_nothing(office, desk, tab):
    customer = await desk.waiting()
    page, held = await tab(path_of(customer), as_=desk.visitor), []
    await page.route("**/takeover", lambda route: held.append(route))
    await page.keyboard.type("ainda precisa")
    await office.bruno.post(f"{customer.url}/takeover")
    await (await eventually(lambda: held))[0].continue_()
    await expect(page.locator("#toast")).to_have_text("bruno took this conversation first.")
    await page.keyboard.type("nos avise\n")
    await expect(page.get_by_label("Your note")).to_be_hidden()
    assert page.url.endswith(path_of(customer))


async def test_what_was_sent_goes_once_and_in_order_through_a_move_and_a_reload(desk, slow_tab):
    first, second = await desk.owned(), await desk.owned()
    page = await slow_tab(f"{path_of(first)}?view=mine", desk.visitor, 0)
    held = []
    await page.route("**/messages", lambda route: held.append(route))
    await page.keyboard.type("rUm\nDois\nDois\n")
    await expect(page.locator("#pending .bubble")).to_have_text(["Um", "Dois", "Dois"])
    await expect(page.get_by_label("Your reply")).to_have_value("")
    await page.click(f"#row-{second.answer['session_id']}")
    await expect(page.locator("#pending li")).to_have_count(0)
    # The server takes the first, and the page never hears so.
    await held[0].fetch()
    await page.go_back()
    await page.reload()
    await expect(page.locator("#pending .bubble").last).to_have_text("Dois")
    await page.unroute("**/messages")
    await page.reload()

    await expect(said(page, "operator")).to_have_text(["Um", "Dois", "Dois"])
    await expect(page.locator("#pending li")).to_have_count(0)
    await expect(page.get_by_label("Your reply")).to_have_value("")
    assert await by_the_team(second) == []


async def test_a_refused_reply_is_kept_and_pointed_to_from_any_page(office, desk, tab):
    customer = await desk.owned()
    reassign = f"/api/admin/sessions/{customer.answer['session_id']}/reassign"
    page, held = await tab(path_of(customer), as_=desk.visitor), []
    await page.route("**/messages", lambda route: held.append(route), times=1)
    await page.keyboard.type("rTarde demais\n")
    await page.get_by_role("link", name="Overview").click()
    await office.ana.post(reassign, json={"to": "ana"})
    await held[0].continue_()
    await page.get_by_role("link", name="A message for Cliente was not sent.").click()
    await expect(page.locator("#pending .problem")).to_have_text("This conversation is no longer yours.")
    await office.ana.post(reassign, json={"to": desk.name})
    await page.get_by_role("button", name="Try again").click()
    await expect(said(page, "operator")).to_have_text("Tarde demais")


async def test_a_cancelled_file_does_not_go_and_the_next_one_does(desk, slow_tab):
    customer, path = await desk.on_whatsapp()
    page = await slow_tab(path, desk.visitor, 0.15)
    for name, size in (("errado.pdf", 15_000_000), ("certo.pdf", 10)):
        await page.get_by_role("button", name="File").click()
        file = {"name": name, "mimeType": "application/pdf", "buffer": b"%PDF" + bytes(size)}
        await page.set_input_files("#file [type=file]", file)
        async with page.expect_request("**/files"):
            await page.click("#file .primary")
        if name == "errado.pdf":
            await page.get_by_role("button", name="Cancel").click()
    await expect(said(page, "operator")).to_have_text(["certo.pdf"])
    await expect(page.locator("#pending li")).to_have_count(0)
    await eventually(lambda: customer.inbox[-1].body["type"] == "document")


async def test_a_pasted_or_dropped_picture_is_shown_first_and_never_sent_from_a_note(desk, tab):
    _, path = await desk.on_whatsapp()
    page = await tab(path, as_=desk.visitor)
    await page.keyboard.press("n")
    await page.evaluate(PASTE, ["paste", "interna.png"])
    await expect(page.locator("#toast")).to_contain_text("A private note takes no files")
    await page.get_by_role("radio", name="Reply").click()
    for count, how in enumerate(("paste", "drop"), 1):
        await page.evaluate(PASTE, [how, f"{how}.png"])
        await expect(page.locator("#file canvas")).to_be_visible()
        await page.keyboard.type("Veja\n")
        await expect(said(page, "operator").locator("img")).to_have_count(count)
        await expect(page.locator("#file")).to_be_hidden()


async def test_j_goes_to_whoever_still_waits_and_past_the_last_row_shown(desk, tab):
    customers = [await desk.owned() for _ in range(3)]
    page = await tab("/console?view=mine", as_=desk.visitor)
    await expect(page.locator(".row.owed")).to_have_count(3)
    for customer in customers:
        await page.keyboard.type("jrPronto\n")
        await expect(page.locator(f"#row-{customer.answer['session_id']}:not(.owed)")).to_be_visible()
        await page.keyboard.press("Escape")
    assert await asyncio.gather(*map(by_the_team, customers)) == [[("operator", "Pronto")]] * 3

    await page.goto(f"{desk.office.url}/console?view=mine&rows=1")
    await page.keyboard.type("jjj")
    await expect(page.locator(".row").nth(2)).to_have_attribute("aria-current", "true")
    await page.keyboard.type("jrPara o próximo\n")
    await expect(page.locator("#toast")).to_contain_text("The list ends here")
    await expect(page.locator("#pending li")).to_have_count(0)
    await expect(said(page, "operator")).to_have_text(["Pronto"])
