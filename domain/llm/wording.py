"""A model's wording of an answer, checked against the passages as it grows."""

import re
from collections.abc import Sequence

from domain.conversation.payloads import TurnPlan
from domain.dialogue.progress import Decision, Progress
from domain.knowledge.results import Found
from domain.languages import fold
from domain.llm.meaning import Meaning
from domain.llm.prompts import NO_ANSWER, whole
from domain.llm.sentences import sentences

# Of a wording's longer words, the share that must come from the passages.
LEAST_BORROWED = 0.3

_FIGURE = re.compile(r"(?:https?://|www\.)\S*[\w/]|[\w.+-]{1,64}@[\w.-]*\w|\d+(?:[.,]\d+)*")


class Unsupported(Exception):
    """The wording is not drawn from the passages, or changes what they mean."""


class Wording:
    def __init__(self, passages: Sequence[Found], language: str) -> None:
        self._passages = passages
        known = " ".join(f"{found.source or ''} {whole(found)}" for found in passages)
        self._meaning = Meaning(map(whole, passages), language)
        self._figures, self._stems = _figures(known), _stems(known)
        self._written = ""
        # The whole sentences that have passed the check.
        self.checked = ""

    @property
    def text(self) -> str:
        """Empty for as long as it may be the model's admission that it does not know."""
        text = self._written.strip()
        return "" if NO_ANSWER.startswith(text) or self.admits_ignorance else text

    @property
    def admits_ignorance(self) -> bool:
        return NO_ANSWER in self._written

    def add(self, piece: str) -> None:
        """A lead-in, a question or a "Claro!" states nothing to check, so it waits for the next."""
        self._written += piece
        ended = "".join(sentences(self.text[len(self.checked) :])[:-1])
        if ended and self._is_supported(ended) and not ended.endswith((":", "?")):
            self.checked += ended

    def finish(self) -> Found:
        """The answer, credited to the passage that it is closest to."""
        if not self._is_supported(self.text):
            raise Unsupported
        self.checked, stems = self.text, _stems(self.text)
        closest = max(self._passages, key=lambda found: len(stems & _stems(f"{found.source} {whole(found)}")))
        return closest.model_copy(update={"text": self.text})

    def _is_supported(self, text: str) -> bool:
        if not _figures(text) <= self._figures or not self._meaning.is_kept_by(text):
            raise Unsupported
        stems = _stems(text)
        return len(stems & self._stems) >= max(1, LEAST_BORROWED * len(stems))


def carry_on(plan: TurnPlan, said: str, progress: Progress) -> None:
    """Make the turn's reply begin with `said`, the sentences that have gone out, whatever it has become."""
    verdict = plan.verdict
    if verdict and not verdict.user:
        verdict.reply = _after(said, verdict.reply)
        return
    if verdict and verdict.reply:
        # The welcome went out first. If it has been reworded since, it is taken to be one paragraph.
        if not said.startswith(f"{verdict.reply}\n\n"):
            verdict.reply = said.partition("\n\n")[0]
        said = said.removeprefix(f"{verdict.reply}\n\n")
    plan.decision = plan.decision or Decision(progress=progress)
    plan.decision.reply = _after(said, plan.decision.reply)


def _after(said: str, reply: str | None) -> str:
    return reply if reply and reply.startswith(said) else "\n\n".join(filter(None, [said, reply]))


def _figures(text: str) -> set[str]:
    """Numbers, links and addresses. "R$ 1.500" is "1.500,00", and "08:00" is "8h"."""
    return {re.sub(r"^0+|[.,]00$", "", figure.lower()) for figure in _FIGURE.findall(text)} - {""}


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[^\W\d_]{4,}|\d+", fold(text))}
