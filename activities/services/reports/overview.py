"""How the contexts are doing, read from counters so that it costs the same at any size."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain

from pydantic import BaseModel, Field

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.reports.counters import Counters
from activities.services.knowledge.documents import Documents
from activities.services.reports.exports import bounds
from domain.knowledge.sources import entry_id
from domain.playbook.model import Playbook
from domain.reports.counts import named
from domain.reports.figures import mean_rating
from domain.reports.periods import Period
from domain.states import TERMINAL_STATES, SessionState
from domain.team.filters import facet

LISTED = 20


class DropOut(BaseModel):
    id_context: str
    state: SessionState
    question: str | None
    count: int


class Unanswered(BaseModel):
    session_id: str
    id_context: str
    text: str
    at: datetime


class MenuPick(Unanswered):
    topic: str
    topic_title: str


class SystemFailures(BaseModel):
    id_context: str
    system: str
    count: int


class Rated(BaseModel):
    name: str
    count: int
    mean: float | None


class Ratings(BaseModel):
    count: int
    mean: float | None
    by_context: list[Rated]
    by_operator: list[Rated]


class Overview(BaseModel):
    live: dict[SessionState, int] = Field(description="Sessions in each open state now")
    reached: dict[SessionState, int] = Field(description="Sessions that entered each state in the period")
    leads: int
    resolved_by_bot: int = Field(description="Closed by a step, with no person needed. They are not leads")
    unconfirmed: int = Field(description="Forms that were left at the summary")
    mean_seconds_to_takeover: float | None = Field(description="Within business hours")
    drop_outs: list[DropOut]
    unanswered: list[Unanswered]
    menu_picks: list[MenuPick] = Field(
        description="First messages that needed the menu, and the topic then picked"
    )
    system_failures: list[SystemFailures]
    ratings: Ratings


@dataclass
class Overviews:
    counters: Counters
    documents: Documents
    sessions: Sessions
    transcripts: Transcripts

    async def overview_of(self, playbooks: Sequence[Playbook], days: int) -> Overview:
        """Of the last `days`, each context's by its own clock."""
        period = Period(days=days)
        lives, all_counts, ratings, questions, picks = await asyncio.gather(
            asyncio.gather(*(self.counters.live(each.id) for each in playbooks)),
            asyncio.gather(*(self._counts(each, period) for each in playbooks)),
            self._ratings(playbooks, period),
            asyncio.gather(*(self._unanswered(each, period) for each in playbooks)),
            asyncio.gather(*(self._menu_picks(each, period) for each in playbooks)),
        )
        live, total = sum(lives, Counter[str]()), sum(all_counts, Counter[str]())
        counted = list(zip(playbooks, all_counts, strict=True))
        failures = [
            SystemFailures(id_context=playbook.id, system=system, count=count)
            for playbook, counts in counted
            for system, count in named(counts, "failed").items()
        ]
        takeovers = total["takeovers"]
        return Overview(
            live={state: live[state] for state in SessionState if state not in TERMINAL_STATES},
            reached={state: total[f"reached:{state}"] for state in SessionState},
            leads=total["leads"],
            resolved_by_bot=sum(named(total, "resolved").values()),
            unconfirmed=total["unconfirmed"],
            mean_seconds_to_takeover=total["takeover_seconds"] / takeovers if takeovers else None,
            drop_outs=sorted(
                (each for pair in counted for each in _drop_outs(*pair)), key=lambda each: -each.count
            ),
            unanswered=sorted(chain(*questions), key=lambda each: each.at, reverse=True)[:LISTED],
            menu_picks=sorted(chain(*picks), key=lambda each: each.at, reverse=True)[:LISTED],
            system_failures=sorted(failures, key=lambda each: -each.count),
            ratings=ratings,
        )

    async def _counts(self, playbook: Playbook, period: Period) -> Counter[str]:
        days = await self.counters.by_day(playbook.id, *period.dates(playbook, datetime.now(UTC)))
        return sum(days.values(), Counter[str]())

    async def _ratings(self, playbooks: Sequence[Playbook], period: Period) -> Ratings:
        contexts, operators = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        for playbook in playbooks:
            cells = await self.counters.by_team(playbook.id, *period.dates(playbook, datetime.now(UTC)))
            for cell, counts in cells.items():
                contexts[playbook.id].update(counts)
                operators[cell.operator].update(counts)
        count, mean = mean_rating(sum(contexts.values(), Counter[str]()))
        return Ratings(count=count, mean=mean, by_context=_rated(contexts), by_operator=_rated(operators))

    async def _unanswered(self, playbook: Playbook, period: Period) -> list[Unanswered]:
        start, _ = period.moments(playbook, datetime.now(UTC))
        answered = await self.documents.answered(playbook.id)
        return [
            Unanswered(session_id=message.id.thread, id_context=playbook.id, text=message.text, at=message.at)
            for message in await self.transcripts.unanswered(playbook.id, LISTED)
            if message.at >= start and message.text and entry_id(message.text) not in answered
        ]

    async def _menu_picks(self, playbook: Playbook, period: Period) -> list[MenuPick]:
        paging = {"between": bounds(playbook, period), "descending": True, "limit": LISTED}
        sessions, _ = await self.sessions.with_facet(facet("missed", playbook.id), **paging)
        return [
            MenuPick(
                session_id=session.id,
                id_context=playbook.id,
                text=session.progress.missed or "",
                at=session.created_at,
                topic=topic.id,
                topic_title=topic.title,
            )
            for session in sessions
            if (topic := playbook.topic(session.progress.topic))
        ]


def _rated(groups: Mapping[str, Counter[str]]) -> list[Rated]:
    """The bot's sessions have no operator, and so no row among the operators."""
    means = {name: mean_rating(counts) for name, counts in sorted(groups.items()) if name}
    return [Rated(name=name, count=count, mean=mean) for name, (count, mean) in means.items() if count]


def _drop_outs(playbook: Playbook, counts: Counter[str]) -> list[DropOut]:
    fields = [*(field for topic in playbook.topics for field in topic.fields), *playbook.collect]
    asks = {field.id: field.ask for field in fields}
    places = ((name.split(":", 1), count) for name, count in named(counts, "dropped").items())
    return [
        DropOut(
            id_context=playbook.id, state=SessionState(state), question=asks.get(id, id) or None, count=count
        )
        for (state, id), count in places
    ]
