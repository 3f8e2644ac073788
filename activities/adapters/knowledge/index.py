"""Ranked search over passages, which would rather say nothing than something beside the point."""

from collections.abc import Sequence

import numpy as np

from activities.adapters.knowledge.matching import Question
from activities.adapters.knowledge.postings import Postings
from activities.adapters.knowledge.terms import Synonyms, terms_of
from domain.knowledge.choosing import answer, choose
from domain.knowledge.passages import Passage, passages
from domain.knowledge.results import SearchResult
from domain.knowledge.sources import KeptDocument, Knowledge, UploadedSources

# BM25 picks this many passages, which are then read closely.
SHORTLIST = 8


class Index:
    def __init__(
        self, source: Sequence[Passage] | bytes, language: str, synonyms: Synonyms | None = None
    ) -> None:
        """Of some passages, or of a `saved_index` with the same language and synonyms."""
        self._terms = terms_of(language, synonyms)
        self._postings = (
            Postings.load(source) if isinstance(source, bytes) else Postings.of(source, self._terms)
        )

    def search(self, text: str) -> SearchResult:
        heading, _, asked = text.strip().partition("\n")
        if offered := self._postings.offered_as(heading):
            question = Question(asked or heading, self._postings, self._terms)
            scores = question.scores()[offered] if asked else np.zeros(len(offered))
            # With nothing else to go by, a section answers from its beginning.
            shortlist = np.array(offered)[np.argsort(-scores, kind="stable")[:SHORTLIST]].tolist()
            if not scores.any() and not self._postings.passage(shortlist[0]).row:
                shortlist = shortlist[:1]
            return SearchResult(passages=[answer([question.match(at, 1) for at in shortlist])], confidence=1)
        question = Question(text, self._postings, self._terms)
        scores = question.scores()
        having = np.flatnonzero(scores)
        shortlist = having[np.argsort(-scores[having], kind="stable")[:SHORTLIST]].tolist()
        return choose([question.match(at, float(scores[at] / scores[shortlist[0]])) for at in shortlist])


def saved_index(
    files: list[KeptDocument], sent: bytes, uploads: bytes, language: str, synonyms: Synonyms
) -> bytes:
    """All that a context knows, indexed. It takes and gives bytes, so that another process can do it."""
    knowledge, added = Knowledge.model_validate_json(sent), UploadedSources.model_validate_json(uploads)
    found = passages([*files, *added.documents, *knowledge.documents], knowledge.tables)
    return Postings.of(found, terms_of(language, synonyms)).save()
