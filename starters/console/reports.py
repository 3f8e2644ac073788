"""The pages of figures: the overview, and the report by team and operator."""

from typing import Any

from fastapi import Response

from activities.services.reports.overview import Overviews
from activities.services.reports.report import Reports
from domain.reports.periods import Period
from starters.console import diagram
from starters.console.frame import Framed, page_router
from starters.http.injection import Uses
from starters.http.reports import Asked, Chosen, Days

router = page_router()


def _choices(context: str, period: Period) -> dict[str, Any]:
    """`chosen` is the query by which an export asks for just what the page shows."""
    days = None if period.first else period.days
    query = {"id_context": context, "days": days, "from": period.first, "to": period.last}
    return {"context": context, "days": days, "chosen": {key: it for key, it in query.items() if it}}


@router.get("/overview")
async def show_overview(
    frame: Framed, playbooks: Chosen, overviews: Uses[Overviews], id_context: str = "", days: Days = 7
) -> Response:
    overview, choices = await overviews.overview_of(playbooks, days), _choices(id_context, Period(days=days))
    return await frame.show("reports/overview.html", overview=overview, diagram=diagram, **choices)


@router.get("/report")
async def show_report(
    frame: Framed, playbooks: Chosen, period: Asked, reports: Uses[Reports], id_context: str = ""
) -> Response:
    report = await reports.report_of(playbooks, period)
    return await frame.show("reports/report.html", report=report, **_choices(id_context, period))
