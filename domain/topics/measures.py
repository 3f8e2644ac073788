"""What became of labelled first messages, and the measures of that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Trial:
    """A label is a topic's id or a heading of the knowledge."""

    line: int
    text: str
    # None if the bot should find nothing in it.
    expected: str | None
    # What the bot took up or answered with at once.
    given: tuple[str, ...]
    # What it offered instead, if that was three options at most.
    offered: tuple[str, ...]
    # The passage among `given`.
    passage: str | None = None

    @property
    def is_right(self) -> bool:
        return self.expected in self.given if self.expected else not self.given

    @property
    def is_mistaken(self) -> bool:
        return bool(self.given) and not self.is_right

    @property
    def is_in_reach(self) -> bool:
        return self.is_right or self.expected in self.offered


class Share(NamedTuple):
    part: int
    whole: int


@dataclass(frozen=True)
class Measures:
    right: Share
    reach: Share
    wrong: Share
    stray: Share
    precision: Share
    accuracy: Share

    @classmethod
    def of(cls, attempts: Sequence[Trial]) -> "Measures":
        labelled = [attempt for attempt in attempts if attempt.expected]
        return cls(
            right=_share([attempt.is_right for attempt in labelled]),
            reach=_share([attempt.is_in_reach for attempt in labelled]),
            wrong=_share([attempt.is_mistaken for attempt in labelled]),
            stray=_share([attempt.is_mistaken for attempt in attempts if not attempt.expected]),
            precision=_share(
                [each.passage == each.expected for each in attempts if each.passage is not None]
            ),
            accuracy=_share([attempt.is_right for attempt in attempts]),
        )


def confusions(attempts: Sequence[Trial]) -> list[tuple[tuple[str, str], int]]:
    """How often each label was taken for another, or offered after it. The commonest first."""
    firsts = (
        (each.expected, (*each.given, *each.offered, None)[0]) for each in attempts if not each.is_right
    )
    return Counter(
        (expected, first) for expected, first in firsts if expected and first and first != expected
    ).most_common()


def misses(attempts: Sequence[Trial]) -> list[Trial]:
    """The costliest first: what was mistaken, then what was not even offered."""
    missed = (attempt for attempt in attempts if not attempt.is_right)
    return sorted(missed, key=lambda each: (not each.is_mistaken, not each.expected, each.is_in_reach))


def _share(outcomes: list[bool]) -> Share:
    return Share(sum(outcomes), len(outcomes))
