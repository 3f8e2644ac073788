"""How alike a message is to each example, by its words, pairs of words and runs of letters."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from activities.adapters.knowledge.known_words import KnownWords
from activities.adapters.knowledge.terms import Terms

Floats = NDArray[np.float64]
Features = dict[str, float]
# A word, and what it counts for.
Weighted = tuple[str, float]

# The share of words and their pairs in a likeness. The rest goes to letters, which survive typos.
WORDS_SHARE = 0.65
# What an empty word and a pair of words count for, beside any other word.
EMPTY_WORD, PAIR = 0.65, 0.8
# The power that a feature's rarity among topics is raised to.
RARITY = 0.5
# A feature that no example has makes a message less like all of them, nearly as a rare one would.
UNSEEN = 0.9


class Similarity:
    def __init__(self, examples: Sequence[list[str]], labels: Sequence[int], terms: Terms) -> None:
        self._terms = terms
        self._known = KnownWords((word for words in examples for word in words), terms)
        self._examples = [self._features([(word, 1) for word in words]) for words in examples]
        self._spaces = [_Space(features, labels) for features in zip(*self._examples, strict=True)]

    def among_examples(self) -> Floats:
        return np.array([self._likeness(features) for features in self._examples])

    def read(self, words: list[str]) -> list[Weighted]:
        """The words in the examples' own terms, where they have any."""
        meanings = map(self._known.meant_by, words)
        return [(word, trust / math.sqrt(len(meant))) for meant, trust in meanings for word in meant]

    def to_examples(self, words: list[Weighted]) -> Floats:
        """From 0 to 1 for each."""
        return self._likeness(self._features(words))

    def _likeness(self, features: tuple[Features, Features]) -> Floats:
        words, letters = (space.cosines(part) for space, part in zip(self._spaces, features, strict=True))
        return WORDS_SHARE * words + (1 - WORDS_SHARE) * letters

    def _features(self, words: list[Weighted]) -> tuple[Features, Features]:
        terms = self._terms
        weighted = [(word, trust * (EMPTY_WORD if word in terms.empty else 1)) for word, trust in words]
        stems = [(terms.stem(word), weight) for word, weight in weighted]
        pairs = {f"{a} {b}": PAIR * math.sqrt(x * y) for (a, x), (b, y) in pairwise(stems)}
        letters = {
            run: weight for word, weight in sorted(weighted, key=lambda pair: pair[1]) for run in _runs(word)
        }
        return dict(stems) | pairs, letters


@lru_cache(maxsize=20_000)
def _runs(word: str) -> list[str]:
    spaced = f" {word[:30]} "
    return [spaced[at : at + length] for length in (3, 4) for at in range(len(spaced) - length + 1)]


class _Space:
    """The examples as unit vectors, in which a feature counts for more the fewer topics have it."""

    def __init__(self, examples: Sequence[Features], labels: Sequence[int]) -> None:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, features in enumerate(examples):
            for feature in features:
                rows[feature].append(row)
        topics = len(set(labels))
        rarity = [(1 + math.log((1 + topics) / (1 + having))) ** RARITY for having in range(topics + 1)]
        self._size, self._unseen = len(examples), UNSEEN * rarity[1]
        self._rarity = {
            feature: rarity[len({labels[row] for row in found})] for feature, found in rows.items()
        }
        units = [self._unit(features) for features in examples]
        self._columns = {
            feature: (np.array(found), np.array([units[row][feature] for row in found]))
            for feature, found in rows.items()
        }

    def cosines(self, features: Features) -> Floats:
        unit = self._unit(features)
        if not (shared := [feature for feature in unit if feature in self._columns]):
            return np.zeros(self._size)
        rows, values = zip(*(self._columns[feature] for feature in shared), strict=True)
        weights = np.repeat([unit[feature] for feature in shared], [*map(len, rows)])
        return np.bincount(np.concatenate(rows), np.concatenate(values) * weights, self._size).astype(float)

    def _unit(self, features: Features) -> Features:
        vector = {name: weight * self._rarity.get(name, self._unseen) for name, weight in features.items()}
        length = math.hypot(*vector.values())
        return {name: value / length for name, value in vector.items()}
