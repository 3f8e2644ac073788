"""Automatic assignment: who is free, who has waited longest, and who gets whom."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.session import Session
from domain.states import SessionState

DEFAULT_CAPACITY = 5
MOST_CAPACITY = 500
# An open console renews its operator's availability three times in this long.
LEASE = timedelta(seconds=45)


@dataclass(frozen=True)
class Availability:
    name: str
    available: bool = False
    capacity: int = DEFAULT_CAPACITY
    # When it lapses, if it was set in the console.
    until: datetime | None = None
    # Grows when the operator gains a session or changes the above. An assignment holds only at the one read.
    version: int = 0

    def holds(self, now: datetime) -> bool:
        return self.available and (self.until is None or now < self.until)


@dataclass(frozen=True)
class Workload:
    availability: Availability
    owned: list[Session]

    @property
    def has_room(self) -> bool:
        return len(self.owned) < self.availability.capacity


def is_to_move(session: Session) -> bool:
    """An assigned customer who is left unanswered. Once a talk is under way, a reminder comes first."""
    reminders = 2 if session.first_reply_at else 1
    is_owed = session.state is SessionState.HUMAN and session.unanswered_since is not None
    return is_owed and session.assigned and session.reminders >= reminders


def waiting_since(session: Session) -> datetime:
    """Being assigned to someone who never answered does not start the wait again."""
    since = session.unanswered_since if session.first_reply_at else session.handoff_at
    return since or session.updated_at


def member_for(
    session: Session, members: Collection[str], workloads: Iterable[Workload]
) -> Availability | None:
    """The one with the fewest open sessions, and then the one who has gone longest without a new one."""
    spent = (session.owner, *session.passed_over)
    eligible = [
        each
        for each in workloads
        if each.has_room and each.availability.name in members and each.availability.name not in spent
    ]
    return min(eligible, key=_turn).availability if eligible else None


def _turn(workload: Workload) -> tuple[int, float, int]:
    latest = max((each.owned_since.timestamp() for each in workload.owned if each.owned_since), default=0)
    return len(workload.owned), latest, workload.availability.version
