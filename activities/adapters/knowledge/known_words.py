"""The words that some texts have, and which of them a word that they lack may stand for."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from activities.adapters.knowledge.terms import Terms

# How much a word counts for when it was mistyped, and when the thesaurus led to it.
MISTYPED, RELATED = 0.9, 0.7
_SHORTEST_TYPO, _SHORTEST_WITH_TWO = 5, 9


class KnownWords:
    def __init__(self, words: Iterable[str], terms: Terms) -> None:
        self._terms = terms
        self._by_stem: dict[str, str] = {}
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(set(words) - terms.empty):
            self._by_stem.setdefault(terms.stem(word), word)
            self._by_initial[word[0]].append(word)

    def meant_by(self, word: str) -> tuple[list[str], float]:
        """The known words that it stands for, and how surely. Failing any, the word itself."""
        stem = self._terms.stem(word)
        if stem in self._by_stem or word in self._terms.empty or not word.isalpha():
            return [word], 1
        related = self._terms.related.get(stem, set())
        if known := sorted(self._by_stem[other] for other in related if other in self._by_stem):
            return known, RELATED
        # A word of the language's own lists is spelt right, however like another it looks.
        if len(word) >= _SHORTEST_TYPO and not related and word not in self._terms.vague:
            slips = 1 if len(word) < _SHORTEST_WITH_TWO else 2
            alike = self._by_initial.get(word[0], ())
            if near := process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=slips):
                return [near[0]], MISTYPED
        return [word], 1
