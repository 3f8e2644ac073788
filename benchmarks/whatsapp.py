"""WhatsApp messages a second, beside an earlier commit of Prosa."""

import asyncio
import io
import json
import statistics
import subprocess
import tarfile
import time
from collections import defaultdict

from benchmarks.driver import INTAKE, cpu_seconds, http_session, percentile
from benchmarks.environments import environment
from benchmarks.report import table
from benchmarks.servers import running_servers
from tests.harness.stack import ROOT
from tests.standins.meta import Meta

PLAYBOOKS = ROOT / "tests/upgrades/format-1/playbooks"
RELEASED = "54d9fdb"


async def whatsapp(*, against: str = RELEASED, runs: int = 2, contacts: int = 200):
    """Put contacts through the 8-turn intake on Meta, each reply followed by its three statuses.

    Parameters
    ----------
    against
        A commit to compare with, or "" for none.
    contacts
        How many write at once. Too few, and the 1.5 s that a burst is gathered for sets the pace.
    """
    results = defaultdict(list)
    for _ in range(runs):
        for name in filter(None, ["prosa", against]):
            # Fresh servers, so that neither inherits the other's timers.
            async with running_servers() as servers, Meta() as meta, http_session() as http:
                options = {} if name == "prosa" else await asyncio.to_thread(_installed, name, servers)
                env = meta.env | options.pop("env", {})
                async with servers.stack(playbooks=PLAYBOOKS, env=env, **options) as stack:
                    number = Number(meta, stack, servers, http)
                    await number.load(4, INTAKE[:2])
                    results[name].append(await number.load(contacts, INTAKE))
            print(f"{name}: {results[name][-1][0]:.0f} messages/s", flush=True)
    medians = {name: list(map(statistics.median, zip(*rows, strict=True))) for name, rows in results.items()}
    rows = [
        [name, f"{rate:.0f}", f"{medians['prosa'][0] / rate:.2f}", *(f"{each:.1f}" for each in rest)]
        for name, (rate, *rest) in medians.items()
    ]
    columns = ["Prosa's CPU ms", "Temporal's CPU ms", "Median reply s", "p99 reply s"]
    table(["WhatsApp", "Messages/s", "prosa ÷ this", *columns], rows)


def _installed(commit, servers):
    """The stack's options for running that commit, on the versions that it was tested with."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(source := servers.new_folder(), filter="data")
    folder = environment(commit, "--compile-bytecode", "--constraints", source / "constraints.txt", source)
    return {"program": [folder / "prosa"], "env": {"PYTHONPATH": ""}}


class Number:
    def __init__(self, meta, stack, servers, http):
        self.meta, self.stack, self.http = meta, stack, http
        self.processes, self.replies = [stack.server, servers.temporal], defaultdict(asyncio.Queue)
        meta.deliver, meta.chaos = self._post, lambda sent: self.replies[sent.to].put_nowait(sent)

    async def load(self, contacts, intake):
        began, cpu, waits = time.perf_counter(), list(map(cpu_seconds, self.processes)), []
        await asyncio.gather(*(self._converse(intake, 2 * n / contacts, waits) for n in range(contacts)))
        await self.meta.reported()
        rate = len(waits) / (time.perf_counter() - began)
        spent = (cpu_seconds(process) - before for process, before in zip(self.processes, cpu, strict=True))
        cpu_ms = [1000 * seconds / len(waits) for seconds in spent]
        return rate, *cpu_ms, statistics.median(waits), percentile(waits, 0.99)

    async def _converse(self, intake, delay, waits):
        await asyncio.sleep(delay)
        customer = self.meta.customer()
        self.meta.spoke_at[customer.phone] = time.time()
        for message, expected in intake:
            began = time.perf_counter()
            await self._post(customer.text(message))
            reply = await asyncio.wait_for(self.replies[customer.phone].get(), 120)
            waits.append(time.perf_counter() - began)
            assert expected in reply.text, f"{message!r} got {reply.text!r}"

    async def _post(self, payload):
        body = json.dumps(payload).encode()
        url, headers = self.stack.url + self.meta.webhook_path, self.meta.proof(body)
        while True:
            async with self.http.post(url, data=body, headers=headers, raise_for_status=False) as response:
                if response.status != 503:
                    return response.raise_for_status()
            await asyncio.sleep(1)
