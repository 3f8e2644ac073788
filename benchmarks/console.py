"""How soon a message shows in an open console, and whether its pages slow down as the store grows."""

import asyncio
import shutil
import statistics
import time
import uuid
from datetime import UTC, datetime, timedelta

from playwright.async_api import async_playwright

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.reports.counters import Counters
from activities.adapters.table.backends import open_table
from benchmarks.driver import http_session, new_id, percentile
from benchmarks.report import table
from benchmarks.servers import running_servers
from domain.conversation.change import Change
from domain.dialogue.progress import Progress
from domain.messages import Sender
from domain.session import ConversationId
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S
from domain.team.search import new_terms
from starters.settings import DEMO_PLAYBOOKS
from tests.console.office import sign_in
from tests.harness.browser import CHROMIUMS
from tests.harness.stack import new_phone

SURNAMES = ("Silva", "Santos", "Oliveira")
LEAD = [S.QUALIFYING, S.DATA_COLLECT, S.CONFIRM, S.HANDOFF_PENDING]
# Of every 20 sessions: one with the bot, one waiting, one with an operator, three leads, 14 drop-outs.
PATHS = [
    LEAD[:1],
    LEAD,
    [*LEAD, S.HUMAN],
    *[[*LEAD, S.HUMAN, S.CLOSED]] * 3,
    *[[S.QUALIFYING, S.CLOSED]] * 14,
]
PAGES = {
    "Inbox: waiting": "/console",
    "Inbox: with others": "/console?view=others",
    "Inbox: closed": "/console?view=closed",
    "Search: a phone": "/console?q=11970000001",
    "Search: a common surname": "/console?q=silva",
    "Overview": "/console/overview",
}
SHOWS = """text => { window.shown = new Promise(resolve => new MutationObserver((_, observer) => {
    if (!document.querySelector("main").textContent.includes(text)) return;
    observer.disconnect();
    resolve(Date.now());
}).observe(document.body, {subtree: true, childList: true, characterData: true})) }"""


async def console(*, sizes: tuple[int, ...] = (1000, 100_000), runs: int = 20):
    """Time the console in Chromium and over HTTP, on SQLite stores of several sizes.

    Parameters
    ----------
    sizes
        How many sessions each store holds, over 30 days.
    runs
        Measurements for each figure.
    """
    results = {}
    async with running_servers() as servers, async_playwright() as playwright:
        chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
        assert chromium, "This benchmark needs a Chromium on PATH."
        browser = await playwright.chromium.launch(executable_path=chromium)
        for size in sizes:
            async with servers.stack() as stack:
                await _seed(stack, size)
                page = await browser.new_page()
                await sign_in(page, f"{stack.url}/console", "ana")
                cookies = "; ".join(
                    f"{each['name']}={each['value']}" for each in await page.context.cookies()
                )
                results[size] = await _live(stack, page, runs)
                await page.close()
                results[size] |= await _pages(stack, cookies, runs)
    table(
        ["Median (p95) ms", *(f"{size:,} sessions" for size in sizes)],
        [[name, *(_figure(results[size][name]) for size in sizes)] for name in results[sizes[0]]],
    )


def _figure(times):
    return f"{statistics.median(times):.1f} ({percentile(times, 0.95):.1f})"


async def _seed(stack, size):
    """Through the repositories that a commit uses, so every index and counter is as in real use."""
    store, playbook = open_table(stack.env["PROSA_STORE_URL"]), Playbooks(DEMO_PLAYBOOKS).get("vendas")
    sessions, counters, now = Sessions(store), Counters(store), datetime.now(UTC)

    async def put(n):
        at, name = now - timedelta(days=30) * (n + 1) / size, f"Cliente{n} {SURNAMES[n % 3]}"
        change = Change(conversation=ConversationId(context="vendas", contact=new_id()), at=at)
        session = change.open(
            None, str(uuid.uuid4()), Sender(phone=f"+5511{970_000_000 + n}", name=name), None
        )
        session.progress = Progress(topic="redes", fields={"pontos": 40, "prazo": "Urgente", "nome": name})
        # The last step before the queue is a commit of its own, which is what makes a lead.
        for state in PATHS[n % len(PATHS)]:
            if state is S.HANDOFF_PENDING:
                await commit(change)
                change = Change(conversation=change.conversation, at=at)
                session = change.revise(session)
                session.handoff_reason = HandoffReason.CONFIRMED
            session.transition_to(state, at=at)
            if state is S.HUMAN:
                session.owner = "ana" if n < 100 else f"operator{n % 50}"
            if state is S.CLOSED:
                session.close_reason = CloseReason.IDLE
        await commit(change)

    async def commit(change):
        session = change.revisions[0].session
        session.terms += (terms := new_terms(playbook, session))
        along = [
            *counters.count("vendas", change.revisions, change.at),
            *sessions.index_terms(session, terms),
        ]
        await sessions.transition_state(change.revisions, along)

    for start in range(0, size, 1000):
        await asyncio.gather(*map(put, range(start, min(start + 1000, size))))
    await store.close()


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
            assert 'id="row-' in loads[0][1] or 'id="diagram"' in loads[0][1], f"{path} showed nothing"
            results[name] = [ms for ms, _ in loads]
        exports = [await timed("/api/leads.csv") for _ in range(2)]
    results["Export, for each 1,000 leads"] = [1000 * ms / (text.count("\n") - 1) for ms, text in exports]
    return results
