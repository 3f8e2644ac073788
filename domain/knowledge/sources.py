"""Where a context's knowledge comes from: its playbook's files, admins, and programs."""

import hashlib
import re
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, Field

from domain.knowledge.blocks import Block, ParsedDocument
from domain.knowledge.passages import Document, TableDescription
from domain.languages import fold
from domain.records import Record

MAX_ENTRIES = 50_000


class ListedDocument(BaseModel):
    id: str | None = Field(default=None, description="Only an upload or an entry has one, to be removed by")
    origin: Literal["playbook", "upload", "entry", "api"]
    title: str = Field(description="What customers see. Empty if the document has none")
    name: str = Field(default="", description="Its file's name")
    pages: int | None = None
    characters: int
    added_at: AwareDatetime | None = None
    added_by: str | None = None


class KeptDocument(Record, ListedDocument):
    """A document that has been read. Its blocks stay one string, which costs nothing to pass around."""

    content: str

    @classmethod
    def of(cls, document: ParsedDocument, origin: Literal["playbook", "upload", "entry"]) -> Self:
        about = document.model_dump(include={"title", "name", "pages"})
        return cls(**about, origin=origin, characters=document.characters, content=document.model_dump_json())

    def parsed(self) -> ParsedDocument:
        return ParsedDocument.model_validate_json(self.content)

    def listed(self) -> ListedDocument:
        return ListedDocument(**{name: getattr(self, name) for name in ListedDocument.model_fields})


class UploadedSources(Record):
    """What admins have added to a context."""

    documents: list[KeptDocument] = Field(default=[])


class Knowledge(BaseModel):
    """What a program has sent for a context."""

    documents: list[Document] = Field(default=[], max_length=MAX_ENTRIES)
    tables: list[TableDescription] = Field(default=[], max_length=MAX_ENTRIES)

    def canonical(self) -> bytes:
        """The same entries in another order are the same knowledge."""
        ordered = Knowledge(
            documents=sorted(self.documents, key=lambda document: (document.title, document.text)),
            tables=sorted(self.tables, key=TableDescription.model_dump_json),
        )
        return ordered.model_dump_json().encode()


def entry(question: str, answer: str) -> KeptDocument:
    question = " ".join(question.split())
    document = ParsedDocument(blocks=(Block(text=question, level=1), Block(text=answer)))
    return KeptDocument.of(document, "entry").model_copy(update={"id": entry_id(question), "title": question})


def entry_id(question: str) -> str:
    """The same for a question in any case, accents and punctuation."""
    return _id("entry", " ".join(re.findall(r"\w+", fold(question))) or question)


def upload_id(name: str) -> str:
    """A file takes the place of an earlier one of its name."""
    return _id("upload", name.casefold())


def _id(kind: str, key: str) -> str:
    return hashlib.sha256(f"{kind}:{key}".encode(errors="replace")).hexdigest()[:16]
