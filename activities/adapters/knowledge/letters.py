"""Texts as vectors of their runs of letters, which see a likeness that stems miss."""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Runs are counted by their hash, so that no table of them is kept.
_BUCKETS = 1 << 18


class Vector(NamedTuple):
    runs: NDArray[np.int32]
    weights: NDArray[np.float64]

    def cosine(self, other: "Vector") -> float:
        _, own, others = np.intersect1d(self.runs, other.runs, assume_unique=True, return_indices=True)
        return float(self.weights[own] @ other.weights[others])


def frequencies(texts: Iterable[list[str]]) -> NDArray[np.int32]:
    """How many of the texts have each run."""
    counts = np.zeros(_BUCKETS, np.int32)
    for words in texts:
        # An index that is repeated counts once.
        counts[_runs(words)] += 1
    return counts


def vector(words: list[str], frequencies: NDArray[np.int32], texts: int) -> Vector:
    runs, counts = np.unique(_runs(words), return_counts=True)
    weights = (1 + np.log(counts)) * (1 + np.log((1 + texts) / (1 + frequencies[runs])))
    return Vector(runs, weights / (np.linalg.norm(weights) or 1))


def _runs(words: list[str]) -> NDArray[np.int32]:
    return np.frombuffer(b"".join(map(_of_word, words)), np.int32)


@lru_cache(maxsize=50_000)
def _of_word(word: str) -> bytes:
    spaced = f" {word[:30]} ".encode()
    runs = (spaced[at : at + length] for length in (3, 4, 5) for at in range(len(spaced) - length + 1))
    return np.array([zlib.crc32(run) % _BUCKETS for run in runs], np.int32).tobytes()
