"""The pages of admins: people and tokens, contexts, what is scheduled, and what went wrong."""

from typing import Annotated

from fastapi import Depends, Query, Response

from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.alerts import Alerts
from activities.services.crm.events import CrmEvents
from activities.services.knowledge.base import KnowledgeBase
from activities.services.knowledge.documents import Documents
from activities.services.outreach.opt_outs import OptOuts
from activities.services.outreach.scheduling import Scheduler
from activities.services.team.accounts import Accounts
from activities.services.team.talk_tokens import TalkTokens
from domain.addresses import canonical_phone
from domain.errors import NotFound
from domain.messages import Sender
from domain.outreach.message import OutreachStatus
from starters.console.frame import Framed, page_router
from starters.http.auth import admin_only
from starters.http.crm import list_undelivered
from starters.http.injection import Uses
from starters.http.paging import Cursor
from starters.http.reports import Chosen

ROWS = 50

router = page_router("/admin", dependencies=[Depends(admin_only)])


@router.get("/users")
async def show_users(
    frame: Framed,
    directory: Uses[Directory],
    q: Annotated[str, Query(max_length=256)] = "",
    cursor: Cursor = None,
) -> Response:
    users, next = (await directory.search(q, ROWS), None) if q else await directory.list_users(ROWS, cursor)
    return await frame.show("admin/users.html", users=users, next=next, cursor=cursor, q=q)


@router.get("/contexts")
async def show_contexts(frame: Framed) -> Response:
    return await frame.show("admin/contexts.html")


@router.get("/operators")
async def show_operators(frame: Framed, accounts: Uses[Accounts]) -> Response:
    return await frame.show("admin/operators.html", accounts=await accounts.all_operators())


@router.get("/knowledge")
async def show_knowledge(
    frame: Framed,
    playbooks: Chosen,
    documents: Uses[Documents],
    knowledge: Uses[KnowledgeBase],
    q: Annotated[str, Query(max_length=500)] = "",
) -> Response:
    playbook, q = next((each for each in playbooks if each.id not in frame.inbox.former), None), q.strip()
    if not playbook:
        raise NotFound("unknown_context", "There is no such context.")
    return await frame.show(
        "admin/knowledge.html",
        playbook=playbook,
        documents=await documents.listed(playbook),
        q=q,
        result=q and await knowledge.search(playbook, [], q),
    )


@router.get("/tokens")
async def show_tokens(frame: Framed, tokens: Uses[TalkTokens]) -> Response:
    return await frame.show("admin/tokens.html", tokens=await tokens.all())


@router.get("/outreach")
async def show_outreach(
    frame: Framed,
    config: Uses[Config],
    scheduler: Uses[Scheduler],
    opt_outs: Uses[OptOuts],
    status: OutreachStatus = OutreachStatus.SCHEDULED,
    id_context: str = "",
    phone: Annotated[str, Query(max_length=40)] = "",
    cursor: Cursor = None,
) -> Response:
    messages, next = await scheduler.page(
        status=status, context=id_context or None, limit=ROWS, cursor=cursor
    )
    chosen = [playbook for playbook in frame.current_playbooks if id_context in ("", playbook.id)]
    return await frame.show(
        "admin/outreach.html",
        messages=messages,
        next=next,
        cursor=cursor,
        status=status,
        context=id_context,
        phone=phone,
        opt_outs=[
            (playbook, await opt_outs.of(playbook.id, Sender(phone=number)))
            for playbook in chosen
            if (number := canonical_phone(phone, config.default_region))
        ],
    )


@router.get("/deliveries")
async def show_deliveries(
    frame: Framed, config: Uses[Config], events: Uses[CrmEvents], cursor: Cursor = None
) -> Response:
    page = await list_undelivered(frame.inbox.operator, events, cursor, ROWS)
    has_crm = bool(config.events_url) or any(playbook.events for playbook in frame.current_playbooks)
    return await frame.show(
        "admin/deliveries.html", deliveries=page.items, next=page.next, cursor=cursor, has_crm=has_crm
    )


@router.get("/alerts")
async def show_alerts(frame: Framed, alerts: Uses[Alerts], cursor: Cursor = None) -> Response:
    parked, next = await alerts.parked(ROWS, cursor)
    return await frame.show("admin/alerts.html", parked=parked, next=next, cursor=cursor)
