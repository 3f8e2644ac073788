import base64
import re

import pytest
from aiohttp import web
from playwright.async_api import expect

from starters.dev.process import HOST, free_port
from tests.harness.pairing import Person, code_in

MARKUP = "<img src=x onerror=alert(1)> <b>oi</b> javascript:alert(1)"
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)

expect.set_options(timeout=30_000)


@pytest.fixture
async def page(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    yield page
    assert errors == []


async def write(page, text):
    await page.locator("#text").fill(text)
    await page.locator("#text").press("Enter")
    await expect(page.locator(".message.pending")).to_have_count(0)


async def take_over(stack):
    """The newest session."""
    sessions = (await stack.api.get("/api/sessions", params={"limit": 1000})).json()["items"]
    session = f"/api/sessions/{sessions[-1]['id']}"
    (await stack.ana.post(f"{session}/takeover")).raise_for_status()
    return session


async def reply(stack, session, text):
    (await stack.ana.post(f"{session}/messages", json={"text": text})).raise_for_status()


async def test_a_visitor_goes_from_buttons_to_an_operator_and_a_reload_loses_nothing(stack, page):
    await page.goto(f"{stack.url}/chat/loja")
    await expect(page.locator("h1")).to_have_text("Loja <b>Boa</b>")
    await page.get_by_role("button", name="Redes").click()
    await expect(page.locator("#choices button")).to_have_text(["Urgente", "Sem pressa"])
    await page.reload()
    await page.get_by_role("button", name="Urgente").press("Enter")
    await expect(page.locator("#log .bot").last).to_contain_text("Qual é o seu nome?")
    await write(page, "Maria Souza")
    await write(page, "sim")
    await expect(page.locator("#status")).to_have_text("Aguardando um atendente")

    session = await take_over(stack)
    await stack.ana.post(f"{session}/notes", json={"text": "segredo"})
    await reply(stack, session, f"{MARKUP} https://example.com/a.")
    await expect(page.locator(".operator")).to_contain_text([MARKUP])
    await write(page, MARKUP)
    await expect(page.locator("#log img, #log b")).to_have_count(0)
    await expect(page.locator("#log a")).to_have_text(["https://example.com/a"])

    await stack.ana.post(f"{session}/files", files={"file": ("foto.png", PIXEL)})
    await stack.ana.post(f"{session}/files", files={"file": ("proposta.pdf", b"%PDF-1.4")})
    await expect(page.get_by_alt_text("foto.png")).to_have_js_property("naturalWidth", 1)
    async with page.expect_download() as download:
        await page.get_by_role("button", name="proposta.pdf").click()
    assert (await (await download.value).path()).read_bytes() == b"%PDF-1.4"

    await stack.ana.post(f"{session}/close", json={"reason": "motivo interno"})
    await page.reload()
    await expect(page.locator("#ended")).to_be_visible()
    await expect(page.locator("#log .message")).to_have_count(12)
    shown = await page.content()
    assert not any(secret in shown for secret in ("segredo", "motivo interno"))


async def test_it_catches_up_after_the_server_dies_and_sends_what_was_typed_meanwhile_once(stack, page):
    await page.goto(f"{stack.url}/chat/shop")
    await write(page, "I want to talk to a person")
    session = await take_over(stack)
    await expect(page.locator("#status")).to_have_text("You are talking to a team member")

    await page.route("**/chat/shop/*", lambda route: route.abort())
    await stack.restart(stack.server)
    await expect(page.locator("#notice")).to_have_text("No connection. Trying again…")
    await reply(stack, session, "Are you there?")
    await page.locator("#text").fill("Hello?")
    await page.get_by_role("button", name="Send").click()
    await expect(page.locator(".pending")).to_contain_text(["Hello?"])

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()
        await page.unroute_all()

    await page.route("**/chat/shop/messages", lose_the_answer)
    await page.evaluate("dispatchEvent(new Event('online'))")
    await expect(page.locator(".operator")).to_contain_text(["Are you there?"])
    await expect(page.locator("#log .customer")).to_have_count(2)
    await expect(page.locator("#notice")).to_be_empty()


async def test_a_private_context_pairs_by_code_and_then_answers_the_first_question(stack, page):
    person = Person(stack)
    await person.put()
    await page.goto(f"{stack.url}/chat/interno")
    await write(page, "preciso de ajuda com o projeto")
    await expect(page.get_by_placeholder("O seu e-mail")).to_be_visible()
    await write(page, person.email)
    await expect(page.get_by_placeholder("O código de 6 dígitos")).to_be_visible()
    await expect(page.locator("#log .message")).to_have_count(4)
    await page.reload()
    await expect(page.locator("#log .bot")).to_contain_text(["o@example.com"])
    await write(page, code_in(await person.next_mail()))
    await expect(page.locator("#log .message")).to_contain_text(["preciso de ajuda com o projeto", "Joana"])
    await expect(page.locator("#log .message")).to_have_count(2)


@pytest.fixture
async def other_site(stack):
    async def home(request):
        policy = {
            "Content-Security-Policy": f"default-src 'none'; script-src {stack.url}; frame-src {stack.url}"
        }
        tag = f'<!doctype html><script src="{stack.url}/chat/loja/embed.js" async></script>'
        return web.Response(text=tag, content_type="text/html", headers=policy)

    app, port = web.Application(), free_port()
    app.router.add_get("/", home)
    await (runner := web.AppRunner(app, shutdown_timeout=0.1)).setup()
    await web.TCPSite(runner, HOST, port).start()
    yield f"http://localhost:{port}"
    await runner.cleanup()


async def test_one_tag_embeds_it_in_another_site(stack, page, other_site):
    await page.goto(other_site)
    launcher, chat = page.locator("prosa-chat button"), page.frame_locator("iframe")
    await launcher.click()
    await expect(chat.locator("#text")).to_be_focused()
    await write(chat, "oi")
    await page.reload()
    await expect(chat.locator("#log .message")).to_have_count(2)
    await chat.locator("#text").press("Escape")
    await expect(launcher).to_be_focused()
    await reply(stack, await take_over(stack), "Olá!")
    await expect(launcher).to_have_attribute("data-unread", "1")
    await page.goto(f"{other_site}/?another-page")
    await expect(launcher).to_have_attribute("data-unread", "1")
    await launcher.click()
    await expect(chat.locator(".operator")).to_be_visible()
    await expect(launcher).not_to_have_attribute("data-unread", "1")
    await chat.locator("#text").press("Escape")
    await page.reload()
    await expect(chat.locator(".operator")).to_be_attached()
    assert await launcher.get_attribute("data-unread") is None


async def test_what_was_typed_offline_outlasts_a_reload_and_goes_once(stack, page):
    await page.goto(f"{stack.url}/chat/loja")
    await page.route("**/chat/loja/*", lambda route: route.abort())
    for text in ("Redes", "Urgente"):
        await page.locator("#text").fill(text)
        await page.locator("#text").press("Enter")
    await page.locator("#text").fill("Maria So")
    await page.reload()
    await expect(page.locator(".pending")).to_contain_text(["Redes", "Urgente"])
    await page.unroute_all()
    await page.reload()
    await expect(page.locator("#log .bot").last).to_contain_text("Qual é o seu nome?")
    await expect(page.locator("#text")).to_have_value("Maria So")
    await page.reload()
    await expect(page.locator("#log .message")).to_have_count(4)


async def test_a_visitor_attaches_a_photo_and_is_told_what_cannot_go(stack, page):
    await page.goto(f"{stack.url}/chat/clinica")
    await write(page, "Exame")
    for name in ("virus.exe", "pedido.png"):
        async with page.expect_file_chooser() as chooser:
            await page.get_by_role("button", name="Anexar").click()
        await (await chooser.value).set_files({"name": name, "mimeType": "image/png", "buffer": PIXEL})
        await expect(page.locator("#notice")).to_have_text(re.compile("pdf" if "exe" in name else "^$"))
    await expect(page.get_by_role("button", name="preparo.txt")).to_be_visible()
    await expect(page.get_by_alt_text("pedido.png")).to_have_js_property("naturalWidth", 1)
    await expect(page.locator("#log .customer")).to_have_count(2)


async def test_a_mistyped_address_gets_a_page(stack, page):
    for address in ("lojja", "loja/x/y"):
        assert (await page.goto(f"{stack.url}/chat/{address}")).status == 404
        await expect(page.get_by_role("heading")).to_have_text(re.compile("Não há conversa|There is no chat"))
        await expect(page.locator("#welcome")).to_have_css("text-align", "center")
    await page.goto(f"{stack.url}/chat/Loja/")
    await expect(page).to_have_url(f"{stack.url}/chat/loja")


async def test_a_token_that_the_server_does_not_know_starts_a_new_visit(stack, page):
    await page.goto(f"{stack.url}/chat/loja")
    await page.evaluate("localStorage.setItem('prosa.visitor', 'web-1.stale')")
    await write(page, "oi")
    await expect(page.locator("#log .message")).to_have_count(2)


async def test_under_prosa_dev_the_root_leads_to_everything(stack, page, monkeypatch):
    mail, temporal = stack.mailbox.url, f"http://{HOST}:{free_port()}"
    monkeypatch.setitem(stack.env, "PROSA_DEV_MAIL_URL", mail)
    monkeypatch.setitem(stack.env, "PROSA_TEMPORAL_UI_URL", temporal)
    server = await stack.add_server()
    await page.goto(f"http://{HOST}:{server.ports[0]}")
    links = [await link.get_attribute("href") for link in await page.get_by_role("link").all()]
    assert links == [
        "chat/clinica",
        "chat/loja",
        "chat/shop",
        "chat/interno",
        "console",
        mail,
        temporal,
        "docs",
    ]
