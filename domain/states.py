"""The state machine: nine states and the nineteen edges between them."""

from collections.abc import Mapping
from enum import StrEnum


class SessionState(StrEnum):
    NEW = "NEW"
    TRIAGE = "TRIAGE"
    QUALIFYING = "QUALIFYING"
    DATA_COLLECT = "DATA_COLLECT"
    CONFIRM = "CONFIRM"
    HANDOFF_PENDING = "HANDOFF_PENDING"
    HUMAN = "HUMAN"
    CLOSED = "CLOSED"
    OUT_OF_SCOPE = "OUT_OF_SCOPE"


class AgentName(StrEnum):
    TRIAGEM = "TRIAGEM"
    QUALIFICACAO = "QUALIFICACAO"
    COLETA = "COLETA"


S = SessionState
_NEEDS_A_PERSON = "a request for a person, three failed turns in a row, or an operator stepping in"
_IS_OVER = "a goodbye, the idle timer, or a new subject (98)"

# Every edge, with what triggers it.
EDGES: Mapping[tuple[SessionState, SessionState], str] = {
    (S.NEW, S.TRIAGE): "the first authorised message",
    (S.TRIAGE, S.TRIAGE): "a greeting, or an unclear message",
    (S.TRIAGE, S.QUALIFYING): "the topic is found",
    (S.TRIAGE, S.HANDOFF_PENDING): _NEEDS_A_PERSON,
    (S.TRIAGE, S.OUT_OF_SCOPE): "the subject is not in the portfolio",
    (S.TRIAGE, S.CLOSED): _IS_OVER,
    (S.QUALIFYING, S.QUALIFYING): "the next question",
    (S.QUALIFYING, S.DATA_COLLECT): "every question is answered",
    (S.QUALIFYING, S.HANDOFF_PENDING): _NEEDS_A_PERSON,
    (S.QUALIFYING, S.CLOSED): _IS_OVER,
    (S.DATA_COLLECT, S.DATA_COLLECT): "the next field, or a correction",
    (S.DATA_COLLECT, S.CONFIRM): "the form is complete, and the summary is shown",
    (S.DATA_COLLECT, S.HANDOFF_PENDING): _NEEDS_A_PERSON,
    (S.DATA_COLLECT, S.CLOSED): _IS_OVER,
    (S.CONFIRM, S.DATA_COLLECT): "something in the summary is wrong",
    (S.CONFIRM, S.HANDOFF_PENDING): f"the summary is accepted, {_NEEDS_A_PERSON}",
    (S.CONFIRM, S.CLOSED): f"the summary is accepted where there is no handoff, {_IS_OVER}",
    (S.HANDOFF_PENDING, S.HUMAN): "an operator takes over",
    (S.HUMAN, S.CLOSED): "the owner closes, or the customer stays silent after the owner's last word",
}

LEGAL_TRANSITIONS: Mapping[SessionState, frozenset[SessionState]] = {
    state: frozenset(target for source, target in EDGES if source is state) for state in SessionState
}

TERMINAL_STATES = frozenset({S.CLOSED, S.OUT_OF_SCOPE})

# The states in which the bot speaks, and the agent that does.
AGENTS: Mapping[SessionState, AgentName] = {
    S.TRIAGE: AgentName.TRIAGEM,
    S.QUALIFYING: AgentName.QUALIFICACAO,
    S.DATA_COLLECT: AgentName.COLETA,
    S.CONFIRM: AgentName.COLETA,
}


class IllegalStateTransitionError(Exception):
    def __init__(self, source: SessionState, target: SessionState) -> None:
        super().__init__(f"{source} → {target} is not an edge of the state machine")
        self.source = source
        self.target = target


class HandoffReason(StrEnum):
    CONFIRMED = "confirmed"
    REQUESTED = "requested"
    NOT_UNDERSTOOD = "not_understood"
    UNREADABLE = "unreadable"
    OPERATOR = "operator"
    ERROR = "error"
    CALL_FAILED = "call_failed"
    RETRIES = "retries"
    STEP = "step"
    RETURNED = "returned"
    TRANSFERRED = "transferred"


class CloseReason(StrEnum):
    """Why Prosa closed a session. An operator who closes one gives a reason in their own words."""

    GOODBYE = "goodbye"
    CANCELLED = "cancelled"
    OPTED_OUT = "opted_out"
    COMPLETED = "completed"
    OUT_OF_SCOPE = "out_of_scope"
    NEW_SUBJECT = "new_subject"
    FAILED = "failed"
    IDLE = "idle"
    RESOLVED = "resolved"
    TRANSFERRED = "transferred"
    RETURNED = "returned"
    HANDED_BACK = "handed_back"
    FORCED = "force_closed"
    MERGED = "merged"
    REVOKED = "access_revoked"
    ERASED = "erased"
