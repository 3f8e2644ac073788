"""How soon a message shows in an open console, and whether its pages slow down as the store grows."""

import asyncio
import shutil
import statistics
import time

from playwright.async_api import async_playwright

from benchmarks.driver import http_session, new_id, percentile
from benchmarks.history import PLAYBOOKS, items_read, seed
from benchmarks.report import table
from benchmarks.servers import running_servers
from tests.console.office import sign_in
from tests.harness.browser import CHROMIUMS
from tests.harness.stack import new_phone

PAGES = {
    "Inbox: waiting": "/console",
    "Inbox: with others": "/console?view=others",
    "Inbox: closed": "/console?view=closed",
    "Inbox: a team's queue": "/console?team=suporte",
    "Inbox: a rare label": "/console?view=closed&label=raro",
    "Search: a phone": "/console?q=11970000001",
    "Search: a common surname": "/console?q=silva",
    "Search: two common names": "/console?q=maria+santos",
    "API: an owner's sessions": "/api/sessions?owner=ana&limit=5",
    "Overview": "/console/overview",
    "Report: 30 days": "/api/report?days=30",
}
SHOWS = """text => { window.shown = new Promise(resolve => new MutationObserver((_, observer) => {
    if (!document.querySelector("main").textContent.includes(text)) return;
    observer.disconnect();
    resolve(Date.now());
}).observe(document.body, {subtree: true, childList: true, characterData: true})) }"""


async def console(*, sizes: tuple[int, ...] = (1000, 100_000), store: str = "sqlite", runs: int = 20):
    """Time the console in Chromium and over HTTP, on stores of several sizes.

    Parameters
    ----------
    sizes
        How many sessions each store holds, over 30 days.
    store
        sqlite, or dynamodb, whose emulator slows with a partition's size: go by the items read.
    runs
        Measurements for each figure.
    """
    results, reads = {}, {}
    async with running_servers() as servers, async_playwright() as playwright:
        chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
        assert chromium, "This benchmark needs a Chromium on PATH."
        browser = await playwright.chromium.launch(executable_path=chromium)
        for size in sizes:
            async with servers.stack(playbooks=PLAYBOOKS, store=store) as stack:
                await seed(stack, size, still_open=False)
                page = await browser.new_page()
                await sign_in(page, f"{stack.url}/console", "ana")
                cookies = "; ".join(
                    f"{each['name']}={each['value']}" for each in await page.context.cookies()
                )
                results[size] = await _live(stack, page, runs)
                await page.close()
                # A worker would start a workflow for each open session that it found without one.
                stack.servers.pop().kill()
                await seed(stack, size, still_open=True)
                await stack.add_server(worker=False)
                results[size] |= await _pages(stack, cookies, runs)
                reads[size] = await items_read(stack)
    columns = [f"{size:,} sessions" for size in sizes]
    for title, figures, shown in (("Median (p95) ms", results, _figure), ("Items read", reads, str)):
        table(
            [title, *columns],
            [[name, *(shown(figures[size][name]) for size in sizes)] for name in figures[sizes[0]]],
        )


def _figure(times):
    return f"{statistics.median(times):.1f} ({percentile(times, 0.95):.1f})"


async def _live(stack, page, runs):
    """From just before the customer's request until the text is in the page."""

    async def until_shown(text, message, **sender):
        await page.evaluate(SHOWS, text)
        began = time.time()
        await stack.say("vendas", message, **sender)
        shown_at = await page.evaluate("shown")
        # A person's pace, which also lets the page finish with this change.
        await asyncio.sleep(0.5)
        return shown_at - 1000 * began

    phone = new_phone()
    id = (await stack.say("vendas", "oi", phone=phone))["session_id"]
    await stack.ana.post(f"/api/sessions/{id}/takeover")
    await page.goto(f"{stack.url}/console/sessions/{id}")
    messages = [await until_shown(text := new_id(), text, phone=phone) for _ in range(runs)]
    await page.goto(f"{stack.url}/console?view=bot")
    arrivals = [await until_shown(name := new_id(), "oi", phone=new_phone(), name=name) for _ in range(runs)]
    return {"A message reaches the open conversation": messages, "A new customer reaches the list": arrivals}


async def _pages(stack, cookies, runs):
    async with http_session() as http:

        async def timed(path):
            began = time.perf_counter()
            async with http.get(
                stack.url + path, headers={"Cookie": cookies}, allow_redirects=False
            ) as answer:
                text = await answer.text()
            return 1000 * (time.perf_counter() - began), text

        results = {}
        for name, path in PAGES.items():
            loads = [await timed(path) for _ in range(runs)]
            marks = ('id="row-', 'id="diagram"', '"median"', '"workflow_id"')
            assert any(mark in loads[0][1] for mark in marks), f"{path} showed nothing"
            results[name] = [ms for ms, _ in loads]
        exports = [await timed("/api/leads.csv") for _ in range(2)]
    results["Export, for each 1,000 leads"] = [1000 * ms / (text.count("\n") - 1) for ms, text in exports]
    return results
