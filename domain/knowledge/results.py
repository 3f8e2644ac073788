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
