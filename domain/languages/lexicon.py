"""The shape of a language's word lists. They are all in lower case, with no accents."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product


class Cue(Enum):
    """What a set phrase signals. Of overlapping phrases, the earliest and then the longest counts."""

    GREETING = auto()
    THANKS = auto()
    SMALL_TALK = auto()
    FILLER = auto()
    PLEASE = auto()
    GOODBYE = auto()
    THAT_IS_ALL = auto()
    WAIT = auto()

    YES = auto()
    FINE = auto()  # A yes, unless it asks how you are.
    NO = auto()
    SKIP = auto()
    DONT_KNOW = auto()
    HAVE_NOT = auto()

    REPEAT = auto()
    BACK = auto()
    CANCEL = auto()
    NEVER_MIND = auto()
    WRONG = auto()
    RATHER = auto()
    BUT = auto()

    WANT = auto()
    REFUSE = auto()
    ALSO = auto()
    OTHER_SUBJECT = auto()
    CALL_PERSON = auto()
    PERSON = auto()  # A request only when it stands alone.

    ASKS = auto()  # Opens a question anywhere.
    ASKS_PRICE = auto()
    ASKS_FIRST = auto()  # Opens a question only at the start of a clause.
    ASKS_WHETHER = auto()  # Likewise, and with a topic it is just a polite request.

    MY_NAME = auto()
    I_AM = auto()
    THIS_NUMBER = auto()

    # Identity is enough, and these are hashed many times a message.
    __hash__ = object.__hash__


def words(text: str) -> frozenset[str]:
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
    """`voce: vc ce; wifi: wi_fi` as the standard spelling of each word, or pair of words."""
    entries = (entry.split(":") for entry in text.split(";") if entry.strip())
    return {typed.replace("_", " "): standard.strip() for standard, rest in entries for typed in rest.split()}


@dataclass(frozen=True, kw_only=True)
class Signals:
    """Patterns over folded words with one space between them. A line break in a pattern is nothing."""

    # What may stand around a request without changing it.
    courtesy: str
    opt_out: str
    opt_in: str
    # What only a machine says, and things that a machine says two of.
    automatic: str
    away: tuple[str, ...]
    # What only someone who wants something says.
    personal: str
    # What is said at the pairing gate.
    resend: str
    pairing: str
    greeting: str
    # Words beside a mark in a survey.
    rating: frozenset[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Lexicon:
    # Babel's locale and format of a date, and the country meant when the playbook names no time zone.
    locale: str
    date_format: str
    region: str
    # The countries in which its speakers put the month before the day.
    month_first_in: frozenset[str]
    signals: Signals
    # Words whose full stop ends no sentence.
    abbreviations: frozenset[str]
    stemmer: str
    spellings: Mapping[str, str]
    # Words that are recognised through a slip of one letter.
    mistyped: tuple[str, ...]
    cues: Mapping[Cue, str]
    # Words that carry no subject.
    stop: frozenset[str]
    # Words too general to name a subject by themselves.
    general: frozenset[str]
    # Words that ask for facts about a business.
    facts: frozenset[str]
    # One group a line: synonyms, or `these > imply those`.
    thesaurus: str
    negators: frozenset[str]
    # Verbs that say yes by echoing the question.
    echoes: frozenset[str]
    # What joins a label to its value.
    linkers: frozenset[str]
    question_words: frozenset[str]
    # What people call a field of each type.
    type_names: Mapping[str, frozenset[str]]

    numbers: Mapping[str, int]
    scales: Mapping[str, int]
    ordinals: Mapping[str, int]
    decimal_mark: str
    # The words for one that are also articles.
    articles: frozenset[str]
    only: frozenset[str]
    spans: frozenset[str]
    how_long: frozenset[str]
    how_many: frozenset[str]
    money: frozenset[str]

    # Patterns over a clause's words. See `dates.py` for their groups.
    dates: tuple[str, ...]
    months: Mapping[str, int]
    weekdays: Mapping[str, int]
    named_days: Mapping[str, int]
    days_in: Mapping[str, int]
    # In a field's wording, these show that its date is in the past.
    past: frozenset[str]
    birth: frozenset[str]
    # Before a date, these show that it is the one wanted.
    date_leads: frozenset[str]

    # What may stand before a name, and inside one.
    name_leads: frozenset[str]
    name_particles: frozenset[str]
    # Everyday words that are nobody's name.
    not_names: frozenset[str]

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
        listed = (self.general, self.facts, self.not_names, self.related, self.numbers, self.named_days)
        return self.stop.union(*listed, self.weekdays, self.months, *self.phrases)

    @cached_property
    def date_patterns(self) -> list[re.Pattern[str]]:
        lists = {
            "MONTH": self.months,
            "WEEKDAY": self.weekdays,
            "NAMED": self.named_days,
            "UNIT": self.days_in,
        }
        groups = {key: f"(?P<{key.lower()}>{'|'.join(names)})" for key, names in lists.items()}
        groups |= {"DAY": r"(?P<day>\d\d?)", "YEAR": r"(?P<year>\d{4})", "COUNT": r"(?P<count>\d{1,3})"}
        return [
            re.compile(rf"(?<!\S){re.sub('[A-Z]{3,}', lambda key: groups[key[0]], pattern)}(?!\S)")
            for pattern in self.dates
        ]
