"""A conversation played in memory, through the functions that a worker calls, with no server or model."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from domain.conversation.agent import Evidence, respond
from domain.conversation.change import Change
from domain.conversation.commands import Command
from domain.conversation.payloads import Turn, TurnPlan
from domain.conversation.turn import take_turn
from domain.dialogue.policy.decide import Found
from domain.errors import Conflict
from domain.messages import Answer, Inbound, Media
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session
from domain.states import SessionState
from domain.team.actions import apply_command

Edge = tuple[SessionState, SessionState]


class Simulation:
    def __init__(self, playbook: Playbook, now: datetime, search: Callable[[str], list[Found]]) -> None:
        self._playbook, self._now, self._search = playbook, now, search
        self._conversation = ConversationId(context=playbook.id, contact="simulation")
        self.session: Session | None = None
        self.edges: set[Edge] = set()

    def say(self, text: str, file: str | None = None) -> Answer:
        inbound = Inbound(key="-", text=text, media=Media(kind="document", path=file) if file else None)
        turn = Turn(conversation=self._conversation, batch=[inbound], at=self._now, session=self.session)
        response = respond(self._playbook, turn, None, Evidence())
        if question := response.question:
            evidence = Evidence(passages={question: self._search(question)})
            response = respond(self._playbook, turn, None, evidence)
        plan = TurnPlan(decision=response.decision, afterword=response.afterword)
        return self._keep(take_turn(turn, plan, lambda: ""))

    def operate(self, kind: Literal["takeover", "close"]) -> Answer:
        """An operator acts, or is refused as in the console. The bot says nothing."""
        if self.session is None:
            raise Conflict("no_session", "There is no session until the customer writes.")
        change = Change(conversation=self._conversation, at=self._now)
        apply_command(change, self.session, Command(kind=kind, operator="operator"))
        return self._keep(change)

    def _keep(self, change: Change) -> Answer:
        self.session = change.revisions[-1].session
        self.edges |= {(edge.source, edge.target) for revision in change.revisions for edge in revision.edges}
        return change.answer or Answer()
