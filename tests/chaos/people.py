"""Customers and operators as the outside sees them: they retry, wait, and note down all that they did."""

import asyncio
import random
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import httpx

from tests.chaos.world import SETTLE

# People wait for as long as a fault is on or anyone is being served, and then this long, which is more than
# any back-off. So a slow machine makes a run longer, and does not fail it.
PATIENCE = 90


class Stalled(Exception):
    """What a person waited for in vain."""


class Crowd:
    """The providers' side of all conversations: what reached each phone, and the webhooks still to come."""

    def __init__(self, world, seed, faults):
        self.world, self.faults, self.rng = world, faults, random.Random(f"crowd {seed}")
        self.people, self.sends, self.errands = [], [], set()
        self.inboxes, self.news = defaultdict(list), defaultdict(asyncio.Event)
        self.owners, self.served_at = {}, time.time()
        for provider in world.providers.values():
            provider.report = partial(self._accepted, provider.report)

    def keep_waiting(self, what):
        """Raises `Stalled` once all has been still for too long."""
        now = time.time()
        if now - max([self.served_at, *(fault.end or now for fault in self.faults)]) > PATIENCE:
            raise Stalled(what)

    async def insist(self, deliver):
        """A provider's own retries end sooner than a slow run's outages may."""
        while True:
            try:
                return await deliver()
            except AssertionError as error:
                self.keep_waiting(f"a webhook was never acknowledged: {error}")

    def errand(self, work):
        self.errands.add(asyncio.create_task(work))

    async def finish_errands(self):
        while self.errands:
            await self.errands.pop()

    async def _accepted(self, report, sent):
        send = {"to": sent.to, "text": sent.text, "at": sent.at, "accepted": time.time(), "reported": None}
        send |= {"answer_lost": sent.answer_lost, "reference": sent.body.get("biz_opaque_callback_data")}
        self.sends.append(send)
        person = self.owners.get(sent.to)
        if sent.text not in self.inboxes[person]:
            self.served_at = time.time()
        self.inboxes[person].append(sent.text)
        self.news[person].set()
        self.errand(self._report(partial(report, sent), send))

    async def _report(self, report, send):
        # A late webhook after a lost answer is what opens the window for a repeat.
        if send["answer_lost"] and self.rng.random() < 0.5:
            await asyncio.sleep(SETTLE + 3)
        await self.insist(report)
        send["reported"] = time.time()


@dataclass
class Record:
    """What one person did, for the checker."""

    name: str
    script: str
    channel: str
    context: str
    addresses: list
    lines: list = field(default_factory=list)
    commands: list = field(default_factory=list)
    # The messages that were scheduled for them.
    outreach: list = field(default_factory=list)
    # The answers that their first session must hold.
    fields: dict = field(default_factory=dict)
    crm_ids: dict = field(default_factory=dict)
    # What they booked with, and the content of the file that they sent.
    cpf: str | None = None
    file: str | None = None
    # When they first typed a code that was mailed for them, and all such codes.
    typed_code: float | None = None
    codes: list = field(default_factory=list)
    # When the directory confirmed that their access had ended.
    revoked: float | None = None
    stalled: str | None = None


class Person:
    def __init__(self, crowd, rng, number, script, channel, context):
        self.crowd, self.world, self.rng = crowd, crowd.world, rng
        self.name, self.email = f"p{number}", f"pessoa.{number}.x@example.com"
        self.provider, addresses = self.world.providers.get(channel), []
        if self.provider:
            self.handset = self.provider.customer(context, phone=f"551197{number:07}")
            addresses = [self.handset.phone, self.handset.channel_id]
        self.record = Record(self.name, script, channel, context, addresses)
        crowd.owners |= dict.fromkeys(addresses, self.name)
        crowd.people.append(self.record)
        self._read = 0

    async def say(self, text, *, at=None, gate=False, file=None):
        """`gate` marks a line that they write as someone who is not paired."""
        line = {"text": text, "gate": gate, "posted": time.time(), "acknowledged": None, "deliveries": 1}
        details = {"id": f"{self.name}M{len(self.record.lines)}".upper(), "at": at or time.time()}
        payloads = [
            handset.file(file, caption=text, **details) if file else handset.text(text, **details)
            for handset in (self._as_seen() for _ in range(3))
        ]
        self.record.lines.append(line)
        self._read = len(self.crowd.inboxes[self.name])
        for payload in payloads[1:]:
            if self.rng.random() < 0.15:
                line["deliveries"] += 1
                self.crowd.errand(self._deliver(payload, after=self.rng.choice([0, 0, 0.3, 2, 6])))
        await self._deliver(payloads[0])
        line["acknowledged"] = time.time()

    def _as_seen(self):
        """Once a public context has seen both of their addresses together, a payload may lack either."""
        if self.record.context == "interno" or not self.crowd.inboxes[self.name] or self.rng.random() < 0.7:
            return self.handset
        return replace(self.handset, **{self.rng.choice(["phone", "channel_id"]): None})

    async def _deliver(self, payload, after=0):
        await asyncio.sleep(after)
        await self.crowd.insist(partial(self.provider.deliver, payload))

    async def hear(self, *phrases):
        """Wait until one of these comes, after their last line. Returns which."""
        inbox, news = self.crowd.inboxes[self.name], self.crowd.news[self.name]
        while not (found := [it for text in inbox[self._read :] for it in phrases if it in text]):
            self.crowd.keep_waiting(f"waited for {phrases}, and heard {inbox[self._read :]}")
            news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), 5)
        await self.think()
        return found[0]

    async def ask(self, text, *phrases, **details):
        await self.say(text, **details)
        return await self.hear(*phrases)

    async def think(self):
        await asyncio.sleep(self.rng.uniform(0, 0.5))

    async def request(self, who, method, path, **request):
        """Repeated, on either API, until the answer is not an outage."""
        while True:
            with suppress(httpx.TransportError):
                response = await self.world.client(who).request(method, path, **request)
                if response.status_code not in (503, 504):
                    return response
            self.crowd.keep_waiting(f"{method} {path} was never answered")
            await asyncio.sleep(0.5)

    async def _last_session(self):
        path, params = f"/user_history/{self.record.context}", {"phone": f"+{self.handset.phone}"}
        while True:
            response = await self.request("admin", "GET", path, params=params)
            if response.is_success and (sessions := response.json()["whatsapp"]):
                return sessions[-1]
            self.crowd.keep_waiting(f"no history: {response.text}")
            await asyncio.sleep(0.5)

    async def session_id(self):
        return (await self._last_session())["session_id"]

    async def find_in_history(self, text):
        while all(message["text"] != text for message in (await self._last_session())["messages"]):
            self.crowd.keep_waiting(f"{text!r} never reached the history")
            await asyncio.sleep(0.5)

    async def command(self, operator, session, action, **body):
        """An operator acts on this person's session."""
        start = time.time()
        response = await self.request(operator, "POST", f"/api/sessions/{session}/{action}", json=body)
        answer = response.json() if "json" in response.headers.get("content-type", "") else {}
        command = {"operator": operator, "session": session, "action": action, "text": body.get("text")}
        command |= {"status": response.status_code, "owner": answer.get("owner")}
        self.record.commands.append(command | {"start": start, "end": time.time()})
        return response.is_success

    def be_known_to_the_crm(self):
        """It answers their events with an id, which Prosa stores while the conversation goes on."""
        self.record.crm_ids = {"lead": self.name}
        self.world.crm.manners[f"+{self.handset.phone}"].answer = {"crm_ids": self.record.crm_ids}

    async def enrol(self, **profile):
        body = {"email": self.email, "name": "Joana Prado", **profile}
        response = await self.request("admin", "POST", "/add_user_getter", json=body)
        if not response.is_success:
            raise Stalled(f"not enrolled: {response.text}")
