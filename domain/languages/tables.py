"""The parts of a lexicon. Their words are all in lower case, with no accents."""

from collections.abc import Mapping
from dataclasses import dataclass

Words = frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Grammar:
    """Small words, by the job that they do."""

    ands: Words
    ors: Words
    ofs: Words
    # What joins the ends of a range.
    through: Words
    articles: Words
    prepositions: Words
    # Before a number, these make it a place or a moment, and no amount.
    locatives: Words
    speakers: Words
    oneself: Words
    auxiliaries: Words
    possessives: Words
    # What joins a label to its value.
    linkers: Words
    question_words: Words
    # Those that ask even as a clause's last word.
    final_question_words: Words
    how: Words
    only: Words
    other: Words
    both: Words

    yes: Words
    # These agree with a proposal, and otherwise only show that one has heard. The okays are the weakest.
    acknowledging: Words
    okays: Words
    # In a question, these make it a proposal.
    proposing: Words
    # Verbs that say yes by echoing the question.
    echoes: Words
    # The forms of each verb, a question's and an answer's.
    verbs: tuple[Words, ...]
    having: Words
    negators: Words
    # The one that can also end a clause, and those that deny only what follows them.
    plain_no: Words
    without: Words
    # Before a value, these rule it out.
    excepting: Words
    replacing: Words

    conditions: Words
    # Before a value, these make it a limit or a starting point.
    bounding: Words
    # After a number, these make it inexact or a rate.
    blurring: Words
    comparing: Words
    each: Words
    # These tell of another time or of someone else.
    elsewhere: Words
    later: Words
    # Verbs that make a statement about the value, and do not give it.
    predicates: Words
    # Words with which an answer is given, and that add nothing to it.
    answering: Words
    # Nouns that say what sort of thing a value is: "dia 15", "plano básico".
    sorts: Words
    # Words about how and when to be contacted.
    calling: Words
    # What is cancelled when the customer means this conversation, whatever its topic.
    this_chat: Words
    # Words around a place in a list.
    pointing: Words
    # These tell "next month" from "this month".
    shifts: Words


@dataclass(frozen=True, kw_only=True)
class Measure:
    """Something that is measured: words by which a question asks for it, and its usual unit."""

    asked_by: Words
    units: Words


@dataclass(frozen=True, kw_only=True)
class Numerals:
    numbers: Mapping[str, int]
    scales: Mapping[str, int]
    # Scales that mean nothing with no number before them.
    suffixes: Words
    ordinals: Mapping[str, int]
    decimal_mark: str
    point: Words
    half: Words
    # What may stand between the parts of one number.
    joints: Words
    cents: Words
    minus: Words
    # The words for one that are also articles.
    ones: Words
    how_many: Words
    # In a label, these say that it is a number, and not of what.
    counts: Words

    money: Measure
    # Verbs whose number is a sum of money.
    paying: Words
    measures: tuple[Measure, ...]
    # Units of every kind. An amount of one is no count of anything else.
    units: Words
    # Nouns that count anything, and the general and the particular nouns for each kind of thing.
    pieces: Words
    kinds: tuple[tuple[Words, Words], ...]
    # Adjectives that split a total into parts.
    qualifiers: Words
    # What an amount of money is taken to be for, unless the question says otherwise.
    usual_period: Words

    plus: Words
    adding: Words
    removing: Words
    # After a verb of change, this leads to the new total.
    to: Words
    # In an option, these make its number the top or the bottom of a range, and those include the number.
    up_to: Words
    upwards: Words
    inclusive: Words


@dataclass(frozen=True, kw_only=True)
class Times:
    # Patterns over a clause, with its numbers in digits. `calendar.py` and `clock.py` read the groups.
    dates: tuple[str, ...]
    clock: tuple[str, ...]
    months: Mapping[str, int]
    weekdays: Mapping[str, int]
    named_days: Mapping[str, int]
    days_in: Mapping[str, int]
    # Ordinals that name a day of the month, and what follows one in digits.
    day_ordinals: Mapping[str, int]
    ordinal_mark: str
    # Parts of the day, from one hour to before another.
    periods: Mapping[str, tuple[int, int]]
    # In a field's wording, these show that its date is in the past.
    past: Words
    birth: Words
    # And these that it begins or ends a stay.
    starting: Words
    ending: Words
    # Before a date, these show that it is the one wanted.
    leads: Words
    # Babel's format of a date, and the countries in which the month is typed before the day.
    date_format: str
    month_first_in: Words


@dataclass(frozen=True, kw_only=True)
class Naming:
    # What may stand before a name, inside one, and at its end.
    leads: Words
    particles: Words
    endings: Words
    surname: Words
    missing: Words
    # In a question, these show that the name is not a person's, so any word may be it.
    things: Words
    # Everyday words that are nobody's name.
    not_names: Words
    # The language's word list in pyspellchecker, and the count from which a word is common.
    dictionary: str
    common_from: int


@dataclass(frozen=True, kw_only=True)
class Inflection:
    """How the forms and misspellings of one word are brought together: patterns, and what replaces each."""

    plurals: tuple[tuple[str, str], ...]
    before_stemming: tuple[tuple[str, str], ...]
    by_ear: tuple[tuple[str, str], ...]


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
    rating: Words
