"""What pairing adds to a message, and whether a large directory slows anything."""

import asyncio
import os
import statistics
import time
from collections import Counter, defaultdict

from activities.adapters.store.access.users import Users
from activities.adapters.table.backends import open_table
from benchmarks.driver import cpu_seconds, new_id
from benchmarks.meter import metering
from benchmarks.report import table
from benchmarks.servers import running_servers
from domain.access.users import Profile, User
from tests.harness.command import prosa
from tests.harness.pairing import Person, code_in, new_lid
from tests.harness.stack import new_phone

QUESTION = "Como peço férias?"
PLAYBOOKS = {
    "open.yaml": "{id: open, access: public, knowledge: [faq.md]}",
    "staff.yaml": "{id: staff, access: members, knowledge: [faq.md]}",
    "faq.md": f"# {QUESTION}\n\nPeça as férias no portal.\n",
}
READS = ("GetItem", "BatchGetItem", "Query")


async def pairing(*, users: int = 100_000, rows: int = 10_000, repeats: int = 30):
    """Count a paired message's store reads, and time imports, pairing and /list_users at two sizes.

    Parameters
    ----------
    users
        The large directory. The small one has a tenth of `rows`.
    rows
        The large import. The small one has a tenth of it.
    """
    async with running_servers() as servers:
        await _reads(servers)
        async with servers.stack(playbooks=PLAYBOOKS) as small, servers.stack(playbooks=PLAYBOOKS) as large:
            imports = await _imports(small, rows // 10) + await _imports(large, rows)
            table(["`prosa users import`", "Seconds", "Server's CPU seconds"], imports)
            await _fill(large, users - rows)
            times = defaultdict(lambda: defaultdict(list))
            for _ in range(repeats):
                for size, stack in ((rows // 10, small), (users, large)):
                    async for step, milliseconds in _steps(stack):
                        times[step][size].append(milliseconds)
            table(
                ["Median ms", f"{rows // 10:,} users", f"{users:,} users"],
                [
                    [step, *(f"{statistics.median(ms):.1f}" for ms in at.values())]
                    for step, at in times.items()
                ],
            )


async def _reads(servers):
    async with (
        metering(os.environ["AWS_ENDPOINT_URL"]) as meter,
        servers.stack(playbooks=PLAYBOOKS, store="dynamodb", env={"AWS_ENDPOINT_URL": meter.url}) as stack,
    ):
        calls, count = Counter(), meter.count
        meter.count = lambda action, *wire: (calls.update([action]), count(action, *wire))
        person, sender, rows = Person(stack), {"wpp_lid": new_lid(), "phone": new_phone()}, []
        await person.put()
        await person.pair("staff", **sender)
        for name, context in (("Public", "open"), ("Paired", "staff")):
            samples = []
            for _ in range(7):
                calls.clear()
                meter.units.clear()
                assert "portal" in (await stack.say(context, QUESTION, **sender))["reply"]
                reads = sum(calls[action] for action in READS)
                samples.append((reads, meter.units["read"], calls.total() - reads))
            rows.append([name, *map(statistics.median, zip(*samples, strict=True))])
        table(["A question in an open session", "Store reads", "Read units", "Store writes"], rows)


async def _imports(stack, rows):
    lines = [f"Pessoa {n};pessoa{n}@example.com;(21) 9{60_000_000 + n};sim" for n in range(rows)]
    file = stack.folder / "staff.csv"
    file.write_text("\r\n".join(["Nome;E-mail;Celular;Ativo", *lines]))
    results = []
    for status in ("created", "unchanged"):
        began, cpu = time.perf_counter(), cpu_seconds(stack.server)
        assert f"{rows} {status}" in (await prosa(stack, "users", "import", file)).stdout
        seconds, cpu = time.perf_counter() - began, cpu_seconds(stack.server) - cpu
        results.append([f"{rows:,} rows, {status}", f"{seconds:.1f}", f"{cpu:.1f}"])
    return results


async def _fill(stack, count):
    """Straight into the store, which is quicker than importing them."""
    store = open_table(stack.env["PROSA_STORE_URL"])
    for start in range(0, count, 2000):
        profiles = (
            Profile(email=f"{new_id()}@example.com", name="Pessoa", phone=f"+55319{60_000_000 + n}")
            for n in range(start, min(start + 2000, count))
        )
        await asyncio.gather(*(Users(store).save(None, User(id=new_id(), profile=each)) for each in profiles))
    await store.close()


async def _steps(stack):
    async def timed(awaitable):
        began = time.perf_counter()
        return await awaitable, 1000 * (time.perf_counter() - began)

    person, lid = Person(stack), new_lid()
    await person.put()
    _, milliseconds = await timed(stack.say("staff", person.email, wpp_lid=lid))
    yield "Giving the address", milliseconds
    answer, milliseconds = await timed(stack.say("staff", code_in(await person.next_mail()), wpp_lid=lid))
    assert answer["asking"] is None
    yield "Typing the code", milliseconds
    cursor = {}
    for name in ("The first page of /list_users", "The next page"):
        response, milliseconds = await timed(stack.api.get("/list_users", params=cursor))
        cursor = {"cursor": response.raise_for_status().json()["next"]}
        yield name, milliseconds
