"""Which of some options a message picks: by its text, its place in the list, a time or a number."""

import re
from collections.abc import Sequence
from functools import lru_cache

from domain.fields.ranges import amounts_in, hours_of, range_of
from domain.languages import Cue, Lexicon, fold
from domain.languages.clock import times_in, within
from domain.languages.intents import verdict
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, texts
from domain.languages.vocabulary import Vocabulary

# An option's place in the list, and the words that pick it.
Pick = tuple[int, list[Word]]


def _key(text: str) -> str:
    return " ".join(fold(text).strip(" \n.!*_").split())


def _joined(key: str) -> str:
    """So that "Sul América" meets "SulAmérica"."""
    return re.sub("[ -]", "", key)


class Options:
    def __init__(self, labels: tuple[str, ...], lexicon: Lexicon) -> None:
        self._labels, self._lexicon, self._grammar = labels, lexicon, lexicon.grammar
        self._keys = [_key(label) for label in labels]
        parsed = [ParsedText(label, lexicon) for label in labels]
        self._words = [texts(label.words) for label in parsed]
        self._terms = [texts(w for w in it.words if w.weighty) - self._grammar.negators for it in parsed]
        self._hours = {place: hours for place, label in enumerate(parsed) if (hours := hours_of(label))}
        self._ranges = {
            place: bounds
            for place, label in enumerate(parsed)
            if place not in self._hours and (bounds := range_of(label))
        }
        self._all_terms = {term for terms in self._terms for term in terms}
        self.have_figures = any(word.is_figure for label in parsed for word in label.words)
        self._undecided = [place for place, label in enumerate(parsed) if Cue.DONT_KNOW in label.cues]
        self._vocabulary = Vocabulary(self._all_terms, lexicon)
        self._both = next((place for place, label in enumerate(parsed) if self._says_both(label.words)), None)

    def named(self, text: str) -> int | None:
        """The option that is the whole text, perhaps cut short by a WhatsApp button."""
        if text in self._labels:
            return self._labels.index(text)
        key = _key(text)
        # "2 - Este mês", as copied from the list.
        for said in (key, re.sub(r"^[0-9]+ ?[-.)] ", "", key)):
            if said and said in self._keys:
                return self._keys.index(said)
        same = [place for place, whole in enumerate(self._keys) if _joined(whole) == _joined(key)]
        if len(same) == 1 and _joined(key).isalpha():
            return same[0]
        if key and text.endswith(("…", "...")) and len(text) >= 12:
            cut = [place for place, whole in enumerate(self._keys) if whole.startswith(key)]
            return cut[0] if len(cut) == 1 else None
        return None

    def pointed_at(self, clause: Clause, message: ParsedText) -> Pick | None:
        """The option that a clause such as "2" or "a segunda opção" picks by its place."""
        grammar, numerals, content = self._grammar, self._lexicon.numerals, clause.content
        rest = [word for word in content if word.text not in grammar.pointing] or content[-1:]
        denied = texts(clause.words) & (grammar.negators | grammar.excepting)
        if len(rest) != 1 or denied or message.text.startswith("-") or self._says_both(clause.words):
            return None
        word = rest[0]
        if word.is_figure and any(times_in(clause, message)):
            return None
        if word.text in numerals.ordinals:
            # Among weekdays "segunda" is Monday.
            weekdays = self._lexicon.times.weekdays
            is_day = word.text in weekdays and not self._all_terms.isdisjoint(weekdays)
            if len(content) == 1 and (is_day or word.text in self._all_terms):
                return None
            place = numerals.ordinals[word.text]
        else:
            short = word.text.isascii() and word.text.isdigit() and len(word.text) < 3
            place = int(word.text) if short else numerals.numbers.get(word.text, 0)
            if not place or (len(content) == 1 and self._is_an_amount(word, place, clause)):
                return None
        count = len(self._labels)
        return ((place - 1) % count, content) if -count < place <= count else None

    def _is_an_amount(self, word: Word, number: int, clause: Clause) -> bool:
        """A bare digit is always a place. "Às 2" is a time, and among amounts "tenho 2" is one too."""
        before = [it.text for it in clause.before([word]) if it.cue not in SOCIAL]
        if word.is_figure and not before:
            return bool(self._hours) and word.text.startswith("0")
        if self._grammar.locatives.intersection(before[-1:]):
            return True
        if self._grammar.articles.intersection(before[-1:]) or not (self._ranges or self._hours):
            return False
        return (number, number) in self._ranges.values() or bool(before)

    def meant(self, clause: Clause, message: ParsedText) -> Pick | None:
        """The option that a clause gives in answer to the question."""
        if self._hours and any(times_in(clause, message)):
            return self._by_time(clause, message)
        return (
            self._by_both(clause)
            or self._by_amount(clause, message)
            or self.described(clause, message)
            or self._by_period(clause, message)
            or self._by_time(clause, message, bare=True)
            or self._by_verdict(clause)
        )

    def described(
        self, clause: Clause, message: ParsedText, among: Sequence[int] = (), *, whole: bool = False
    ) -> Pick | None:
        """The one option whose words the clause uses. With `whole`, it must use them all."""
        grammar = self._grammar
        free = [word for word in clause.words if not word.taken and word.cue not in SOCIAL | {Cue.DONT_KNOW}]
        heard, scored = self._heard(free), []
        for place in among or range(len(self._labels)):
            terms, own = self._terms[place], self._words[place]
            shared = terms & heard.keys()
            used = {heard[term][1] for term in shared} | self._letter(place, free, message)
            if (
                not used
                or (whole and shared != terms)
                or texts(free) & grammar.shifts != own & grammar.shifts
            ):
                continue
            if whole and texts(used) <= self._lexicon.numerals.units and not own <= texts(free):
                continue  # "Por mês" is not "Este mês".
            denying = self._denying(free, used)
            if bool(denying) == bool(own & grammar.negators):
                # The share of its words tells "Cartão" from "Cartão de crédito", and decides nothing else.
                scored.append(
                    (sum(heard[term][0] for term in shared), shared == terms, used | denying, place)
                )
        scored.sort(key=lambda entry: entry[:2], reverse=True)
        if not scored or any(it[:2] == scored[0][:2] or not it[2] <= scored[0][2] for it in scored[1:]):
            return None
        return scored[0][3], sorted(scored[0][2], key=lambda word: word.start)

    def _heard(self, words: list[Word]) -> dict[str, tuple[float, Word]]:
        """Each of the options' terms that was said, how surely, and in which word."""
        heard: dict[str, tuple[float, Word]] = {}
        for word in words:
            for term, sureness in self._vocabulary.matches(word.text).items() if word.weighty else ():
                if sureness > heard.get(term, (0,))[0]:
                    heard[term] = sureness, word
        return heard

    def _letter(self, place: int, free: list[Word], message: ParsedText) -> set[Word]:
        """The "P" of "tamanho P", which would otherwise be read as a small word."""
        letter = self._keys[place].rpartition(" ")[2]
        is_it = len(letter) == 1 and letter.isalpha()
        return {word for word in free[-1:] if is_it and message.typed(word) == letter}

    def _denying(self, free: list[Word], used: set[Word]) -> set[Word]:
        """The "não" of "não é urgente" and "urgente não", but not of "urgente pois não funciona"."""
        first, negators = min(free.index(word) for word in used), self._grammar.negators
        before = {word for word in free[max(0, first - 4) : first] if word.text in negators}
        return before | {word for word in free[first + 1 :][-1:] if word.text in negators}

    def _by_time(self, clause: Clause, message: ParsedText, *, bare: bool = False) -> Pick | None:
        said = list(times_in(clause, message, bare=bare))
        for minute in said[0].readings if len(said) == 1 else ():
            then = [
                place
                for place, (start, end) in self._hours.items()
                if start == minute == end or (start <= minute < end and not bare)
            ]
            if then:
                return self._narrowed(then, said[0].words, clause, message)
        return None

    def _by_period(self, clause: Clause, message: ParsedText) -> Pick | None:
        """The one time that is "à tarde"."""
        periods = self._lexicon.times.periods
        said = [word for word in clause.content if word.text in periods]
        spans = [periods[word.text] for word in said]
        then = [
            place
            for place, (start, end) in self._hours.items()
            if start == end and within([int(start)], spans)
        ]
        return self._narrowed(then, said, clause, message) if then else None

    def _by_amount(self, clause: Clause, message: ParsedText) -> Pick | None:
        """The option, such as "De 11 a 50", whose range holds the clause's number."""
        places, words = amounts_in(clause, message, self._ranges)
        return self._narrowed(places, words, clause, message) if places else None

    def _narrowed(
        self, places: list[int], words: list[Word], clause: Clause, message: ParsedText
    ) -> Pick | None:
        found = self.described(clause, message, places) or ((places[0], []) if len(places) == 1 else None)
        return found and (found[0], sorted({*words, *found[1]}, key=lambda word: word.start))

    def _says_both(self, words: list[Word]) -> bool:
        """True of "ambos" and "as duas", but not of "duas"."""
        grammar = self._grammar
        said = [word.text for word in words if word.cue in (None, Cue.WANT) and word.text in grammar.both]
        if not said or any(word.is_content and word.text not in grammar.both for word in words):
            return False
        return said[0] not in self._lexicon.numerals.numbers or bool(texts(words) & grammar.articles)

    def _by_both(self, clause: Clause) -> Pick | None:
        """The option "As duas", for "ambas" or for "interna e externa"."""
        grammar = self._grammar
        if self._both is None or texts(clause.words) & (grammar.negators | grammar.ors):
            return None
        if self._says_both(clause.words):
            return self._both, [word for word in clause.words if word.text in grammar.both]
        heard = self._heard(clause.words)
        parts = [
            terms
            for place, terms in enumerate(self._terms)
            if place != self._both and not self._words[place] & (grammar.negators | grammar.other)
        ]
        shared = set.intersection(*parts) if parts else set()
        if len(parts) > 1 and all((terms - shared) & heard.keys() for terms in parts):
            return self._both, sorted({word for _, word in heard.values()}, key=lambda word: word.start)
        return None

    def _by_verdict(self, clause: Clause) -> Pick | None:
        """The option "Sim" for "claro", "Tanto faz" for "qualquer um", and an only option for a yes."""
        if Cue.DONT_KNOW in clause.cues and len(self._undecided) == 1 and not clause.content:
            return self._undecided[0], clause.words
        said = True if clause.cues == {Cue.THIS_NUMBER} else verdict(clause, self._lexicon)
        wanted = self._grammar.yes if said else self._grammar.negators
        places = [place for place, key in enumerate(self._keys) if key in wanted]
        places = [0] if said and len(self._keys) == 1 else places
        return (places[0], clause.words) if places and said is not None else None


options_of = lru_cache(maxsize=1024)(Options)
