"""What every field type does."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from domain.fields import FieldValue
from domain.languages.parsing import Clause, ParsedText, Word
from domain.playbook.model import Field, Playbook

# A value and the words that give it. The value is None when it has the type's shape and fails its check.
Match = tuple[FieldValue | None, list[Word]]


@dataclass(frozen=True)
class Source:
    """A message, with what its values depend on: the playbook's country and zone, and the moment."""

    message: ParsedText
    playbook: Playbook
    now: datetime


@dataclass(frozen=True)
class ValueType:
    field: Field
    stored: ClassVar[re.Pattern[str]] = re.compile(".*", re.DOTALL)

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        """The clause's values. With `asked` it is known to be about this field, so looser answers count."""
        return ()

    def read_whole(self, source: Source) -> FieldValue | None:
        """The value, where it takes the message as a whole to tell it."""
        return None

    def fits(self, value: FieldValue) -> bool:
        """Whether the value has the type's stored form."""
        return isinstance(value, str) and bool(self.stored.fullmatch(value))

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        """A value that fits, as the summary has it."""
        text = str(value)
        return text if len(text) <= 300 else f"{text[:300]}…"
