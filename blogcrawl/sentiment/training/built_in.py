"""The built-in model: one machine tells opinion from neutral prose, another gives its sign."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from blogcrawl.sentiment.examples import Example, Progress, TrainingError
from blogcrawl.sentiment.machine import Features, LinearMachine
from blogcrawl.sentiment.model import Model
from blogcrawl.sentiment.training.counts import (
    Matrix,
    count_terms,
    inverse_frequencies,
    log_count_ratios,
    spread_of,
    vectors_of,
)
from blogcrawl.sentiment.training.learners import fit_linear
from blogcrawl.sentiment.vocabulary import WORD_BITS, Array, Reading

LABELS = ["negative", "neutral", "positive"]
_NEUTRAL, _POSITIVE = LABELS.index("neutral"), LABELS.index("positive")

_READING = Reading(ngrams=3, max_chars=4000)
_LEAST_SPREAD = 3
_GATE_TERMS, _GATE_C = 100_000, 0.15
# Chatty words add up in a long text, and the corpora have few long, chatty, neutral ones. So each
# term pays a toll towards neutral, which a review's own words outweigh at any length.
_GATE_TOLL = 0.045
# A term that leans strongly either way is a sign of opinion, whatever the subject.
_STRONG_LEANING, _STRONG_BONUS = 0.6, 1.5
# Opinion on a subject that the corpora lack scores lower than held-out opinion does.
_GATE_ALLOWANCE = 0.2
_POLARITY_TERMS, _POLARITY_C = 200_000, 0.4
_BAYES_SHARE = 0.25
# The gate needs many genres more than it needs many texts, so small corpora count for more in it.
_GATE_SIZE_POWER, _POLARITY_SIZE_POWER = 0.25, 0.5
_FOLDS = 3
_CHARS_PER_EXCERPT, _MAX_EXCERPTS, _MAX_SENTENCES = 500, 8, 4
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass(frozen=True)
class _Texts:
    counts: Matrix
    classes: Array
    shares: Array  # each text's share of its corpus
    corpus_sizes: Array

    def part(self, rows: Array) -> _Texts:
        return _Texts(*(field[rows] for field in vars(self).values()))

    def weights(self, classes: Array, size_power: float) -> Array:
        """The classes weigh the same. Within one, a corpus weighs its size to the given power."""
        weights: Array = self.shares * self.corpus_sizes**size_power
        weights /= np.bincount(classes, weights)[classes.astype(int)]
        return weights / float(weights.mean())


def build(corpora: Mapping[str, Sequence[Example]], progress: Progress) -> Model:
    if (labels := sorted({e.label for corpus in corpora.values() for e in corpus})) != LABELS:
        raise TrainingError(f"the corpora must have the labels {LABELS}, and have {labels}")
    progress("Counting words", 0, 1)
    groups = [g for corpus in corpora.values() for g in (corpus, list(_excerpts(corpus)))]
    examples = [example for group in groups for example in group]
    vocabulary, counts = count_terms((e.text for e in examples), _READING, _LEAST_SPREAD)
    classes = np.array([LABELS.index(example.label) for example in examples])
    sizes = np.array([len(group) for group in groups for _ in group])
    texts = _Texts(counts, classes, np.concatenate([_shares(group) for group in groups]), sizes)
    is_short_term = vocabulary.keys < 1 << 2 * WORD_BITS

    # An excerpt names its source as its fold, so that the two are held out together.
    folds = np.array([Random(e.fold or e.text).randrange(_FOLDS) for e in examples])
    decisions = _held_out_decisions(texts, folds, is_short_term, progress)
    gate_sharpness, gate_shift, sharpness = _calibration(decisions, texts)

    progress("Training on all examples", 0, 1)
    gate, polarity = _machines(texts, is_short_term)
    gate = replace(gate, intercept=gate.intercept + gate_shift + _GATE_ALLOWANCE)
    columns = np.flatnonzero(gate.features.factors + polarity.features.factors)
    return Model(
        "en",
        LABELS,
        vocabulary.subset(columns),
        [_compact(gate, columns), _compact(polarity, columns)],
        readout=np.array([[0, -sharpness], [-gate_sharpness, 0], [0, sharpness]]),
        training={"corpora": {name: Counter(e.label for e in corpora[name]) for name in corpora}},
    )


def _excerpts(corpus: Sequence[Example]) -> Iterator[Example]:
    """Short runs of sentences from long neutral texts, or shortness would be a sign of opinion."""
    random = Random(0)
    for text, label, _ in corpus:
        if label == LABELS[_NEUTRAL]:
            sentences = _SENTENCE_END.split(text)
            for _ in range(min(len(text) // _CHARS_PER_EXCERPT, _MAX_EXCERPTS)):
                start = random.randrange(len(sentences))
                run = sentences[start : start + random.randint(1, _MAX_SENTENCES)]
                yield Example(" ".join(run), label, fold=text)


def _shares(corpus: Sequence[Example]) -> list[float]:
    sizes = Counter(example.label for example in corpus)
    return [1 / len(sizes) / sizes[example.label] for example in corpus]


def _machines(texts: _Texts, is_short_term: Array) -> tuple[LinearMachine, LinearMachine]:
    gate, polarity = _gate(texts, is_short_term), _polarity(texts)
    bonus = _STRONG_BONUS * np.maximum(np.abs(polarity.leanings()) - _STRONG_LEANING, 0)
    return replace(gate, weights=gate.weights + bonus - _GATE_TOLL), polarity


def _gate(texts: _Texts, is_short_term: Array) -> LinearMachine:
    is_opinion = texts.classes != _NEUTRAL
    weights = texts.weights(is_opinion, _GATE_SIZE_POWER)
    is_kept = _commonest(texts.counts.sign().T @ weights * is_short_term, _GATE_TERMS)
    features = Features("tfidf", "unit", inverse_frequencies(texts.counts) * is_kept)
    svm = fit_linear(vectors_of(texts.counts, features), is_opinion, _GATE_C, weights)
    return LinearMachine(features, float(svm.intercept_[0]), svm.coef_[0])


def _polarity(texts: _Texts) -> LinearMachine:
    """An SVM blended with naive Bayes, which carries over better to other domains."""
    texts = texts.part(texts.classes != _NEUTRAL)
    is_positive = texts.classes == _POSITIVE
    weights = texts.weights(is_positive, _POLARITY_SIZE_POWER)
    ratios = log_count_ratios(texts.counts, is_positive, weights)
    roots = np.sqrt(np.abs(ratios)) * _commonest(spread_of(texts.counts), _POLARITY_TERMS)
    features = Features("nb", "unit", roots)
    vectors = vectors_of(texts.counts, features)
    svm = fit_linear(vectors, is_positive, _POLARITY_C, weights)
    bayes = np.sign(ratios) * roots
    bayes *= svm.decision_function(vectors).std() / (vectors @ bayes).std()
    own = 1 - _BAYES_SHARE
    intercept = own * svm.intercept_[0] - _BAYES_SHARE * np.average(
        vectors @ bayes, weights=weights
    )
    return LinearMachine(features, float(intercept), own * svm.coef_[0] + _BAYES_SHARE * bayes)


def _commonest(spread: Array, limit: int) -> Array:
    is_kept = np.zeros(len(spread), bool)
    is_kept[np.argsort(-spread, kind="stable")[:limit]] = True
    return is_kept & (spread > 0)


def _held_out_decisions(
    texts: _Texts, folds: Array, is_short_term: Array, progress: Progress
) -> Array:
    decisions = np.zeros((len(folds), 2))
    for fold in range(_FOLDS):
        progress("Calibrating", fold, _FOLDS)
        is_held_out = folds == fold
        for number, machine in enumerate(_machines(texts.part(~is_held_out), is_short_term)):
            vectors = vectors_of(texts.counts[is_held_out], machine.features)
            decisions[is_held_out, number] = vectors @ machine.weights + machine.intercept
    return decisions


def _calibration(decisions: Array, texts: _Texts) -> list[float]:
    """The gate's sharpness and shift, and polarity's sharpness, that fit held-out texts best."""
    weights = texts.weights(texts.classes, _POLARITY_SIZE_POWER) / len(decisions)
    gate, polarity = decisions.T

    def loss(parameters: Array) -> float:
        gate_sharpness, gate_shift, sharpness = parameters
        odds = [-sharpness * polarity, -gate_sharpness * (gate + gate_shift), sharpness * polarity]
        return float(-log_softmax(odds, axis=0)[texts.classes, np.arange(len(gate))] @ weights)

    return [round(float(value), 3) for value in minimize(loss, [1, 0, 1]).x]


def _compact(machine: LinearMachine, columns: Array) -> LinearMachine:
    features = replace(
        machine.features, factors=machine.features.factors[columns].astype(np.float16)
    )
    weights = machine.weights[columns] * (features.factors > 0)
    return LinearMachine(features, machine.intercept, weights.astype(np.float16))
