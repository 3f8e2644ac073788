"""The pages of every operator: the inbox, a conversation, the overview and their own account."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Response
from temporalio.client import Client

from activities.config import Config
from activities.services.reports.overview import Overviews
from activities.services.team.inbox import Inboxes, Tab
from activities.services.team.sessions import SessionReader
from domain.team.notifications import labelled_fields
from starters.console import diagram
from starters.console.frame import Framed, page_router
from starters.console.timeline import happenings, timeline
from starters.http.conversation.talking import MAX_MESSAGE
from starters.http.injection import Uses, services_of
from starters.http.reports import Chosen, Days
from starters.http.team.files import SHOWN_TYPES

ROWS = 40
MOST_ROWS = 1000
MESSAGES = 100

router = page_router()


async def _listing(
    frame: Framed,
    view: Tab = "waiting",
    id_context: str = "",
    q: Annotated[str, Query(max_length=200)] = "",
    rows: Annotated[int, Query(ge=1, le=MOST_ROWS)] = ROWS,
) -> dict[str, Any]:
    context, q = id_context or None, q.strip()
    found = frame.inbox.search(q, context, rows) if q else frame.inbox.listing(view, context, rows)
    entries, has_more = await found
    more_rows = min(2 * rows, MOST_ROWS) if has_more and rows < MOST_ROWS else None
    return {"view": view, "context": context, "q": q, "entries": entries, "more_rows": more_rows}


Listing = Annotated[dict[str, Any], Depends(_listing)]


@router.get("")
async def show_inbox(frame: Framed, listing: Listing) -> Response:
    return await frame.show("inbox.html", details=None, **listing)


@router.get("/sessions/{id}")
async def show_conversation(
    id: str, frame: Framed, listing: Listing, messages: Annotated[int, Query(ge=1)] = MESSAGES
) -> Response:
    services = services_of(frame.request)
    session = await services[SessionReader].get(frame.inbox.operator, id)
    details = await services[Inboxes].details_of(session, messages)
    ui, workflow = services[Config].temporal_ui_url.rstrip("/"), quote(str(session.conversation), safe="")
    return await frame.show(
        "inbox.html",
        details=details,
        story=timeline(details),
        happenings=happenings(details),
        fields=labelled_fields(details.playbook, session),
        more_messages=messages + MESSAGES,
        shown_types=SHOWN_TYPES,
        longest_text=MAX_MESSAGE,
        workflow_url=ui and f"{ui}/namespaces/{services[Client].namespace}/workflows/{workflow}",
        **listing,
    )


@router.get("/overview")
async def show_overview(
    frame: Framed, playbooks: Chosen, overviews: Uses[Overviews], id_context: str = "", days: Days = 7
) -> Response:
    figures = await overviews.overview_of(playbooks, days)
    return await frame.show("overview.html", overview=figures, context=id_context, days=days, diagram=diagram)


@router.get("/account")
async def show_account(frame: Framed) -> Response:
    return await frame.show("account.html")
