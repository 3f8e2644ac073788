"""Which topic a message is about, by the words that it shares with titles and examples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from domain.languages import LEXICONS, Cue
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word
from domain.languages.vocabulary import SYNONYM, Vocabulary
from domain.playbook.model import Playbook

# What one word is worth, by where the playbook has it. A general word is worth less.
TITLE, EXAMPLE, GENERAL_TITLE, GENERAL_EXAMPLE = 1.0, 0.75, 0.4, 0.25
ENOUGH, WORTH_OFFERING = 0.58, 0.38
# The lead over the next topic that settles it. Less will do for a message that has the whole title.
CLEAR_LEAD, TITLED_LEAD = 0.3, 0.15
MOST_WORDS = 40

_NO_SUBJECT = SOCIAL | {
    *(Cue.WANT, Cue.REFUSE, Cue.YES, Cue.NO, Cue.HAVE_NOT, Cue.DONT_KNOW, Cue.ALSO, Cue.RATHER, Cue.BUT),
    *(Cue.MY_NAME, Cue.I_AM, Cue.ASKS, Cue.PERSON),
}

# What each of a message's words is worth to one topic.
Weights = dict[str, float]


@dataclass(frozen=True)
class Subject:
    topic: str | None = None
    candidates: list[str] = field(default_factory=list)
    out_of_scope: bool = False
    evidence: Weights = field(default_factory=dict)

    @property
    def is_beyond_doubt(self) -> bool:
        return sum(self.evidence.values()) >= TITLE * SYNONYM


def subject_words(clause: Clause) -> Iterator[Word]:
    """The words that name what is wanted: in "não quero alugar, quero comprar", only the last."""
    refused = [word.text for word in clause.words[:2]] == ["nao", "e"]
    for word in clause.words:
        if word.cue in (Cue.REFUSE, Cue.WANT):
            refused = word.cue is Cue.REFUSE
        elif word.weighty and not (refused or word.taken or word.cue in _NO_SUBJECT):
            yield word


class Portfolio:
    def __init__(self, playbook: Playbook) -> None:
        self._lexicon = LEXICONS[playbook.language]
        self._worth: dict[str, dict[str, float]] = {}
        for topic in playbook.topics:
            for example in topic.examples:
                self._learn(topic.id, example, EXAMPLE, GENERAL_EXAMPLE)
            self._learn(topic.id, topic.id, EXAMPLE, GENERAL_EXAMPLE)
            self._learn(topic.id, topic.title, TITLE, GENERAL_TITLE)
            for option in (option for question in topic.fields for option in question.options):
                self._learn(topic.id, option, GENERAL_EXAMPLE, 0)
        self._titles = {topic.id: self._terms(topic.title) for topic in playbook.topics}
        self._declined = [terms for subject in playbook.out_of_scope if (terms := self._terms(subject))]
        self._vocabulary = Vocabulary(set(self._worth).union(*self._declined), self._lexicon)

    def _terms(self, text: str) -> set[str]:
        clauses = ParsedText(text, self._lexicon).clauses
        return {word.text for clause in clauses for word in subject_words(clause) if word.text[0].isalpha()}

    def _learn(self, topic: str, text: str, specific: float, general: float) -> None:
        terms = self._terms(text)
        if terms <= self._lexicon.general and general:
            # With no better words, these name the topic together, as "Orçamento" does alone.
            general = max(general, specific / max(len(terms), 1))
        for term in terms:
            worth = self._worth.setdefault(term, {})
            worth[topic] = max(worth.get(topic, 0), general if term in self._lexicon.general else specific)

    def find(self, clauses: list[Clause]) -> Subject:
        words = list(dict.fromkeys(word.text for clause in clauses for word in subject_words(clause)))
        words = words[:MOST_WORDS]
        evidence: dict[str, Weights] = {}
        for word in words:
            for term, sureness in self._vocabulary.matches(word).items():
                for topic, worth in self._worth.get(term, {}).items():
                    own = evidence.setdefault(topic, {})
                    # "Mês" is a general word, even if a title has "mensal".
                    vague = word in self._lexicon.general and term not in self._lexicon.general
                    own[word] = max(
                        own.get(word, 0), (min(worth, GENERAL_TITLE) if vague else worth) * sureness
                    )
        scores = {topic: sum(own.values()) for topic, own in evidence.items()}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        best = evidence[ranked[0]] if ranked else {}
        if declined := self._declined_words(words):
            beside = sum(worth for word, worth in best.items() if word not in declined)
            # A topic that has every one of these words too makes the evidence weak.
            if beside < ENOUGH and not all(best.get(word, 0) >= EXAMPLE for word in declined):
                return Subject(out_of_scope=True)
        if not ranked:
            return Subject()
        score = scores[ranked[0]]
        titled = self._titles[ranked[0]] <= {term for word in best for term in self._vocabulary.matches(word)}
        lead = TITLED_LEAD if titled else CLEAR_LEAD
        rivals = [topic for topic in ranked[1:10] if not _leads(best, evidence[topic], lead)]
        strange = [word for word in words if word not in best and word not in self._lexicon.general]
        # One word of an example proves little in a message that is mostly about something else.
        enough = score >= ENOUGH and (score > EXAMPLE or len(strange) < 4)
        if not rivals and (enough or (score >= WORTH_OFFERING and len(best) == len(words))):
            return Subject(topic=ranked[0], evidence=best)
        return Subject(candidates=[ranked[0], *rivals] if score >= WORTH_OFFERING else [], evidence=best)

    def _declined_words(self, words: list[str]) -> set[str]:
        """The words that spell out a subject which is out of scope. Part of one is weak evidence."""
        heard = {
            term: word
            for word in words
            for term, sureness in self._vocabulary.matches(word).items()
            if sureness >= SYNONYM
        }
        for terms in self._declined:
            shared = terms & heard.keys()
            if shared == terms or (
                len(shared) >= max(2, len(terms) * 2 / 3) and shared - self._lexicon.general
            ):
                return {heard[term] for term in shared}
        return set()


def _leads(best: Weights, rival: Weights, lead: float) -> bool:
    """Words that both topics have decide nothing, so only what is each one's own is compared."""
    ahead = sum(max(0, worth - rival.get(word, 0)) for word, worth in best.items())
    behind = sum(max(0, worth - best.get(word, 0)) for word, worth in rival.items())
    return ahead >= lead and ahead > 2 * behind


portfolio_of = lru_cache(maxsize=256)(Portfolio)
