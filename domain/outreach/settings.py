"""A playbook's keys for what the customer did not ask for."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from domain.playbook.hours import DAY, shift
from domain.playbook.validation import Authored, Text, checked_by, problem

DEFAULT_QUIET_HOURS = "21:00-08:00"


class Nudge(Authored):
    """A word to a customer who has left the bot's question unanswered."""

    after: float = Field(gt=0, le=366 * 86_400)
    """Seconds since the customer's last message."""
    say: Text
    """What to say."""


class Survey(Authored):
    """A rating from 1 to 5, asked for once a session is resolved."""

    ask: Text
    """The question."""


def _in_order(nudges: Sequence[Nudge]) -> Sequence[Nudge]:
    for position, (earlier, later) in enumerate(pairwise(nudges), 1):
        if later.after <= earlier.after:
            raise problem("each nudge must come after the one before it", position, "after")
    return nudges


def _leaves_time_to_send(text: str) -> None:
    start, end = shift(text)
    if end - start >= DAY:
        raise ValueError("quiet hours cannot take the whole day")


Nudges = Annotated[tuple[Nudge, ...], AfterValidator(_in_order)]
QuietHours = Annotated[
    Annotated[Text, checked_by(_leaves_time_to_send)] | None,
    BeforeValidator(lambda it: None if str(it).lower() == "false" else it, json_schema_input_type=str | bool),
]
