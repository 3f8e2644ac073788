"""The overview and the export of leads, over the contexts that the caller may see."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from fastapi.responses import StreamingResponse

from activities.services.reports.leads import Leads
from activities.services.reports.overview import Overview, Overviews, first_day
from activities.services.team.sessions import SessionReader
from domain.errors import NotFound
from domain.playbook.model import Playbook
from starters.http.auth import Reader
from starters.http.injection import Uses

router = APIRouter(prefix="/api", tags=["Reports"])

Days = Annotated[int, Query(ge=1, le=366, description="Today and the days before it, in UTC")]


async def _chosen(caller: Reader, sessions: Uses[SessionReader], id_context: str = "") -> list[Playbook]:
    playbooks = await sessions.playbooks(caller)
    if id_context and id_context not in playbooks:
        raise NotFound("unknown_context", "There is no such context among those that you may see.")
    return [playbook for playbook in playbooks.values() if id_context in ("", playbook.id)]


Chosen = Annotated[list[Playbook], Depends(_chosen)]


@router.get("/overview")
async def get_overview(playbooks: Chosen, overviews: Uses[Overviews], days: Days = 7) -> Overview:
    return await overviews.overview_of(playbooks, days)


@router.get("/leads.csv", response_class=StreamingResponse)
async def export_leads(
    playbooks: Chosen,
    leads: Uses[Leads],
    days: Annotated[int | None, Query(ge=1, le=3660, description="Without it, every lead")] = None,
    delimiter: Literal[",", ";"] = ",",
) -> StreamingResponse:
    """Sessions whose customer accepted the summary, with a column for each field."""
    since = first_day(days) if days else None
    return StreamingResponse(
        leads.as_csv(playbooks, since, delimiter),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="leads.csv"', "Cache-Control": "no-store"},
    )
