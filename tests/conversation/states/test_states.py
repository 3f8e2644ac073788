import itertools
from datetime import UTC, datetime, timedelta

import pytest

from domain.actions import EFFECTS, Action, RefusedActionError, effect_of
from domain.messages import Sender
from domain.session import ConversationId, Session
from domain.states import (
    LEGAL_TRANSITIONS,
    TERMINAL_STATES,
    AgentName,
    IllegalStateTransitionError,
    SessionState,
)
from tests.conversation.states.edges import EDGES

BORN = datetime(2027, 1, 4, 12, tzinfo=UTC)
LATER = BORN + timedelta(minutes=1)


def session_in(state):
    conversation = ConversationId(context="vendas", contact="c")
    return Session(
        id="s", conversation=conversation, sender=Sender(), state=state, created_at=BORN, updated_at=BORN
    )


def test_the_machine_has_nine_states_and_nineteen_edges():
    assert len(SessionState) == 9
    assert sum(map(len, LEGAL_TRANSITIONS.values())) == len(EDGES) == 19
    assert {"CLOSED", "OUT_OF_SCOPE"} == TERMINAL_STATES


@pytest.mark.parametrize(("source", "target"), list(itertools.product(SessionState, repeat=2)))
def test_a_move_is_made_only_if_it_is_an_edge(source, target):
    session = session_in(source)
    if (source, target) in EDGES:
        session.transition_to(target, at=LATER)
        assert (session.state, session.updated_at) == (target, LATER)
        assert session.closed_at == (LATER if target in ("CLOSED", "OUT_OF_SCOPE") else None)
        assert [(edge.source, edge.target) for edge in session.transitions] == [(source, target)]
    else:
        with pytest.raises(IllegalStateTransitionError):
            session.transition_to(target, agent=AgentName.COLETA, at=LATER)
        assert session == session_in(source)


def test_a_move_takes_the_agent_given_or_else_the_states_own():
    session = session_in(SessionState.NEW)
    session.transition_to(SessionState.TRIAGE, agent=AgentName.COLETA)
    assert session.agent is AgentName.COLETA
    assert session.updated_at > BORN
    session.transition_to(SessionState.QUALIFYING)
    assert session.agent is AgentName.QUALIFICACAO


def test_every_action_code_leads_along_an_edge_or_stays():
    assert all(target is None or (state, target) in EDGES for (state, _), target in EFFECTS.items())
    assert [effect_of(SessionState.QUALIFYING, Action(code)) for code in (97, 98, 99)] == [
        None,
        "CLOSED",
        None,
    ]


@pytest.mark.parametrize(
    ("state", "action"),
    [("CONFIRM", Action.CONTINUE), ("QUALIFYING", Action.OUT_OF_SCOPE), ("HUMAN", Action.CLOSE)],
)
def test_a_pair_that_is_not_in_the_table_is_refused(state, action):
    with pytest.raises(RefusedActionError):
        effect_of(SessionState(state), action)
