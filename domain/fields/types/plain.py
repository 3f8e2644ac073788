"""Yes or no, free text, and files."""

from collections.abc import Collection, Iterable

from domain.fields import FieldValue
from domain.fields.labels import words_of
from domain.fields.types.base import Match, Source, ValueType
from domain.languages import Cue
from domain.languages.intents import is_question, verdict
from domain.languages.parsing import SOCIAL, Clause, Word
from domain.playbook.model import Playbook

_NO_ANSWER = SOCIAL | {Cue.DONT_KNOW, Cue.REPEAT, Cue.WAIT, Cue.SKIP}


class BooleanType(ValueType):
    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        answer = verdict(clause, source.message, words_of(self.field, source.message.lexicon).asked)
        return [] if answer is None else [(answer, clause.words)]

    def fits(self, value: FieldValue) -> bool:
        return isinstance(value, bool)

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return playbook.say("yes" if value else "no")


class TextType(ValueType):
    def read_whole(self, source: Source) -> FieldValue | None:
        # Whoever proposed it, a question, a greeting or "não sei" is no answer.
        stated = [clause for clause in source.message.clauses if not is_question(clause)]
        empty = all(not clause.content and clause.cues and clause.cues <= _NO_ANSWER for clause in stated)
        return None if empty else source.message.text


class FileType(ValueType):
    """Its value is a stored file's path, which nothing typed can give."""

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return playbook.say("summary_file")
