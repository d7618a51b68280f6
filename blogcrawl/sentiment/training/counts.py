"""A corpus as a sparse matrix of term counts, and the weights that are learned from one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from blogcrawl.sentiment.examples import TrainingError
from blogcrawl.sentiment.machine import Features, term_values
from blogcrawl.sentiment.vocabulary import MAX_WORDS, Array, Reading, Vocabulary

Matrix = Any  # a SciPy sparse matrix with a row for each text and a column for each term


def count_terms(texts: Iterable[str], reading: Reading, least: int) -> tuple[Vocabulary, Matrix]:
    """Counts every term that is in `least` texts or more."""
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    bags = [reading.keys(text, lambda words: map(numbers.__getitem__, words)) for text in texts]
    if len(numbers) > MAX_WORDS:
        raise TrainingError(f"the texts hold over {MAX_WORDS:,} different words; use fewer")
    keys, spread = np.unique(np.concatenate([keys for keys, _ in bags]), return_counts=True)
    keys = keys[spread >= least]
    if not len(keys):
        raise TrainingError("the texts have no words to learn from")
    columns, counts = [], []
    for own_keys, own_counts in bags:
        places = keys.searchsorted(own_keys)
        is_kept = keys.take(places, mode="clip") == own_keys
        columns.append(places[is_kept].astype(np.int32))
        counts.append(own_counts[is_kept].astype(np.float32))
    starts = np.cumsum([0, *map(len, columns)])
    parts = (np.concatenate(counts), np.concatenate(columns), starts)
    matrix = sparse.csr_matrix(parts, shape=(len(bags), len(keys)))
    return Vocabulary(reading, list(numbers), keys), matrix


def spread_of(counts: Matrix) -> Array:
    """For each term, the number of texts that it is in."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequencies(counts: Matrix) -> Array:
    frequencies: Array = np.log((counts.shape[0] + 1) / (spread_of(counts) + 1)) + 1
    return frequencies


def log_count_ratios(counts: Matrix, is_yes: Array, weights: Array | float = 1.0) -> Array:
    """Naive Bayes: how much likelier each term is in a text of the class than in another."""
    presence = counts.sign().T
    yes, no = presence @ (weights * is_yes) + 1, presence @ (weights * ~is_yes) + 1
    ratios: Array = np.log(yes / yes.sum() * no.sum() / no)
    return ratios


def learn_features(counts: Matrix, is_yes: Array, weighting: str, scaling: str) -> Features:
    factors = np.ones(counts.shape[1])
    if weighting == "tfidf":
        factors = inverse_frequencies(counts)
    elif weighting == "nb":
        # The root keeps a few rare terms from making up the whole length of a vector.
        factors = np.sqrt(np.abs(log_count_ratios(counts, is_yes)))
    if scaling == "range":
        highest = vectors_of(counts, Features(weighting, "none", factors)).max(axis=0).toarray()[0]
        factors = factors / np.where(highest > 0, highest, 1)
    return Features(weighting, scaling, factors)


def vectors_of(counts: Matrix, features: Features) -> Matrix:
    """`Features.values` for many texts at once."""
    values = term_values(counts.data, features.weighting) * features.factors[counts.indices]
    vectors = sparse.csr_matrix((values, counts.indices, counts.indptr), shape=counts.shape)
    return normalize(vectors, copy=False) if features.scaling == "unit" else vectors
