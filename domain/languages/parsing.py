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
_OPENS_A_CLAUSE = frozenset({Cue.BUT, Cue.BECAUSE, Cue.RATHER, Cue.MY_NAME, Cue.ASKS, Cue.ASKS_PRICE})
_LONGEST_SPELLING = 5

# Text that was pasted brings odd dashes and spaces, wide digits and invisible marks.
_PASTED = (
    dict.fromkeys((*range(0x2010, 0x2014), 0x2212, 0xFE63, 0xFF0D), "-")
    | dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " ")
    | dict.fromkeys(
        (0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF), ""
    )
    | {code: chr(code - 0xFEE0) for code in (0xFF08, 0xFF09, 0xFF0B, *range(0xFF10, 0xFF1A), 0xFF20)}
)
# One character for one, so that a position in the folded text is a position in the original.
_FOLDED = {code: fold(chr(code))[0] for code in (*range(0x80), *range(0xC0, 0x250))}
_FOLDED |= {ord("’"): "'", ord("°"): "º", ord("²"): " "}
_TOKEN = re.compile(
    r"[\w.+%'-]{1,64}@[\w.@-]*\w|(?:https?://|www\.)\S*[\w/]|[0-9]+(?:[.,/:-][0-9]+)*"
    r"|[^\W0-9_]+(?:'[a-z]+)?|[\u2600-\u27bf\U0001f400-\U0001faff]"
)
_BREAK = re.compile(r"[,;!?\n]|\.\s|\.\.|…")
_LAUGH = re.compile(r"k{3,}|(?:rs)+|(?:ha|he|hua){2,}h?")
_STRETCH = re.compile(r"([a-z])\1{2,}|([a-z])\2$")
_MASH = re.compile(r"asd|sdf|dfg|fgh|ghj|hjk|jkl|qwe|zxc|xcv|([a-z])\1{3}")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(slots=True, eq=False)
class Word:
    text: str
    # Its singular.
    base: str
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
    def is_figure(self) -> bool:
        return self.text[0].isdigit()

    @property
    def is_gibberish(self) -> bool:
        return bool(_MASH.search(self.text)) and self.text.isalpha()


@dataclass(slots=True, eq=False)
class Clause:
    words: list[Word]
    # It ends in a question mark.
    asked: bool

    @property
    def cues(self) -> set[Cue]:
        return {word.cue for word in self.words if word.cue}

    @property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.is_content]

    def before(self, words: list[Word]) -> list[Word]:
        return self.words[: self.words.index(words[0])]

    def after(self, words: list[Word]) -> list[Word]:
        return self.words[self.words.index(words[-1]) + 1 :]


class ParsedText:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.clipped = len(text) > LONGEST
        self.text = unicodedata.normalize("NFC", text[:LONGEST]).translate(_PASTED).strip()
        self.folded = self.text.translate(_FOLDED)
        self.clauses = [
            clause for words, asked in self._stretches() for clause in _clauses(words, asked, lexicon)
        ]
        self.words = [word for clause in self.clauses for word in clause.words]
        self.cues = {word.cue for word in self.words if word.cue}

    @property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.is_content]

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def recue(self, words: Iterable[Word], cue: Cue) -> None:
        """For a phrase that means something else here."""
        for word in words:
            word.cue = cue
        self.cues = {word.cue for word in self.words if word.cue}

    def quote(self, words: list[Word]) -> str:
        """The text as typed, from the first of these words to the last."""
        return self.text[words[0].start : words[-1].end]

    def typed(self, word: Word) -> str:
        """The word folded, and not respelt."""
        return self.folded[word.start : word.end]

    def _stretches(self) -> Iterator[tuple[list[Word], bool]]:
        """The words between punctuation marks, and whether a question mark ends them."""
        lexicon, words = self.lexicon, list[Word]()
        for token, following in pairwise([*_TOKEN.finditer(self.folded), None]):
            assert token
            start, end = token.span()
            gap = self.folded[end : following.start() if following else None]
            spelt = _standard(token[0], lexicon)
            for length in range(min(len(words), _LONGEST_SPELLING - 1), 0, -1):
                if run := lexicon.spellings.get(" ".join([*(word.text for word in words[-length:]), spelt])):
                    start, spelt = words[-length].start, run
                    del words[-length:]
                    break
            for text in spelt.split():
                weighty = text[0].isalnum() and text not in lexicon.stop
                words.append(Word(text, singular(text, lexicon), start, end, weighty))
            if not following or (_BREAK.search(gap) and not self._runs_on(words, gap, following[0])):
                yield words, "?" in gap
                words = []

    def _runs_on(self, words: list[Word], gap: str, following: str) -> bool:
        """Whether the mark is inside a name, a date or a number: "J. Lima", "March 12, 1990"."""
        lexicon, last = self.lexicon, words[-1]
        times, numerals = lexicon.times, lexicon.numerals
        if gap == ". ":
            shortened = last.text in lexicon.abbreviations or (
                last.text in times.months and len(last.text) < 5
            )
            return shortened or (last.end - last.start == 1 and last.text.isalpha())
        if gap.strip(" ") != ",":
            return False
        if following in numerals.numbers and numerals.scales.get(last.text, 0) >= 1000:
            return True
        if any(word.text in times.months for word in words[-4:]):
            if times.days_in.get(following) == 1 and last.text in times.months:
                return True
            return bool(_YEAR.fullmatch(following)) or numerals.numbers.get(following, 0) >= 19
        if last.text in times.weekdays:
            leads_a_day = times.days_in.get(following) == 1 or following in lexicon.grammar.articles
            return following[0].isdigit() or following in times.months or leads_a_day
        return False


def take(words: Iterable[Word], taken: bool = True) -> None:
    for word in words:
        word.taken = taken


def texts(words: Iterable[Word]) -> set[str]:
    return {word.text for word in words}


def rewritten(word: str, rules: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        word = re.sub(pattern, replacement, word)
    return word


@lru_cache(maxsize=8192)
def singular(word: str, lexicon: Lexicon) -> str:
    return rewritten(word, lexicon.inflection.plurals)


@lru_cache(maxsize=8192)
def _standard(token: str, lexicon: Lexicon) -> str:
    if token in lexicon.spellings:
        return lexicon.spellings[token]
    if not (plain := token.replace("'", "")).isalpha():
        return token
    if _LAUGH.fullmatch(plain):
        return "😂"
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
    spelt = tuple(word.text for word in words)
    start = position = 0
    cues: set[Cue] = set()
    while position < len(words):
        cue, end = _longest_phrase(spelt, position, lexicon)
        if cue:
            # "Não sei qual" and "o wifi custa quanto" are one thought each.
            opens = cue in _OPENS_A_CLAUSE and Cue.DONT_KNOW not in cues and end < len(words)
            if opens and position > start:
                yield Clause(words[start:position], asked=False)
                start, cues = position, set()
            cues.add(cue)
            for word in words[position:end]:
                word.cue = cue
        position = end
    yield Clause(words[start:], asked)


def _longest_phrase(spelt: tuple[str, ...], start: int, lexicon: Lexicon) -> tuple[Cue | None, int]:
    longest: tuple[Cue | None, int] = None, start + 1
    for end in range(start + 1, len(spelt) + 1):
        if (phrase := spelt[start:end]) not in lexicon.phrases:
            break
        if cue := lexicon.phrases[phrase]:
            longest = cue, end
    return longest
