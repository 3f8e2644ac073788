"""A session as a row of the inbox."""

from dataclasses import dataclass
from datetime import datetime

from domain.playbook.model import Playbook
from domain.reports.periods import after_business_seconds
from domain.session import Session
from domain.states import HandoffReason, SessionState
from domain.team.customer import labelled_fields, name_of
from domain.team.filters import is_unconfirmed


@dataclass(frozen=True)
class InboxRow:
    session: Session
    playbook: Playbook

    @property
    def name(self) -> str | None:
        return name_of(self.playbook, self.session)

    @property
    def team_title(self) -> str | None:
        team = self.playbook.teams.get(self.session.team or "")
        return team.title if team else self.session.team

    @property
    def topic_title(self) -> str | None:
        topic = self.playbook.topic(self.session.progress.topic)
        return topic.title if topic else self.session.progress.topic

    @property
    def is_unconfirmed(self) -> bool:
        return is_unconfirmed(self.session)

    @property
    def gist(self) -> str:
        """The last message, unless what matters is a summary: one just accepted, or one left unanswered."""
        session = self.session
        spoke_at, handoff_at = session.customer_spoke_at, session.handoff_at
        is_new_lead = session.handoff_reason is HandoffReason.CONFIRMED and not session.owner
        if self.is_unconfirmed or (is_new_lead and spoke_at and handoff_at and spoke_at <= handoff_at):
            return " · ".join(value for _, value in labelled_fields(self.playbook, session)[:3])
        return session.preview

    @property
    def waiting_since(self) -> datetime | None:
        if self.session.state is SessionState.HANDOFF_PENDING:
            return self.session.handoff_at
        return self.session.unanswered_since if self.session.is_open else None

    @property
    def due_at(self) -> datetime | None:
        """When the wait passes its target. Only the team's hours count."""
        if not self.waiting_since:
            return None
        handoff = None if self.session.owner else self.playbook.handoff
        seconds = handoff.target if handoff else self.playbook.timers.unanswered
        return after_business_seconds(self.playbook, self.session.team, self.waiting_since, seconds)
