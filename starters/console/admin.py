"""The pages of admins: users and their pairings, contexts, operators, and what went wrong."""

from typing import Annotated

from fastapi import Depends, Query, Response

from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.alerts import Alerts
from activities.services.crm.events import CrmEvents
from activities.services.team.accounts import Accounts
from starters.console.frame import Framed, page_router
from starters.http.auth import admin_only
from starters.http.crm import list_undelivered
from starters.http.injection import Uses
from starters.http.paging import Cursor

ROWS = 50

router = page_router("/admin", dependencies=[Depends(admin_only)])


@router.get("/users")
async def show_users(
    frame: Framed,
    directory: Uses[Directory],
    q: Annotated[str, Query(max_length=256)] = "",
    cursor: Cursor = None,
) -> Response:
    if q:
        user = await directory.find_user(q)
        users, next = [user] if user else [], None
    else:
        users, next = await directory.list_users(ROWS, cursor)
    return await frame.show("admin/users.html", users=users, next=next, cursor=cursor, q=q)


@router.get("/contexts")
async def show_contexts(frame: Framed) -> Response:
    return await frame.show("admin/contexts.html")


@router.get("/operators")
async def show_operators(frame: Framed, accounts: Uses[Accounts]) -> Response:
    return await frame.show("admin/operators.html", accounts=await accounts.all_operators())


@router.get("/deliveries")
async def show_deliveries(
    frame: Framed, config: Uses[Config], events: Uses[CrmEvents], cursor: Cursor = None
) -> Response:
    page = await list_undelivered(frame.inbox.operator, events, cursor, ROWS)
    has_crm = bool(config.events_url)
    return await frame.show(
        "admin/deliveries.html", deliveries=page.items, next=page.next, cursor=cursor, has_crm=has_crm
    )


@router.get("/alerts")
async def show_alerts(frame: Framed, alerts: Uses[Alerts], cursor: Cursor = None) -> Response:
    parked, next = await alerts.parked(ROWS, cursor)
    return await frame.show("admin/alerts.html", parked=parked, next=next, cursor=cursor)
