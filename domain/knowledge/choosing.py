"""From how well some passages match a question to an answer, an offer of headings, or nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from domain.knowledge.excerpts import SHORT, excerpt
from domain.knowledge.passages import Passage
from domain.knowledge.results import Found, SearchResult

BEST_FEW = 3
# The confidence to answer at. A question makes a clear offer, and a heading such as "Rules" a poor one.
SURE_OF_QUESTION, SURE_OF_PROSE = 0.65, 0.4
WORTH_OFFERING, WORTH_LISTING = 0.08, 0.01
MOST_ROWS = 5


@dataclass(frozen=True)
class Match:
    """What a passage has of a question. Words are counted by weight: a rare one is 1, a common one less."""

    passage: Passage
    position: int
    sentences: list[str]
    # What each sentence is worth as the answer.
    worths: list[float]
    # Its heading reads as a question, so its author wrote all of it as one answer.
    answers_a_question: bool
    # How many passages there are. Among few, a likeness is less often chance.
    among: int
    # Beside the best passage's.
    bm25: float
    # The question's words that it has, and those that it lacks.
    found: float
    missing: float
    # Neighbours in the question that are neighbours here too.
    pairs: int
    # From 0 to 1: how much of its heading the question has, how like the question's its letters are, and the
    # same for the part that answers: the heading if that asks, and otherwise the best sentence.
    of_heading: float
    letters: float
    focus: float
    # As "vale-refeição" is to a question about "vale-transporte".
    is_about_another: bool

    @property
    def odds(self) -> float:
        """Of its being right, against there being no answer. A regression on labelled questions gave it."""
        return math.exp(
            0.57
            - 1.01 * math.log(min(max(self.among, 10), 60))
            + 1.24 * self.bm25
            + 0.90 * math.log(0.3 + self.found)
            - 2.34 * math.log(1 + self.missing)
            + 0.61 * math.log(1 + self.pairs)
            + 0.36 * self.of_heading
            + 4.69 * self.letters
            + 3.65 * self.focus
        )

    @property
    def is_evidence(self) -> bool:
        """One shared word is none, if the question has as much again that the passage lacks."""
        return not self.is_about_another and (self.found > 1.05 or self.missing < 0.7 * self.found)

    @property
    def is_worth_offering(self) -> bool:
        return self.found > 0.72 or self.missing < self.found or (self.missing <= 1 and self.focus > 0.3)

    @property
    def rank(self) -> tuple[float, float]:
        """Among the passages of one section. Rows that differ only in what was not asked are equal."""
        return (round(self.found, 3), 0) if self.passage.row else (round(self.found, 3), self.odds)


def choose(matches: Sequence[Match]) -> SearchResult:
    sections: dict[str, list[Match]] = {}
    # The same text in two documents is one answer, and no cause for doubt.
    for match in {match.passage.text: match for match in sorted(matches, key=lambda m: m.odds)}.values():
        sections.setdefault(match.passage.section, []).append(match)
    odds = {
        name: max(match.odds for match in own)
        for name, own in sections.items()
        if any(match.is_worth_offering for match in own)
    }
    chances = {name: odds[name] / (1 + sum(odds.values())) for name in sorted(odds, key=lambda n: -odds[n])}
    likely = [sections[name] for name, chance in chances.items() if chance >= WORTH_LISTING][:BEST_FEW]
    if (confidence := max(chances.values(), default=0)) < WORTH_OFFERING:
        return SearchResult()
    best = _best(likely[0])
    is_faq = best[0].answers_a_question or 2 * sum(each.answers_a_question for each in matches) >= len(
        matches
    )
    is_one_of_many = len(best) > MOST_ROWS and best[0].of_heading > 0
    if (
        confidence >= (SURE_OF_QUESTION if is_faq else SURE_OF_PROSE)
        and best[0].is_evidence
        and not is_one_of_many
    ):
        return SearchResult(passages=[answer(own) for own in likely], confidence=confidence)
    offers = [*{label: found for own in likely for label, found in _offers(own)}.items()][:BEST_FEW]
    return SearchResult(
        headings=[label for label, _ in offers],
        candidates=[found for _, found in offers],
        confidence=confidence,
    )


def _offers(section: Sequence[Match]) -> list[tuple[str, Found]]:
    """The rows that the question names, or else the section."""
    rows = [
        (each.passage.row, answer([each])) for each in _best(section) if each.passage.row and each.of_heading
    ]
    name = section[0].passage.section
    return rows or ([(name, answer(section))] if name else [])


def answer(section: Sequence[Match]) -> Found:
    """What one section has to say: the sentences that answer, or the rows."""
    first, *others = _best(section)[:MOST_ROWS]
    passage = first.passage
    if passage.row:
        text = "\n".join(match.passage.text for match in (first, *others))
    elif first.answers_a_question and (first.of_heading >= 0.5 or len(passage.text) <= 2 * SHORT):
        text = passage.text
    else:
        text = excerpt(first.sentences, first.worths)
    return Found(
        text=text,
        source=passage.source or None,
        table=passage.table,
        heading="".join(passage.headings[1:][-1:]),
        passage=passage.text if len(text) < len(passage.text) else "",
    )


def _best(section: Sequence[Match]) -> list[Match]:
    first = max(section, key=lambda match: match.rank)
    if not first.passage.row:
        return [first]
    equal = [match for match in section if match.passage.row and match.rank == first.rank]
    # "Cadeira" names that row, though "Cadeira gamer" has the word too.
    named = [match for match in equal if match.of_heading >= 1]
    return sorted(named or equal, key=lambda match: match.position)
