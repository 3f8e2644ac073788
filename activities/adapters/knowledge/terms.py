"""From text to terms, for the search and the topic classifier: one spelling and one stem for each word."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

import Stemmer
from bm25s import stopwords

from domain.languages import LEXICONS, fold
from domain.languages.en import search as en
from domain.languages.pt_br import search as pt_br

Synonyms = Mapping[str, Sequence[str]]

_SEARCH_WORDS = {"pt-BR": pt_br.SEARCH, "en": en.SEARCH}
_WORD = re.compile(r"[^\W\d_]+|\d+")
# E-mail, Wi-Fi, don't: typed as often without the mark.
_INNER_MARK = re.compile(r"(?:(?<=\b[a-z])|(?<=\b[a-z]{2}))-(?=[a-z])|(?<=n)['’](?=t\b)")


class LanguageTerms:
    def __init__(self, language: str) -> None:
        own, lexicon = _SEARCH_WORDS[language], LEXICONS[language]
        self.chatter = frozenset(own.chatter.split())
        self.empty = self.chatter.union(map(fold, getattr(stopwords, own.stop_words)))
        # Too common to name a subject by themselves, though they may be part of one.
        self.vague = lexicon.stop.union(lexicon.general, own.light_verbs.split(), own.asking_figures.split())
        self.asking_figures = frozenset(own.asking_figures.split())
        self.asking = frozenset(own.asking.split())
        self._spellings = {typed: meant.split() for typed, meant in lexicon.spellings.items()}
        self._greeting = re.compile(rf"\b(?:{own.greeting})\b")
        self._endings = [
            (re.compile(f"{typed}$"), meant)
            for typed, meant in (pair.split(":") for pair in own.endings.split())
        ]
        self._stemmer, self._stemming = Stemmer.Stemmer(lexicon.stemmer, 0), threading.Lock()
        groups = [[*map(self._root, group.split())] for group in own.synonyms.split(",")]
        self._same = {root: group[0] for group in groups for root in group}
        self.stem = lru_cache(maxsize=100_000)(self._stem)
        self.related: dict[str, set[str]] = {}
        for word, others in lexicon.related.items():
            self.related.setdefault(self.stem(word), set()).update(map(self.stem, others))

    def words(self, text: str) -> list[str]:
        typed = _WORD.findall(self._greeting.sub("", _INNER_MARK.sub("", fold(text))))
        return [meant for word in typed for meant in self._spellings.get(word, (word,))]

    def _stem(self, word: str) -> str:
        root = self._root(word)
        return self._same.get(root, root)

    def _root(self, word: str) -> str:
        for ending, meant in self._endings:
            word = ending.sub(meant, word)
        # A stemmer keeps state, and playbooks are loaded in a thread.
        with self._stemming:
            return fold(self._stemmer.stemWord(word))


_language_terms = cache(LanguageTerms)


class Terms:
    """A language's terms, with a playbook's `synonyms`."""

    def __init__(self, language: str, synonyms: Synonyms | None = None) -> None:
        self._language = _language_terms(language)
        self.empty, self.vague, self.chatter = (
            self._language.empty,
            self._language.vague,
            self._language.chatter,
        )
        self.stem, self.related = self._language.stem, self._language.related
        self.asking, self.asking_figures = self._language.asking, self._language.asking_figures
        # By a wording's first stem: its stems, and the words that stand for all of its group.
        self._wordings: dict[str, list[tuple[list[str], list[str]]]] = {}
        for group in _merged([word, *same] for word, same in (synonyms or {}).items()):
            wordings = sorted(
                filter(None, map(self._language.words, group)), key=self._fullness, reverse=True
            )
            for words in sorted(wordings, key=len, reverse=True):
                stems = [*map(self.stem, words)]
                self._wordings.setdefault(stems[0], []).append((stems, wordings[0]))

    def words(self, text: str) -> list[str]:
        """All of its words, in order."""
        words = self._language.words(text)
        if not self._wordings:
            return words
        stems, meant, at = [*map(self.stem, words)], list[str](), 0
        while at < len(words):
            fitting = (
                wording
                for wording in self._wordings.get(stems[at], ())
                if stems[at : at + len(wording[0])] == wording[0]
            )
            taken, standing = max(fitting, key=lambda wording: len(wording[0]), default=([""], [words[at]]))
            meant += standing
            at += len(taken)
        return meant

    def content(self, text: str) -> list[str]:
        """The words that say what it is about."""
        return [word for word in self.words(text) if word not in self.empty]

    def _fullness(self, words: list[str]) -> tuple[int, int]:
        return sum(word not in self.empty for word in words), len("".join(words))


def _merged(groups: Iterable[list[str]]) -> list[list[str]]:
    """Groups that share a wording are one."""
    merged: list[set[str]] = []
    for group in groups:
        folded = set(map(fold, group))
        merged = [other for other in merged if not other & folded] + [
            folded.union(*(other for other in merged if other & folded))
        ]
    return [sorted(group) for group in merged]
