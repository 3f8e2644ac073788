"""A message being understood: where the dialogue stands, and what has been made of the message so far."""

from datetime import datetime

from domain.dialogue.form import Form
from domain.dialogue.meaning import Understanding, Utterance
from domain.dialogue.progress import Offer, Progress
from domain.languages import LEXICONS
from domain.languages.parsing import SOCIAL, Clause, ParsedText
from domain.playbook.model import Playbook
from domain.states import SessionState


class Analysis:
    def __init__(
        self, playbook: Playbook, state: SessionState, progress: Progress, utterance: Utterance, now: datetime
    ) -> None:
        self.playbook = playbook
        self.progress = progress
        self.now = now
        self.message = ParsedText(utterance.text, LEXICONS[playbook.language])
        self.form = Form(playbook, progress)
        self.pending = self.form.field(progress.asking)
        self.in_triage = state is SessionState.TRIAGE
        # The summary is on the table, so any value is a correction.
        self.reviewing = state is SessionState.CONFIRM or progress.offer is Offer.FIX
        # The bot's last sentence asked for a yes or a no, and not for a field.
        self.offered = progress.offer in (Offer.SUBJECT, Offer.PERSON)
        self.heard = Understanding(files=utterance.files, unreadable=utterance.unreadable)

    def awaits(self, *types: str) -> bool:
        return self.pending is not None and self.pending.type in types

    def question_from(self, clauses: list[Clause]) -> str:
        """These clauses as typed, less any greeting."""
        words = [word for clause in clauses for word in clause.words]
        start = next((place for place, word in enumerate(words) if word.cue not in SOCIAL), 0)
        return self.message.quote(words[start:]) + "?" * clauses[-1].asked
