"""What a transcript tells beside its texts."""

import html
import re
import time

from tests.console.office import path_of
from tests.conversation.shop import Customer
from tests.harness.waiting import eventually


async def shows(visitor, path, *patterns):
    async def all_are_there():
        page = await visitor.page(path.removeprefix("/console"))
        assert [pattern for pattern in patterns if not re.search(pattern, page, re.DOTALL)] == []
        return page

    return await eventually(all_are_there, every=0.2)


async def test_a_contacts_sessions_are_one_thread_however_many_there_are(office, ana):
    customer = await Customer.at("CONFIRM", office)
    await customer.say("sim")
    await office.ana.post(f"{customer.url}/takeover")
    await office.ana.post(f"{customer.url}/close")
    for _ in range(12):
        await customer.say("oi", "tchau")
    page = await shows(ana, path_of(customer), "ana<wbr>@acme", "<dt>Conversations</dt><dd>13<")
    assert page.count('id="part-') == 13
    assert page.index("o wifi vive caindo") < page.index("ana closed it") < page.index("tchau")


async def test_quotes_ads_edits_deletions_and_late_messages_are_shown(office, desk):
    customer, path = await desk.on_whatsapp()
    first, second = await customer.say("São 10 pontos"), await customer.say("Engano")
    quoting = customer.text("Sobre isto", at=time.time() - 3600)
    quoting["entry"][0]["changes"][0]["value"]["messages"][0] |= {
        "context": {"id": first},
        "referral": {"source_type": "ad", "headline": "Wi-Fi <já>", "source_url": "javascript:alert(1)"},
    }
    await office.meta.deliver(quoting)
    await shows(desk.visitor, path, "<blockquote[^>]*>São 10 pontos<", r"Sent .*?, arrived")
    await office.meta.deliver(customer.edit(first, "São 12 pontos"))
    await office.meta.deliver(customer.revoke(second))
    page = await shows(
        desk.visitor,
        path,
        "An ad · Wi-Fi &lt;já&gt;",
        r"<del[^>]*>São 10 pontos</del>\s*<p[^>]*>São 12 pontos<",
        "Deleted by the sender",
    )
    assert "javascript:" not in page


async def test_each_call_shows_its_outcome_and_time_and_a_doubtful_one_says_so(office, ana):
    customer = Customer(office, "agenda")
    await customer.say("quero marcar uma consulta", "Manhã")
    await shows(
        ana,
        path_of(customer),
        r"<b>livres</b>.*?Succeeded</span>\s*[\d.]+ m?s",
        r"<b>consulta</b>.*?Failed.*?It may have been done",
    )
    await shows(ana, "/overview", r'id="failures".*?agenda\.py:marcar')


async def test_a_form_left_at_the_summary_is_listed_as_unconfirmed_with_its_answers(office, ana):
    customer = await Customer.at("CONFIRM", office, "distraida")
    await customer.until(state="CLOSED")
    await shows(ana, path_of(customer), "never confirmed the summary", "<dt>Pontos de rede</dt><dd>40")
    assert await ana.rows(view="closed", unconfirmed="on") == [customer.answer["session_id"]]


async def test_a_call_and_a_voice_note_are_shown(office, ana):
    customer = office.meta.customer(name="Telma Fonseca")
    await customer.ask("oi")
    [id] = await eventually(lambda: ana.rows(q="telma fonseca"))
    await office.meta.deliver(customer.call())
    await office.meta.deliver(customer.file(b"OggS", kind="audio", mime_type="audio/ogg"))
    await shows(ana, f"/sessions/{id}", "The customer called", '<audio src="[^"]+/file" controls')


async def test_a_conversation_that_went_quiet_in_a_loop_says_so(office, ana):
    customer = office.meta.customer(name="Secretária Eletrônica")

    async def is_marked():
        await customer.say("Mensagem automática: estamos ausentes no momento e retornaremos em breve.")
        return "In a loop" in await ana.page(q="secretaria eletronica")

    await eventually(is_marked, timeout=60, every=2)
    [id] = await ana.rows(q="secretaria eletronica")
    await shows(ana, f"/sessions/{id}", "The bot is quiet until a person writes")


async def test_a_rating_and_a_first_message_that_needed_the_menu_reach_the_reports(office, ana):
    customer = Customer(office, "avaliada")
    await customer.say("preciso de um orçamento de xilofone", "Câmeras", "quero falar com um atendente")
    path = path_of(customer)
    for action, body in (("takeover", None), ("messages", {"text": "Pronto"}), ("close", None)):
        await office.bruno.post(f"{customer.url}/{action}", json=body)
    await customer.say("4")
    await shows(ana, path, 'aria-label="4 out of 5"')
    page = await ana.page("/overview", id_context="avaliada")
    assert re.search(r"By operator.*?bruno.*?1 rating <b>4</b>.*?xilofone</a>.*?Câmeras", page, re.DOTALL)
    export = html.unescape(re.search(r'href="(/api/menu_picks[^"]+)"', page)[1])
    assert "xilofone" in (await ana.http.get(export)).text
    assert re.search(r'id="rating">4 <small>1 rating', await ana.page("/report", id_context="avaliada"))
