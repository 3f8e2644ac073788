"""What a revision adds to the overview's counters."""

from collections import Counter

from domain.conversation.change import Revision
from domain.states import AGENTS, TERMINAL_STATES, CloseReason, HandoffReason, SessionState

_DROP_OUTS = (CloseReason.IDLE, CloseReason.GOODBYE, CloseReason.CANCELLED)


def live_counts(revision: Revision) -> dict[str, int]:
    """The change in how many sessions stand in each open state."""
    counts = Counter[SessionState]()
    counts[revision.state_before] -= 1
    counts[revision.session.state] += 1
    uncounted = {SessionState.NEW, *TERMINAL_STATES}
    return {state.value: count for state, count in counts.items() if count and state not in uncounted}


def day_counts(revision: Revision) -> dict[str, int]:
    """`reached:STATE` once per session, `dropped:STATE:QUESTION`, `leads`, and takeovers with their wait."""
    session, before = revision.session, revision.state_before
    if session.state is before:
        return {}
    earlier = {edge.target for edge in session.transitions[: revision.edges_before]}
    reached = ({edge.target for edge in revision.edges} | {session.state}) - earlier
    counts = {f"reached:{state}": 1 for state in reached}
    if before in AGENTS and session.close_reason in _DROP_OUTS:
        counts[f"dropped:{before}:{revision.asking_before or ''}"] = 1
    if confirms_a_lead(revision):
        counts["leads"] = 1
    if before is SessionState.HANDOFF_PENDING and session.handoff_at and session.taken_at:
        counts |= {
            "takeovers": 1,
            "takeover_seconds": round((session.taken_at - session.handoff_at).total_seconds()),
        }
    return counts


def confirms_a_lead(revision: Revision) -> bool:
    session = revision.session
    accepted = (
        session.handoff_reason is HandoffReason.CONFIRMED or session.close_reason == CloseReason.COMPLETED
    )
    return accepted and revision.state_before in AGENTS
