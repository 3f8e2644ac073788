"""What a classifier makes of a message. It is fitted in an adapter, and the dialogue gets its guesses."""

import math
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import Literal

# Stands among topic ids for any of the playbook's `out_of_scope` subjects. No topic can have this id.
OUT_OF_SCOPE = "(out of scope)"
MOST_OFFERED = 3
# The confidence to act at, and the scores under which a topic is not worth offering, first or at all.
SURE = 0.76
WORTH_OFFERING, WORTH_RANKING = 0.035, 0.005
# A small playbook's examples cover few wordings. Less will do there, with a word that only one topic has.
FEW, SURE_AMONG_FEW = 8, 0.5
# With no telling word of the topic's, a message must be at least this like one of its examples.
NEARLY_AN_EXAMPLE = 0.7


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


@dataclass(frozen=True)
class Signs:
    """What tells, beside the scores, whether the best topic is right."""

    topics: int
    words: int
    # The message's telling words that the topic's examples have, and those that they lack.
    explained: float
    unexplained: float
    # The first again, with each word shared out among the topics that have it.
    distinctive: float
    # Those that it lacks and another topic has.
    contested: float
    # From 0 to 1: how much of all that the topic's examples say, the message says.
    covered: float
    # From 0 to 1: how like the message the nearest example is.
    nearest: float
    # The topics that have this very message as their title or an example.
    written_for: Set[str]


def guess_from(scores: Mapping[str, float], signs: Signs) -> TopicGuess:
    """`scores` come best first. An example scores near 1 for its own topic, and near 0 for the others."""
    ranked = [id for id, score in scores.items() if score > WORTH_RANKING]
    if signs.written_for:
        ranked = sorted(
            {*ranked, *signs.written_for},
            key=lambda id: (id not in signs.written_for, -scores.get(id, 0), id),
        )
        share = 1 / len(signs.written_for)
        return TopicGuess("act" if share == 1 else "offer", tuple(ranked), share)
    if not ranked:
        return TopicGuess()
    first, second, *_ = [*(scores[id] for id in ranked), 0]
    confidence = _confidence(first, second, signs)
    stands_out = signs.topics <= FEW and signs.distinctive >= 0.7 and signs.contested < 0.5
    if confidence >= (SURE_AMONG_FEW if stands_out else SURE) and _has_grounds(ranked[0], signs):
        return TopicGuess("act", tuple(ranked), confidence)
    has_offer = any(scores[id] >= WORTH_OFFERING for id in ranked if id != OUT_OF_SCOPE)
    return TopicGuess("offer" if has_offer else "none", tuple(ranked), confidence)


def _has_grounds(topic: str, signs: Signs) -> bool:
    if topic == OUT_OF_SCOPE:
        # It ends the conversation, so the message must say most of the subject, and little else.
        return signs.covered >= 2 / 3 and signs.explained >= signs.unexplained
    return signs.explained > 0 or signs.nearest >= NEARLY_AN_EXAMPLE


def _confidence(first: float, second: float, signs: Signs) -> float:
    """A logistic regression, fitted once on public messages, with playbooks of 2 to 77 topics."""
    first += 0.03
    odds = (
        2.6
        + 1.83 * math.log(first)
        - 2.47 * second / first
        # A long message is less like any one example, whether or not its topic is right.
        + 0.60 * math.log(1 + signs.words)
        - 0.71 * math.log(1 + signs.unexplained)
        + 1.45 * math.log(1 + signs.distinctive)
        # Set higher than the fit would have it: who writes to a small business mostly wants what it offers.
        + 4.5 / max(signs.topics, 5)
    )
    return 1 / (1 + math.exp(-odds))
