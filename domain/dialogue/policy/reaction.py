"""A turn that answers a message: what was heard, and what has come of it so far."""

from datetime import datetime

from domain.dialogue.meaning import Understanding
from domain.dialogue.policy.reply import ReplyBuilder
from domain.dialogue.progress import Offer, Progress
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.states import SessionState


class Reaction(ReplyBuilder):
    def __init__(
        self, playbook: Playbook, state: SessionState, before: Progress, heard: Understanding, now: datetime
    ) -> None:
        super().__init__(playbook, state, before, now)
        self.before, self.heard = before, heard
        self.pending = self.form.field(before.asking)
        self.progress.asking = self.pending.id if self.pending else None
        self.progress.failures = 0
        repeated = heard.topic == before.subject and not heard.no
        agreed = before.offer is Offer.SUBJECT and (heard.yes or repeated)
        wanted = before.subject if agreed else heard.topic
        self.topic = next((topic for topic in playbook.offered if topic.id == wanted), None)
        # A new subject is only noted, until the customer confirms it or picks it from a list.
        self.switching = agreed or (before.offer is Offer.TOPICS and heard.topic != before.topic)
        self.candidates = [it for id in heard.candidates for it in playbook.offered if it.id == id]
        # The form has moved on, and an earlier answer has changed.
        self.moved = self.changed = False
        # A field that would not take its value, and why.
        self.refused: Field | None = None
        self.refusal = ""
        # What the knowledge may have been asked about.
        self.headings: list[str] = []

    def agrees_to(self, *offers: Offer) -> bool:
        return self.heard.yes and self.before.offer in offers

    def is_no_failure(self) -> None:
        """Some turns neither fail nor make up for a failure."""
        self.progress.failures = self.before.failures
