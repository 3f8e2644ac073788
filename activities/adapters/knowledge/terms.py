"""From text to terms, for the search and the topic classifier: one spelling and one stem for each word."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cache, lru_cache
from typing import Self

import Stemmer
from bm25s import stopwords

from domain.languages import LEXICONS, fold
from domain.languages.en import search as en
from domain.languages.parsing import rewritten
from domain.languages.pt_br import search as pt_br

Synonyms = Mapping[str, Sequence[str]]

_SEARCH_WORDS = {"pt-BR": pt_br.SEARCH, "en": en.SEARCH}
_WORD = re.compile(r"[^\W\d_]+|\d+")
# E-mail, Wi-Fi, don't: typed as often without the mark.
_INNER_MARK = re.compile(r"(?:(?<=\b[a-z])|(?<=\b[a-z]{2}))-(?=[a-z])|(?<=n)['’](?=t\b)")


class Terms:
    def __init__(self, language: str) -> None:
        own, lexicon = _SEARCH_WORDS[language], LEXICONS[language]
        self.chatter = frozenset(own.chatter.split())
        self.empty = self.chatter.union(map(fold, getattr(stopwords, own.stop_words)))
        # Too common to name a subject by themselves, though they may be part of one.
        self.vague = lexicon.stop.union(lexicon.general, own.light_verbs.split(), own.asking_figures.split())
        self.asking_figures = frozenset(own.asking_figures.split())
        self.asking = frozenset(own.asking.split())
        self._spellings, self._by_ear = lexicon.spellings, lexicon.inflection.by_ear
        self._greeting = re.compile(rf"\b(?:{own.greeting})\b")
        self._how_much, self._price = re.compile(own.how_much), own.price
        self.before_places = frozenset(own.before_places.split())
        self._endings = [
            (re.compile(f"{typed}$"), meant)
            for typed, meant in (pair.split(":") for pair in own.endings.split())
        ]
        self._stemmer, self._stemming = Stemmer.Stemmer(lexicon.stemmer, 0), threading.Lock()
        groups = [[*map(self._root, group.split())] for group in own.synonyms.split(",")]
        self._same = {root: group[0] for group in groups for root in group}
        self.stem = lru_cache(maxsize=100_000)(self._stem)
        self.related: dict[str, set[str]] = {}
        more = [(word, set(group.split())) for group in own.related.split(",") for word in group.split()]
        for word, others in (*lexicon.related.items(), *more):
            self.related.setdefault(self.stem(word), set()).update(map(self.stem, others))
        # By a wording's first stem, the longest first: its stems, and the words that stand for its group.
        self._wordings: dict[str, list[tuple[list[str], list[str]]]] = {}

    def with_synonyms(self, synonyms: Synonyms) -> Self:
        terms, groups = copy(self), _merged([word, *same] for word, same in synonyms.items())
        wordings = [[*filter(None, map(self.words, group))] for group in groups]
        pairs = [(words, max(group, key=self._fullness)) for group in wordings for words in group]
        terms._wordings = {}
        for words, standing in sorted(pairs, key=lambda pair: -len(pair[0])):
            terms._wordings.setdefault(self.stem(words[0]), []).append(([*map(self.stem, words)], standing))
        return terms

    def words(self, text: str) -> list[str]:
        """All of its words, in order."""
        typed = _WORD.findall(self._greeting.sub("", _INNER_MARK.sub("", fold(text))))
        spelt = " ".join([self._spellings.get(word, word) for word in typed])
        words = self._how_much.sub(self._price, spelt).split()
        return self._with_one_wording(words) if self._wordings else words

    def sound(self, word: str) -> str:
        """The same for words that are spelt by ear, as "xurrasco"."""
        return rewritten(word, self._by_ear)

    def telling(self, words: Iterable[str]) -> list[str]:
        """Those that say what a text is about."""
        return [word for word in words if word not in self.empty]

    def _with_one_wording(self, words: list[str]) -> list[str]:
        stems, meant, at = [*map(self.stem, words)], list[str](), 0
        while at < len(words):
            wordings = self._wordings.get(stems[at], ())
            fitting = (wording for wording in wordings if stems[at : at + len(wording[0])] == wording[0])
            taken, standing = next(fitting, ([stems[at]], [words[at]]))
            meant += standing
            at += len(taken)
        return meant

    def _fullness(self, words: list[str]) -> tuple[int, int]:
        return len(self.telling(words)), len("".join(words))

    def _stem(self, word: str) -> str:
        root = self._root(word)
        return self._same.get(root, root)

    def _root(self, word: str) -> str:
        for ending, meant in self._endings:
            word = ending.sub(meant, word)
        # A stemmer keeps state, and playbooks are loaded in a thread.
        with self._stemming:
            return fold(self._stemmer.stemWord(word))


_of_language = cache(Terms)


def terms_of(language: str, synonyms: Synonyms | None = None) -> Terms:
    """A language's stems are worked out once, for all the playbooks that speak it."""
    return _of_language(language).with_synonyms(synonyms or {})


def _merged(groups: Iterable[list[str]]) -> list[list[str]]:
    """Groups that share a wording are one."""
    merged: list[set[str]] = []
    for group in groups:
        folded = set(map(fold, group))
        merged = [other for other in merged if not other & folded] + [
            folded.union(*(other for other in merged if other & folded))
        ]
    return [sorted(group) for group in merged]
