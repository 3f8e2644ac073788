"""The routes by which the business speaks first, and those of opt-outs."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import AwareDatetime, BaseModel, Field

from activities.services.outreach.opt_outs import OptOuts
from activities.services.outreach.scheduling import Scheduler
from activities.services.outreach.sheet_sending import RowResult, SheetSending
from activities.services.outreach.starting import Starting
from domain.fields import FieldValue
from domain.outreach.message import Acceptance, OptOut, Outreach, OutreachStatus, Source
from domain.outreach.request import OutreachRequest, StartRequest
from domain.outreach.sheet_rows import SheetRow
from starters.http.auth import Admin, Person
from starters.http.injection import Uses
from starters.http.paging import Cursor, Limit, Page

router = APIRouter(prefix="/api", tags=["Outreach"])

Filter = Annotated[str | None, Query(max_length=256)]


class OutreachView(BaseModel):
    id: str
    status: OutreachStatus
    session_id: str | None
    error: str | None
    id_context: str
    phone: str | None
    account: str | None = Field(serialization_alias="from")
    message_id: str | None
    text: str | None
    template: str | None
    params: dict[str, str]
    topic: str | None
    fields: dict[str, FieldValue]
    key: str | None
    source: Source
    created_at: AwareDatetime
    send_at: AwareDatetime
    expires_at: AwareDatetime

    @classmethod
    def of(cls, it: Outreach) -> Self:
        return cls.model_validate(
            vars(it) | {"id_context": it.context, "phone": it.to.phone, "account": it.to.account}
        )


class Started(BaseModel):
    session_id: str


class SheetPart(BaseModel):
    rows: list[SheetRow] = Field(max_length=500)
    dry_run: bool = False


@router.post("/outreach", status_code=201)
async def schedule(_: Admin, scheduler: Uses[Scheduler], request: OutreachRequest) -> Acceptance:
    """Write to someone, now or later. With a `topic`, their reply answers its first open question."""
    return await scheduler.schedule(request)


@router.get("/outreach")
async def list_outreach(
    _: Admin,
    scheduler: Uses[Scheduler],
    status: OutreachStatus | None = None,
    id_context: Filter = None,
    phone: Filter = None,
    cursor: Cursor = None,
    limit: Limit = 100,
) -> Page[OutreachView]:
    """The latest first, or with `status=scheduled` the soonest. One phone's come whole, in order of time."""
    if phone:
        found, next = await scheduler.to_phone(phone, status, id_context), None
    else:
        found, next = await scheduler.page(status, id_context, limit=limit, cursor=cursor)
    return Page(items=list(map(OutreachView.of, found)), next=next)


@router.post("/outreach/start", status_code=201)
async def start(operator: Person, starting: Uses[Starting], request: StartRequest) -> Started:
    """Start a conversation as an operator, and own it."""
    return Started(session_id=await starting.start(operator, request))


@router.post("/outreach/sheet")
async def schedule_rows(_: Admin, sending: Uses[SheetSending], part: SheetPart) -> Page[RowResult]:
    """Schedule rows of a spreadsheet, as `prosa outreach send` does."""
    return Page(items=await sending.take(part.rows, dry_run=part.dry_run))


@router.get("/outreach/{id}")
async def show(_: Admin, scheduler: Uses[Scheduler], id: str) -> OutreachView:
    return OutreachView.of(await scheduler.get(id))


@router.delete("/outreach/{id}")
async def cancel(_: Admin, scheduler: Uses[Scheduler], id: str) -> OutreachView:
    """After a 200 it is never sent. One that has gone is a 409."""
    return OutreachView.of(await scheduler.cancel(id))


@router.get("/opt_outs/{id_context}/{phone}")
async def show_opt_out(_: Admin, opt_outs: Uses[OptOuts], id_context: str, phone: str) -> OptOut:
    """404 unless this phone has opted out."""
    return await opt_outs.get(id_context, phone)


@router.put("/opt_outs/{id_context}/{phone}")
async def record_opt_out(_: Admin, opt_outs: Uses[OptOuts], id_context: str, phone: str) -> OptOut:
    return await opt_outs.record(id_context, phone)


@router.delete("/opt_outs/{id_context}/{phone}", status_code=204)
async def lift_opt_out(_: Admin, opt_outs: Uses[OptOuts], id_context: str, phone: str) -> None:
    await opt_outs.lift(id_context, phone)
