"""Ranked search over passages, which would rather say nothing than something beside the point."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from activities.adapters.knowledge.terms import Terms
from domain.knowledge.passages import Passage

# What a word of the question counts for when found in the text, and when mistyped. In the heading it is 1.
_IN_TEXT = 0.8
_MISTYPED = 0.8
_SHORTEST_TYPO = 5
_MAX_WORDS = 32
# Evidence is enough if it covers about half of the question, or two telling words of a longer one.
_HALF, _THIRD, _TWO_WORDS = 0.44, 0.3, 1.5


class Hit(NamedTuple):
    passage: Passage
    # From 0 to 1: how much of the question the passage covers. It means the same in every index.
    score: float


class Index:
    def __init__(self, passages: Sequence[Passage], language: str) -> None:
        import bm25s

        self._passages = passages
        self._terms = Terms(language)
        self._words: dict[str, set[str]] = defaultdict(set)
        corpus = [self._read(passage) for passage in passages]
        self._frequency = Counter(term for terms in corpus for term in set(terms))
        self._bm25 = bm25s.BM25()
        if self._frequency:
            self._bm25.index(corpus, show_progress=False)

    def search(self, question: str, limit: int = 3) -> list[Hit]:
        """Raw BM25 grows with the index, so it only grades passages that cover the question alike."""
        import numpy as np

        count = len(self._passages)
        covered, bm25 = np.zeros(count), np.zeros(count)
        asked = ceiling = 0.0
        for term, trust in dict(map(self._look_up, self._terms.content(question)[:_MAX_WORDS])).items():
            frequency = self._frequency[term]
            # A word that no passage has, or only one, weighs 1; a word that all have, about 0.4.
            weight = 1 - 0.6 * math.log(frequency, count + 1) if frequency else 1
            asked += weight
            if frequency:
                scores = self._bm25.get_scores([term])
                in_heading = (
                    self._bm25.get_scores([f"#{term}"]) > 0 if f"#{term}" in self._frequency else False
                )
                covered += weight * trust * np.where(in_heading, 1, _IN_TEXT * (scores > 0))
                bm25 += scores
                ceiling += math.log(1 + (count - frequency + 0.5) / (frequency + 0.5))
        if not ceiling:
            return []
        share = covered / asked
        enough = np.flatnonzero((share >= _HALF) | ((share >= _THIRD) & (covered >= _TWO_WORDS)))
        score = share * (0.75 + 0.25 * bm25 / ceiling)
        best = enough[np.argsort(-score[enough], kind="stable")[:limit]]
        return [Hit(self._passages[position], float(score[position])) for position in best]

    def _read(self, passage: Passage) -> list[str]:
        """A passage's terms. Those of its own heading come a second time, marked with `#`."""
        words = self._terms.content(" ".join([*passage.headings, passage.text]))
        for word in words:
            self._words[word[0]].add(word)
        heading = self._terms.content("".join(passage.headings[-1:]))
        return [*map(self._terms.stem, words), *(f"#{self._terms.stem(word)}" for word in heading)]

    def _look_up(self, word: str) -> tuple[str, float]:
        """The term that a word of the question stands for, and how sure that is."""
        term = self._terms.stem(word)
        if term not in self._frequency and len(word) >= _SHORTEST_TYPO and word.isalpha():
            slips = 1 if len(word) < 9 else 2
            near = process.extract(
                word, self._words.get(word[0], ()), scorer=OSA.distance, score_cutoff=slips
            )
            if near:
                return self._terms.stem(min(near, key=lambda match: (match[1], match[0]))[0]), _MISTYPED
        return term, 1
