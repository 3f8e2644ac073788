"""A running Prosa: real `prosa serve` and `prosa worker` processes against the session's servers."""

import asyncio
import os
import secrets
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from temporalio.client import Client

from activities.adapters.keyring import Keyring
from starters.codec import data_converter
from starters.dev.process import HOST, Process, free_port
from tests.harness.mailbox import Mailbox
from tests.harness.waiting import eventually

ROOT = Path(__file__).parents[2]
PROSA = [sys.executable, "-m", "starters"]
PASSWORD = "correct horse battery staple"


def new_phone():
    """A Brazilian mobile that no other test uses."""
    return f"+55119{secrets.randbelow(30_000_000) + 70_000_000}"


@dataclass
class Stack:
    """`api` holds the API token, `ana` (an admin) and `bruno` their operator tokens, `anonymous` none.

    `server` is the process at `url`. A process's `kill`, `pause` and `resume` are quick; its `start`,
    `restart` and `stop` block, so prefer `await stack.restart(process)`.
    """

    folder: Path
    env: dict[str, str]
    mailbox: Mailbox
    program: list
    servers: list[Process] = field(default_factory=list)
    workers: list[Process] = field(default_factory=list)
    tokens: dict[str, str] = field(default_factory=dict)
    _exits: AsyncExitStack = field(default_factory=AsyncExitStack)

    @property
    def url(self):
        return f"http://{HOST}:{self.server.ports[0]}"

    @property
    def server(self):
        return self.servers[0]

    @property
    def task_queue(self):
        return self.env["PROSA_TASK_QUEUE"]

    @property
    def keyring(self):
        return Keyring(self.env["PROSA_SECRET_KEY"])

    @property
    def logs(self):
        """All that its processes have written, across restarts."""
        return "".join(process.log_file.read_text() for process in self.servers + self.workers)

    async def add_server(self, *, worker=False, port=None, processes=1):
        port = port or free_port()
        arguments = ["serve", "--host", HOST, "--port", str(port), *(["--worker"] if worker else [])]
        arguments += ["--processes", str(processes)] if processes > 1 else []
        return await self._add(self.servers, arguments, [port])

    async def add_worker(self):
        """It returns at once: work waits in Temporal until the worker polls."""
        return await self._add(self.workers, ["worker"], [])

    async def _add(self, group, arguments, ports):
        name = f"{arguments[0]}-{len(group)}"
        process = Process(name, [*self.program, *arguments], self.folder, ports, env=self.env)
        group.append(process)
        self._exits.callback(process.kill)
        return await asyncio.to_thread(process.start)

    async def restart(self, process):
        """`kill -9` if it still runs, then start it with the present `env`."""
        await asyncio.to_thread(process.restart)

    def client(self, token=None, server=None):
        client = httpx.AsyncClient(
            base_url=f"http://{HOST}:{(server or self.server).ports[0]}",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=60,
            # A kept connection would not outlive a restart of the server.
            limits=httpx.Limits(max_keepalive_connections=0),
            verify=False,
        )
        self._exits.push_async_callback(client.aclose)
        return client

    async def add_operator(self, name, **form):
        form = {"name": name, "role": "operator", "password": PASSWORD, **form}
        response = await self.api.post("/api/admin/operators", json=form)
        assert response.is_success, response.text
        self.tokens[name] = response.json()["token"]
        return self.client(self.tokens[name])

    async def say(self, context, message, **sender):
        """One turn through /block_streaming. `sender` is the rest of the body, such as `phone`."""
        body = {"id_context": context, "message": message, **sender}
        response = await self.api.post("/block_streaming", json=body)
        assert response.status_code == 200, f"{response.text}\n{self.logs[-4000:]}"
        return response.json()

    async def session(self, session_id):
        return (await self.api.get(f"/api/sessions/{session_id}")).raise_for_status().json()

    async def messages(self, session_id):
        items, params = [], {}
        while True:
            response = await self.api.get(f"/api/sessions/{session_id}/messages", params=params)
            page = response.raise_for_status().json()
            items += page["items"]
            if not page["next"]:
                return items
            params = {"cursor": page["next"]}

    async def _open(self, port, servers, workers):
        await asyncio.gather(
            *(self.add_server(worker=not workers, port=None if n else port) for n in range(servers)),
            *(self.add_worker() for _ in range(workers)),
        )
        self.anonymous = self.client()
        self.api = self.client(self.env["PROSA_API_TOKEN"])
        await eventually(self._is_ready)
        self.ana = await self.add_operator("ana", role="admin")
        self.bruno = await self.add_operator("bruno")
        converter = data_converter(self.keyring)
        self.temporal = await Client.connect(self.env["TEMPORAL_ADDRESS"], data_converter=converter)

    async def _is_ready(self):
        return (await self.anonymous.get("/healthz")).is_success


@asynccontextmanager
async def running_stack(
    folder,
    temporal_address,
    redis_url,
    mailbox,
    *,
    playbooks=None,
    store="sqlite",
    env=None,
    servers=1,
    workers=0,
    program=PROSA,
):
    """By default one process is both API and worker; with `workers`, the `servers` are only APIs.

    `playbooks` is a folder, or a dict of file names to their text, or None for the demo.
    """
    if isinstance(playbooks, dict):
        for name, text in playbooks.items():
            (folder / "playbooks" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "playbooks" / name).write_text(text)
        playbooks = folder / "playbooks"
    name, port = f"prosa-{secrets.token_hex(4)}", free_port()
    settings = {
        "PYTHONPATH": ROOT,
        "TEMPORAL_ADDRESS": temporal_address,
        "PROSA_TASK_QUEUE": name,
        "PROSA_API_TOKEN": secrets.token_urlsafe(32),
        "PROSA_TALK_TOKEN": secrets.token_urlsafe(32),
        "PROSA_SECRET_KEY": secrets.token_urlsafe(32),
        "PROSA_PUBLIC_URL": f"http://{HOST}:{port}",
        "PROSA_PLAYBOOKS": Path(playbooks or ROOT / "starters" / "demo").resolve(),
        "PROSA_REDIS_URL": redis_url,
        "PROSA_SMTP_URL": mailbox.smtp_url,
        "PROSA_STORE_URL": {"sqlite": f"sqlite://{folder}/prosa.db", "dynamodb": f"dynamodb://{name}"}[store],
        "PROSA_MEDIA_URL": folder / "media",
        **(env or {}),
    }
    stack = Stack(
        folder, {**os.environ, **{key: str(value) for key, value in settings.items()}}, mailbox, program
    )
    async with stack._exits:
        await stack._open(port, servers, workers)
        yield stack
