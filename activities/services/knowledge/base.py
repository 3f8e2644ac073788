"""A context's knowledge: replacing what was sent for it, and answering from all that it has."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from activities.adapters.store.knowledge import KnowledgeStore, Series
from activities.adapters.table.port import ConditionFailed
from activities.services.knowledge.indexes import SOURCES, Indexes, Replaced, checksum_of
from activities.services.playbook.contexts import Contexts
from domain.access.users import Context
from domain.knowledge.passages import TableDescription
from domain.knowledge.results import SearchResult
from domain.knowledge.sources import Knowledge
from domain.playbook.model import Playbook


@dataclass
class KnowledgeBase:
    contexts: Contexts
    indexes: Indexes
    knowledge_store: KnowledgeStore

    async def replace(self, context: Context, knowledge: Knowledge) -> bool:
        """Whether it changed. The write that changes it also archives the context's history."""
        await self.contexts.register([context])
        playbook = await self.contexts.playbook_for(context.id) or context.as_playbook()
        content = await asyncio.to_thread(knowledge.canonical)
        checksum = await asyncio.to_thread(checksum_of, content)
        while True:
            editions = (await self.knowledge_store.current([context.id], *SOURCES))[context.id]
            old = editions.get(Series.SENT)
            if old.checksum == checksum if old else not (knowledge.documents or knowledge.tables):
                return False
            with suppress(ConditionFailed, Replaced):
                await self.indexes.publish(playbook, editions, Series.SENT, content)
                return True

    async def search(self, playbook: Playbook, contexts: list[str], question: str) -> SearchResult:
        """What the surest of the contexts has. All of it is of one context, so that an answer can name it."""
        usable = await self.usable_from(playbook, contexts)
        editions = await self.knowledge_store.current([each.id for each in usable], *SOURCES)
        best = SearchResult()
        for each in usable:
            index = await self.indexes.of(each, editions[each.id])
            if index and (result := index.search(question)).standing > best.standing:
                best = result if each is playbook else result.drawn_from(each.id, each.name)
        return best

    async def tables(self, context: str) -> list[TableDescription]:
        """The descriptions that were last sent."""
        return await self.indexes.read(context, Series.SENT, _tables_in)

    async def usable_from(self, playbook: Playbook, contexts: list[str]) -> list[Playbook]:
        """The playbook itself and, if it is private, the other private ones among `contexts`."""
        ids = [id for id in contexts if id != playbook.id] if playbook.is_private else []
        others = [await self.contexts.playbook_for(id) for id in ids]
        return [playbook, *(other for other in others if other and other.is_private)]


def _tables_in(sent: bytes) -> list[TableDescription]:
    return Knowledge.model_validate_json(sent).tables
