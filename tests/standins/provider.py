"""What the two WhatsApp stand-ins share: a loopback server, faults on demand, and webhooks that retry."""

import asyncio
import json
import secrets
import socket
import time
from collections import defaultdict, deque
from contextlib import nullcontext
from dataclasses import dataclass, field

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.responses import Response

from tests.harness.waiting import eventually


class Refused(Exception):
    """`error` is a Meta error code, perhaps with its subcode, or an Evolution (status, message) pair."""

    def __init__(self, error):
        self.error = error


@dataclass
class Sent:
    """A message that the provider accepted."""

    id: str
    account: str
    to: str
    body: dict
    text: str = ""
    choices: list = field(default_factory=list)
    file: bytes | None = None
    # Prosa never learnt that it was accepted.
    answer_lost: bool = False
    at: float = field(default_factory=time.time)


@dataclass
class Fault:
    """What befalls one send: it waits, then is refused or accepted, then is answered or cut off."""

    delay: float = 0
    until: asyncio.Event | None = None
    error: object = None
    accept: bool = True
    answer: bool = True


class Provider:
    """`async with` it, give its `env` to Prosa, then set `targets` to the addresses of Prosa's servers.

    Faults queued by `befall` strike in order; `chaos`, if set, is asked for a `Fault` or None on other sends.
    `violations` lists the requests that broke the provider's rules, which a test expects to be empty.
    """

    def __init__(self):
        self.sent, self.typing, self.violations, self.targets = [], [], [], []
        self.attempts, self.files, self.chaos = defaultdict(int), {}, None
        # Whether each accepted send is followed by its webhooks, as it is in life.
        self.reports = True
        self._faults, self._tasks = defaultdict(deque), set()

    async def __aenter__(self):
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = Starlette(routes=self.routes(), exception_handlers={Refused: self.refusal})

        async def with_transport(scope, receive, send):
            await app({**scope, "transport": send.__self__.transport}, receive, send)

        options = {"timeout_keep_alive": 600, "timeout_graceful_shutdown": 1, "lifespan": "off", "ws": "none"}
        self._server = uvicorn.Server(
            uvicorn.Config(with_transport, log_config=None, access_log=False, **options)
        )
        self._server.capture_signals = nullcontext
        self._serving = asyncio.create_task(self._server.serve([listener]))
        self._http = httpx.AsyncClient(
            timeout=30, verify=False, limits=httpx.Limits(max_keepalive_connections=0)
        )
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        self._server.should_exit = True
        await self._serving
        await self._http.aclose()

    async def reported(self):
        """Returns once every webhook about the sends so far has been acknowledged."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    def befall(self, *faults, to=None):
        self._faults[to].extend(faults)

    def require(self, rule, error, what):
        if not rule:
            self.violations.append(what)
            raise Refused(error)

    async def take(self, request, sent, answer):
        self.attempts[sent.to] += 1
        queue = self._faults[sent.to] or self._faults[None]
        fault = queue.popleft() if queue else (self.chaos and self.chaos(sent)) or Fault()
        await asyncio.sleep(fault.delay)
        if fault.until:
            await fault.until.wait()
        if fault.error is not None:
            raise Refused(fault.error)
        if fault.accept:
            sent.answer_lost = not fault.answer or await request.is_disconnected()
            self.sent.append(sent)
            if self.reports:
                self._tasks.add(task := asyncio.create_task(self.report(sent)))
                task.add_done_callback(self._tasks.discard)
        if fault.accept and fault.answer:
            return answer
        request.scope["transport"].abort()
        return Response()

    async def post(self, payload, path=""):
        """One attempt at a webhook. `payload` is JSON's bytes or its value."""
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        url = secrets.choice(self.targets) + self.webhook_path + path
        return await self._http.post(
            url, content=body, headers={"Content-Type": "application/json", **self.proof(body)}
        )

    async def deliver(self, payload, timeout=120):
        """Post until it is acknowledged, as the provider would."""

        async def acknowledged():
            try:
                response = await self.post(payload)
            except httpx.TransportError:
                return False
            assert response.is_success, response.text
            return True

        await eventually(acknowledged, timeout, every=0.25)


@dataclass
class Customer:
    """A person with WhatsApp. A subclass builds its provider's payloads."""

    provider: Provider
    account: str
    # Digits, as the provider gives them. Either may be None, as in a payload.
    phone: str | None
    channel_id: str | None
    name: str = "Marina Teixeira"
    read: int = 0

    @property
    def inbox(self):
        return [sent for sent in self.provider.sent if sent.to in (self.phone, self.channel_id)]

    async def say(self, text, **details):
        """Returns the provider's id for the message."""
        details.setdefault("id", secrets.token_hex(10).upper())
        await self.provider.deliver(self.text(text, **details))
        return details["id"]

    async def hear(self, timeout=30):
        """The next message that they have not read."""
        await eventually(lambda: len(self.inbox) > self.read, timeout, every=0.02)
        self.read += 1
        return self.inbox[self.read - 1]

    async def ask(self, text, **details):
        await self.say(text, **details)
        return await self.hear()

    def befall(self, *faults):
        self.provider.befall(*faults, to=self.phone or self.channel_id)


def new_digits():
    return f"55119{secrets.randbelow(30_000_000) + 70_000_000}"
