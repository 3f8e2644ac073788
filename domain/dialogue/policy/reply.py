"""A turn being decided: the codes so far, the state that they lead to, and what will be said."""

from datetime import datetime

from domain.actions import Action, effect_of
from domain.dialogue.form import Form
from domain.dialogue.progress import Decision, Offer, Progress
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.states import CloseReason, HandoffReason, SessionState
from domain.steps.trail import Trail

# As many rows as a WhatsApp list holds.
MOST_CHOICES = 10


class ReplyBuilder:
    def __init__(self, playbook: Playbook, state: SessionState, before: Progress, now: datetime) -> None:
        self.playbook = playbook
        self.state = state
        self.now = now
        self.actions: list[Action] = []
        # The reply is the lead (an answer from the knowledge), a paragraph of remarks, and a question.
        self.lead = ""
        self.drawn_from: str | None = None
        self.remarks: list[str] = []
        self.unanswered: str | None = None
        fresh = {"fields": dict(before.fields), "known": dict(before.known), "skipped": list(before.skipped)}
        lapsed: dict[str, object] = {"offer": None, "subject": None, "choices": [], "greeted": True}
        lapsed |= {"proposed": {}, "question": None, "digressed": False}
        self.form = Form(playbook, before.model_copy(update=fresh | lapsed))

    @property
    def progress(self) -> Progress:
        return self.form.progress

    def act(self, action: Action) -> None:
        self.state = effect_of(self.state, action) or self.state
        self.actions.append(action)

    def remark(self, key: str, **values: str) -> None:
        if (sentence := self.playbook.say(key, **values)) not in self.remarks:
            self.remarks.append(sentence)

    def open_new_session(self) -> None:
        """98: registration data carries over, and the topic's answers stay behind."""
        old, collected = self.progress, {field.id for field in self.playbook.collect}
        self.act(Action.NEW_SESSION)
        self.state = SessionState.TRIAGE
        self.form.progress = Progress(
            fields={name: value for name, value in old.fields.items() if name in collected},
            skipped=[name for name in old.skipped if name in collected],
            attached=old.attached,
            known=old.known | old.fields,
            greeted=True,
            trail=Trail(given=old.trail.given),
        )

    def ask(self, question: str, choices: list[str], offer: Offer | None = None) -> Decision:
        if not self.actions:
            self.act(Action.STAY if self.state is SessionState.CONFIRM else Action.CONTINUE)
        self.progress.choices = choices
        self.progress.offer = offer or self.progress.offer
        return self._decision(question)

    def ask_yes_or_no(self, question: str, offer: Offer | None = None) -> Decision:
        return self.ask(question, [self.playbook.say("yes"), self.playbook.say("no")], offer)

    def ask_field(self, field: Field) -> Decision:
        self.progress.asking = field.id
        if field.type == "boolean":
            return self.ask_yes_or_no(field.ask)
        question = field.ask if field.required else f"{field.ask} {self.playbook.say('optional')}"
        return self.ask(question, [choice.label for choice in field.choices])

    def hand_off(self, reason: HandoffReason, team: str | None = None) -> Decision:
        team = team or self.playbook.team_for(self.progress.topic)
        self.act(Action.HAND_OFF)
        self.remarks = [self.playbook.say(f"handoff_{reason}")]
        if notice := self.playbook.opening_notice(self.now, team):
            self.remarks.append(notice)
        self.progress.asking = self.progress.offer = None
        return self._decision("", handoff_reason=reason).model_copy(update={"team": team})

    def close(self, reason: CloseReason) -> Decision:
        self.act(Action.OUT_OF_SCOPE if reason is CloseReason.OUT_OF_SCOPE else Action.CLOSE)
        self.remarks = [self.playbook.say(reason.value)]
        self.progress.asking = self.progress.offer = None
        return self._decision("", close_reason=reason)

    def _decision(
        self,
        question: str,
        handoff_reason: HandoffReason | None = None,
        close_reason: CloseReason | None = None,
    ) -> Decision:
        if Action.NEW_SESSION in self.actions:
            close_reason = close_reason or CloseReason.NEW_SUBJECT
        progress = self.progress
        is_settled = progress.trail.confirmed or close_reason in (
            CloseReason.CANCELLED,
            CloseReason.OPTED_OUT,
        )
        progress.unconfirmed = (progress.unconfirmed or self.state is SessionState.CONFIRM) and not is_settled
        is_sent = handoff_reason is HandoffReason.CONFIRMED or close_reason is CloseReason.COMPLETED
        if is_sent and (next_topic := self.playbook.topic(progress.next_topic)):
            self.remark("next_topic", topic=next_topic.title)
        gap = "\n\n" if "\n" in question else " "
        rest = gap.join(filter(None, [" ".join(self.remarks), question]))
        return Decision(
            actions=self.actions,
            reply="\n\n".join(filter(None, [self.lead, rest])),
            choices=self.progress.choices,
            progress=self.progress,
            handoff_reason=handoff_reason,
            close_reason=close_reason,
            drawn_from=self.drawn_from,
            unanswered=self.unanswered,
        )
