"""What a revision adds to the overview's counters."""

from collections import Counter

from domain.conversation.change import Change, Revision
from domain.playbook.model import Playbook
from domain.reports.periods import business_seconds
from domain.states import AGENTS, TERMINAL_STATES, CloseReason, HandoffReason, SessionState
from domain.team.filters import is_unconfirmed
from domain.team.ownership import PASSED_ON

_DROP_OUTS = (CloseReason.IDLE, CloseReason.GOODBYE, CloseReason.CANCELLED)


def live_counts(revision: Revision) -> dict[str, int]:
    """The change in how many sessions stand in each open state."""
    counts = Counter[SessionState]()
    counts[revision.state_before] -= 1
    counts[revision.session.state] += 1
    uncounted = {SessionState.NEW, *TERMINAL_STATES}
    return {state.value: count for state, count in counts.items() if count and state not in uncounted}


def day_counts(playbook: Playbook, change: Change) -> Counter[str]:
    """They share one item, so another kind of count adds no write to a turn that changes state."""
    calls = (message.call for message in change.messages if message.call)
    counts = Counter(f"failed:{call.target or call.step}" for call in calls if call.outcome == "failed")
    for revision in change.revisions:
        if revision.session.state is not revision.state_before:
            counts.update(_moves(playbook, revision))
    return counts


def _moves(playbook: Playbook, revision: Revision) -> dict[str, int]:
    session, before = revision.session, revision.state_before
    earlier = {edge.target for edge in session.transitions[: revision.edges_before]}
    reached = ({edge.target for edge in revision.edges} | {session.state}) - earlier
    # A session that goes on from another would take its customer through the funnel twice.
    counts = {} if session.handoff_reason in PASSED_ON else {f"reached:{state}": 1 for state in reached}
    if before in AGENTS and session.close_reason in _DROP_OUTS:
        counts[f"dropped:{before}:{revision.asking_before or ''}"] = 1
    if SessionState.HANDOFF_PENDING in reached:
        counts[f"queued:{session.team or ''}"] = 1
    if confirms_a_lead(revision):
        counts["leads"] = 1
    elif session.close_reason == CloseReason.COMPLETED and not session.handoff_at:
        counts[f"resolved:{playbook.team_for(session.progress.topic) or ''}"] = 1
    if is_unconfirmed(session):
        counts["unconfirmed"] = 1
    if before is SessionState.HANDOFF_PENDING and session.handoff_at and session.taken_at:
        waited = business_seconds(playbook, session.team, session.handoff_at, session.taken_at)
        counts |= {"takeovers": 1, "takeover_seconds": round(waited)}
    return counts


def named(counts: Counter[str], kind: str) -> dict[str, int]:
    """The counts called `KIND:NAME`, by name."""
    return {name.partition(":")[2]: n for name, n in counts.items() if name.startswith(f"{kind}:") and n > 0}


def confirms_a_lead(revision: Revision) -> bool:
    """A request that a step carried out is no lead: nobody need follow it up."""
    session = revision.session
    is_sent = session.close_reason == CloseReason.COMPLETED and not session.progress.trail.resolved
    return (is_sent or session.handoff_reason is HandoffReason.CONFIRMED) and revision.state_before in AGENTS
