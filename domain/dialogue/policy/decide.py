"""The one dialogue policy: from an understanding to action codes and a reply."""

from datetime import datetime

from domain.actions import Action
from domain.dialogue.form import topic_of
from domain.dialogue.meaning import Understanding
from domain.dialogue.policy.reply import MOST_CHOICES, ReplyBuilder
from domain.dialogue.policy.walk import accept, hold, take_up, walk_on
from domain.dialogue.progress import Decision, FieldValue, Offer, Progress
from domain.fields.values import checked
from domain.knowledge.results import Found as Found
from domain.knowledge.results import SearchResult
from domain.playbook.model import Field, Playbook, Topic
from domain.states import AGENTS, CloseReason, HandoffReason
from domain.states import SessionState as S

MOST_FAILURES = 3


def decide(
    playbook: Playbook,
    state: S,
    progress: Progress,
    understanding: Understanding,
    now: datetime,
    found: SearchResult | Found | None = None,
) -> Decision:
    if state is S.HANDOFF_PENDING:
        return _acknowledge(playbook, progress, now)
    return _Policy(playbook, state, progress, understanding, now).decide(
        found.best if isinstance(found, SearchResult) else found
    )


def apologise(playbook: Playbook, state: S, progress: Progress, now: datetime) -> Decision:
    """The turn that stands in for one that hit a bug."""
    if state not in AGENTS:
        return _acknowledge(playbook, progress, now)
    if playbook.handoff:
        return ReplyBuilder(playbook, state, progress, now).hand_off(HandoffReason.ERROR)
    apology = playbook.say("apology")
    return Decision(actions=[Action.STAY], reply=apology, choices=progress.choices, progress=progress)


def _acknowledge(playbook: Playbook, progress: Progress, now: datetime) -> Decision:
    reply = " ".join(filter(None, [playbook.say("handoff_waiting"), playbook.opening_notice(now)]))
    return Decision(reply=reply, progress=progress)


class _Policy(ReplyBuilder):
    def __init__(self, playbook: Playbook, state: S, before: Progress, heard: Understanding, now: datetime):
        super().__init__(playbook, state, before, now)
        self.before = before
        self.heard = heard
        self.pending = self.form.field(before.asking)
        self.progress.asking = self.pending.id if self.pending else None
        self.progress.failures = 0
        repeated = heard.topic == before.subject and not heard.no
        agreed = before.offer is Offer.SUBJECT and (heard.yes or repeated)
        self.topic = topic_of(playbook, before.subject if agreed else heard.topic)
        # A new subject is only noted, until the customer confirms it or picks it from a list.
        self.switching = agreed or (before.offer is Offer.TOPICS and heard.topic != before.topic)
        self.moved = self.changed = False
        self.refused: Field | None = None

    def decide(self, found: Found | None) -> Decision:
        heard = self.heard
        if heard.opts_out:
            return self.close(CloseReason.OPTED_OUT)
        if not self.before.greeted and self.state is S.TRIAGE and not found:
            self.remark("welcome", name=self.playbook.name)
        if heard.question:
            self._answer(heard.question, found)
        if held := hold(self, heard):
            return held
        if self.topic and (self.state is S.TRIAGE or self.switching):
            self._take_up(self.topic)
        self._store()
        return self._leave() or self._change_subject() or self._repair() or self._carry_on()

    def _answer(self, question: str, found: Found | None) -> None:
        self.act(Action.ANSWER)
        if not found:
            self.unanswered = question
            self.remark("unknown_answer")
            # In mid-form the next question is the form's, so a person is only mentioned.
            if self.playbook.handoff and not self._may_offer_person():
                self.remark("mention_person")
            return
        lines = [found.text]
        if found.source:
            lines.append(self.playbook.say("source", source=found.source))
        if found.context_name:
            lines.append(self.playbook.say("from_context", context=found.context_name))
        self.lead, self.drawn_from = "\n".join(lines), found.context_id or self.playbook.id

    def _take_up(self, topic: Topic) -> None:
        take_up(self, topic)
        self.pending, self.moved = None, True

    def _store(self) -> None:
        heard, answers = self.heard, self.progress.fields
        files, slots = list(heard.files), sum(field.type == "file" for field in self.form.fields)
        for field in sorted(self.form.fields, key=lambda field: field is not self.pending):
            value: FieldValue | None = None
            if field.type == "file":
                if files and (field is self.pending or (slots == 1 and field.id not in answers)):
                    value = files.pop(0)
            elif field.id in heard.values:
                value = checked(field, heard.values[field.id], self.playbook, self.now)
            if value is None:
                if field.id in heard.values or field.id in heard.invalid:
                    self.refused = self.refused or field
            elif answers.get(field.id) != value or field is self.pending:
                self.changed |= field.id in answers or self.state is S.CONFIRM
                self.form.answer(field, value)
                self.moved = True
        if self.changed:
            self._reopen()
            self.remark("corrected")
        elif self.moved and self.pending and not self.form.is_settled(self.pending):
            self.remark("noted")

    def _leave(self) -> Decision | None:
        heard = self.heard
        if Action.NEW_SESSION in self.actions:
            return None
        if heard.unreadable == "audio" and (self.moved or self.lead):
            self.remark("text_please")
        elif heard.unreadable == "audio":
            self.progress.voice_notes += 1
            if self.progress.voice_notes > 1 and self.playbook.handoff:
                return self.hand_off(HandoffReason.UNREADABLE)
        at_summary = self.state is S.CONFIRM
        if heard.wants_person or (heard.yes and self.before.offer is Offer.PERSON and not self.moved):
            if self.playbook.handoff:
                return self.hand_off(HandoffReason.REQUESTED)
            self.remark("no_person")
            return self._resume()
        if heard.cancel:
            return self.close(CloseReason.CANCELLED)
        if at_summary and self._accepts():
            return accept(self)
        if heard.goodbye and not self.moved and not heard.question:
            return self.close(CloseReason.GOODBYE)
        if heard.out_of_scope and self.state is S.TRIAGE and self.playbook.topics and not self.lead:
            return self.close(CloseReason.OUT_OF_SCOPE)
        return None

    def _accepts(self) -> bool:
        """Only a plain yes, to a summary that was the last thing asked and that still holds."""
        heard = self.heard
        reserved = heard.no or heard.correction or heard.wrong or heard.back or heard.question or self.refused
        elsewhere = self.before.offer or heard.other_subject or heard.topic not in (None, self.progress.topic)
        return heard.yes and not (reserved or elsewhere or self.form.first_open(self.form.fields))

    def _change_subject(self) -> Decision | None:
        if self.state is S.TRIAGE:
            return None
        if self.topic and self.topic.id != self.progress.topic:
            self.act(Action.NOTE_SUBJECT)
            self.progress.subject = self.topic.id
            if self.pending and self.form.is_settled(self.pending):
                self.progress.asking = None
            return self.ask_yes_or_no(
                self.playbook.say("switch_topic", topic=self.topic.title), Offer.SUBJECT
            )
        before_the_start = self.heard.back and not self.form.previous()
        if (self.heard.other_subject or before_the_start) and len(self.playbook.topics) > 1:
            self.act(Action.NOTE_SUBJECT)
            return self._ask_topic("which_topic")
        return None

    def _repair(self) -> Decision | None:
        heard = self.heard
        if self.state is S.TRIAGE:
            return None
        wrong = [
            field for field in self.form.fields if field.id in heard.wrong and field.id not in heard.values
        ]
        if heard.back and (previous := self.form.previous()):
            wrong = [previous]
        if self.refused and self.refused is not self.pending and self.form.is_settled(self.refused):
            self.remark(f"invalid_{self.refused.type}")
            wrong = [self.refused, *wrong]
        elif wrong:
            self.remark("no_problem")
        if wrong:
            for field in wrong:
                self.form.forget(field)
            self._reopen()
            return self.ask_field(wrong[0])
        rejected = heard.no and self.state is S.CONFIRM and not self.before.offer
        if (heard.correction or rejected) and not self.moved and self.form.previous():
            self._reopen()
            return self._ask_what_is_wrong()
        if (
            heard.skip
            and self.pending
            and not self.pending.required
            and not self.form.is_settled(self.pending)
        ):
            self.form.forget(self.pending)
            self.progress.skipped.append(self.pending.id)
            self.moved = True
            self.remark("no_problem")
        return None

    def _reopen(self) -> None:
        if self.state in (S.DATA_COLLECT, S.CONFIRM) and Action.CORRECT not in self.actions:
            self.act(Action.CORRECT)

    def _carry_on(self) -> Decision:
        if self.refused:
            self.remark(f"invalid_{self.refused.type}")
        if not self.moved and not self.lead and self._react_or_fail():
            self.progress.failures = self.before.failures + 1
            if self.progress.failures >= MOST_FAILURES and self.playbook.handoff:
                return self.hand_off(HandoffReason.NOT_UNDERSTOOD)
        if self.unanswered and self.playbook.handoff and self._may_offer_person():
            return self.ask_yes_or_no(self.playbook.say("offer_person"), Offer.PERSON)
        return self._resume()

    def _may_offer_person(self) -> bool:
        return self.state is S.TRIAGE and not self.topic and not self.heard.candidates

    def _react_or_fail(self) -> bool:
        """Remark on a message that moved nothing, and say whether it counts as a failed turn."""
        heard, pending = self.heard, self.pending
        if self.refused or self.unanswered or (heard.candidates and self.state is S.TRIAGE):
            return True
        if heard.skip and pending:
            self.remark("required")
            return True
        if heard.unreadable not in (None, "sticker"):
            self.remark("text_please" if heard.unreadable == "audio" else "cannot_read")
            return heard.unreadable != "audio"
        answered = (heard.yes or heard.no) and (self.before.offer or not pending) and not heard.thanks
        edited = self.before.asking and not pending
        for applies, key in (
            (heard.files, "file_received"),
            (heard.wait, "take_your_time"),
            (answered or heard.repeat or heard.back or heard.values or heard.topic or edited, None),
            (heard.other_subject, None),
            (heard.thanks, "you_are_welcome"),
            (heard.greeting, "hello"),
            (heard.small_talk or heard.unreadable, "small_talk"),
        ):
            if applies:
                if key and not self.remarks:
                    self.remark(key)
                # Chatter neither fails nor makes up for a failure.
                self.progress.failures = self.before.failures
                return False
        if self.before.greeted or self.state is not S.TRIAGE:
            self.remark(f"invalid_{pending.type}" if pending else "not_understood")
        return True

    def _resume(self) -> Decision:
        """Walk on as far as the answers allow, and ask what is pending there."""
        if self.state is S.TRIAGE:
            return self._triage()
        if self.before.offer is Offer.FIX and not (self.moved or self.heard.yes or self.heard.no):
            return self._ask_what_is_wrong()
        return walk_on(self)

    def _triage(self) -> Decision:
        heard = self.heard
        likely = [topic for topic in self.playbook.topics if topic.id in heard.candidates]
        if len(likely) == 1:
            self.progress.subject = likely[0].id
            return self.ask_yes_or_no(self.playbook.say("is_it_topic", topic=likely[0].title), Offer.SUBJECT)
        if likely:
            return self.ask(
                self.playbook.say("which_topic"), [t.title for t in likely[:MOST_CHOICES]], Offer.TOPICS
            )
        if self.lead or (heard.thanks and self.before.greeted):
            return self._ask_topic("anything_else", Offer.MORE)
        if not self.playbook.topics:
            return self.ask(self.playbook.say("ask_question"), [])
        unclear = heard.other_subject or (self.progress.failures and self.before.greeted)
        return self._ask_topic("which_topic" if unclear else "ask_topic")

    def _ask_topic(self, key: str, offer: Offer = Offer.TOPICS) -> Decision:
        titles = [topic.title for topic in self.playbook.topics[:MOST_CHOICES]]
        return self.ask(self.playbook.say(key), titles, offer)

    def _ask_what_is_wrong(self) -> Decision:
        self.progress.asking = None
        labels = [field.label for field in self.form.fields if self.form.is_settled(field)]
        return self.ask(self.playbook.say("what_is_wrong"), labels, Offer.FIX)
