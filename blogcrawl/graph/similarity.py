"""How alike two texts are: the cosine of their TF-IDF vectors."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest
from math import hypot, log
from typing import NamedTuple, TypeAlias

Vector: TypeAlias = dict[str, float]
_SHARED_WORDS = 4


class Likeness(NamedTuple):
    cosine: float
    words: list[str]  # the shared words that count most


@dataclass(frozen=True, slots=True)
class Rarity:
    """Of `total` posts, how many have each word."""

    total: int
    posts_with: Mapping[str, int]

    def weigh(self, counts: Mapping[str, int]) -> Vector:
        """A text's vector, of length 1."""
        size, having = self.total + 1, self.posts_with
        weights = {
            word: (1 + log(count)) * log(size / min(having.get(word, 1), self.total))
            for word, count in counts.items()
        }
        length = hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}


def compare(one: Vector, other: Vector) -> Likeness:
    shared = {word: one[word] * other[word] for word in sorted(one.keys() & other.keys())}
    words = nlargest(_SHARED_WORDS, shared, key=lambda word: (shared[word], len(word)))
    return Likeness(sum(shared.values()), words)
