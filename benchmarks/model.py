"""What a model costs: how often it is called, what Prosa adds to it, and whom its slowness holds up."""

import asyncio
import itertools
import json
import random
import statistics
import time
from datetime import UTC, datetime

import aiohttp

from activities.adapters.knowledge.index import Index
from benchmarks.contenders import Contender
from benchmarks.driver import INTAKE, cpu_seconds, http_session, intake, new_id, percentile
from benchmarks.report import table
from benchmarks.servers import running_servers
from domain.dialogue.progress import Progress
from domain.dialogue.understanding.rules import Utterance, understand
from domain.knowledge.passages import Passage
from domain.playbook.model import Playbook
from domain.states import SessionState
from tests.harness.waiting import eventually
from tests.standins.model import Model, Reply

QUESTION = "vocês dão garantia?"
SENTENCES = "A instalação tem garantia de 12 meses, para o serviço todo. " * 4
# Room for the tenfold reply, and for the first of a crowd to wait until the last has come.
LIMITS = {
    "PROSA_MODEL_MAX_TOKENS": 1000,
    "PROSA_MODEL_TIMEOUT_SECONDS": 100,
    "PROSA_ANSWER_TIMEOUT_SECONDS": 120,
}
# Model-written intakes for the demo, with the slang, questions and repairs of ordinary customers.
CONVERSATIONS = [
    "|".join(message for message, _ in INTAKE),
    "bom dia|a internet aqui do escritório tá horrível|uns 25|vocês dão garantia?|esse mês|"
    "sou o Carlos Menezes|carlos@menezes.adv.br|não tenho agora|sim",
    "oi queria um orçamento de camera pra minha loja|acho q umas 6|dentro e fora|as duas|"
    "juliana prado|ju.prado@example.com|pular|sim, mas o e-mail é outro|ju@example.com|isso",
    "Olá, tudo bem?|preciso de alguém pra cuidar dos computadores|18|temos sim|aceitam pix?|Roberto Alves|"
    "roberto@alves.com.br|11.222.333/0001-81|tudo certo",
    "boa tarde|aquele aparelho que pisca não colabora|1|sei lá, uns dez|pra ontem|Marta|marta@example|"
    "marta@example.com|não|ok",
    "vcs atendem sábado?|quero instalar câmeras no galpão|12|externa|na verdade são 14|"
    "Paulo Reis, paulo@reis.com|pular|confirmo",
]


async def model(*, turns: int = 100, waiting: int = 200, passages: int = 10_000):
    """Measure the model path against a loopback provider, with the API and the worker apart.

    Parameters
    ----------
    turns
        Turns behind each latency figure.
    waiting
        Conversations kept waiting on a model that takes 2 s.
    passages
        The size of the searched knowledge.
    """
    table(["In process", "Median ms", "p99 ms"], [_understanding(10 * turns), _search(passages, 10 * turns)])
    async with running_servers() as servers, Model() as provider:
        env = provider.env() | LIMITS
        async with (
            servers.stack(env=env, workers=1) as stack,
            http_session(stack.env["PROSA_API_TOKEN"]) as http,
        ):
            prosa = Contender("prosa", stack.url, http, [*stack.servers, *stack.workers])
            await prosa.say(new_id(), QUESTION, new_id())
            await _share(prosa, provider)
            await _streams(prosa, provider, turns)
            await _crowd(prosa, provider, waiting, turns)
        assert not provider.violations


def _spread(milliseconds, digits=1):
    return [
        f"{figure:.{digits}f}" for figure in (statistics.median(milliseconds), percentile(milliseconds, 0.99))
    ]


def _timed(work, inputs):
    milliseconds, results = [], []
    for each in inputs:
        began = time.perf_counter()
        results.append(work(each))
        milliseconds.append(1000 * (time.perf_counter() - began))
    return _spread(milliseconds, 2), results


def _words(chance, count):
    """Made-up words that sound Portuguese, so that stemming and typos have their usual work."""
    syllables = [onset + vowel for onset in (*"bcdfglmnprstv", "br", "tr", "ch") for vowel in "aeiou"]
    return list(
        dict.fromkeys("".join(chance.choices(syllables, k=chance.randint(3, 4))) for _ in range(count))
    )


def _mistyped(chance, word):
    slip = chance.randrange(1, len(word))
    return word[:slip] + word[slip + 1 :]


def _understanding(count):
    """No message repeats, and each has a typo and a word that the playbook lacks."""
    chance = random.Random(1)
    words = iter(_words(chance, 2000 + count))
    own = {f"t{n}": list(itertools.islice(words, 14)) for n in range(50)}
    topics = [
        {
            "id": id,
            "title": " de ".join(terms[:2]),
            "examples": ["o {} da {} para {}".format(*terms[at : at + 3]) for at in range(2, 14, 3)],
        }
        for id, terms in own.items()
    ]
    playbook, now = Playbook.model_validate({"id": "wide", "topics": topics}), datetime.now(UTC)
    wanted = chance.choices(list(own), k=count)
    texts = [
        f"bom dia, preciso de {title} pro {_mistyped(chance, chance.choice(rest))} da {next(words)}"
        for title, _, *rest in map(own.get, wanted)
    ]
    spread, heard = _timed(
        lambda text: understand(playbook, SessionState.TRIAGE, Progress(), Utterance(text=text), now), texts
    )
    right = sum(each.topic == id for each, id in zip(heard, wanted, strict=True))
    return [f"Understanding with 50 topics ({right} of {count} right)", *spread]


def _search(size, count):
    """Passages of 80 words under Zipf's law. A question has four words of one, with a typo."""
    chance = random.Random(1)
    words = _words(chance, 30_000)
    odds = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    texts = [chance.choices(words, cum_weights=odds, k=80) for _ in range(size)]
    index = Index(
        [Passage(text=" ".join(t), source="faq", headings=(" ".join(t[:4]),)) for t in texts], "pt-BR"
    )
    asked = [chance.sample(text, 4) for text in chance.choices(texts, k=count)]
    questions = [f"qual é o {a} de {b} para {c} com {_mistyped(chance, d)}?" for a, b, c, d in asked]
    spread, hits = _timed(index.search, questions)
    return [f"Search over {size:,} passages ({sum(map(bool, hits))} of {count} found)", *spread]


async def _share(prosa, provider):
    """The provider understands nothing, so it spares no later call."""
    calling = total = finished = 0
    for conversation in CONVERSATIONS:
        sender = new_id()
        for message in conversation.split("|"):
            before = len(provider.calls)
            answer = await prosa.talk(sender, message, new_id())
            calling, total = calling + (len(provider.calls) > before), total + 1
        finished += answer["state"] == "HANDOFF_PENDING"
    row = [len(CONVERSATIONS), finished, total, calling, f"{calling / total:.0%}"]
    table(["Intakes", "Reached the queue", "Turns", "Turns that call a model", "Share"], [row])


async def _stream(prosa, unit, sender):
    """When the first delta came, and when the turn was done."""
    body = {"id_context": "vendas", "wpp_lid": sender, "message": QUESTION}
    text, first_at = "", None
    async with prosa.http.post(f"{prosa.url}/{unit}_streaming", json=body) as response:
        async for line in response.content:
            if line.startswith(b"data: "):
                data, first_at = json.loads(line[6:]), first_at or time.time()
                text += data.get("text", "")
    assert text == data["reply"], data
    assert text.startswith(SENTENCES.strip()), text
    return first_at, time.time()


async def _streams(prosa, provider, turns):
    """The model's own time, as the provider clocks it, is taken off. A sentence also waits for its words."""
    rows = []
    for unit, times in itertools.product(("token", "sentence"), (1, 10)):
        reply = Reply(SENTENCES * times, delay=0.05, pace=0.002)
        provider.chaos = lambda _, reply=reply: reply
        first, last, cpu_before = [], [], sum(map(cpu_seconds, prosa.processes))
        for turn in range(count := max(turns // times, 3)):
            if turn % 5 == 0:
                sender = new_id()
            began = time.time()
            first_at, done_at = await _stream(prosa, unit, sender)
            call = provider.calls[-1]
            ready_at = call.token_times[0 if unit == "token" else len(SENTENCES.split()) // 4]
            first.append(1000 * (first_at - began - (ready_at - call.at)))
            last.append(1000 * (done_at - call.token_times[-1]))
        cpu = 1000 * (sum(map(cpu_seconds, prosa.processes)) - cpu_before) / count
        rows.append(
            [f"/{unit}_streaming", len(call.token_times), *_spread(first), _spread(last)[0], f"{cpu:.0f}"]
        )
    header = [
        "Added to the first delta, median ms",
        "p99 ms",
        "Last token to `done`, median ms",
        "CPU ms a turn",
    ]
    table(["Route", "Tokens", *header], rows)


async def _crowd(prosa, provider, waiting, turns):
    """One customer's intake: alone, beside the waiting conversations, and beside ones that keep asking."""
    senders, rows, worded = [new_id() for _ in range(waiting)], [], []

    async def ask(sender):
        try:
            worded.append((await prosa.say(sender, QUESTION, new_id())).startswith(SENTENCES.strip()))
        except aiohttp.ClientResponseError:
            worded.append(False)

    def in_flight():
        return sum(not call.ended for call in provider.calls)

    async def others(seconds, latencies, counts):
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            await intake(prosa, latencies)
            counts.append(in_flight())

    def report(name, latencies, counts):
        fallbacks = f"{worded.count(False)} of {len(worded)}"
        rows.append([name, round(statistics.mean(counts)), *_spread(latencies), fallbacks])
        worded.clear()

    await others(turns / 20, latencies := [], counts := [])
    report("Alone", latencies, counts)

    latencies, counts = [], []
    while len(latencies) < turns:
        # The 2 s count from when the last is waiting, or the first would be over before then.
        reply = Reply(SENTENCES, pause_after=0, resume=asyncio.Event())
        provider.chaos, provider.calls = lambda _, reply=reply: reply, []
        asking = []
        for start in range(0, waiting, 20):
            asking += [asyncio.create_task(ask(sender)) for sender in senders[start : start + 20]]
            await eventually(
                lambda asking=asking: len(provider.calls) + sum(t.done() for t in asking) >= len(asking)
            )
        await others(2, latencies, counts)
        reply.resume.set()
        await asyncio.gather(*asking)
    report(f"Beside {waiting} that wait", latencies, counts)

    async def keep_asking(position, sender):
        await asyncio.sleep(2 * position / waiting)
        while not stopped:
            await ask(sender)

    provider.chaos, stopped = lambda _: Reply(SENTENCES, delay=2), False
    crowd = asyncio.gather(*itertools.starmap(keep_asking, enumerate(senders)))
    await asyncio.sleep(2)
    await others(turns / 10, latencies := [], counts := [])
    stopped = True
    await crowd
    report(f"Beside {waiting} that ask again at once", latencies, counts)
    table(
        [
            "An intake's turns",
            "Calls open at the model",
            "Median ms",
            "p99 ms",
            "Refused, or left to the rules",
        ],
        rows,
    )
