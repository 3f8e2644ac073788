"""Which of some options a message picks: by its text, its place in the list, or a number within its range."""

import math
import re
from functools import lru_cache

from domain.languages import Cue, Lexicon, fold
from domain.languages.lexicon import words
from domain.languages.numerals import numbers_in
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word
from domain.languages.vocabulary import SYNONYM, Vocabulary

# Words around a place in a list: "a opção 2", "the 2nd one".
_POINTING = words("opcao numero option number choice one st nd rd th ª º")
_SHIFTS = words("proximo passado passada next last")
_UP_TO = words("ate menos abaixo up under less below fewer")
_FROM = words("mais acima partir over more above plus")
_NO_OPTION = SOCIAL | {Cue.DONT_KNOW}


def _key(text: str) -> str:
    return " ".join(fold(text).strip(" \n.!…*_").split())


class Options:
    def __init__(self, options: tuple[str, ...], lexicon: Lexicon) -> None:
        self._options = options
        self._lexicon = lexicon
        self._by_key = {_key(option): option for option in options}
        messages = {option: ParsedText(option, lexicon) for option in options}
        self._words = {option: {word.text for word in read.words} for option, read in messages.items()}
        self._terms = {
            option: {w.text for w in read.words if w.weighty and w.text.isalpha()} - lexicon.negators
            for option, read in messages.items()
        }
        self._ranges = {option: bounds for option, read in messages.items() if (bounds := _range(read))}
        self._all_terms = {term for terms in self._terms.values() for term in terms}
        self._vocabulary = Vocabulary(self._all_terms, lexicon)

    def named(self, message: ParsedText) -> str | None:
        """The option that is the whole message, perhaps cut short by a WhatsApp button."""
        key = _key(message.text)
        # "2 - Este mês", as copied from the list.
        if option := self._by_key.get(key) or self._by_key.get(re.sub(r"^[0-9]+ ?[-.)] ", "", key)):
            return option
        if key and message.text.endswith(("…", "...")) and len(message.text) >= 12:
            cut = [option for whole, option in self._by_key.items() if whole.startswith(key)]
            return cut[0] if len(cut) == 1 else None
        return None

    def pointed_at(self, clause: Clause, message: ParsedText) -> tuple[str, list[Word]] | None:
        """The option that a clause such as "2" or "a segunda opção" picks by its place."""
        lexicon, content = self._lexicon, clause.content
        rest = [word for word in content if word.text not in _POINTING] or content[-1:]
        if len(rest) != 1 or not lexicon.negators.isdisjoint(word.text for word in clause.words):
            return None
        text = rest[0].text
        number = (
            int(text) if text.isascii() and text.isdigit() and len(text) < 3 else lexicon.numbers.get(text)
        )
        # Among weekdays "segunda" is Monday, and among "2 quartos" and "3 quartos" a 2 is the first.
        weekday = text in lexicon.weekdays and not self._all_terms.isdisjoint(lexicon.weekdays)
        literal = weekday or text in self._all_terms or (number, number) in self._ranges.values()
        if literal and len(content) == 1:
            return None
        place = lexicon.ordinals.get(text, number or None)
        if place is None or not -len(self._options) < place <= len(self._options):
            return None
        return None if "-" in message.text[:1] else (self._options[place - 1], content)

    def described(self, clause: Clause, *, whole: bool = False) -> tuple[str, list[Word]] | None:
        """The one option whose words the clause uses. With `whole`, it must use them all."""
        free = [word for word in clause.words if not word.taken and word.cue not in _NO_OPTION]
        said = {word.text for word in free}
        heard: dict[str, tuple[float, Word]] = {}
        for word in free:
            for term, sureness in self._vocabulary.matches(word.text).items() if word.weighty else ():
                if sureness >= SYNONYM and sureness > heard.get(term, (0,))[0]:
                    heard[term] = sureness, word
        scored = []
        for option, terms in self._terms.items():
            shared = terms & heard.keys()
            used = [heard[term][1] for term in shared]
            if not shared or (whole and shared != terms) or said & _SHIFTS != self._words[option] & _SHIFTS:
                continue
            if self._denies(free, used) != bool(self._words[option] & self._lexicon.negators):
                continue
            # The share of its words tells "Cartão" from "Cartão de crédito", and decides nothing else.
            scored.append((sum(heard[term][0] for term in shared), shared == terms, set(used), option))
        scored.sort(key=lambda entry: entry[:2], reverse=True)
        if not scored or any(
            rival[:2] == scored[0][:2] or not rival[2] <= scored[0][2] for rival in scored[1:]
        ):
            return None
        return scored[0][3], sorted(scored[0][2], key=lambda word: word.start)

    def _denies(self, free: list[Word], used: list[Word]) -> bool:
        """True of "não é urgente" and "urgente não", but not of "urgente porque não funciona"."""
        first = min(free.index(word) for word in used)
        around = [*free[max(0, first - 4) : first], *free[first + 1 :][-1:]]
        return any(word.text in self._lexicon.negators for word in around)

    def containing(self, clause: Clause, message: ParsedText) -> tuple[str, list[Word]] | None:
        """The option, such as "De 11 a 50", whose range holds the clause's number."""
        if not self._ranges or not (numbers := numbers_in(clause, message)):
            return None
        values = [number.value for number in numbers]
        if max(values) < 1000 <= min(abs(bound) for bounds in self._ranges.values() for bound in bounds):
            # Where every option counts thousands, so does "uns 5".
            values = [value * 1000 for value in values]
        low, high = _range_of(values, {word.text for word in clause.words})
        same = [option for option, bounds in self._ranges.items() if bounds == (low, high)]
        low = high if low == -math.inf else low
        high = low if high == math.inf else high
        within = same or [option for option, (a, b) in self._ranges.items() if a <= low and high <= b]
        return (
            (within[0], [word for number in numbers for word in number.words]) if len(within) == 1 else None
        )


def _range(option: ParsedText) -> tuple[float, float] | None:
    values = [number.value for clause in option.clauses for number in numbers_in(clause, option)]
    said = {word.text for word in option.words} | ({"plus", "or"} if "+" in option.text else set())
    return _range_of(values, said) if values else None


def _range_of(values: list[float], said: set[str]) -> tuple[float, float]:
    if len(values) > 1:
        # In "de 5 a 10 mil" the thousands go for both.
        scale = (
            1000
            if values[0] < 1000 <= values[-1] and values[0] * 1000 < values[-1] and said & {"mil", "k"}
            else 1
        )
        return values[0] * scale, values[-1]
    if said & _FROM and not said & _UP_TO:
        return values[0] + (0 if said & {"ou", "or", "partir"} else 1e-6), math.inf
    if said & _UP_TO and not said & _FROM:
        return -math.inf, values[0] - (0 if said & {"ate", "up", "ou", "or"} else 1e-6)
    return values[0], values[0]


options_of = lru_cache(maxsize=1024)(Options)
