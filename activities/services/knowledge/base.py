"""A context's knowledge: replacing what was sent for it, and answering from that and the playbook's files."""

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, Field

from activities.adapters.knowledge.index import Index
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.knowledge import Edition, KnowledgeStore
from activities.adapters.table.port import ConditionFailed
from activities.services.playbook.contexts import Contexts
from domain.access.users import Context
from domain.errors import Unavailable
from domain.knowledge.passages import Document, TableDescription, passages
from domain.knowledge.results import SearchResult
from domain.playbook.model import Playbook

MAX_ENTRIES = 50_000


class Knowledge(BaseModel):
    documents: list[Document] = Field(default=[], max_length=MAX_ENTRIES)
    tables: list[TableDescription] = Field(default=[], max_length=MAX_ENTRIES)

    def canonical(self) -> bytes:
        """The same entries in another order are the same knowledge."""
        ordered = Knowledge(
            documents=sorted(self.documents, key=lambda document: (document.title, document.text)),
            tables=sorted(self.tables, key=TableDescription.model_dump_json),
        )
        return ordered.model_dump_json().encode()


@dataclass(frozen=True)
class _Indexing:
    # The edition's name, the playbook's files and its language.
    made_from: tuple[str | None, list[Document], str]
    task: asyncio.Task[Index]


@dataclass
class KnowledgeBase:
    contexts: Contexts
    knowledge_store: KnowledgeStore
    playbooks: Playbooks

    def __post_init__(self) -> None:
        self._indexings: dict[str, _Indexing] = {}

    async def replace(self, context: Context, knowledge: Knowledge) -> bool:
        """Whether it changed. The write that changes it also archives the context's history."""
        await self.contexts.register([context])
        store, content = self.knowledge_store, await asyncio.to_thread(knowledge.canonical)
        checksum = hashlib.sha256(content).hexdigest()
        while True:
            old = (await store.editions([context.id])).get(context.id)
            if old.checksum == checksum if old else not (knowledge.documents or knowledge.tables):
                return False
            with suppress(ConditionFailed):
                await store.replace(context.id, old, content, checksum)
                return True

    async def search(self, playbook: Playbook, contexts: list[str], question: str) -> SearchResult:
        """What the surest of the contexts has. All of it is of one context, so that an answer can name it."""
        usable = await self.usable_from(playbook, contexts)
        editions = await self.knowledge_store.editions([each.id for each in usable])
        best = SearchResult()
        for each in usable:
            if each.id not in editions and not self.playbooks.documents(each.id):
                continue
            # Shielded, so that a turn that gives up waiting leaves the work to its next try and to other
            # turns.
            index = await asyncio.shield(self._indexing(each, editions.get(each.id)))
            if (result := index.search(question)).standing > best.standing:
                best = result if each is playbook else result.drawn_from(each.id, each.name)
        return best

    async def usable_from(self, playbook: Playbook, contexts: list[str]) -> list[Playbook]:
        """The playbook itself and, if it is private, the other private ones among `contexts`."""
        ids = [id for id in contexts if id != playbook.id] if playbook.is_private else []
        others = [await self.contexts.playbook_for(id) for id in ids]
        return [playbook, *(other for other in others if other and other.is_private)]

    def _indexing(self, playbook: Playbook, edition: Edition | None) -> asyncio.Task[Index]:
        indexings, files = self._indexings, self.playbooks.documents(playbook.id)
        made_from = (edition.name if edition else None, files, playbook.language)
        known = indexings.get(playbook.id)
        if not known or known.made_from != made_from or (known.task.done() and known.task.exception()):
            task = asyncio.create_task(_build(self.knowledge_store, playbook, files, edition))
            known = indexings[playbook.id] = _Indexing(made_from, task)
        return known.task


async def _build(
    store: KnowledgeStore, playbook: Playbook, files: list[Document], edition: Edition | None
) -> Index:
    content = await store.content(playbook.id, edition) if edition else b"{}"
    if content is None:
        raise Unavailable("knowledge_replaced", "The knowledge was replaced while it was being read.")

    def build() -> Index:
        sent = Knowledge.model_validate_json(content)
        return Index(passages([*files, *sent.documents], sent.tables), playbook.language, playbook.synonyms)

    return await asyncio.to_thread(build)
