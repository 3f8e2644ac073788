"""Matching a typed word to a playbook's words, through inflection, spelling by ear, slips and synonyms."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from domain.languages import Lexicon

SAME, INFLECTED, MISSPELT, SYNONYM, AKIN = 1.0, 0.9, 0.85, 0.8, 0.6

_BY_EAR = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("ch|sh", "x"),
        ("ph", "f"),
        ("[sx]?c(?=[ei])|c(?=ao|oes)|z", "s"),
        ("qu(?=[ei])|k", "c"),
        ("g(?=[ei])", "j"),
        ("y", "i"),
        ("^h", ""),
        ("m(?![aeiou])", "n"),
        (r"(.)\1", r"\1"),
    )
]
_stemmer = cache(Stemmer.Stemmer)


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    for plural, ending in (
        ("oes", "ao"),
        ("aes", "ao"),
        ("eis", "el"),
        ("ais", "al"),
        ("ns", "m"),
        ("s", ""),
    ):
        if word.endswith(plural) and len(word) > len(plural) + 2:
            word = word.removesuffix(plural) + ending
            break
    # So that "computadores" meets "computador", and "boxes" meets "box".
    return word.removesuffix("e") if len(word) > 3 else word


@lru_cache(maxsize=8192)
def _stem(word: str, lexicon: Lexicon) -> str:
    # The stemmer knows "ção" only with its accents, and knows no diminutives.
    word = re.sub("c(ao|oes)$", "ção", word)
    word = re.sub(r"(?<=\w{3})(qu|z)?inh[oa]s?$", lambda end: "co" if end[1] == "qu" else "o", word)
    return str(_stemmer(lexicon.stemmer).stemWord(word))


@lru_cache(maxsize=8192)
def _sound(word: str) -> str:
    for letters, sound in _BY_EAR:
        word = letters.sub(sound, word)
    return singular(word)


class Vocabulary:
    def __init__(self, terms: Iterable[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_singular: dict[str, set[str]] = {}
        self._by_stem: dict[str, set[str]] = {}
        self._by_sound: dict[str, set[str]] = {}
        self._by_start: dict[str, set[str]] = {}
        for term in terms:
            self._by_singular.setdefault(singular(term), set()).add(term)
            if term.isalpha():
                self._by_stem.setdefault(_stem(term, lexicon), set()).add(term)
                self._by_sound.setdefault(_sound(term), set()).add(term)
                self._by_start.setdefault(term[:6], set()).add(term)
        self._sounds = list(self._by_sound)
        self.matches = lru_cache(maxsize=1024)(self._matches)

    def _matches(self, word: str) -> dict[str, float]:
        """The terms that `word` may stand for, and how surely."""
        found = dict.fromkeys(self._by_singular.get(singular(word), ()), SAME)
        if not word.isalpha() or len(word) > 30:
            return found
        lexicon, stem = self._lexicon, _stem(word, self._lexicon)
        # Short stems join strangers, such as "cama" and "câmera".
        others = [(self._by_stem.get(stem, ()), INFLECTED if len(stem) > 3 else AKIN)]
        if not found and word not in lexicon.known:
            others.append((self._misspelt(word), MISSPELT))
        for synonym in _synonyms(lexicon).get(singular(word), ()):
            others.append((self._by_singular.get(synonym, ()), SYNONYM))
        others.append((self._by_start.get(word[:6], ()), AKIN))
        for terms, sureness in others:
            for term in terms:
                found[term] = max(sureness, found.get(term, 0))
        return found

    def _misspelt(self, word: str) -> set[str]:
        sound = _sound(word)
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
        synonyms.setdefault(singular(word), set()).update(map(singular, related))
    return synonyms
