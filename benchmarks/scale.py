"""Many open conversations, and one very long one."""

import asyncio
import statistics
import time

import psutil

from benchmarks.contenders import Prosa
from benchmarks.driver import CONTACTS, INTAKE, cpu_seconds, http_session, new_id, percentile
from benchmarks.report import table
from benchmarks.servers import running_servers

IDLE_SECONDS = 20
WAKINGS = 100


def megabytes(process):
    return psutil.Process(process.pid).memory_info().rss / 2**20


async def scale(*, conversations: int = 10_000, turns: int = 1000):
    """Leave conversations open and wake those that are not cached; then run one for many turns."""
    async with (
        running_servers() as servers,
        servers.stack(workers=1, env={"PROSA_MESSAGES_PER_MINUTE": 100_000}) as stack,
        http_session(stack.env["PROSA_API_TOKEN"]) as http,
    ):
        prosa, [worker] = Prosa("prosa", stack.url, http, []), stack.workers
        rows = await _long_conversation(prosa, turns)
        senders = [new_id() for _ in range(conversations)]
        # The oldest, which are the ones woken, have had most of an intake.
        scripts = iter((sender, INTAKE[: 6 if n < WAKINGS else 1]) for n, sender in enumerate(senders))

        async def open_some():
            for sender, script in scripts:
                for message, expected in script:
                    assert expected in await prosa.say(sender, message, new_id())

        await asyncio.gather(*(open_some() for _ in range(CONTACTS)))
        before = cpu_seconds(worker)
        await asyncio.sleep(IDLE_SECONDS)
        idle = (cpu_seconds(worker) - before) / IDLE_SECONDS
        woken, cached = [], []
        for sender in senders[:WAKINGS]:
            woken.append(await _timed(prosa, sender, *INTAKE[6]))
            fresh = new_id()
            cached.append([await _timed(prosa, fresh, *turn) for turn in INTAKE[:7]][-1])
        rows += [
            [f"Worker's memory with {conversations:,} open", f"{megabytes(worker):.0f} MB"],
            ["Worker's CPU while they are idle", f"{idle:.1%} of a core"],
            ["Waking one that is not cached, at its seventh turn", _spread(woken)],
            ["The same turn of one that is cached", _spread(cached)],
        ]
        table(["", "Measured"], rows)


async def _long_conversation(prosa, turns):
    sender, window = new_id(), min(turns // 2, 45)
    for _ in range(20):
        await _timed(prosa, new_id(), "Oi", "")
    times = [await _timed(prosa, sender, "Oi", "") for _ in range(turns)]
    return [
        [f"Turns 2 to {window + 1} of one conversation", _spread(times[1 : window + 1])],
        [f"Turns {turns - window + 1:,} to {turns:,}", _spread(times[-window:])],
    ]


async def _timed(prosa, sender, message, expected):
    began = time.perf_counter()
    assert expected in await prosa.say(sender, message, new_id())
    return 1000 * (time.perf_counter() - began)


def _spread(times):
    return f"median {statistics.median(times):.0f} ms, p95 {percentile(times, 0.95):.0f} ms"
