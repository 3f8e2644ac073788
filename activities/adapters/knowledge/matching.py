"""A question's words as an index knows them, and how much of them a passage has."""

import math
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from activities.adapters.knowledge.known_words import MISTYPED, RELATED, misspelt_from, starting_with
from activities.adapters.knowledge.postings import IN_HEADING, Postings, heading_of
from activities.adapters.knowledge.terms import Terms
from domain.knowledge.choosing import Match
from domain.knowledge.excerpts import sentences

MOST_WORDS, MOST_CHARACTERS = 32, 2000
# What a vague word weighs, such as "pedir" or "day".
VAGUE = 0.5
# A stemmer leaves some forms of one word apart, as "cadastr" and "cadastral": one stem begins the other.
AKIN, SHORTEST_AKIN, MOST_AKIN = 0.8, 5, 8
# For a sentence, a word that the heading has already says less. A figure says more, where one is asked for.
SAID_ABOVE, PAIRED, FIGURE = 0.3, 0.3, 0.25


@dataclass(frozen=True)
class Word:
    # The index's stems that it may stand for, and how surely.
    stems: dict[str, float]
    weight: float

    def found_in(self, stems: set[str]) -> float:
        return max((trust for stem, trust in self.stems.items() if stem in stems), default=0)


class Question:
    def __init__(self, text: str, postings: Postings, terms: Terms) -> None:
        self._postings, self._terms = postings, terms
        typed = terms.words(text[:MOST_CHARACTERS])
        self._wants_figure = bool(terms.asking_figures.intersection(typed))
        distinct = {terms.stem(word): word for word in typed if word not in terms.empty}
        self.words = [self._read(word) for word in [*distinct.values()][:MOST_WORDS]]
        self._total = sum(word.weight for word in self.words)
        self._vector = postings.vector(typed)

    def scores(self) -> NDArray[np.float32]:
        """Each passage's BM25, which is quick enough to take of them all."""
        total = np.zeros(self._postings.size, np.float32)
        for word in self.words:
            for mark, share in (("", 1), (IN_HEADING, 0.5)):
                best = np.zeros_like(total)
                for stem, trust in word.stems.items():
                    if mark + stem in self._postings:
                        having, scores = self._postings.having(mark + stem)
                        best[having] = np.maximum(best[having], trust * scores)
                total += share * word.weight * best
        return total

    def match(self, position: int, bm25: float) -> Match:
        terms, passage = self._terms, self._postings.passage(position)
        parts = [passage.text] if passage.row else sentences(passage.text)
        heading, *spoken = map(terms.words, [heading_of(passage), *parts])
        own, *read = map(self._stems, [heading, *spoken])
        above = {*own, *self._stems(terms.words(" ".join(passage.headings)))}
        # For each sentence, how surely it has each of the question's words.
        has = [[word.found_in(set(stems)) for word in self.words] for stems in read]
        lacks = [word.weight * (1 - word.found_in(above.union(*read))) for word in self.words]
        asked = {stem: trust for word in self.words for stem, trust in word.stems.items()}
        pairs = [self._pairs(stems) for stems in read]
        return Match(
            passage=passage,
            position=position,
            sentences=parts,
            worths=[
                self._worth(part, found, has, above) + PAIRED * len(paired)
                for part, found, paired in zip(parts, has, pairs, strict=True)
            ],
            bm25=bm25,
            found=self._total - sum(lacks),
            missing=sum(lacks),
            most_missed=max(lacks, default=0),
            in_sentence=max(self._weight(above.union(stems)) for stems in read) / (self._total or 1),
            of_heading=sum(asked.get(stem, 0) for stem in set(own)) / (len(set(own)) or 1),
            letters=self._vector.cosine(self._postings.vector([*chain(heading, *spoken)])),
            pairs=len(self._pairs(own).union(*pairs)),
            answers_a_question=not passage.row and self._asks(passage.headings[-1:], heading),
        )

    def _asks(self, headings: tuple[str, ...], words: list[str]) -> bool:
        """People who list questions do not always end them with the mark."""
        return "?" in "".join(headings) or not self._terms.asking.isdisjoint(words)

    def _read(self, word: str) -> Word:
        postings, stem = self._postings, self._terms.stem(word)
        stems = dict.fromkeys(self._terms.related.get(stem, ()), RELATED)
        if len(stem) >= SHORTEST_AKIN and stem.isalpha():
            shorter = (stem[:end] for end in range(SHORTEST_AKIN, min(len(stem), 20)))
            stems |= dict.fromkeys([*shorter, *starting_with(stem, postings.stems)[:MOST_AKIN]], AKIN)
        if stem not in postings and (meant := misspelt_from(word, postings.words, self._terms)):
            stems[self._terms.stem(meant)] = MISTYPED
        stems = {each: trust for each, trust in (stems | {stem: 1}).items() if each in postings}
        having = len(postings.having(max(stems, key=stems.__getitem__))[0]) if stems else 1
        # A word that no passage has, or only one, weighs 1; a word that all have, about 0.3.
        rarity = 1 - 0.7 * math.log(having, postings.size + 2)
        return Word(stems, rarity * (VAGUE if word in self._terms.vague else 1))

    def _stems(self, words: list[str]) -> list[str]:
        return [self._terms.stem(word) for word in words if word not in self._terms.empty]

    def _weight(self, stems: set[str]) -> float:
        return sum(word.weight * word.found_in(stems) for word in self.words)

    def _pairs(self, stems: list[str]) -> set[int]:
        """Which of the question's neighbouring words are neighbours here too."""
        near = {*pairwise(stems), *pairwise(reversed(stems))}
        return {
            at
            for at, (one, other) in enumerate(pairwise(self.words))
            if any((a, b) in near for a in one.stems for b in other.stems)
        }

    def _worth(self, sentence: str, found: list[float], has: list[list[float]], above: set[str]) -> float:
        """A word that many of the passage's sentences have does little to pick one."""
        worth = sum(
            trust * word.weight * (SAID_ABOVE if word.found_in(above) else 1) / math.sqrt(sum(everywhere))
            for word, trust, everywhere in zip(self.words, found, zip(*has, strict=True), strict=True)
            if trust
        )
        return worth * (1 + FIGURE * (self._wants_figure and any(map(str.isdigit, sentence))))
