"""What scheduled messages cost while they wait, and what they do to a live customer when they fall due."""

import asyncio
import statistics
import time

from benchmarks.driver import cpu_seconds, percentile
from benchmarks.report import table
from benchmarks.servers import running_servers
from tests.harness.command import prosa
from tests.harness.stack import new_phone
from tests.standins.meta import ACCOUNT, Meta

PLAYBOOK = f"""
id: clinica
access: public
channels: {{meta: '{ACCOUNT}'}}
quiet_hours: false
topics:
  - id: lembrete
    examples: [confirmar a consulta]
    questions: [{{id: vem, ask: "Você confirma?", type: boolean}}, {{id: nota, ask: "Algum recado?"}}]
templates: [{{name: retomar_contato, params: [nome]}}]
"""
TURNS = ("oi", "confirmar a consulta", "sim")


async def outreach(*, waiting: int = 10_000, due: int = 1000, seconds: float = 30):
    """Measure idle CPU with messages waiting, and live turns while others fall due together on Meta.

    Parameters
    ----------
    waiting
        How many are scheduled for next month.
    due
        How many fall due at once.
    seconds
        How long to watch the CPU, and to time live turns with nothing due.
    """
    async with (
        running_servers() as servers,
        Meta() as meta,
        servers.stack(playbooks={"clinica.yaml": PLAYBOOK}, env=meta.env) as stack,
    ):
        meta.targets, processes = [stack.url], [stack.server, servers.temporal]
        rows = [["None", *await _idle(processes, seconds)]]
        took = await _send(
            stack, "21", waiting, "--send-at", time.strftime("%F", time.gmtime(time.time() + 30 * 86_400))
        )
        rows.append([f"{waiting:,}", *await _idle(processes, seconds)])
        table(["Messages waiting", "Prosa's CPU, % of a core", "Temporal's"], rows)
        print(f"`prosa outreach send` took {took:.1f} s for {waiting:,} rows.")

        warm_at = time.monotonic() + seconds / 10
        await _live(stack, lambda: time.monotonic() < warm_at)
        calm_until = time.monotonic() + seconds
        usual = await _live(stack, lambda: time.monotonic() < calm_until)
        await _send(stack, "31", due)
        began, already = time.monotonic(), len(meta.sent)
        loaded = await _live(stack, lambda: len(meta.sent) < due)
        rate = (due - already) / (time.monotonic() - began)
        assert len({sent.to for sent in meta.sent}) == len(meta.sent) == due
        rows = [
            [name, *(f"{ms:.1f}" for ms in (statistics.median(turns), percentile(turns, 0.99)))]
            for name, turns in (
                ("Nothing due", usual),
                (f"{due:,} due, going at {rate:.1f} a second", loaded),
            )
        ]
        table(["A live customer's turn", "Median ms", "p99 ms"], rows)


async def _idle(processes, seconds):
    # The work that came before has to drain.
    await asyncio.sleep(seconds / 6)
    before = list(map(cpu_seconds, processes))
    await asyncio.sleep(seconds)
    return [
        f"{100 * (cpu_seconds(it) - was) / seconds:.1f}" for it, was in zip(processes, before, strict=True)
    ]


async def _send(stack, area, count, *options):
    file = stack.folder / f"{area}.csv"
    file.write_text("\n".join(["Nome;Celular", *(f"Ana;({area}) 9{60_000_000 + n}" for n in range(count))]))
    began = time.monotonic()
    done = await prosa(
        stack, "outreach", "send", file, "--topic=lembrete", "--template=retomar_contato", *options
    )
    assert f"{count} scheduled" in done.stdout, done.stdout + done.stderr
    return time.monotonic() - began


async def _live(stack, goes_on):
    """One customer after another, each pausing between turns. Returns each turn's milliseconds."""
    turns = []
    while goes_on() or not turns:
        phone = new_phone()
        for text in TURNS:
            began = time.perf_counter()
            assert (await stack.say("clinica", text, phone=phone))["reply"]
            turns.append(1000 * (time.perf_counter() - began))
            await asyncio.sleep(0.13)
    return turns
