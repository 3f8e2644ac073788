"""What a search of the knowledge comes to."""

from pydantic import BaseModel


class Found(BaseModel, frozen=True):
    """An answer from the knowledge."""

    # The few sentences, or the row, that answer.
    text: str
    # What the reader is told it came from: the document's title, the heading and the page.
    source: str | None = None
    heading: str = ""
    # The whole passage, for a model to word its answer from. Empty if that is `text`.
    passage: str = ""
    # The name of the table that it describes, if it is no document's.
    table: str = ""
    # Set when it came from another private context.
    context_id: str | None = None
    context_name: str | None = None


class SearchResult(BaseModel, frozen=True):
    """An answer, or headings to offer, or neither. Searching an offered heading's exact text answers it."""

    # The best few, best first, all of one context. Empty unless the first is sure enough to be given.
    passages: list[Found] = []
    # Up to three, when no passage is sure.
    headings: list[str] = []
    # The passages behind `headings`, which a model may find the answer in.
    candidates: list[Found] = []
    # From 0 to 1: about how often the best passage is right, among results like this one.
    confidence: float = 0.0

    @property
    def best(self) -> Found | None:
        return self.passages[0] if self.passages else None

    @property
    def standing(self) -> tuple[bool, bool, float]:
        """Of two results, the greater is the one to give."""
        return bool(self.passages), bool(self.headings), self.confidence

    def drawn_from(self, context_id: str, context_name: str) -> "SearchResult":
        named = {"context_id": context_id, "context_name": context_name}
        passages, candidates = (
            [found.model_copy(update=named) for found in some] for some in (self.passages, self.candidates)
        )
        return self.model_copy(update={"passages": passages, "candidates": candidates})


def picked(heading: str, question: str = "") -> str:
    """What to search for when an offered heading is picked. The question chooses the sentences under it."""
    return f"{heading}\n{question}" if question else heading
