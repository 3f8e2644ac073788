"""What the rules know of one language, and the notations in which its lists are written."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from domain.languages.cues import Cue
from domain.languages.tables import Grammar, Inflection, Naming, Numerals, Signals, Times, Words


def words(text: str) -> Words:
    return frozenset(text.split())


def numbered(text: str, first: int = 0, step: int = 1) -> dict[str, int]:
    """`um|uma dois|duas` as words for 1 and 2."""
    return {word: first + i * step for i, group in enumerate(text.split()) for word in group.split("|")}


def expand(phrases: str) -> Iterator[tuple[str, ...]]:
    """Phrases are separated by commas. `(a|b)` is a choice, and `[a|b]` is one that may be left out."""
    for phrase in phrases.split(","):
        parts = re.findall(r"\([^)]*\)|\[[^]]*\]|[^\s([]+", phrase)
        options = [part.strip("()[]").split("|") + [""] * part.startswith("[") for part in parts]
        yield from filter(None, (tuple(" ".join(chosen).split()) for chosen in product(*options)))


def respelt(text: str) -> dict[str, str]:
    """`voce: vc ce; wifi: wi_fi` as the standard spelling of each word, or run of words."""
    entries = (entry.split(":") for entry in text.split(";") if entry.strip())
    return {typed.replace("_", " "): standard.strip() for standard, rest in entries for typed in rest.split()}


@dataclass(frozen=True, eq=False, kw_only=True)
class Lexicon:
    # Babel's locale, and the country meant when the playbook names no time zone.
    locale: str
    region: str
    stemmer: str
    spellings: Mapping[str, str]
    # Words that are recognised through a slip of one letter.
    mistyped: tuple[str, ...]
    # Words whose full stop ends no sentence.
    abbreviations: Words
    cues: Mapping[Cue, str]
    # Words that carry no subject.
    stop: Words
    # Words too general to name a subject by themselves.
    general: Words
    # Words that ask for facts about a business.
    facts: Words
    # One group a line: synonyms, or `these > imply those`.
    thesaurus: str
    # What people call a field of each type, and how they say the marks of an e-mail address.
    type_names: Mapping[str, Words]
    spoken_marks: Mapping[str, str]

    grammar: Grammar
    numerals: Numerals
    times: Times
    naming: Naming
    inflection: Inflection
    signals: Signals

    @cached_property
    def phrases(self) -> dict[tuple[str, ...], Cue | None]:
        """Every set phrase, and with None every beginning of one."""
        whole = {phrase: cue for cue, phrases in self.cues.items() for phrase in expand(phrases)}
        return {phrase[:end]: None for phrase in whole for end in range(1, len(phrase))} | whole

    @cached_property
    def related(self) -> dict[str, set[str]]:
        related: dict[str, set[str]] = {}
        for line in self.thesaurus.splitlines():
            these, _, those = line.partition(">")
            for word in these.split():
                related.setdefault(word, set()).update((those or these).split())
        return related

    @cached_property
    def known(self) -> frozenset[str]:
        """Words that are spelt right, and so are no slip for another."""
        times, numerals = self.times, self.numerals
        listed = (
            self.general,
            self.facts,
            self.naming.not_names,
            self.related,
            self.grammar.answering | self.grammar.sorts,
        )
        counting = (numerals.numbers, times.named_days, times.weekdays, times.months)
        return self.stop.union(*listed, *counting, *self.phrases)

    @cached_property
    def date_patterns(self) -> list[re.Pattern[str]]:
        return self._patterns(self.times.dates)

    @cached_property
    def clock_patterns(self) -> list[re.Pattern[str]]:
        return self._patterns(self.times.clock)

    def _patterns(self, patterns: tuple[str, ...]) -> list[re.Pattern[str]]:
        """A word in capitals stands for a group of that name."""
        times = self.times
        lists = {
            "MONTH": times.months,
            "WEEKDAY": times.weekdays,
            "NAMED": times.named_days,
            "UNIT": times.days_in,
            "NTH": [*self.numerals.ordinals, r"[1-5](?= \w\w? )"],
        }
        shapes = {key: "|".join(names) for key, names in lists.items()}
        shapes |= {"DAY": r"\d\d?", "YEAR": r"\d{4}", "COUNT": r"\d{1,3}", "HOUR": r"\d\d?", "MIN": r"\d\d"}
        grouped = (
            re.sub("[A-Z]{3,}", lambda key: f"(?P<{key[0].lower()}>{shapes[key[0]]})", pattern)
            for pattern in patterns
        )
        return [re.compile(rf"(?<!\S)(?:{pattern})(?!\S)") for pattern in grouped]
