"""A message being understood: where the dialogue stands, and what has been made of the message so far."""

from contextlib import suppress
from datetime import date, datetime
from itertools import groupby

from domain.dialogue.form import Form
from domain.dialogue.meaning import Understanding, Utterance
from domain.dialogue.progress import YES_OR_NO, Offer, Progress
from domain.fields.labels import vocabulary_of
from domain.fields.source import Source
from domain.languages import LEXICONS, Cue
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, texts
from domain.languages.vocabulary import INFLECTED
from domain.playbook.model import Playbook
from domain.states import SessionState
from domain.topics.guess import Classifier


class Analysis:
    def __init__(
        self,
        playbook: Playbook,
        state: SessionState,
        progress: Progress,
        utterance: Utterance,
        now: datetime,
        classify: Classifier,
    ) -> None:
        self.playbook, self.progress, self.classify = playbook, progress, classify
        self.lexicon = LEXICONS[playbook.language]
        self.message = ParsedText(utterance.text, self.lexicon)
        self.form = Form(playbook, progress)
        self.source = Source(self.message, playbook, now, playbook.topic(progress.topic), self._arrival(now))
        self.pending = self.form.field(progress.asking)
        self.in_triage = state is SessionState.TRIAGE
        # The summary is on the table, so any value is a correction.
        self.reviewing = state is SessionState.CONFIRM or progress.offer is Offer.FIX
        # A yes would accept it.
        self.at_summary = state is SessionState.CONFIRM and progress.offer in (None, Offer.SEND)
        # The bot's last sentence asked for a yes or a no, and not for a field.
        self.offered = progress.offer in YES_OR_NO
        self.heard = Understanding(files=utterance.files, unreadable=utterance.unreadable)
        if self.message.has(Cue.CANCEL, Cue.FINISH, Cue.WRONG) and progress.offer not in (
            Offer.DROP,
            Offer.LEAVE,
        ):
            self._mark_restatements()

    def awaits(self, *types: str) -> bool:
        return self.pending is not None and self.pending.type in types

    def question_from(self, clauses: list[Clause]) -> str:
        """These clauses as typed, less any greeting."""
        words = [word for clause in clauses for word in clause.words]
        start = next((place for place, word in enumerate(words) if word.cue not in SOCIAL), 0)
        return self.message.quote(words[start:]) + "?" * clauses[-1].asked

    def _arrival(self, now: datetime) -> date | None:
        """The form's first date that is still to come."""
        answers = self.progress.fields
        days = [
            str(answers[it.id])
            for it in self.form.fields
            if it.type == "date" and self.form.is_settled(it) and it.id in answers
        ]
        today = now.astimezone(self.playbook.zone).date().isoformat()
        with suppress(ValueError):  # It was typed as text, before the field became a date.
            return next((date.fromisoformat(day) for day in days if day >= today), None)
        return None

    def _mark_restatements(self) -> None:
        """In a cancellation, "pode cancelar" repeats the request. It is no command to the bot."""
        grammar, message = self.lexicon.grammar, self.message
        for clause in message.clauses:
            agrees = message.has(Cue.YES) and not clause.content and not message.has(Cue.BUT, Cue.NO)
            for cue, group in groupby(clause.words, lambda word: word.cue):
                phrase = list(group)
                commands = cue in (Cue.CANCEL, Cue.FINISH) or (cue is Cue.WRONG and agrees)
                if commands and not texts(phrase) & (grammar.this_chat | grammar.negators):
                    verb = next((word for word in phrase if word.text not in grammar.proposing), phrase[0])
                    if self._is_what_is_asked_for(verb):
                        message.recue(phrase, Cue.RESTATES)

    def _is_what_is_asked_for(self, verb: Word) -> bool:
        topic, pending = self.source.topic, self.pending
        if topic is None:
            return False
        named = (topic.title, topic.id, *([pending.ask] if pending and pending.type == "boolean" else []))
        in_examples = vocabulary_of(topic.examples, self.lexicon).matches(verb.text).values()
        return (
            bool(vocabulary_of(named, self.lexicon).matches(verb.text))
            or max(in_examples, default=0) >= INFLECTED
        )
