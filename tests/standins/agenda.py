"""A clinic's booking system on loopback. It can be slow, refuse, fail, or book and then hang up."""

import asyncio
import secrets
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web
from stdnum.br import cpf as cpfs

from starters.dev.process import HOST, free_port

HOURS = ["09:00", "10:00", "14:00"]
BILL = b"%PDF-1.4 a bill"


def new_cpf():
    """A valid one that no other test uses."""
    start = f"{secrets.randbelow(10**9):09}"
    return next(cpf for digits in range(100) if cpfs.is_valid(cpf := f"{start}{digits:02}"))


def booking_playbook(id, *, idempotent, timeout=2):
    """It asks for a CPF, a day and one of `HOURS`, shows the summary, and says "Marcado! Protocolo N."."""
    return f"""
id: {id}
access: public
systems:
  agenda:
    url: "${{AGENDA_URL}}/{"keyed" if idempotent else "plain"}"
    headers: {{Authorization: "Bearer ${{AGENDA_TOKEN}}"}}
    timeout: {timeout}
    idempotent: {idempotent}
topics:
  - id: marcar
    title: Marcar consulta
    examples: [quero marcar uma consulta, agendar um horário, preciso de uma consulta]
    questions:
      - {{id: cpf, label: CPF, ask: "Qual é o seu CPF?", type: cpf}}
      - {{id: paciente, system: agenda, get: "/pacientes/{{cpf}}"}}
      - {{when: not paciente, say: "Não achei esse CPF.", retry: cpf}}
      - {{id: dia, label: Dia, ask: "Para que dia, {{paciente.nome}}?", type: date}}
      - {{id: livres, system: agenda, get: "/livres?dia={{dia}}"}}
      - {{id: hora, label: Horário, ask: "Qual horário?", type: choice, options_from: livres}}
    on_confirm:
      - id: consulta
        system: agenda
        post: /consultas
        json: {{cpf: "{{cpf}}", dia: "{{dia}}", hora: "{{hora}}"}}
      - {{when: not consulta, say: "Esse horário acabou de ser ocupado.", retry: dia}}
      - {{say: "Marcado! Protocolo {{consulta.id}}.", end: close}}
"""


@dataclass
class Manner:
    """How it treats one CPF. A booking takes the next of `bookings`, and is simply made when none is left.

    Each is an HTTP status to answer with and book nothing, or one of:
    "hang up": book, and close the connection. "hold": book, and answer once `until` is set.
    "fail after": book, and answer 500.
    """

    bookings: list[int | str] = field(default_factory=list)
    is_unknown: bool = False
    # Seconds before any answer.
    delay: float = 0
    holds_look_ups: bool = False
    until: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Seen:
    method: str
    # As it came, still percent-encoded.
    path: str
    headers: dict[str, str]
    body: object


class Agenda:
    """`async with` it and give its `env` to Prosa. `manners` are by CPF.

    Under /keyed it books once for each Idempotency-Key, and under /plain once for each request. No time is
    ever full. `requests` holds all that came, and `bookings` what was made, each with its `key`.
    """

    def __init__(self):
        self._port, self.token = free_port(), secrets.token_hex(16)
        self.url = f"http://{HOST}:{self._port}"
        self.env = {"AGENDA_URL": self.url, "AGENDA_TOKEN": self.token}
        self.manners = defaultdict(Manner)
        self.requests, self.bookings = [], []

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        app = web.Application(middlewares=[self._note])
        app.router.add_get("/{mode}/pacientes/{cpf}", self._patient)
        app.router.add_get("/{mode}/livres", self._free)
        app.router.add_post("/{mode}/consultas", self._book)
        app.router.add_route("*", "/{mode}/answer/{status}", self._answer)
        app.router.add_get("/{mode}/faturas/{name}", self._bill)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, self._port, backlog=1024).start()

    async def stop(self):
        await self._runner.cleanup()

    def booked(self, cpf):
        return [booking for booking in self.bookings if booking["cpf"] == cpf]

    def asked_to_book(self, cpf):
        return [it for it in self.requests if it.path.endswith("/consultas") and it.body["cpf"] == cpf]

    @web.middleware
    async def _note(self, request, handler):
        body = await request.json() if request.can_read_body else None
        self.requests.append(Seen(request.method, request.raw_path, dict(request.headers), body))
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return web.Response(status=401)
        return await handler(request)

    async def _patient(self, request):
        manner = self.manners[request.match_info["cpf"]]
        await asyncio.sleep(manner.delay)
        if manner.holds_look_ups:
            await manner.until.wait()
        return web.Response(status=404) if manner.is_unknown else web.json_response({"nome": "Ana"})

    async def _free(self, _):
        return web.json_response(HOURS)

    async def _bill(self, _):
        return web.Response(body=BILL, content_type="application/pdf")

    async def _answer(self, request):
        """The status in the path, with the query's `body` repeated `times`."""
        body = request.query.get("body", "") * int(request.query.get("times", 1))
        status = int(request.match_info["status"])
        return web.Response(status=status, text=body, headers={"Location": "/plain/livres"})

    async def _book(self, request):
        wanted, key = await request.json(), request.headers["Idempotency-Key"]
        manner = self.manners[wanted["cpf"]]
        way = manner.bookings.pop(0) if manner.bookings else None
        is_keyed = request.match_info["mode"] == "keyed"
        booking = next((it for it in self.bookings if is_keyed and it["key"] == key), None)
        if not booking and not isinstance(way, int):
            self.bookings.append(booking := wanted | {"id": len(self.bookings) + 1, "key": key})
        await asyncio.sleep(manner.delay)
        if way == "hold":
            await manner.until.wait()
        if way == "hang up" and request.transport:
            request.transport.abort()
        if isinstance(way, int) or way == "fail after":
            return web.Response(status=500 if way == "fail after" else way)
        return web.json_response({"id": booking["id"]}, status=201)
