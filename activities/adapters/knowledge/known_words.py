"""The words that some texts have, and which of them a word that they lack may stand for."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from activities.adapters.knowledge.terms import Terms

# How much a word counts for when it was mistyped, and when the thesaurus led to it.
MISTYPED, RELATED = 0.9, 0.7
_SHORTEST_TYPO, _SHORTEST_WITH_TWO = 5, 9


def starting_with(prefix: str, ordered: Sequence[str]) -> Sequence[str]:
    return ordered[bisect_left(ordered, prefix) : bisect_left(ordered, f"{prefix}\U0010ffff")]


def misspelt_from(word: str, ordered: Sequence[str], terms: Terms) -> str | None:
    """The nearest of some sorted words, if it is only a slip away."""
    # A word of the language's own lists is spelt right, however like another it looks.
    if (
        len(word) < _SHORTEST_TYPO
        or not word.isalpha()
        or word in terms.vague
        or terms.stem(word) in terms.related
    ):
        return None
    slips = 1 if len(word) < _SHORTEST_WITH_TWO else 2
    near = process.extractOne(word, starting_with(word[0], ordered), scorer=OSA.distance, score_cutoff=slips)
    return near[0] if near else None


class KnownWords:
    def __init__(self, words: Iterable[str], terms: Terms) -> None:
        self._terms = terms
        self._ordered = sorted(set(words) - terms.empty)
        self._by_stem = {terms.stem(word): word for word in reversed(self._ordered)}
        self._by_sound = {terms.sound(word): word for word in self._ordered if len(word) >= _SHORTEST_TYPO}

    def meant_by(self, word: str) -> tuple[list[str], float]:
        """The known words that it stands for, and how surely. Failing any, the word itself."""
        stem = self._terms.stem(word)
        if stem in self._by_stem or word in self._terms.empty:
            return [word], 1
        related = self._terms.related.get(stem, ())
        if known := sorted(self._by_stem[other] for other in related if other in self._by_stem):
            return known, RELATED
        meant = self._by_sound.get(self._terms.sound(word)) or misspelt_from(word, self._ordered, self._terms)
        return ([meant], MISTYPED) if meant else ([word], 1)
