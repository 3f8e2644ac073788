"""The routes of knowledge."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, field_validator

from activities.services.knowledge.base import Knowledge, KnowledgeBase
from domain.access.users import Context
from domain.errors import Invalid
from domain.playbook.model import Slug
from starters.http.auth import Admin
from starters.http.injection import Uses

router = APIRouter(tags=["Knowledge"])


class Documents(Knowledge, coerce_numbers_to_str=True):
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


@router.post("/receive_documents_db")
async def receive_documents(_: Admin, knowledge: Uses[KnowledgeBase], body: Documents) -> Received:
    """Replace a context's knowledge. If that changes it, the context's history is archived."""
    if not body.model_fields_set & {"documents", "tables"}:
        raise Invalid("no_knowledge", 'Give `documents` or `tables`. To remove all, send "documents": [].')
    return Received(changed=await knowledge.replace(Context(id=body.id_context), body))
