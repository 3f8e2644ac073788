"""Passages and their BM25 scores in flat arrays, which are saved and loaded with next to no work."""

import io
import json
import sys
import zlib
from collections.abc import Sequence
from typing import Any, Self

import bm25s
import numpy as np
from numpy.typing import NDArray

from activities.adapters.knowledge import letters
from activities.adapters.knowledge.terms import Terms
from domain.knowledge.passages import Passage
from domain.languages import fold

# Marks a stem as one of a passage's own heading, or of its row's name.
IN_HEADING = "#"


def heading_of(passage: Passage) -> str:
    return passage.row or "".join(passage.headings[-1:])


class Postings:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        self.size = len(arrays["ends"])
        # Both in order.
        self.words, self.stems = (arrays[name].tobytes().decode().split() for name in ("words", "stems"))
        self._places = dict(zip(self.stems, arrays["columns"].tolist(), strict=True))

    @classmethod
    def of(cls, passages: Sequence[Passage], terms: Terms) -> Self:
        words: set[str] = set()
        corpus, texts = [], []
        for passage in passages:
            texts.append([*map(sys.intern, terms.words(f"{heading_of(passage)} {passage.text}"))])
            above = terms.words(" ".join(passage.headings if passage.row else passage.headings[:-1]))
            words.update(own := terms.telling([*above, *texts[-1]]))
            heading = (
                IN_HEADING + terms.stem(word) for word in terms.telling(terms.words(heading_of(passage)))
            )
            corpus.append([*map(terms.stem, own), *heading])
        bm25 = bm25s.BM25(k1=1.2, b=0.5)
        if words:
            bm25.index(corpus, show_progress=False, create_empty_token=False)
        columns = dict(sorted(bm25.vocab_dict.items())) if words else {}
        lines = [json.dumps(passage).encode() for passage in passages]
        return cls(
            {
                **{
                    name: bm25.scores[name] if words else np.zeros(0)
                    for name in ("data", "indices", "indptr")
                },
                "letters": letters.frequencies(texts),
                "words": _bytes(" ".join(sorted(filter(str.isalpha, words))).encode()),
                "stems": _bytes(" ".join(columns).encode()),
                "columns": np.array([*columns.values()], np.int32),
                "passages": _bytes(b"".join(lines)),
                "ends": np.cumsum([*map(len, lines)], dtype=np.int64),
                "sections": np.array([_hash(passage.section) for passage in passages], np.uint32),
                "rows": np.array([_hash(passage.row) for passage in passages], np.uint32),
            }
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        return cls(dict(np.load(io.BytesIO(saved))))

    def save(self) -> bytes:
        np.savez(saved := io.BytesIO(), allow_pickle=False, **self._arrays)
        return saved.getvalue()

    def __contains__(self, stem: str) -> bool:
        return stem in self._places

    def having(self, stem: str) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The passages that have a stem, and what it scores in each."""
        start, end = self._arrays["indptr"][self._places[stem] :][:2]
        return self._arrays["indices"][start:end], self._arrays["data"][start:end]

    def vector(self, words: list[str]) -> letters.Vector:
        return letters.vector(words, self._arrays["letters"], self.size)

    def passage(self, position: int) -> Passage:
        ends = self._arrays["ends"]
        line = self._arrays["passages"][ends[position - 1] if position else 0 : ends[position]]
        text, source, headings, *rest = json.loads(line.tobytes())
        return Passage(text, source, tuple(headings), *rest)

    def offered_as(self, label: str) -> list[int]:
        """The passages of the section with this name or, failing that, the rows."""
        for names in ("sections", "rows") if _plain(label) else ():
            if found := np.flatnonzero(self._arrays[names] == _hash(label)).tolist():
                first = self.passage(found[0])
                return found if _plain(label) in (_plain(first.section), _plain(first.row)) else []
        return []


def _plain(label: str) -> str:
    return " ".join(fold(label).split()).strip("?.!")


def _hash(label: str) -> int:
    return zlib.crc32(_plain(label).encode(errors="replace"))


def _bytes(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8)
