"""The pages where operators work: the inbox, a conversation, the teams and their own account."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Response
from temporalio.client import Client

from activities.config import Config
from activities.services.outreach.opt_outs import OptOuts
from activities.services.team.availability import Availabilities
from activities.services.team.inbox import Tab
from activities.services.team.sessions import SessionReader
from activities.services.team.threads import Threads
from domain.team.customer import fields_in
from domain.team.filters import SessionFilter
from starters.console.frame import Framed, page_router
from starters.console.timeline import happenings, timeline
from starters.http.conversation.talking import MAX_MESSAGE
from starters.http.downloads import SHOWN_TYPES
from starters.http.injection import Uses, services_of

ROWS = 40
MOST_ROWS = 1000
MESSAGES = 100

router = page_router()

Short = Annotated[str, Query(max_length=200)]


async def _filter(
    id_context: Short = "", team: Short = "", topic: Short = "", label: Short = "", unconfirmed: bool = False
) -> SessionFilter:
    return SessionFilter(context=id_context, team=team, topic=topic, label=label, unconfirmed=unconfirmed)


async def _listing(
    frame: Framed,
    filter: Annotated[SessionFilter, Depends(_filter)],
    reader: Uses[SessionReader],
    availabilities: Uses[Availabilities],
    view: Tab = "waiting",
    q: Short = "",
    rows: Annotated[int, Query(ge=1, le=MOST_ROWS)] = ROWS,
) -> dict[str, Any]:
    inbox, q = frame.inbox, q.strip()
    entries, has_more = await (inbox.search(q, filter, rows) if q else inbox.listing(view, filter, rows))
    chosen = [playbook for playbook in inbox.playbooks.values() if filter.context in ("", playbook.id)]
    return {
        "view": view,
        "filter": filter,
        "q": q,
        "entries": entries,
        "more_rows": min(2 * rows, MOST_ROWS) if has_more and rows < MOST_ROWS else None,
        "teams": {id: team.title for playbook in chosen for id, team in playbook.teams.items()},
        "topics": {topic.id: topic.title for playbook in chosen for topic in playbook.topics},
        "labels": {label: label for label in await reader.labels(inbox.operator, filter.context or None)},
        "presence": await availabilities.of(inbox.operator) if frame.has_teams else None,
    }


Listing = Annotated[dict[str, Any], Depends(_listing)]


@router.get("")
async def show_inbox(frame: Framed, listing: Listing) -> Response:
    return await frame.show("inbox.html", details=None, **listing)


@router.get("/sessions/{id}")
async def show_conversation(
    id: str, frame: Framed, listing: Listing, messages: Annotated[int, Query(ge=1)] = MESSAGES
) -> Response:
    services, me = services_of(frame.request), frame.inbox.operator
    session = await services[SessionReader].get(me, id)
    details = await services[Threads].details_of(me, session, messages)
    ui, workflow = services[Config].temporal_ui_url.rstrip("/"), quote(str(session.conversation), safe="")
    return await frame.show(
        "inbox.html",
        details=details,
        stories=[(chapter, timeline(chapter)) for chapter in details.thread],
        quoted={each.key: each.text for chapter in details.thread for each in chapter.messages if each.key},
        correctable=[each for each in fields_in(details.playbook, session).values() if each.type != "file"],
        happenings=happenings(session, details.audit),
        available=await services[Availabilities].everyone() if frame.has_teams else {},
        opt_out=await services[OptOuts].of(session.conversation.context, session.sender),
        more_messages=messages + MESSAGES,
        shown_types=SHOWN_TYPES,
        longest_text=MAX_MESSAGE,
        workflow_url=ui and f"{ui}/namespaces/{services[Client].namespace}/workflows/{workflow}",
        **listing,
    )


@router.get("/teams")
async def show_teams(frame: Framed, availabilities: Uses[Availabilities]) -> Response:
    me = frame.inbox.operator
    return await frame.show(
        "team/teams.html", teams=await availabilities.teams(me), presence=await availabilities.of(me)
    )


@router.get("/account")
async def show_account(frame: Framed) -> Response:
    return await frame.show("account.html")
