"""What every field type does."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import StringConstraints, TypeAdapter

from domain.fields import FieldValue
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source
from domain.languages.parsing import Clause, Word
from domain.playbook.field import Field
from domain.playbook.model import Playbook

# A value and the words that give it. The value is None when it has the type's shape and fails its check.
Match = tuple[FieldValue | None, list[Word]]


@dataclass(frozen=True)
class ValueType:
    field: Field
    stored: ClassVar[re.Pattern[str]] = re.compile(".*", re.DOTALL)
    # The phrases for a value under `min` and over `max`.
    beyond: ClassVar[tuple[str, str]] = ("too_early", "too_late")

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        """The clause's values. With `asked` it is known to be about this field, so looser answers count."""
        return ()

    def read_whole(self, source: Source) -> FieldValue | None:
        """The value, where it takes the message as a whole to tell it."""
        return None

    def weigh(self, leftovers: Leftovers) -> Certainty:
        """Whether a value is the answer, given the words that it leaves."""
        return Certainty.SURE

    def fits(self, value: FieldValue) -> bool:
        """Whether the value has the type's stored form."""
        return isinstance(value, str) and bool(self.stored.fullmatch(value))

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        """A value that fits, as the summary has it."""
        text = str(value)
        return text if len(text) <= 300 else f"{text[:300]}…"

    def refusal(self, value: FieldValue, playbook: Playbook, today: date) -> str | None:
        """Why the field does not take the value, as the customer is told."""
        if not self.fits(value):
            return playbook.say(f"invalid_{self.field.type}")
        # The limits are of the value's own kind.
        bounds: tuple[Any, Any] = self.field.bounds(today)
        low, high = bounds
        if low is not None and value < low:
            return playbook.say(self.beyond[0], limit=self.show(low, playbook))
        if high is not None and value > high:
            return playbook.say(self.beyond[1], limit=self.show(high, playbook))
        if not self.has_pattern(str(value)):
            return playbook.say("wrong_format", label=self.field.label)
        return None

    def has_pattern(self, text: str) -> bool:
        return not self.field.pattern or _matcher(self.field.pattern).validator.isinstance_python(text)


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> TypeAdapter[str]:
    """Pydantic's engine takes linear time, so no answer can stall a worker, whatever the pattern."""
    return TypeAdapter(Annotated[str, StringConstraints(pattern=f"^(?:{pattern})$")])
