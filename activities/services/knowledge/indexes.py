"""Each context's index, ready before anyone asks. The process that changes it builds it; others load it."""

import asyncio
import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from typing import TypeVar, cast

import structlog

from activities.adapters.knowledge.apart import run_apart
from activities.adapters.knowledge.index import Index, saved_index
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.knowledge import Edition, KnowledgeStore, Series
from activities.adapters.table.port import ConditionFailed
from activities.services.playbook.contexts import Contexts
from domain.errors import Unavailable
from domain.knowledge.sources import KeptDocument
from domain.playbook.model import Playbook

T = TypeVar("T")
Editions = Mapping[Series, Edition]

SOURCES = (Series.SENT, Series.UPLOADS)
# Up to this much is indexed in a few milliseconds, so it is worth no process and no room in the store.
SMALL_BYTES = 40_000

log = structlog.get_logger()


@dataclass(frozen=True)
class _Held:
    playbook: Playbook
    checksums: dict[Series, str]
    index: asyncio.Future[Index]
    # What to answer from meanwhile, when only the playbook has changed and its files are large.
    earlier: Index | None = None


@dataclass
class Indexes:
    contexts: Contexts
    playbooks: Playbooks
    store: KnowledgeStore

    def __post_init__(self) -> None:
        self._held: dict[str, _Held] = {}
        self._readings: dict[tuple[str, object], tuple[dict[Series, str], object]] = {}

    async def prepare(self) -> None:
        """Every context's, when a worker starts and when playbooks are reloaded."""
        try:
            playbooks = await self.contexts.all_playbooks()
            editions = await self.store.current([playbook.id for playbook in playbooks], *SOURCES)
            for playbook in playbooks:
                await self.of(playbook, editions[playbook.id])
        except Unavailable as error:
            log.warning("indexes_not_prepared", cause=error.detail)

    async def of(self, playbook: Playbook, editions: Editions) -> Index | None:
        """None if the context has no knowledge."""
        if not (editions or self.playbooks.documents(playbook.id)):
            return None
        held, checksums = self._held.get(playbook.id), _checksums(editions)
        if not held or (held.playbook, held.checksums) != (playbook, checksums) or _has_failed(held.index):
            is_large = _size(self.playbooks.documents(playbook.id)) > SMALL_BYTES
            earlier = _usable(held) if held and held.checksums == checksums and is_large else None
            task = asyncio.create_task(self._obtain(playbook, editions))
            held = self._held[playbook.id] = _Held(playbook, checksums, task, earlier)
        # Shielded, so that a turn that gives up waiting leaves the work to its next try and to other turns.
        return _usable(held) or await asyncio.shield(held.index)

    async def publish(self, playbook: Playbook, editions: Editions, series: Series, content: bytes) -> None:
        """Make this the next edition, once it is indexed. Raises `ConditionFailed` if another came first."""
        checksum = await asyncio.to_thread(checksum_of, content)
        checksums = _checksums(editions) | {series: checksum}
        others = {
            each: await self.content(playbook.id, editions, each) for each in SOURCES if each is not series
        }
        index = asyncio.get_running_loop().create_future()
        index.set_result(await self._build(playbook, checksums, others | {series: content}))
        await self.store.replace(playbook.id, series, editions.get(series), content, checksum)
        self._held[playbook.id] = _Held(playbook, checksums, index)

    async def content(self, context: str, editions: Editions, series: Series) -> bytes:
        """As JSON."""
        if series not in editions:
            return b"{}"
        if (content := await self.store.content(context, series, editions[series])) is None:
            raise Replaced("knowledge_replaced", "The knowledge was replaced while it was being read.")
        return content

    async def read(self, context: str, series: Series, reading: Callable[[bytes], T]) -> T:
        """What `reading` makes of the current edition. It is kept until the next."""
        editions = (await self.store.current([context], series))[context]
        key, checksums = (context, reading), _checksums(editions)
        if key not in self._readings or self._readings[key][0] != checksums:
            content = await self.content(context, editions, series)
            self._readings[key] = checksums, await asyncio.to_thread(reading, content)
        return cast(T, self._readings[key][1])

    async def _obtain(self, playbook: Playbook, editions: Editions) -> Index:
        stored, checksums = await self._stored(playbook.id), _checksums(editions)
        is_current = stored and stored.checksum == await self._fingerprint(playbook, checksums)
        if stored and is_current and (saved := await self.store.content(playbook.id, Series.INDEX, stored)):
            return await asyncio.to_thread(Index, saved, playbook.language, playbook.synonyms)
        contents = {series: await self.content(playbook.id, editions, series) for series in SOURCES}
        return await self._build(playbook, checksums, contents)

    async def _build(
        self, playbook: Playbook, checksums: dict[Series, str], contents: dict[Series, bytes]
    ) -> Index:
        files = self.playbooks.documents(playbook.id)
        is_large = _size(files) + sum(map(len, contents.values())) > SMALL_BYTES
        saved = await asyncio.to_thread(_save, playbook, files, contents, apart=is_large)
        # An index that is left would go on holding the text of documents that were removed.
        if (stored := await self._stored(playbook.id)) or is_large:
            with suppress(ConditionFailed):
                fingerprint = await self._fingerprint(playbook, checksums)
                await self.store.replace(playbook.id, Series.INDEX, stored, saved, fingerprint)
        return await asyncio.to_thread(Index, saved, playbook.language, playbook.synonyms)

    async def _stored(self, context: str) -> Edition | None:
        return (await self.store.current([context], Series.INDEX))[context].get(Series.INDEX)

    async def _fingerprint(self, playbook: Playbook, checksums: dict[Series, str]) -> str:
        """Of all that an index is made from. Another release may read words otherwise."""
        settings = json.dumps([_release(), playbook.language, playbook.synonyms, sorted(checksums.items())])
        texts = [settings, *(file.content for file in self.playbooks.documents(playbook.id))]
        return await asyncio.to_thread(lambda: checksum_of("\n".join(texts).encode()))


class Replaced(Unavailable):
    """An edition gave way to the next while it was being read."""


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


_release = cache(partial(version, "prosa"))


def _checksums(editions: Editions) -> dict[Series, str]:
    return {series: edition.checksum for series, edition in editions.items()}


def _size(files: list[KeptDocument]) -> int:
    return sum(len(file.content) for file in files)


def _has_failed(index: asyncio.Future[Index]) -> bool:
    return index.done() and (index.cancelled() or index.exception() is not None)


def _usable(held: _Held) -> Index | None:
    return held.index.result() if held.index.done() and not _has_failed(held.index) else held.earlier


def _save(
    playbook: Playbook, files: list[KeptDocument], contents: dict[Series, bytes], *, apart: bool
) -> bytes:
    work = partial(
        saved_index,
        files,
        contents[Series.SENT],
        contents[Series.UPLOADS],
        playbook.language,
        playbook.synonyms,
    )
    return run_apart(None, work) if apart else work()
