"""A message as clauses of words, in standard spelling, with its set phrases marked."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from domain.languages import Cue, Lexicon, fold

# The rules read no further, so a hostile length costs nothing.
LONGEST = 2000

SOCIAL = frozenset({Cue.GREETING, Cue.THANKS, Cue.SMALL_TALK, Cue.FILLER, Cue.PLEASE, Cue.GOODBYE, Cue.FINE})
_OPENS_A_CLAUSE = frozenset({Cue.BUT, Cue.RATHER, Cue.MY_NAME, Cue.ASKS, Cue.ASKS_PRICE})

# One character for one, so that a position in the folded text is a position in the original.
_FOLDED = {code: fold(chr(code))[0] for code in (*range(0x80), *range(0xC0, 0x250))} | {0x2019: "'"}
_TOKEN = re.compile(
    r"[\w.+%'-]{1,64}@[\w.@-]*\w|(?:https?://|www\.)\S*[\w/]|[0-9]+(?:[.,/:-][0-9]+)*"
    r"|[^\W0-9_]+(?:'[a-z]+)?|[\u2600-\u27bf\U0001f400-\U0001faff]"
)
_BREAK = re.compile(r"[,;!?\n]|\.\s|\.\.|…")
_LAUGH = re.compile(r"k{3,}|(?:rs)+|(?:ha|he|hua){2,}h?")
_STRETCH = re.compile(r"([a-z])\1{2,}|([a-z])\2$")
_MASH = re.compile(r"asd|sdf|dfg|fgh|ghj|hjk|jkl|qwe|zxc|xcv|([a-z])\1{3}")


@dataclass(slots=True, eq=False)
class Word:
    text: str
    start: int
    end: int
    # It carries a subject or a value, unless it is part of a set phrase.
    weighty: bool
    cue: Cue | None = None
    # Read as part of a value already.
    taken: bool = False

    @property
    def is_content(self) -> bool:
        return self.weighty and not self.cue and not self.taken

    @property
    def is_gibberish(self) -> bool:
        return bool(_MASH.search(self.text)) and self.text.isalpha()


@dataclass(slots=True, eq=False)
class Clause:
    words: list[Word]
    cues: set[Cue]
    # It ends in a question mark.
    asked: bool

    @property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.is_content]


class ParsedText:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.clipped = len(text) > LONGEST
        self.text = unicodedata.normalize("NFC", text[:LONGEST]).strip()
        self.folded = self.text.translate(_FOLDED)
        self.clauses = [
            clause for words, asked in self._stretches() for clause in _clauses(words, asked, lexicon)
        ]
        self.words = [word for clause in self.clauses for word in clause.words]
        self.cues = {cue for clause in self.clauses for cue in clause.cues}

    @property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.is_content]

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def quote(self, words: list[Word]) -> str:
        """The text as typed, from the first of these words to the last."""
        return self.text[words[0].start : words[-1].end]

    def _stretches(self) -> Iterator[tuple[list[Word], bool]]:
        """The words between punctuation marks, and whether a question mark ends them."""
        words: list[Word] = []
        tokens = list(_TOKEN.finditer(self.folded))
        for token, following in pairwise([*tokens, None]):
            assert token
            start, end = token.span()
            gap = self.folded[end : following.start() if following else None]
            spelt = _standard(token[0], self.lexicon)
            if words and (pair := self.lexicon.spellings.get(f"{words[-1].text} {spelt}")):
                start, spelt = words.pop().start, pair
            for text in spelt.split():
                words.append(Word(text, start, end, text[0].isalnum() and text not in self.lexicon.stop))
            initial = gap == ". " and end - start == 1 and token[0].isalpha()
            if not following or (gap != " " and _BREAK.search(gap) and not initial):
                yield words, "?" in gap
                words = []


def take(words: Iterable[Word]) -> None:
    for word in words:
        word.taken = True


@lru_cache(maxsize=8192)
def _standard(token: str, lexicon: Lexicon) -> str:
    if not (plain := token.replace("'", "")).isalpha():
        return token
    if _LAUGH.fullmatch(plain):
        return "kk" if lexicon.stemmer == "portuguese" else "haha"
    for spelling in (plain, _STRETCH.sub(r"\1\2", plain) if len(plain) > 3 else plain):
        if spelling in lexicon.spellings or spelling in lexicon.known:
            return lexicon.spellings.get(spelling, spelling)
    if len(plain) > 5:
        slip = process.extractOne(plain, lexicon.mistyped, scorer=OSA.distance, score_cutoff=1)
        # A slip of the first letter is more often another word: "cerrado", "ferrado".
        if slip and slip[0][0] == plain[0]:
            return slip[0]
    return plain


def _clauses(words: list[Word], asked: bool, lexicon: Lexicon) -> Iterator[Clause]:
    """Mark the set phrases, and cut before those that begin a thought, since few people type commas."""
    texts = tuple(word.text for word in words)
    start = position = 0
    cues: set[Cue] = set()
    while position < len(words):
        cue, end = _longest_phrase(texts, position, lexicon)
        if cue:
            # "Não sei qual" and "o wifi custa quanto" are one thought each.
            opens = cue in _OPENS_A_CLAUSE and Cue.DONT_KNOW not in cues and end < len(words)
            if opens and position > start:
                yield Clause(words[start:position], cues, asked=False)
                start, cues = position, set()
            cues.add(cue)
            for word in words[position:end]:
                word.cue = cue
        position = end
    yield Clause(words[start:], cues, asked)


def _longest_phrase(texts: tuple[str, ...], start: int, lexicon: Lexicon) -> tuple[Cue | None, int]:
    longest: tuple[Cue | None, int] = None, start + 1
    for end in range(start + 1, len(texts) + 1):
        if (phrase := texts[start:end]) not in lexicon.phrases:
            break
        if cue := lexicon.phrases[phrase]:
            longest = cue, end
    return longest
