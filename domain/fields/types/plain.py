"""Yes or no, free text, and files."""

from collections.abc import Collection, Iterable
from functools import partial

from domain.fields import FieldValue
from domain.fields.labels import words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source
from domain.fields.types.base import Match, ValueType
from domain.languages import Cue
from domain.languages.intents import agreeing, is_question, verdict
from domain.languages.parsing import SOCIAL, Clause, Word, texts
from domain.playbook.model import Playbook

_NO_ANSWER = SOCIAL | {Cue.DONT_KNOW, Cue.REPEAT, Cue.WAIT, Cue.SKIP}


class BooleanType(ValueType):
    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        answer = verdict(clause, source.lexicon, partial(self._is_expected, source))
        grammar, cues = source.lexicon.grammar, clause.cues
        if Cue.SMALL_TALK in cues and not cues & {Cue.YES, Cue.NO}:
            return []
        if self._proposes(source) and source.message.cues == {Cue.PLEASE} and not source.message.content:
            answer = True
        elif cues == {Cue.SKIP} and clause.words[-1].text in grammar.plain_no and self._proposes(source):
            answer = False
        elif answer is None and self._only_has(clause, source):
            answer = clause.words[0].text not in source.lexicon.grammar.negators
        return [] if answer is None else [(answer, clause.words)]

    def _proposes(self, source: Source) -> bool:
        return bool(words_of(self.field, source.lexicon).asked & source.lexicon.grammar.proposing)

    def _is_expected(self, source: Source, word: Word) -> bool:
        grammar = source.lexicon.grammar
        return word.text in grammar.echoes | grammar.sorts or source.echoes(self.field, word)

    def _only_has(self, clause: Clause, source: Source) -> bool:
        """True of "tenho Unimed" for "Tem convênio?", which names something else, and may be a yes."""
        grammar = source.lexicon.grammar
        said = [word for word in clause.words if word.text not in grammar.speakers | grammar.negators]
        is_plain = not clause.asked and clause.cues <= SOCIAL | {Cue.HAVE_NOT}
        return is_plain and bool(clause.content) and bool(texts(said[:1]) & grammar.having)

    def weigh(self, leftovers: Leftovers) -> Certainty:
        source, clause, grammar = leftovers.source, leftovers.clause, leftovers.grammar
        message = source.message
        # "Beleza" agrees to a proposal. To anything else it only says that one has heard.
        is_weak = (agreed := agreeing(message)) and agreed <= grammar.acknowledging
        if is_weak and (not self._proposes(source) or message.has(Cue.GREETING)):
            return Certainty.NONE
        if any(word.text in grammar.conditions and not word.cue for word in message.words):
            return Certainty.DOUBTFUL
        # "Já fui" is no yes to "É a primeira vez?".
        own, said = words_of(self.field, source.lexicon).asked, texts(clause.words)
        verbs = [bool(forms & own) for forms in grammar.verbs if forms & said]
        is_an_echo = not (clause.cues & {Cue.YES, Cue.NO, Cue.FINE} or said & grammar.negators)
        if is_an_echo and verbs and not any(verbs) and not self._proposes(source):
            return Certainty.DOUBTFUL
        strange = any(w.weighty and not w.cue and not self._is_expected(source, w) for w in clause.words)
        return (
            Certainty.DOUBTFUL
            if strange and not clause.cues & {Cue.YES, Cue.NO, Cue.REFUSE}
            else Certainty.SURE
        )

    def fits(self, value: FieldValue) -> bool:
        return isinstance(value, bool)

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return playbook.say("yes" if value else "no")


class TextType(ValueType):
    def read_whole(self, source: Source) -> FieldValue | None:
        # Whoever proposed it, a question, a greeting or "não sei" is no answer.
        stated = [clause for clause in source.message.clauses if not is_question(clause, source.lexicon)]
        empty = all(not clause.content and clause.cues and clause.cues <= _NO_ANSWER for clause in stated)
        return None if empty else self.patterned(source.message.text, source)

    def patterned(self, text: str, source: Source) -> str:
        """The one part of the text that has the field's pattern, as "ABC1D23" in "a placa é abc1d23"."""
        if self.has_pattern(text):
            return text
        words = text.split()[:30]
        runs = (" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words)))
        found = set()
        for run in (run.strip(".,;:!*") for run in runs):
            spellings = (run, run.upper(), run.upper().replace("-", ""), run.upper().replace(" ", ""))
            found.add(next(filter(self.has_pattern, spellings), None))
        parts = found - {None}
        is_denied = texts(source.message.words) & source.lexicon.grammar.negators
        return str(parts.pop()) if len(parts) == 1 and not is_denied else text


class FileType(ValueType):
    """Its value is a stored file's path, which nothing typed can give."""

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return playbook.say("summary_file")
