"""The routes of knowledge."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel, Field, field_validator

from activities.services.knowledge.base import KnowledgeBase
from activities.services.knowledge.documents import Documents
from activities.services.playbook.contexts import Contexts
from domain.access.users import Context
from domain.errors import Invalid, NotFound
from domain.knowledge.blocks import MAX_HEADING
from domain.knowledge.passages import MAX_PASSAGE
from domain.knowledge.refusals import MAX_FILE_BYTES
from domain.knowledge.results import SearchResult
from domain.knowledge.sources import Knowledge, ListedDocument
from domain.playbook.model import Playbook
from domain.playbook.validation import Slug
from starters.http.auth import Admin
from starters.http.injection import Uses

router = APIRouter(tags=["Knowledge"])


class SentKnowledge(Knowledge, coerce_numbers_to_str=True):
    id_context: Slug

    @field_validator("tables", mode="before")
    @classmethod
    def _without_nulls(cls, tables: Any) -> Any:
        """A database's catalogue gives null for what nobody has described."""
        if not isinstance(tables, list):
            return tables
        tables = [_given(table) for table in tables]
        for table in tables:
            if isinstance(table, dict) and isinstance(table.get("columns"), list):
                table["columns"] = [_given(column) for column in table["columns"]]
        return tables


def _given(entry: Any) -> Any:
    return {k: v for k, v in entry.items() if v is not None} if isinstance(entry, dict) else entry


class Received(BaseModel):
    changed: bool


class NewEntry(BaseModel, str_strip_whitespace=True):
    question: str = Field(min_length=1, max_length=MAX_HEADING)
    answer: str = Field(min_length=1, max_length=MAX_PASSAGE)


class TriedQuestion(BaseModel):
    question: str = Field(min_length=1, max_length=4096)


class DocumentList(BaseModel):
    documents: list[ListedDocument]


async def _playbook(_: Admin, contexts: Uses[Contexts], id_context: str) -> Playbook:
    if not (playbook := await contexts.playbook_for(id_context)):
        raise NotFound("unknown_context", "There is no such context.")
    return playbook


Named = Annotated[Playbook, Depends(_playbook)]


@router.post("/receive_documents_db")
async def receive_documents(_: Admin, knowledge: Uses[KnowledgeBase], body: SentKnowledge) -> Received:
    """Replace a context's knowledge. If that changes it, the context's history is archived."""
    if not body.model_fields_set & {"documents", "tables"}:
        raise Invalid("no_knowledge", 'Give `documents` or `tables`. To remove all, send "documents": [].')
    return Received(changed=await knowledge.replace(Context(id=body.id_context), body))


@router.get("/api/knowledge/{id_context}")
async def list_documents(playbook: Named, documents: Uses[Documents]) -> DocumentList:
    """The playbook's files, uploads and entries, and the first 200 that `/receive_documents_db` was sent."""
    return DocumentList(documents=await documents.listed(playbook))


@router.post("/api/knowledge/{id_context}/documents", status_code=201)
async def upload_document(
    admin: Admin,
    playbook: Named,
    documents: Uses[Documents],
    file: UploadFile,
    title: Annotated[str, Form(max_length=MAX_HEADING, description="In place of the document's own")] = "",
) -> ListedDocument:
    """It takes the place of an upload of the same name, and is in use once this answers."""
    data = await file.read(MAX_FILE_BYTES + 1)
    return await documents.upload(playbook, file.filename or "", data, title, admin.name)


@router.delete("/api/knowledge/{id_context}/documents/{id}", status_code=204)
async def remove_document(playbook: Named, documents: Uses[Documents], id: str) -> None:
    """An upload or an entry."""
    await documents.remove(playbook, id)


@router.post("/api/knowledge/{id_context}/entries", status_code=201)
async def add_entry(
    admin: Admin, playbook: Named, documents: Uses[Documents], body: NewEntry
) -> ListedDocument:
    """It takes the place of an entry for the same question."""
    return await documents.add_entry(playbook, body.question, body.answer, admin.name)


@router.post("/api/knowledge/{id_context}/search")
async def try_question(playbook: Named, knowledge: Uses[KnowledgeBase], body: TriedQuestion) -> SearchResult:
    """What this context's knowledge has for a question. Nothing is recorded, and no model is asked."""
    return await knowledge.search(playbook, [], body.question)
