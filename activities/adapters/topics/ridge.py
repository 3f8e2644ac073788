"""Kernel ridge regression from a playbook's examples to its topics, and how far a result can be trusted."""

import math
from collections import Counter, defaultdict

import numpy as np
from threadpoolctl import threadpool_limits

from activities.adapters.knowledge.terms import Terms
from activities.adapters.topics.similarity import Floats, Similarity
from domain.topics.examples import Example
from domain.topics.guess import OUT_OF_SCOPE, Signs, TopicGuess, guess_from

# How much of the kernel is the square of a likeness, which favours one close example over many far ones.
SQUARED = 0.7
PENALTY = 0.7
# A topic with more examples is penalised more, so that their number is no advantage.
BALANCE = 1.2
# The work of fitting grows with the cube of the examples, so beyond this many they are joined in groups.
MOST_ROWS = 2000
MOST_WORDS, MOST_CHARACTERS = 80, 2000
# What a vague word, such as "problem", counts for among a message's telling words.
VAGUE = 0.4


class RidgeClassifier:
    def __init__(self, examples: list[Example], terms: Terms) -> None:
        self._terms = terms
        read = [(example.topic, example.group, self._words(example.text)) for example in examples]
        groups: dict[tuple[str, int], list[list[str]]] = defaultdict(list)
        self._exact: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for topic, group, words in read:
            groups[topic, group].append(words)
            self._exact[tuple(words)].add(topic)
        self._ids = [topic for topic, _ in groups]
        # Each topic's stems, and what each counts for as a telling word.
        self._stems = [
            {terms.stem(word): self._weight(word) for words in own for word in words}
            for own in groups.values()
        ]
        self._topics_having = Counter(stem for stems in self._stems for stem in stems)
        size = math.ceil(len(examples) / MOST_ROWS)
        rows = [
            (label, [word for words in own[at : at + size] for word in words])
            for label, own in enumerate(groups.values())
            for at in range(0, len(own), size)
        ]
        labels = [label for label, _ in rows]
        self._similarity = Similarity([words for _, words in rows], labels, terms)
        self._weights = _solve(self._similarity.among_examples(), labels)

    def _words(self, text: str) -> list[str]:
        """Numbers are alike if they are as long: one order's number is as good as another's."""
        words = self._terms.words(text[:MOST_CHARACTERS])[:MOST_WORDS]
        return ["0" * min(len(word), 7) if word.isdigit() else word for word in words]

    def __call__(self, text: str) -> TopicGuess:
        if not (typed := self._words(text)):
            return TopicGuess()
        words = self._similarity.read(typed)
        likeness = self._similarity.to_examples(words)
        scores = _kernel(likeness) @ self._weights
        order = np.argsort(-scores, kind="stable")
        ranked: dict[str, float] = {}
        for label in order[:10]:
            ranked.setdefault(self._ids[label], float(scores[label]))
        telling = [(self._terms.stem(word), trust * self._weight(word)) for word, trust in words]
        own, having = self._stems[order[0]], self._topics_having
        implied = {other for stem, _ in telling for other in (stem, *self._terms.related.get(stem, ()))}
        signs = Signs(
            words=len(words),
            topics=len({*self._ids} - {OUT_OF_SCOPE}),
            explained=sum(weight for stem, weight in telling if stem in own),
            unexplained=sum(weight for stem, weight in telling if stem not in own),
            distinctive=sum(weight / having[stem] for stem, weight in telling if stem in own),
            contested=sum(weight for stem, weight in telling if stem not in own and having[stem]),
            covered=sum(own.get(stem, 0) for stem in implied) / (sum(own.values()) or 1),
            nearest=float(likeness.max()),
            written_for=self._exact.get(tuple(typed), set()),
        )
        return guess_from(ranked, signs)

    def _weight(self, word: str) -> float:
        if word in self._terms.empty or not word.isalpha():
            return 0
        return VAGUE if word in self._terms.vague else 1


def _kernel(likeness: Floats) -> Floats:
    return likeness * (1 - SQUARED + SQUARED * likeness)


def _solve(likeness: Floats, labels: list[int]) -> Floats:
    """What each example's likeness adds to each topic's score."""
    sizes = np.bincount(labels)
    penalties = PENALTY * (sizes / sizes.mean())[labels] ** BALANCE
    # It lasts for the process. More threads would spin on the cores that the turns need.
    threadpool_limits(1, "blas")
    return np.linalg.solve(_kernel(likeness) + np.diag(penalties), np.eye(len(sizes))[labels]).astype(float)
