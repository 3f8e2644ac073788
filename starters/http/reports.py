"""The overview, the report and their files, over the contexts that the caller may see."""

from collections.abc import AsyncIterator
from datetime import UTC, date, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from fastapi.responses import StreamingResponse

from activities.services.reports.exports import Exports
from activities.services.reports.files import as_csv, as_xlsx
from activities.services.reports.overview import Overview, Overviews
from activities.services.reports.report import Report, Reports, report_rows
from activities.services.team.sessions import SessionReader
from domain.errors import Invalid, NotFound
from domain.playbook.model import Language, Playbook
from domain.reports.periods import EARLIEST, LATEST, MOST_DAYS, Period
from starters.http.auth import Reader
from starters.http.injection import Uses

router = APIRouter(prefix="/api", tags=["Reports"])

MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

Days = Annotated[
    int, Query(ge=1, le=366, description="Today and the days before it, in each playbook's zone")
]
Delimiter = Literal[",", ";"]
Wording = Annotated[Language | None, Query(description="Without it, headings and states are ids")]


async def _chosen(caller: Reader, sessions: Uses[SessionReader], id_context: str = "") -> list[Playbook]:
    playbooks = await sessions.playbooks(caller)
    if id_context and id_context not in playbooks:
        raise NotFound("unknown_context", "There is no such context among those that you may see.")
    return [playbook for playbook in playbooks.values() if id_context in ("", playbook.id)]


Chosen = Annotated[list[Playbook], Depends(_chosen)]


async def _named_period(
    playbooks: Chosen,
    first: Annotated[date | None, Query(alias="from", ge=EARLIEST, le=LATEST)] = None,
    last: Annotated[date | None, Query(alias="to", ge=EARLIEST, le=LATEST, description="Included")] = None,
    days: Annotated[int | None, Query(ge=1, le=MOST_DAYS, description="Up to `to`, or to today")] = None,
) -> Period | None:
    if not (first or last or days):
        return None
    if first and days:
        raise Invalid("bad_period", "Give either `from` or `days`.")
    period = Period(first, last, days or Period.days)
    # A file's response has begun by the time that its rows are read, and could no longer be a refusal.
    for playbook in playbooks:
        period.dates(playbook, datetime.now(UTC))
    return period


PeriodOrAll = Annotated[Period | None, Depends(_named_period)]


async def _period(named: PeriodOrAll) -> Period:
    return named or Period()


Asked = Annotated[Period, Depends(_period)]


@router.get("/overview")
async def get_overview(playbooks: Chosen, overviews: Uses[Overviews], days: Days = 7) -> Overview:
    return await overviews.overview_of(playbooks, days)


@router.get("/report")
async def get_report(playbooks: Chosen, period: Asked, reports: Uses[Reports]) -> Report:
    """By team, operator and day. Without a period, of the last 7 days."""
    return await reports.report_of(playbooks, period)


@router.get("/report.csv", response_class=StreamingResponse)
async def report_as_csv(
    playbooks: Chosen,
    period: Asked,
    reports: Uses[Reports],
    language: Wording = None,
    delimiter: Delimiter = ",",
) -> StreamingResponse:
    rows = report_rows(await reports.report_of(playbooks, period), language)
    return _file("report.csv", as_csv(rows, delimiter))


@router.get("/report.xlsx", response_class=StreamingResponse)
async def report_as_xlsx(
    playbooks: Chosen, period: Asked, reports: Uses[Reports], language: Wording = None
) -> StreamingResponse:
    return _file("report.xlsx", as_xlsx(report_rows(await reports.report_of(playbooks, period), language)))


@router.get("/leads.csv", response_class=StreamingResponse)
async def leads_as_csv(
    playbooks: Chosen,
    period: PeriodOrAll,
    exports: Uses[Exports],
    language: Wording = None,
    delimiter: Delimiter = ",",
) -> StreamingResponse:
    """Sessions whose customer accepted the summary, with a column for each field. Without a period, all."""
    return _file("leads.csv", as_csv(exports.leads(playbooks, period, language), delimiter))


@router.get("/leads.xlsx", response_class=StreamingResponse)
async def leads_as_xlsx(
    playbooks: Chosen, period: PeriodOrAll, exports: Uses[Exports], language: Wording = None
) -> StreamingResponse:
    """The same, where text stays text whatever it starts with."""
    return _file("leads.xlsx", as_xlsx(exports.leads(playbooks, period, language)))


@router.get("/menu_picks.csv", response_class=StreamingResponse)
async def menu_picks_as_csv(
    playbooks: Chosen, period: PeriodOrAll, exports: Uses[Exports]
) -> StreamingResponse:
    """First messages that needed the menu, with the topic then picked, for `prosa evaluate`."""
    return _file("messages.csv", as_csv(exports.menu_picks(playbooks, period), ","))


def _file(name: str, content: AsyncIterator[bytes]) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(content, media_type=MEDIA_TYPES[name.rpartition(".")[2]], headers=headers)
