"""The documents and entries that admins add to a context. No change here archives any history."""

import asyncio
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PureWindowsPath

from activities.adapters.knowledge.documents import DocumentContent, check_kind_and_size, read_documents
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.knowledge import KnowledgeStore, Series
from activities.adapters.table.port import ConditionFailed
from activities.services.knowledge.indexes import SOURCES, Indexes, Replaced
from domain.errors import NotFound, TooLarge
from domain.knowledge.refusals import MAX_UPLOADED_CHARACTERS
from domain.knowledge.sources import (
    KeptDocument,
    Knowledge,
    ListedDocument,
    UploadedSources,
    entry,
    upload_id,
)
from domain.playbook.model import Playbook

# Of the documents that a program sent, so many are listed.
MOST_SENT_LISTED = 200


@dataclass
class Documents:
    indexes: Indexes
    playbooks: Playbooks
    store: KnowledgeStore

    def __post_init__(self) -> None:
        # Changes that raced would each index everything, and all but one would do it again.
        self._changing: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reading = asyncio.Semaphore(2)

    async def listed(self, playbook: Playbook) -> list[ListedDocument]:
        files = [file.listed() for file in self.playbooks.documents(playbook.id)]
        uploads = await self.indexes.read(playbook.id, Series.UPLOADS, _uploads_in)
        return [*files, *uploads, *await self.indexes.read(playbook.id, Series.SENT, _sent_in)]

    async def answered(self, context: str) -> set[str | None]:
        """The `entry_id` of each question that has an entry."""
        uploads = await self.indexes.read(context, Series.UPLOADS, _uploads_in)
        return {each.id for each in uploads if each.origin == "entry"}

    async def upload(self, playbook: Playbook, name: str, data: bytes, title: str, by: str) -> ListedDocument:
        # Some browsers send the whole path, and macOS spells accents apart.
        name = unicodedata.normalize("NFC", PureWindowsPath(name).name)[-200:]
        check_kind_and_size(name, len(data))
        async with self._reading:
            file = DocumentContent(name, data, " ".join(title.split()))
            [document] = await asyncio.to_thread(read_documents, [file], playbook.language, "upload")
        return await self._add(playbook, document.model_copy(update={"id": upload_id(name)}), by)

    async def add_entry(self, playbook: Playbook, question: str, answer: str, by: str) -> ListedDocument:
        return await self._add(playbook, entry(question, answer), by)

    async def remove(self, playbook: Playbook, id: str) -> None:
        def without(documents: list[KeptDocument]) -> list[KeptDocument]:
            if all(document.id != id for document in documents):
                raise NotFound("unknown_document", "This context has no upload or entry with this id.")
            return [document for document in documents if document.id != id]

        await self._change(playbook, without)

    async def _add(self, playbook: Playbook, document: KeptDocument, by: str) -> ListedDocument:
        new = document.model_copy(update={"added_at": datetime.now(UTC), "added_by": by})

        def with_it(documents: list[KeptDocument]) -> list[KeptDocument]:
            documents = [*(old for old in documents if old.id != new.id), new]
            if sum(each.characters for each in documents) > MAX_UPLOADED_CHARACTERS:
                name, most = new.name or new.title, MAX_UPLOADED_CHARACTERS >> 20
                detail = f"With '{name}', the uploads would pass {most} million characters. Remove some."
                raise TooLarge("knowledge_too_large", detail, name=name)
            return documents

        await self._change(playbook, with_it)
        return new.listed()

    async def _change(
        self, playbook: Playbook, change: Callable[[list[KeptDocument]], list[KeptDocument]]
    ) -> None:
        def changed(content: bytes) -> bytes:
            uploads = UploadedSources.model_validate_json(content)
            uploads.documents = change(uploads.documents)
            return uploads.model_dump_json().encode()

        async with self._changing[playbook.id]:
            while True:
                editions = (await self.store.current([playbook.id], *SOURCES))[playbook.id]
                with suppress(ConditionFailed, Replaced):
                    old = await self.indexes.content(playbook.id, editions, Series.UPLOADS)
                    new = await asyncio.to_thread(changed, old)
                    return await self.indexes.publish(playbook, editions, Series.UPLOADS, new)


def _uploads_in(content: bytes) -> list[ListedDocument]:
    return [document.listed() for document in UploadedSources.model_validate_json(content).documents]


def _sent_in(content: bytes) -> list[ListedDocument]:
    sent = Knowledge.model_validate_json(content).documents[:MOST_SENT_LISTED]
    return [ListedDocument(origin="api", title=each.title, characters=len(each.text)) for each in sent]
