"""Events that the CRM has not taken."""

from datetime import datetime
from typing import Literal, Self

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from activities.services.crm.events import CrmEvents
from domain.crm.events import QueuedEvent
from starters.http.auth import Admin
from starters.http.injection import Uses
from starters.http.paging import Cursor, Limit, Page

router = APIRouter(prefix="/api/admin/events", tags=["Administration"])


class UndeliveredView(BaseModel):
    id: str
    type: str
    id_context: str
    session_id: str | None
    sequence: int | None
    customer: str | None = Field(description="Their name and address, as far as the event tells")
    at: datetime
    status: Literal["retrying", "failed"] = Field(description="A `failed` one waits to be sent again")
    attempts: int
    error: str | None
    attempted_at: datetime | None

    @classmethod
    def of(cls, queued: QueuedEvent) -> Self:
        derived = {"at": queued.event.timestamp, "customer": queued.customer}
        return cls.model_validate(vars(queued) | vars(queued.event) | derived)


class Resent(BaseModel):
    count: int


@router.get("")
async def list_undelivered(
    _: Admin, crm_events: Uses[CrmEvents], cursor: Cursor = None, limit: Limit = 100
) -> Page[UndeliveredView]:
    """Events whose last attempt failed, newest first."""
    events, next = await crm_events.undelivered(limit, cursor)
    return Page(items=list(map(UndeliveredView.of, events)), next=next)


@router.post("/resend", status_code=202)
async def resend_all(_: Admin, crm_events: Uses[CrmEvents]) -> Resent:
    """Send every listed event again, each conversation's in order."""
    return Resent(count=await crm_events.resend_all())


@router.post("/{id}/resend", status_code=202, response_class=Response)
async def resend(id: str, _: Admin, crm_events: Uses[CrmEvents]) -> None:
    """Send it again with the same id and body, after the earlier ones of its conversation that are listed."""
    await crm_events.resend(id)


@router.delete("/{id}", status_code=204)
async def discard(id: str, _: Admin, crm_events: Uses[CrmEvents]) -> None:
    """Give it up for good."""
    await crm_events.discard(id)
