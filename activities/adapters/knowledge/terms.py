"""From text to search terms: no case, no accents, no empty words, one stem for a word's forms."""

import re
from functools import lru_cache

import Stemmer

from domain.languages import fold
from domain.languages.en import search as en
from domain.languages.pt_br import search as pt_br

_WORD = re.compile(r"[^\W_]+")
# E-mail, Wi-Fi: typed as often without the hyphen.
_SHORT_PREFIX = re.compile(r"\b([a-z]{1,2})-(?=[a-z])")


class Terms:
    def __init__(self, language: str) -> None:
        from bm25s import stopwords

        known = en.SEARCH if language == "en" else pt_br.SEARCH
        common = stopwords.STOPWORDS_EN_PLUS if language == "en" else stopwords.STOPWORDS_PORTUGUESE
        self._empty = {*map(fold, common), *known.chatter.split()}
        self._greeting = re.compile(rf"\b(?:{known.greeting})\b")
        self._endings = [pair.split(":") for pair in known.endings.split()]
        self._stemmer = Stemmer.Stemmer(known.stemmer, 0)
        groups = [[*map(self._root, group.split())] for group in known.synonyms.split(",")]
        self._same = {root: group[0] for group in groups for root in group}
        self.stem = lru_cache(maxsize=50_000)(self._stem)

    def words(self, text: str) -> list[str]:
        text = self._greeting.sub("", _SHORT_PREFIX.sub(r"\1", fold(text)))
        return [word for word in _WORD.findall(text) if word not in self._empty]

    def _stem(self, word: str) -> str:
        root = self._root(word)
        return self._same.get(root, root)

    def _root(self, word: str) -> str:
        for ending, meant in self._endings:
            word = re.sub(f"{ending}$", meant, word)
        return fold(self._stemmer.stemWord(word))
