"""Which session goes on when two contacts turn out to be one person."""

from domain.session import Session
from domain.states import SessionState

_STAGES = {SessionState.HUMAN: 3, SessionState.HANDOFF_PENDING: 2}
NO_SESSION = (0, 0.0)


def progress_of(session: Session) -> tuple[int, float]:
    """It sorts higher for an open session that is further along: owned, then queued, then older."""
    return _STAGES.get(session.state, 1), -session.created_at.timestamp()


def gives_way(session: Session, survivors: Session | None) -> bool:
    """Whether a merged contact's session closes, given the surviving contact's in the same context.

    Whoever waits for a person, or talks to one, must still be doing so afterwards.
    """
    return session.is_with_bot or bool(survivors and progress_of(survivors)[0] >= progress_of(session)[0])
