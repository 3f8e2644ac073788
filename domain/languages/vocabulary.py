"""Matching a typed word to a playbook's words, through inflection, spelling by ear, slips and synonyms."""

from collections.abc import Iterable
from functools import cache, lru_cache

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from domain.languages import Lexicon
from domain.languages.parsing import rewritten, singular

SAME, INFLECTED, MISSPELT, SYNONYM = 1.0, 0.9, 0.85, 0.8

_stemmer = cache(Stemmer.Stemmer)


@lru_cache(maxsize=8192)
def _stem(word: str, lexicon: Lexicon) -> str:
    inflection = lexicon.inflection
    return str(_stemmer(lexicon.stemmer).stemWord(rewritten(word, inflection.before_stemming)))


@lru_cache(maxsize=8192)
def _sound(word: str, lexicon: Lexicon) -> str:
    return singular(rewritten(word, lexicon.inflection.by_ear), lexicon)


class Vocabulary:
    def __init__(self, terms: Iterable[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_singular: dict[str, set[str]] = {}
        self._by_stem: dict[str, set[str]] = {}
        self._by_sound: dict[str, set[str]] = {}
        for term in terms:
            self._by_singular.setdefault(singular(term, lexicon), set()).add(term)
            if term.isalpha():
                self._by_stem.setdefault(_stem(term, lexicon), set()).add(term)
                self._by_sound.setdefault(_sound(term, lexicon), set()).add(term)
        self._sounds = list(self._by_sound)
        self.matches = lru_cache(maxsize=256)(self._matches)

    def _matches(self, word: str) -> dict[str, float]:
        """The terms that `word` may stand for, and how surely."""
        lexicon = self._lexicon
        found = dict.fromkeys(self._by_singular.get(singular(word, lexicon), ()), SAME)
        if not word.isalpha() or len(word) > 30:
            return found
        # Short stems join strangers, such as "cama" and "câmera".
        stem = _stem(word, lexicon)
        others = [(self._by_stem.get(stem, ()) if len(stem) > 3 else (), INFLECTED)]
        if not found and word not in lexicon.known:
            others.append((self._misspelt(word), MISSPELT))
        for synonym in _synonyms(lexicon).get(singular(word, lexicon), ()):
            others.append((self._by_singular.get(synonym, ()), SYNONYM))
        for terms, sureness in others:
            for term in terms:
                found[term] = max(sureness, found.get(term, 0))
        return found

    def _misspelt(self, word: str) -> set[str]:
        sound = _sound(word, self._lexicon)
        if sound in self._by_sound or len(sound) < 5:
            return self._by_sound.get(sound, set())
        slips = 1 if len(word) < 9 else 2
        near = process.extract(sound, self._sounds, scorer=OSA.distance, score_cutoff=slips, limit=3)
        return {
            term
            for other, _, _ in near
            # One letter for another in a short word makes a different word: "porta", "ponta".
            if other[:1] == sound[:1]
            and (len(sound) > 5 or len(other) != len(sound) or set(other) == set(sound))
            for term in self._by_sound[other]
        }


@cache
def _synonyms(lexicon: Lexicon) -> dict[str, set[str]]:
    synonyms: dict[str, set[str]] = {}
    for word, related in lexicon.related.items():
        synonyms.setdefault(singular(word, lexicon), set()).update(singular(it, lexicon) for it in related)
    return synonyms
