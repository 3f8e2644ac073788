"""A message, with all that its values depend on."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from domain.fields.labels import vocabulary_of, words_of
from domain.languages import LEXICONS, Lexicon
from domain.languages.parsing import ParsedText, Word
from domain.languages.vocabulary import SYNONYM
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.playbook.topic import Topic


@dataclass(frozen=True)
class Source:
    message: ParsedText
    playbook: Playbook
    now: datetime
    topic: Topic | None = None
    # A day to come that the form already has, such as an arrival.
    arrival: date | None = None

    @property
    def lexicon(self) -> Lexicon:
        return self.message.lexicon

    @property
    def today(self) -> date:
        return self.now.astimezone(self.playbook.zone).date()

    def is_of_topic(self, word: Word) -> bool:
        """Whether the word is one of those in which customers bring the topic up."""
        wordings = (self.topic.title, self.topic.id, *self.topic.examples) if self.topic else ()
        return max(vocabulary_of(wordings, self.lexicon).matches(word.text).values(), default=0) > SYNONYM

    def echoes(self, field: Field, word: Word) -> bool:
        """Whether the word only repeats the field's label or question."""
        wording = words_of(field, self.lexicon)
        return word.text in wording.asked or bool(wording.vocabulary.matches(word.text))


@lru_cache(maxsize=256)
def region_of(playbook: Playbook) -> str:
    """The country whose phone numbers and order of day and month are meant."""
    usual = LEXICONS[playbook.language].region
    if "timezone" not in playbook.model_fields_set:
        return usual
    from babel.core import get_global

    return str(get_global("zone_territories").get(playbook.timezone, usual))
