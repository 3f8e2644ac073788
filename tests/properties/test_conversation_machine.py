"""Turns, commands and deadlines in any order, applied as the workflow applies them."""

from collections import defaultdict
from datetime import timedelta
from itertools import count

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from activities.adapters.topics.classifier import classifier_of
from domain.conversation.agent import Evidence, respond
from domain.conversation.change import Change
from domain.conversation.commands import PHONE, Command
from domain.conversation.deadlines import meet_deadline, next_deadline
from domain.conversation.payloads import Gate, Stored, Turn, TurnPlan, Verdict
from domain.conversation.turn import session_to_answer, take_turn
from domain.errors import Conflict, Forbidden
from domain.messages import Channel, Inbound, Sender
from domain.session import ConversationId
from domain.team.actions import apply_command
from tests.conversation.states.edges import EDGES
from tests.dialogue.talk import HANDBOOK, NOW, SOLAR, TO_SUMMARY, edited
from tests.properties.quick import tries

CONVERSATION = ConversationId(context="solar", contact="someone")
SENDER = Sender(channel=Channel.META, account="1", address="5511988887777", phone="+5511988887777")
OTHERWISE = [
    "oi",
    "sim",
    "não",
    "obrigado",
    "tchau",
    "atendente",
    "vaga de emprego",
    "aquecedor de piscina",
    "xz",
]
texts = st.sampled_from([*TO_SUMMARY, *OTHERWISE, "o e-mail está errado"])
operators = st.sampled_from(["ana", "bruno"])
KINDS = ["takeover", "reply", "note", "transfer", "reassign", "close", "force_close", "set_crm_ids"]


class Conversation(RuleBasedStateMachine):
    @initialize(
        playbook=st.sampled_from([SOLAR, SOLAR, edited(SOLAR, handoff=False), HANDBOOK]),
        is_private=st.booleans(),
        head_start=st.integers(0, len(TO_SUMMARY)),
    )
    def start(self, playbook, is_private, head_start):
        self.playbook, self.now, self.ids = playbook, NOW, map(str, count(10**12))
        self.user = "joana" if is_private else None
        self.sessions, self.transcripts, self.gate = {}, defaultdict(list), None
        for text in TO_SUMMARY[:head_start]:
            self.customer_writes([text])

    @property
    def last(self):
        return next(reversed(self.sessions.values()), None)

    @property
    def deadline(self):
        return next_deadline(self.playbook, self.last, self.gate)

    @rule(seconds=st.sampled_from([1, 90, 3600, 90_000]))
    def time_passes(self, seconds):
        self.now += timedelta(seconds=seconds)

    @rule(lines=st.lists(texts, min_size=1, max_size=2))
    def customer_writes(self, lines):
        self._answered(self._turn(lines))

    @rule()
    def a_turn_hits_a_bug(self):
        self._answered(self._turn(["oi"], failed=True))

    @rule()
    def staff_write_on_the_phone(self):
        self.now += timedelta(seconds=10)
        owner = self.last.owner if self.last and self.last.is_open and self.last.user == self.user else None
        self._commit(take_turn(self._turn(["Olá"], kind="staff"), TurnPlan(), self.ids.__next__))
        assert (self.last.state, self.last.owner) == ("HUMAN", owner or PHONE)

    @precondition(lambda self: self.user)
    @rule(user=st.sampled_from(["joana", "pedro"]), has_code=st.booleans())
    def access_ends_and_someone_will_pair(self, user, has_code):
        gate = Gate(sender=SENDER, expires_at=self.now + timedelta(minutes=5) if has_code else None)
        plan = TurnPlan(verdict=Verdict(reply="Who are you?", gate=gate))
        change = self._commit(take_turn(self._turn(["a secret"]), plan, self.ids.__next__))
        assert [(it.author, it.id.thread) for it in change.messages] == [("bot", str(CONVERSATION))]
        assert not (self.last and self.last.is_open)
        self.user = user

    @precondition(lambda self: self.sessions)
    @rule(kind=st.sampled_from(KINDS), operator=operators, to=operators, is_about_the_first=st.booleans())
    def operator_commands(self, kind, operator, to, is_about_the_first):
        before = next(iter(self.sessions.values())) if is_about_the_first else self.last
        if kind in ("note", "set_crm_ids"):
            may = True
        elif kind in ("reply", "transfer", "close"):
            is_late = kind == "reply" and self.now >= (
                before.customer_spoke_at or NOW - timedelta(1)
            ) + timedelta(1)
            may = before.is_open and before.owner == operator and not is_late
        else:
            may = before.is_open and (kind != "takeover" or before.owner in (None, PHONE, operator))
        change = Change(conversation=CONVERSATION, at=self.now)
        try:
            apply_command(
                change, before, Command(kind=kind, operator=operator, to=to, text="Olá"), self.ids.__next__
            )
        except (Conflict, Forbidden):
            assert not may
            return
        assert may
        self._commit(change)
        heir = {"takeover": operator, "transfer": to, "reassign": to}.get(kind, before.owner)
        assert self.sessions[before.id].owner == heir

    @precondition(lambda self: self.deadline)
    @rule()
    def the_deadline_comes(self):
        deadline, before = self.deadline, self.last
        self.now = max(self.now, deadline.at)
        change = Change(conversation=CONVERSATION, at=self.now)
        meet_deadline(change, Stored(session=before, gate=self.gate, deadline=deadline), self.ids.__next__)
        self._commit(change)
        # Otherwise the workflow would spin.
        assert self.deadline is None or self.deadline.at > self.now or self.deadline.kind != deadline.kind
        if deadline.kind == "renotify":
            assert self.last.state == "HANDOFF_PENDING"
            assert [(job.kind, job.count) for job in change.jobs] == [("notify", before.notifications + 1)]

    def _turn(self, lines, kind="message", **facts):
        inbound = {"kind": kind, "sender": SENDER, "sent_at": self.now, "user": self.user}
        batch = [Inbound(key=next(self.ids), text=text, **inbound) for text in lines]
        return Turn(
            conversation=CONVERSATION, batch=batch, at=self.now, session=self.last, gate=self.gate, **facts
        )

    def _answered(self, turn):
        verdict, session = Verdict(user=self.user) if self.user else None, session_to_answer(turn, self.user)
        plan = respond(self.playbook, turn, verdict, Evidence(classifier_of(self.playbook)))
        change = self._commit(take_turn(turn, plan, self.ids.__next__))
        answers = ["bot"] if plan.decision and plan.decision.reply else []
        assert [it.author for it in change.messages] == ["customer"] * len(turn.batch) + answers
        assert self.last.user == self.user
        if self.last.state == "HANDOFF_PENDING" != session.state:
            assert [job.count for job in change.jobs if job.kind == "notify"] == [1]

    def _commit(self, change):
        """What must hold of any change. It travels as JSON, as it does through Temporal."""
        change = Change.model_validate_json(change.model_dump_json())
        assert len({revision.session.id for revision in change.revisions}) == len(change.revisions)
        for revision in change.revisions:
            session = revision.session
            if before := self.sessions.get(session.id):
                # A draft that changed its original would spoil the next try after a conflict.
                assert (revision.state_before, revision.owner_before) == (before.state, before.owner)
                assert session.transitions[: len(before.transitions)] == before.transitions
                assert before.is_open or (session.state, session.closed_at) == (
                    before.state,
                    before.closed_at,
                )
            elif self.last and self.last.user != session.user:
                assert not session.previous_owner
                assert not session.progress.known
            self.sessions[session.id] = session
        for message in change.messages:
            self.transcripts[message.id.thread].append(message)
            if message.author == "bot" and message.id.thread in self.sessions:
                assert not self.sessions[message.id.thread].owner
        owed = [message.id for message in change.messages if message.delivery == "pending"]
        assert [job.message for job in change.jobs if job.kind == "send"] == owed
        self.gate = change.gate if change.sets_gate else self.gate
        return change

    @invariant()
    def only_the_last_session_is_open_and_it_has_a_timer(self):
        assert not any(session.is_open for session in list(self.sessions.values())[:-1])
        assert self.deadline or not (self.last and self.last.is_open)

    @invariant()
    def sessions_are_whole(self):
        for number, session in enumerate(self.sessions.values(), 1):
            path = ["NEW", *(edge.target for edge in session.transitions)]
            assert [edge.source for edge in session.transitions] == path[:-1]
            assert {(edge.source, edge.target) for edge in session.transitions} <= EDGES
            assert session.state == path[-1] or session.close_reason in (
                "force_closed",
                "access_revoked",
                "cancelled",
            )
            assert session.is_open == (session.closed_at is None) == (session.close_reason is None)
            assert bool(session.owner) == ("HUMAN" in path)
            assert bool(session.handoff_reason) == ("HANDOFF_PENDING" in path)
            assert session.number == number
            positions = [message.id.position for message in self.transcripts[session.id]]
            assert positions == list(range(1, session.message_count + 1))


TestConversation = Conversation.TestCase
TestConversation.settings = tries(50, stateful_step_count=30)
