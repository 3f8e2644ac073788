"""The report by team and operator. It reads counters by the day, and no session."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from pydantic import BaseModel

from activities.adapters.store.reports.counters import Counters
from activities.services.reports.files import Pages
from domain.playbook.model import Language, Playbook
from domain.reports.counts import named
from domain.reports.figures import Figures
from domain.reports.leads import Cell, worded
from domain.reports.periods import Period

_COLUMNS = (
    "group", "id_context", "name", "sessions", "handoffs", "answered", "resolved_count",
    "first_response_median", "first_response_p90", "resolution_median", "resolution_p90",
    "targets_missed", "ratings", "mean_rating", "bot_resolved", "bot_percent",
)  # fmt: skip


class TeamFigures(Figures):
    id_context: str
    team: str | None
    title: str | None


class OperatorFigures(Figures):
    operator: str


class DayFigures(Figures):
    day: date


class Report(BaseModel):
    first: date
    last: date
    total: Figures
    teams: list[TeamFigures]
    operators: list[OperatorFigures]
    days: list[DayFigures]


@dataclass
class Reports:
    counters: Counters

    async def report_of(self, playbooks: Sequence[Playbook], period: Period) -> Report:
        spans = [period.dates(each, datetime.now(UTC)) for each in playbooks or [Playbook(id="none")]]
        days = defaultdict[date, Counter[str]](Counter)
        teams = defaultdict[tuple[Playbook, str], Counter[str]](Counter)
        operators = defaultdict[str, Counter[str]](Counter)
        for playbook, span in zip(playbooks, spans, strict=False):
            by_day, by_team = await asyncio.gather(
                self.counters.by_day(playbook.id, *span), self.counters.by_team(playbook.id, *span)
            )
            for day, counts in by_day.items():
                days[day].update(counts)
                for kind in ("queued", "resolved"):
                    for team, count in named(counts, kind).items():
                        teams[playbook, team][kind] += count
            for cell, figures in by_team.items():
                for group in (days[cell.day], teams[playbook, cell.team], operators[cell.operator]):
                    group.update(figures)
        first, last = min(span[0] for span in spans), max(span[1] for span in spans)
        total = Counter[str]()
        for counts in days.values():
            total.update(counts)
        calendar = (first + timedelta(days=n) for n in range((last - first).days + 1))
        return Report(
            first=first,
            last=last,
            total=Figures.of(total, **_volume(total)),
            teams=[
                _of_team(*place, teams[place])
                for place in sorted(teams, key=lambda each: (each[0].id, each[1]))
            ],
            operators=[
                OperatorFigures.of(
                    counts, sessions=counts["taken"], handoffs=counts["taken"], bot=None, operator=name
                )
                for name, counts in sorted(operators.items())
                if name
            ],
            days=[DayFigures.of(days[day], **_volume(days[day]), day=day) for day in calendar],
        )


def _volume(counts: Counter[str]) -> dict[str, int]:
    bot = sum(named(counts, "resolved").values())
    return {"sessions": counts["reached:TRIAGE"], "handoffs": counts["reached:HANDOFF_PENDING"], "bot": bot}


def _of_team(playbook: Playbook, id: str, counts: Counter[str]) -> TeamFigures:
    handoffs, bot = counts["queued"], counts["resolved"]
    title = playbook.teams[id].title if id in playbook.teams else id
    names = {"id_context": playbook.id, "team": id or None, "title": title or None}
    return TeamFigures.of(counts, sessions=handoffs + bot, handoffs=handoffs, bot=bot, **names)


async def report_rows(report: Report, language: Language | None) -> Pages:
    """One table: the total, then each team, operator and day."""
    groups: list[tuple[str, str | None, str, Figures]] = [
        ("total", None, f"{report.first} – {report.last}", report.total),
        *(
            ("team", each.id_context, each.title or worded("no_team", language), each)
            for each in report.teams
        ),
        *(("operator", None, each.operator, each) for each in report.operators),
        *(("day", None, str(each.day), each) for each in report.days),
    ]
    yield [[worded(column, language) for column in _COLUMNS]]
    yield [
        [worded(group, language), context, name, *_cells(figures)] for group, context, name, figures in groups
    ]


def _cells(figures: Figures) -> list[Cell]:
    spreads = (figures.first_response, figures.resolution)
    return [
        *(figures.sessions, figures.handoffs, figures.answered, figures.resolved),
        *(round(getattr(each, part)) if each else None for each in spreads for part in ("median", "p90")),
        *(figures.targets_missed, figures.ratings, figures.mean_rating, figures.bot_resolved),
        None if figures.bot_share is None else round(100 * figures.bot_share, 1),
    ]
