"""Fitting and using the topic classifier, and indexing a long PDF while turns are answered."""

import asyncio
import random
import statistics
import time
from itertools import accumulate, count

from activities.adapters.topics.classifier import classifier_of
from benchmarks.driver import new_id
from benchmarks.report import table
from benchmarks.servers import running_servers
from domain.playbook.model import Playbook

PLAYBOOKS = {
    "shop.yaml": "{id: shop, access: public, knowledge: [faq.md]}",
    "faq.md": "## Qual é a garantia?\nDoze meses.\n",
}
LINES_A_PAGE, WORDS_A_LINE = 42, 11
FACT = "O estacionamento de bicicletas fica no segundo subsolo."


class Words:
    """Made-up words, a few of them common and most of them rare, as in a language."""

    def __init__(self, size):
        self._chance = random.Random(1)
        syllables = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
        self._words = ["".join(self._chance.choices(syllables, k=2 + n % 3)) for n in range(size)]
        self._weights = list(accumulate(1 / rank for rank in range(1, size + 1)))

    def __call__(self, length):
        return " ".join(self._chance.choices(self._words, cum_weights=self._weights, k=length))


async def knowledge(*, pages: int = 500, topics: int = 100, examples: int = 10):
    """Time the topic classifier, an upload, and the turns that are answered meanwhile.

    Parameters
    ----------
    pages
        Of the PDF, with about 3,000 characters on each.
    topics
        Of the classifier's playbook.
    examples
        Of each topic.
    """
    table([f"{topics} topics of {examples} examples", "Milliseconds"], _classifying(topics, examples))
    async with running_servers() as servers:
        for workers, name in ((0, "one process"), (1, "an API and a worker")):
            async with servers.stack(playbooks=PLAYBOOKS, workers=workers) as stack:
                table([f"{pages} pages, {name}", "Milliseconds"], await _indexing(stack, pages))


def _classifying(topics, examples):
    words = Words(3000)
    listed = [
        {"id": f"t{n}", "title": words(3), "examples": [words(9) for _ in range(examples)]}
        for n in range(topics)
    ]
    playbook, began = Playbook.model_validate({"id": "bench", "topics": listed}), time.perf_counter()
    classify = classifier_of(playbook)
    fitting, times = time.perf_counter() - began, []
    for message in (words(12) for _ in range(1000)):
        began = time.perf_counter()
        classify(message)
        times.append(time.perf_counter() - began)
    return [
        ["Fitting, with its imports", f"{1000 * fitting:.0f}"],
        ["A message: median, p99", _spread(times)],
    ]


async def _indexing(stack, pages):
    async def ask(question="qual a garantia?", answer="Doze meses"):
        began = time.perf_counter()
        assert answer in (await stack.say("shop", question, wpp_lid=new_id()))["reply"]
        return time.perf_counter() - began

    async def upload():
        began = time.perf_counter()
        (await stack.api.post("/api/knowledge/shop/documents", files=files, timeout=600)).raise_for_status()
        return time.perf_counter() - began

    files = {"file": ("manual.pdf", _pdf(pages))}
    before, during = [await ask() for _ in range(110)][10:], []
    uploading = asyncio.create_task(upload())
    while not uploading.done() or len(during) < 2:
        during.append(await ask())
        await asyncio.sleep(0.05)
    first, *later = [await ask("onde fica o estacionamento de bicicletas?", FACT) for _ in range(51)]
    return [
        ["Uploading, reading and indexing", f"{1000 * await uploading:.0f}"],
        ["A turn before: median, p99", _spread(before)],
        ["A turn meanwhile: median, p99", _spread(during)],
        ["The first answer from it", f"{1000 * first:.0f}"],
        ["Later answers: median, p99", _spread(later)],
    ]


def _spread(seconds):
    p99 = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
    return f"{1000 * statistics.median(seconds):.1f}, {1000 * p99:.1f}"


def _pdf(pages):
    """Each page has a running header, a heading, paragraphs and its number."""
    words, objects = Words(30_000), ["<</Type/Catalog/Pages 2 0 R>>", ""]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for page in range(1, pages + 1):
        lines = [(810, 8, "Manual interno"), (770, 14, words(3).title()), (30, 8, str(page))]
        for n in range(LINES_A_PAGE):
            text = FACT if (page, n) == (pages, 0) else f"{words(WORDS_A_LINE).capitalize()}."
            lines.insert(-1, (745 - 13 * n - 10 * (n // 6), 10, text))
        stream = "".join(f"BT /F {size} Tf 50 {y} Td ({text}) Tj ET\n" for y, size, text in lines)
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources{font}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 595 842]/Count {pages}/Kids[{kids}]>>"
    parts = ["%PDF-1.4\n", *(f"{n} 0 obj\n{body}\nendobj\n" for n, body in zip(count(1), objects))]
    *starts, end = accumulate(map(len, parts))
    places = "".join(f"{start:010} 00000 n \n" for start in starts)
    index = f"xref\n0 {len(parts)}\n0000000000 65535 f \n{places}"
    return (
        f"{''.join(parts)}{index}trailer<</Size {len(parts)}/Root 1 0 R>>\nstartxref\n{end}\n%%EOF".encode()
    )
