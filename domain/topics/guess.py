"""What a classifier makes of a message. It is fitted in an adapter, and the dialogue gets only its guesses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

# Stands among topic ids for any of the playbook's `out_of_scope` subjects. No topic can have this id.
OUT_OF_SCOPE = "(out of scope)"
MOST_OFFERED = 3


@dataclass(frozen=True)
class TopicGuess:
    # Take the first of `ranked`, let the customer pick among `offered`, or show the menu.
    verdict: Literal["act", "offer", "none"] = "none"
    # The ids that the message has anything in common with, likeliest first. Never a hidden topic's.
    ranked: tuple[str, ...] = ()
    # From 0 to 1: about how often the first is right, among guesses like this one.
    confidence: float = 0.0

    @property
    def topic(self) -> str | None:
        """The topic to act on."""
        return self.ranked[0] if self.verdict == "act" and not self.is_out_of_scope else None

    @property
    def is_out_of_scope(self) -> bool:
        return self.verdict == "act" and self.ranked[0] == OUT_OF_SCOPE

    @property
    def offered(self) -> list[str]:
        topics = [id for id in self.ranked if id != OUT_OF_SCOPE]
        return topics[:MOST_OFFERED] if self.verdict == "offer" else []


Classifier = Callable[[str], TopicGuess]
