"""The shape of the words that turn or limit what a sentence says. All are in lower case, with no accents."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

Words = frozenset[str]


@dataclass(frozen=True, kw_only=True)
class MeaningWords:
    yes: Words
    negators: Words
    without: Words
    # What begins a clause that says something else, and what may join a denial to the clause before it.
    contrasts: Words
    joints: Words
    # What makes an exception, which no wording may leave out.
    exceptions: Words
    # Kinds of limit, each in the words that may stand for one another.
    limits: tuple[Words, ...]
    opposites: tuple[tuple[Words, Words], ...]
    # Units of one size share a number.
    units: Mapping[str, int]
    # Words that carry no subject.
    stop: Words

    @cached_property
    def limiters(self) -> Words:
        return Words().union(*self.limits)

    @cached_property
    def caveats(self) -> Words:
        """Any of these may word an exception."""
        return self.exceptions | self.negators | self.contrasts

    @cached_property
    def small(self) -> Words:
        return self.stop | self.yes | self.without | self.limiters | self.caveats


def groups(text: str) -> tuple[Words, ...]:
    """`so apenas, ate maximo` as two groups."""
    return tuple(Words(group.split()) for group in text.split(","))


def pairs(text: str) -> tuple[tuple[Words, Words], ...]:
    """`antes / depois apos, mais / menos` as two pairs of opposites."""
    sides = (pair.partition("/") for pair in text.split(","))
    return tuple((Words(one.split()), Words(other.split())) for one, _, other in sides)
