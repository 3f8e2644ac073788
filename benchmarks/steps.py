"""What a step's call adds to a turn, and whether conversations that wait on a slow system delay others."""

import asyncio
import statistics
import time
from collections import defaultdict

from benchmarks.driver import http_session, percentile
from benchmarks.report import table
from benchmarks.servers import running_servers
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.standins.agenda import Agenda, Manner, new_cpf

KINDS = {
    "No call": "{say: Certo.}",
    "A look-up": '{id: r, system: agenda, get: "/pacientes/{cpf}"}',
    "A write": '{id: r, system: agenda, post: /consultas, json: {cpf: "{cpf}"}}',
    "A Python step": "{id: r, python: steps.py:nothing}",
}
PLAYBOOK = """
id: p%s
access: public
systems:
  agenda: {url: "${AGENDA_URL}/plain", headers: {Authorization: "Bearer ${AGENDA_TOKEN}"}, timeout: 60}
topics:
  - id: marcar
    examples: [quero marcar uma consulta]
    questions:
      - {id: cpf, ask: "Qual é o seu CPF?", type: cpf}
      - %s
      - {id: dia, ask: "Para que dia?", type: date}
"""


async def steps(*, repeats: int = 60, waiting: int = 200, store: str = "sqlite"):
    """Time a turn with each kind of call, then again while many conversations wait on a slow system.

    Parameters
    ----------
    repeats
        Turns of each kind, one at a time.
    waiting
        Conversations that wait.
    """
    playbooks = {f"p{n}.yaml": PLAYBOOK % (n, step) for n, step in enumerate(KINDS.values())}
    playbooks["steps.py"] = "def nothing(values, key):\n    return True\n"
    async with (
        running_servers() as servers,
        Agenda() as agenda,
        servers.stack(
            playbooks=playbooks, env=agenda.env | {"PROSA_ANSWER_TIMEOUT_SECONDS": 90}, store=store
        ) as stack,
        http_session(stack.env["PROSA_API_TOKEN"]) as http,
    ):

        async def turn(kind, cpf):
            """The milliseconds of the turn that gives the CPF."""
            sender = {"id_context": f"p{list(KINDS).index(kind)}", "phone": new_phone()}
            for message in ("quero marcar uma consulta", cpf):
                began = time.perf_counter()
                async with http.post(
                    f"{stack.url}/block_streaming", json=sender | {"message": message}
                ) as reply:
                    answer = await reply.json()
            assert answer["asking"] == "dia", answer
            return 1000 * (time.perf_counter() - began)

        async def measure(rounds):
            times = defaultdict(list)
            for _ in range(rounds):
                for kind in KINDS:
                    times[kind].append(await turn(kind, new_cpf()))
            return times

        await measure(3)
        unloaded = await measure(repeats)
        slow = agenda.manners[cpf := new_cpf()] = Manner(holds_look_ups=True)
        held = asyncio.gather(*(turn("A look-up", cpf) for _ in range(waiting)))
        await eventually(lambda: sum(it.path.endswith(cpf) for it in agenda.requests) >= waiting, timeout=60)
        beside = await measure(min(repeats, 20))
        slow.until.set()
        await held
    floor = statistics.median(unloaded["No call"])
    table(
        ["A turn with", "Median ms", "p90 ms", "Added ms", f"Median ms while {waiting} wait"],
        [
            [
                kind,
                *(
                    f"{it:.0f}"
                    for it in (median, percentile(ms, 0.9), median - floor, statistics.median(beside[kind]))
                ),
            ]
            for kind, ms in unloaded.items()
            for median in [statistics.median(ms)]
        ],
    )
