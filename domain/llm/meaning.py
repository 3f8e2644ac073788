"""Whether a wording still says what its passages say, as far as single words can tell.

It errs towards refusing, which costs only the wording: the passage is then sent as it is.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from domain.languages import fold
from domain.languages.en.meaning import MEANING as ENGLISH
from domain.languages.meaning import MeaningWords
from domain.languages.pt_br.meaning import MEANING as PORTUGUESE
from domain.llm.sentences import sentences

T = TypeVar("T")

WORDS = {"pt-BR": PORTUGUESE, "en": ENGLISH}

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[,;:()%]")


@dataclass(frozen=True)
class _Clause:
    words: frozenset[str]
    affirmed: frozenset[str]
    denied: frozenset[str]

    @property
    def stems(self) -> frozenset[str]:
        return self.affirmed | self.denied


class Meaning:
    """What some passages affirm, deny and limit."""

    def __init__(self, passages: Iterable[str], language: str) -> None:
        self._words = WORDS[language]
        self._statements = [words for passage in passages for words in _statements(passage)]
        self._clauses = [clause for words in self._statements for clause in _clauses(words, self._words)]
        self._affirmed = {stem for clause in self._clauses for stem in clause.affirmed}
        self._denied = {stem for clause in self._clauses for stem in clause.denied}
        self._measures = {each for words in self._statements for each in _measures(words, self._words)}

    def is_kept_by(self, text: str) -> bool:
        return all(
            self._keeps_verdict(words)
            and self._keeps_limits(words)
            and self._keeps_units(words)
            and all(map(self._keeps_sense, _clauses(words, self._words)))
            for words in _statements(text)
        )

    def _keeps_verdict(self, words: list[str]) -> bool:
        """An opening yes or no is the answer itself."""
        said, own = (_verdict(each, self._words) for each in (words, next(iter(self._statements), [])))
        if said is None or own is not None:
            return said in (None, own)
        if said:
            return not all(clause.denied and not clause.affirmed for clause in self._clauses)
        return bool(self._denied) or any(clause.words & self._words.limiters for clause in self._clauses)

    def _keeps_sense(self, clause: _Clause) -> bool:
        if clause.affirmed & (self._denied - self._affirmed):
            return False
        closest = _best(self._clauses, [len(clause.stems & each.stems) for each in self._clauses])
        return any(self._agrees(clause, each) for each in closest) if closest else not clause.denied

    def _agrees(self, said: _Clause, source: _Clause) -> bool:
        shared = said.stems & source.stems
        return said.denied & shared == source.denied & shared and not any(
            said.words & side and not source.words & side and source.words & other
            for pair in self._words.opposites
            for side, other in (pair, pair[::-1])
        )

    def _keeps_limits(self, words: list[str]) -> bool:
        """Whoever repeats what an "only" or an "up to" governs must repeat the limit too."""
        stems, limiters = _stems(words, self._words), self._words.limiters
        overlaps = [len(stems & _stems(each, self._words)) for each in self._statements]

        def keeps(source: list[str]) -> bool:
            return all(
                kind.intersection(words) or not stems & _stems(source[at + 1 : at + 4], self._words)
                for at, word in enumerate(source)
                if word in limiters
                for kind in self._words.limits
                if word in kind
            ) and (self._words.exceptions.isdisjoint(source) or not self._words.caveats.isdisjoint(words))

        return any(map(keeps, _best(self._statements, overlaps) or [[]]))

    def _keeps_units(self, words: list[str]) -> bool:
        measured = {figure for figure, _ in self._measures}
        return all(each in self._measures for each in _measures(words, self._words) if each[0] in measured)


def _statements(text: str) -> Iterator[list[str]]:
    """The words of each sentence that is no question. A list's items continue the line that leads in."""
    lead: list[str] = []
    for line in text.splitlines():
        is_item = re.match(r"\s*(?:[-•*]|\d+[.)])\s", line)
        for sentence in sentences(line):
            words = _WORD.findall(re.sub(r"n['’]t\b", " not", fold(sentence)))
            if words and not sentence.rstrip().endswith("?"):
                yield [*lead, *words] if is_item else words
                lead = lead if is_item else words[:-1] if words[-1] == ":" else []


def _verdict(words: list[str], known: MeaningWords) -> bool | None:
    if not words or words[1:2] not in ([], [","]):
        return None
    return True if words[0] in known.yes else False if words[0] in known.negators else None


def _clauses(words: list[str], known: MeaningWords) -> Iterator[_Clause]:
    """A negator denies its whole clause, subject and all, and a "without" only what follows it."""
    runs: list[list[str]] = [[]]
    words = words if _verdict(words, known) is None else words[2:]
    for before, word in pairwise(["", *words]):
        if word in known.contrasts or word in ";()" or (word in known.negators and before in known.joints):
            runs.append([])
        runs[-1].append(word)
    for run in filter(None, runs):
        stems = _stems(run, known)
        after = (run[at + 1 : at + 3] for at, word in enumerate(run) if word in known.without)
        lacking = {word[:4] for words in after for word in [w for w in words if _stems([w], known)][:1]}
        denied = frozenset(lacking) if known.negators.isdisjoint(run) else stems
        yield _Clause(frozenset(run), stems - denied, denied)


def _measures(words: list[str], known: MeaningWords) -> Iterator[tuple[str, int]]:
    for figure, unit in pairwise(words):
        if figure[0].isdigit() and unit in known.units:
            yield figure.lstrip("0"), known.units[unit]


def _stems(words: Iterable[str], known: MeaningWords) -> frozenset[str]:
    telling = (word for word in words if len(word) > 2 or word[0].isdigit())
    return frozenset(word[:4] for word in telling if word not in known.small)


def _best(items: list[T], scores: list[int]) -> list[T]:
    most = max(scores, default=0)
    return [item for item, score in zip(items, scores, strict=True) if score == most > 0]
