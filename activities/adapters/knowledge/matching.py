"""A question's words as an index knows them, and how much of them a passage has."""

import math
import re
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from activities.adapters.knowledge.known_words import RELATED, misspelt_from, starting_with
from activities.adapters.knowledge.postings import IN_HEADING, Postings, heading_of
from activities.adapters.knowledge.terms import Terms
from domain.knowledge.choosing import Match
from domain.knowledge.excerpts import sentences

MOST_WORDS, MOST_CHARACTERS = 32, 2000
# What a vague word weighs, such as "pedir" or "day".
VAGUE = 0.5
# From this weight, a word is what a question turns on.
TELLING = 0.9
# A stemmer leaves some forms of one word apart, as "cadastr" and "cadastral": one stem begins the other.
AKIN, SHORTEST_AKIN, MOST_AKIN = 0.8, 5, 8
# For a sentence, a word that the heading has already says less. A figure says more, where one is asked for.
SAID_ABOVE, PAIRED, FIGURE = 0.1, 0.3, 0.25

_NAME = re.compile(r"(?<=[a-zà-ÿ] )[A-ZÀ-Ý][a-zà-ÿ]+")
_LIST_OF_NAMES = re.compile(r"\w [A-ZÀ-Ý]\w+, (?:\w{1,3} )?[A-ZÀ-Ý]\w+")


@dataclass(frozen=True)
class QuestionWord:
    # The index's stems that it may stand for, and how surely.
    stems: dict[str, float]
    weight: float
    # No passage has it, and it is written like the name of a place or a brand.
    is_name: bool

    def found_in(self, stems: set[str]) -> float:
        return max((trust for stem, trust in self.stems.items() if stem in stems), default=0)


class Question:
    def __init__(self, text: str, postings: Postings, terms: Terms) -> None:
        self._postings, self._terms = postings, terms
        typed = [*map(self._respelt, terms.words(text[:MOST_CHARACTERS])[: 4 * MOST_WORDS])]
        self._wants_figure = bool(terms.asking_figures.intersection(typed))
        distinct = {terms.stem(word): word for word in terms.telling(typed)}
        names = {*terms.words(" ".join(_NAME.findall(text[:MOST_CHARACTERS])))}
        names.update(word for before, word in pairwise(typed[-2:]) if before in terms.before_places)
        self.words = [self._read(word, word in names) for word in [*distinct.values()][:MOST_WORDS]]
        self._total = sum(word.weight for word in self.words)
        self._asked = {stem: trust for word in self.words for stem, trust in word.stems.items()}
        self._vector, self._telling_vector = postings.vector(typed), postings.vector(terms.telling(typed))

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
        whole, worths = above.union(*read), self._worths(parts, read, above)
        # People who list questions do not always end them with the mark.
        asks = not passage.row and ("?" in heading_of(passage) or not terms.asking.isdisjoint(heading))
        focus = heading if asks else spoken[worths.index(max(worths))]
        of_heading = sum(self._asked.get(stem, 0) for stem in set(own)) / (len(set(own)) or 1)
        found = self._weight(whole)
        # Asked about Sorocaba, the list of the cities served is the answer, though it lacks that one.
        if self._weight(set(own)) and _LIST_OF_NAMES.search(passage.text):
            found += sum(word.weight for word in self.words if word.is_name)
        return Match(
            passage=passage,
            position=position,
            sentences=parts,
            worths=worths,
            answers_a_question=asks,
            among=self._postings.size,
            bm25=bm25,
            found=found,
            missing=max(self._total - found, 0),
            pairs=len(self._pairs(own).union(*map(self._pairs, read))),
            of_heading=of_heading,
            letters=self._vector.cosine(self._postings.vector([*chain(heading, *spoken)])),
            focus=max(
                self._telling_vector.cosine(self._postings.vector(terms.telling(focus))),
                of_heading * self._weight(set(own)) / (self._total or 1) * asks,
            ),
            is_about_another=self._is_about_another(own, whole),
        )

    def _respelt(self, word: str) -> str:
        is_known = word in self._terms.empty or self._terms.stem(word) in self._postings
        return word if is_known else misspelt_from(word, self._postings.words, self._terms) or word

    def _read(self, word: str, may_be_a_name: bool) -> QuestionWord:
        postings, stem = self._postings, self._terms.stem(word)
        stems = dict.fromkeys(self._terms.related.get(stem, ()), RELATED)
        if len(stem) >= SHORTEST_AKIN and stem.isalpha():
            shorter = (stem[:end] for end in range(SHORTEST_AKIN, min(len(stem), 20)))
            stems |= dict.fromkeys([*shorter, *starting_with(stem, postings.stems)[:MOST_AKIN]], AKIN)
        stems = {each: trust for each, trust in (stems | {stem: 1}).items() if each in postings}
        having = len(postings.having(max(stems, key=stems.__getitem__))[0]) if stems else 1
        # A word that no passage has, or only one, weighs 1; a word that all have, about 0.3.
        rarity = 1 - 0.7 * math.log(having, postings.size + 2)
        return QuestionWord(
            stems,
            rarity * (VAGUE if word in self._terms.vague else 1),
            may_be_a_name and word.isalpha() and not stems,
        )

    def _stems(self, words: list[str]) -> list[str]:
        return [*map(self._terms.stem, self._terms.telling(words))]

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

    def _is_about_another(self, heading: list[str], whole: set[str]) -> bool:
        """Beside a word that both have, the heading has one word and the question another."""
        return any(
            shared.found_in({one}) and other not in self._asked
            for words, stems in ((self.words, heading), (self.words[::-1], heading[::-1]))
            for shared, lacking in pairwise(words)
            if lacking.weight >= TELLING and not (lacking.is_name or lacking.found_in(whole))
            for one, other in pairwise(stems)
        )

    def _worths(self, parts: list[str], read: list[list[str]], above: set[str]) -> list[float]:
        worths = [0.0] * len(parts)
        for word in self.words:
            found = [word.found_in(set(stems)) for stems in read]
            # A word that many of the sentences have does little to pick one.
            weight = word.weight * (SAID_ABOVE if word.found_in(above) else 1) / math.sqrt(sum(found) or 1)
            worths = [worth + trust * weight for worth, trust in zip(worths, found, strict=True)]
        has_figure = (self._wants_figure and any(map(str.isdigit, part)) for part in parts)
        return [
            worth * (1 + PAIRED * len(self._pairs(stems)) + FIGURE * figure)
            for worth, stems, figure in zip(worths, read, has_figure, strict=True)
        ]
