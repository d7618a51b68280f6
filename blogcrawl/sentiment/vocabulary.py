"""The terms that a model knows, and how often a text uses them.

A term is up to three words, packed into one integer key. A text's terms are then found by a few
array operations, and a vocabulary loads without building a string for each of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogcrawl.sentiment.tokens import negated, tokenize, words_of

Array = NDArray[Any]

MAX_NGRAMS = 3
WORD_BITS = 21
MAX_WORDS = 2**WORD_BITS - 1
_UNKNOWN = -1  # all bits set, so that every key with an unknown word in it is negative


class Bag(NamedTuple):
    """The terms of one text, as places in a vocabulary, and how often each occurs."""

    columns: Array
    counts: Array


@dataclass(frozen=True)
class Reading:
    """How a text becomes terms. Of one longer than `max_chars`, both ends are read."""

    ngrams: int
    max_chars: int

    def keys(self, text: str, number: Callable[[list[str]], Iterable[int]]) -> tuple[Array, Array]:
        """The text's distinct keys, sorted, and their counts. `number` counts words from 1."""
        if len(text) > self.max_chars:
            half = self.max_chars // 2
            text = f"{text[:half]} {text[-half:]}"
        tokens = tokenize(text)
        words = tokens + negated(tokens)
        parts = [np.fromiter(number(words), np.int64, len(words))]
        run = numbers = parts[0][: len(tokens)]
        for start in range(1, self.ngrams):
            run = run[:-1] << WORD_BITS | numbers[start:]
            parts.append(run)
        keys = np.concatenate(parts)
        keys.sort()
        keys = keys[keys.searchsorted(1) :]
        # `np.unique` takes twice as long.
        is_edge = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
        (edges,) = is_edge.nonzero()
        return keys[edges[:-1]], edges[1:] - edges[:-1]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    reading: Reading
    words: list[str]
    keys: Array  # sorted; a term's place here is its column

    def __len__(self) -> int:
        return len(self.keys)

    def bag(self, text: str) -> Bag:
        number_of = self._numbers.get
        keys, counts = self.reading.keys(
            text, lambda words: map(number_of, words, repeat(_UNKNOWN))
        )
        columns = self.keys.searchsorted(keys)
        is_known = self.keys.take(columns, mode="clip") == keys
        return Bag(columns[is_known], counts[is_known])

    def known_share(self, text: str) -> float:
        """The share of the text's words that occur in some term."""
        words = words_of(text)
        return sum(word in self._numbers for word in words) / max(len(words), 1)

    def term(self, column: int) -> str:
        numbers = _unpack(self.keys[column : column + 1])[0]
        return " ".join(self.words[number - 1] for number in numbers if number)

    def single_words(self) -> list[str]:
        """The terms of one word. They have the first columns."""
        return [self.words[key - 1] for key in self.keys[self.keys <= MAX_WORDS]]

    def subset(self, columns: Array) -> Vocabulary:
        """The terms in `columns`, which must ascend, without the words that none of them uses."""
        numbers = _unpack(self.keys[columns])
        used = np.union1d(numbers, [0])
        keys = (used.searchsorted(numbers) << _SHIFTS).sum(axis=1)
        return Vocabulary(self.reading, [self.words[number - 1] for number in used[1:]], keys)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(1, len(self.words) + 1), strict=True))


_SHIFTS = np.arange(MAX_NGRAMS, dtype=np.int64)[::-1] * WORD_BITS


def _unpack(keys: Array) -> Array:
    """A row of word numbers for each key, padded at the front with 0."""
    numbers: Array = keys[:, None] >> _SHIFTS & MAX_WORDS
    return numbers
