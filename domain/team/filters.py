"""Filters of the lists of sessions. Each facet has an index, so a rare one costs what a common one does."""

from dataclasses import dataclass

from domain.session import Session
from domain.states import SessionState
from domain.team.assignment import is_to_move

MOST_LABELS = 10
LONGEST_LABEL = 40


def label_of(text: str) -> str:
    """One spelling, so that `VIP` and `vip` are one list."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).lower().split())


def facet(kind: str, value: str | None = None) -> str:
    return f"{kind}#{value or ''}"


def is_unconfirmed(session: Session) -> bool:
    """The form was complete, and the customer neither sent it nor called it off."""
    return session.progress.unconfirmed and session.close_reason in ("idle", "goodbye") and not session.owner


def facets_of(session: Session) -> list[str]:
    progress = session.progress
    values = {"owner": session.owner, "team": session.team, "topic": progress.topic}
    facets = [facet("label", label) for label in session.labels]
    facets += [facet(kind, value) for kind, value in values.items() if value]
    if is_unconfirmed(session):
        facets.append(facet("unconfirmed"))
    if is_to_move(session):
        facets.append(facet("to_move", session.team))
    if progress.missed and progress.topic:
        facets.append(facet("missed", session.conversation.context))
    return facets


@dataclass(frozen=True)
class SessionFilter:
    context: str | None = None
    team: str | None = None
    topic: str | None = None
    owner: str | None = None
    label: str | None = None
    unconfirmed: bool = False
    state: SessionState | None = None

    @property
    def facets(self) -> list[str]:
        """The likely rarest first: a list reads by that one, and checks the others."""
        values = {
            "label": label_of(self.label or ""),
            "owner": self.owner,
            "team": self.team,
            "topic": self.topic,
        }
        named = [facet(kind, value) for kind, value in values.items() if value]
        return [facet("unconfirmed"), *named] if self.unconfirmed else named

    def admits(self, session: Session) -> bool:
        return (
            (not self.context or self.context == session.conversation.context)
            and self.state in (None, session.state)
            and set(self.facets) <= set(facets_of(session))
        )
