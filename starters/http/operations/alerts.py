"""What went wrong, for admins."""

from typing import Annotated

from fastapi import APIRouter, Path

from activities.services.alerts import Alerts
from domain.alerts import Alert
from domain.conversation.payloads import Parked
from starters.http.auth import Admin
from starters.http.injection import Uses
from starters.http.paging import Cursor, Limit, Page

router = APIRouter(prefix="/api/admin", tags=["Administration"])


@router.get("/alerts")
async def list_alerts(_: Admin, alerts: Uses[Alerts]) -> Page[Alert]:
    """The latest trouble of each kind, newest first."""
    return Page(items=await alerts.recent())


@router.delete("/alerts/{kind}", status_code=204)
async def dismiss_alert(kind: Annotated[str, Path(max_length=200)], _: Admin, alerts: Uses[Alerts]) -> None:
    """It comes back if the trouble does."""
    await alerts.dismiss(kind)


@router.get("/parked")
async def list_parked(
    _: Admin, alerts: Uses[Alerts], cursor: Cursor = None, limit: Limit = 100
) -> Page[Parked]:
    """Input that could not be handled, and was kept."""
    items, next = await alerts.parked(limit, cursor)
    return Page(items=items, next=next)
