"""One trained support vector machine, as plain arrays. It answers one yes-or-no question."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt

import numpy as np

from blogcrawl.sentiment.vocabulary import Array, Bag

WEIGHTINGS = ("binary", "frequency", "tfidf", "nb")
SCALINGS = ("unit", "range", "none")
KERNELS = ("linear", "poly", "rbf")


def term_values(counts: Array, weighting: str) -> Array:
    """What a term's count in a text is worth, before the term's own factor."""
    if weighting == "frequency":
        return counts.astype(float)
    return np.log(counts, dtype=float) + 1 if weighting == "tfidf" else np.ones(len(counts))


@dataclass(frozen=True, eq=False)
class Features:
    weighting: str
    scaling: str
    factors: Array  # for each term: its IDF or naive-Bayes weight, over its range if so scaled

    def values(self, bag: Bag) -> Array:
        values: Array = term_values(bag.counts, self.weighting) * self.factors[bag.columns]
        if self.scaling == "unit":
            values /= sqrt(values @ values) or 1
        return values


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int

    def similarity(self, dots: Array, own_squares: Array, other_squares: Array) -> Array:
        """The kernel of vectors with these dot products and these squared lengths."""
        if self.name == "poly":
            return (self.gamma * dots + 1) ** self.degree
        distances: Array = own_squares + other_squares - 2 * dots
        return np.exp(-self.gamma * distances)

    def slope(self, dots: Array, own_squares: Array, other_squares: Array) -> Array:
        """How fast the similarity grows with the dot product."""
        if self.name == "poly":
            return self.gamma * self.degree * (self.gamma * dots + 1) ** (self.degree - 1)
        return 2 * self.gamma * self.similarity(dots, own_squares, other_squares)


@dataclass(frozen=True, eq=False)
class LinearMachine:
    features: Features
    intercept: float
    weights: Array

    def decide(self, bag: Bag) -> float:
        return float(self.features.values(bag) @ self.weights[bag.columns]) + self.intercept

    def pulls(self, bag: Bag) -> Array:
        """How far each of the bag's terms pulls towards yes."""
        pulls: Array = self.features.values(bag) * self.weights[bag.columns]
        return pulls

    def leanings(self) -> Array:
        """How far each term of the vocabulary leans towards yes, in no text in particular."""
        leanings: Array = self.features.factors * self.weights
        return leanings


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """The support vectors are kept term by term, so that a text touches only its own terms."""

    features: Features
    intercept: float
    kernel: Kernel
    duals: Array  # for each support vector: its signed weight
    squares: Array  # for each support vector: its squared length
    starts: Array  # term t's entries are those from starts[t] to starts[t + 1]
    vectors: Array  # for each entry: its support vector
    entries: Array

    def decide(self, bag: Bag) -> float:
        values = self.features.values(bag)
        _, vectors, products = self._products(bag.columns, values)
        dots = np.bincount(vectors, products, len(self.duals))
        similarities = self.kernel.similarity(dots, values @ values, self.squares)
        return float(similarities @ self.duals) + self.intercept

    def pulls(self, bag: Bag) -> Array:
        """Each term's value times the decision's slope along it."""
        values = self.features.values(bag)
        terms, vectors, products = self._products(bag.columns, values)
        dots = np.bincount(vectors, products, len(self.duals))
        slopes = self.duals * self.kernel.slope(dots, values @ values, self.squares)
        return np.bincount(terms, products * slopes[vectors], len(values))

    def leanings(self) -> Array:
        factors = self.features.factors
        terms, vectors, products = self._products(np.arange(len(factors)), factors)
        return np.bincount(terms, products * self.duals[vectors], len(factors))

    def _products(self, columns: Array, values: Array) -> tuple[Array, Array, Array]:
        """For each entry in `columns`: its place among them, its vector, and entry times value."""
        starts = self.starts[columns]
        lengths = self.starts[columns + 1] - starts
        terms = np.repeat(np.arange(len(columns)), lengths)
        places = np.arange(len(terms)) + (starts - lengths.cumsum() + lengths)[terms]
        return terms, self.vectors[places], self.entries[places] * values[terms]


Machine = LinearMachine | KernelMachine
