"""The report's figures. Times are kept as histograms, so a median needs no session to be read."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import accumulate
from math import ceil
from typing import NamedTuple, Self

from pydantic import BaseModel, Field

from domain.conversation.change import Revision
from domain.playbook.model import Playbook
from domain.playbook.sections import Handoff
from domain.reports.counts import named
from domain.reports.periods import business_seconds, day_of
from domain.session import Session
from domain.states import CloseReason, HandoffReason, SessionState


class CountKey(NamedTuple):
    """What counts are kept under. An empty name stands for no team, or for the bot."""

    day: date
    team: str
    operator: str


def team_counts(
    playbook: Playbook, revision: Revision, at: datetime
) -> Iterator[tuple[CountKey, dict[str, int]]]:
    """A rating counts on its own day, and all else on the day of the handoff."""
    session = revision.session
    team = session.team if session.handoff_at else playbook.team_for(session.progress.topic)
    if session.rating != revision.rating_before:
        ratings = Counter({f"rating:{session.rating}": 1, f"rating:{revision.rating_before}": -1})
        del ratings["rating:None"]
        yield CountKey(day_of(playbook, at), team or "", session.owner or ""), ratings
    if session.handoff_at and (counts := _service(playbook, revision, session.handoff_at)):
        yield CountKey(day_of(playbook, session.handoff_at), team or "", session.owner or ""), counts


def _service(playbook: Playbook, revision: Revision, began: datetime) -> dict[str, int]:
    session, counts = revision.session, Counter[str]()
    target = (playbook.handoff or Handoff()).target

    def waited(until: datetime) -> float:
        return business_seconds(playbook, session.team, began, until)

    if session.owner and session.owner != revision.owner_before:
        counts["taken"] = 1
    # An operator who steps in keeps nobody waiting.
    has_waited = session.handoff_reason is not HandoffReason.OPERATOR
    if has_waited and session.first_reply_at != revision.first_reply_before:
        # A first reply that WhatsApp fails is taken back out.
        for replied_at, step in ((session.first_reply_at, 1), (revision.first_reply_before, -1)):
            if replied_at:
                counts[f"response:{_rounded(waited(replied_at))}"] += step
                counts["missed"] += step * (waited(replied_at) > target)
    if session.closed_at and revision.state_before in (SessionState.HANDOFF_PENDING, SessionState.HUMAN):
        if has_waited and not session.first_reply_at:
            counts["missed"] += waited(session.closed_at) > target
        if resolved_at := _resolved_at(playbook, session, revision.state_before):
            counts[f"resolution:{_rounded(waited(resolved_at))}"] += 1
    return {name: count for name, count in counts.items() if count}


def _resolved_at(playbook: Playbook, session: Session, before: SessionState) -> datetime | None:
    """A session that went to another queue, or was force-closed, was not resolved."""
    by_edge = session.transitions and session.transitions[-1].target is SessionState.CLOSED
    is_passed_on = session.close_reason in (CloseReason.TRANSFERRED, CloseReason.RETURNED)
    if before is not SessionState.HUMAN or not by_edge or is_passed_on or not session.closed_at:
        return None
    silence = playbook.timers.human_idle if session.close_reason == CloseReason.IDLE else 0
    return session.closed_at - timedelta(seconds=silence)


def _rounded(seconds: float) -> int:
    """To two significant digits, which is within 5%."""
    return int(float(f"{round(seconds):.2g}"))


class Spread(BaseModel):
    """Seconds within business hours."""

    median: float
    p90: float

    @classmethod
    def of(cls, histogram: dict[str, int]) -> Self | None:
        if not histogram:
            return None
        values = sorted(map(int, histogram))
        ranks = list(accumulate(histogram[str(value)] for value in values))

        def at(rank: int) -> int:
            return next(value for value, reached in zip(values, ranks, strict=True) if reached >= rank)

        count = ranks[-1]
        return cls(median=(at((count + 1) // 2) + at(count // 2 + 1)) / 2, p90=at(ceil(count * 9 / 10)))


def mean_rating(counts: Counter[str]) -> tuple[int, float | None]:
    """How many ratings there are, and their mean."""
    ratings = named(counts, "rating")
    count = sum(ratings.values())
    return count, round(sum(int(stars) * n for stars, n in ratings.items()) / count, 2) if count else None


class Figures(BaseModel):
    sessions: int = Field(description="Begun. For a team or an operator, those that they or the bot handled")
    handoffs: int = Field(description="Sessions that joined the queue; for an operator, that became theirs")
    answered: int
    resolved: int = Field(description="Closed by their owner, or by silence after the owner's last word")
    first_response: Spread | None
    resolution: Spread | None
    targets_missed: int = Field(description="Handoffs not answered within `handoff.target`")
    ratings: int
    mean_rating: float | None
    bot_resolved: int
    bot_share: float | None = Field(description="Of those that the bot resolved or handed off")

    @classmethod
    def of(
        cls, counts: Counter[str], *, sessions: int, handoffs: int, bot: int | None, **names: object
    ) -> Self:
        responses, resolutions = named(counts, "response"), named(counts, "resolution")
        ratings, mean = mean_rating(counts)
        return cls(
            sessions=sessions,
            handoffs=handoffs,
            answered=sum(responses.values()),
            resolved=sum(resolutions.values()),
            first_response=Spread.of(responses),
            resolution=Spread.of(resolutions),
            targets_missed=max(0, counts["missed"]),
            ratings=ratings,
            mean_rating=mean,
            bot_resolved=bot or 0,
            bot_share=round(bot / (bot + handoffs), 3) if bot is not None and bot + handoffs else None,
            **names,
        )
