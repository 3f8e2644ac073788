"""How the contexts are doing, read from counters so that it costs the same at any size."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from pydantic import BaseModel, Field

from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.reports.counters import Counters
from domain.playbook.model import Playbook
from domain.states import TERMINAL_STATES, SessionState

UNANSWERED_QUESTIONS = 20


class DropOut(BaseModel):
    id_context: str
    state: SessionState
    question: str | None
    count: int


class Unanswered(BaseModel):
    session_id: str
    text: str
    at: datetime


class Overview(BaseModel):
    live: dict[SessionState, int] = Field(description="Sessions in each open state now")
    reached: dict[SessionState, int] = Field(description="Sessions that entered each state in the period")
    leads: int
    mean_seconds_to_takeover: float | None
    drop_outs: list[DropOut]
    unanswered: list[Unanswered]


def first_day(days: int) -> date:
    """Of a period that ends today. The counters' days are UTC's."""
    return datetime.now(UTC).date() - timedelta(days=days - 1)


@dataclass
class Overviews:
    counters: Counters
    transcripts: Transcripts

    async def overview_of(self, playbooks: Sequence[Playbook], days: int) -> Overview:
        ids, since = [playbook.id for playbook in playbooks], first_day(days)
        lives, all_counts, questions = await asyncio.gather(
            asyncio.gather(*map(self.counters.live, ids)),
            asyncio.gather(*(self.counters.since(id, since) for id in ids)),
            asyncio.gather(*(self.transcripts.unanswered(id, UNANSWERED_QUESTIONS) for id in ids)),
        )
        live, total = sum(lives, Counter[str]()), sum(all_counts, Counter[str]())
        drop_outs = [each for pair in zip(playbooks, all_counts, strict=True) for each in _drop_outs(*pair)]
        unanswered = [
            Unanswered(session_id=message.id.thread, text=message.text, at=message.at)
            for messages in questions
            for message in messages
            if message.at.date() >= since and message.text
        ]
        takeovers = total["takeovers"]
        return Overview(
            live={state: live[state] for state in SessionState if state not in TERMINAL_STATES},
            reached={state: total[f"reached:{state}"] for state in SessionState},
            leads=total["leads"],
            mean_seconds_to_takeover=total["takeover_seconds"] / takeovers if takeovers else None,
            drop_outs=sorted(drop_outs, key=lambda each: each.count, reverse=True),
            unanswered=sorted(unanswered, key=lambda each: each.at, reverse=True)[:UNANSWERED_QUESTIONS],
        )


def _drop_outs(playbook: Playbook, counts: Counter[str]) -> list[DropOut]:
    fields = [*(field for topic in playbook.topics for field in topic.questions), *playbook.collect]
    asks = {field.id: field.ask for field in fields}
    places = ((name.split(":", 2), count) for name, count in counts.items() if name.startswith("dropped:"))
    return [
        DropOut(
            id_context=playbook.id, state=SessionState(state), question=asks.get(id, id) or None, count=count
        )
        for (_, state, id), count in places
    ]
