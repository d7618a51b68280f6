"""Trains a model on labelled examples, and measures it on examples that it has not seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from blogcrawl import __version__
from blogcrawl.language import detect_language, primary_language
from blogcrawl.sentiment.examples import ANY_LANGUAGE, Example, Options, Progress, TrainingError
from blogcrawl.sentiment.model import Model
from blogcrawl.sentiment.training.checks import check, count_seen
from blogcrawl.sentiment.training.counts import count_terms, spread_of
from blogcrawl.sentiment.training.report import Report, class_figures, confusion_matrix
from blogcrawl.sentiment.training.validation import Dataset, has_own_folds, sharpness, signs_for
from blogcrawl.sentiment.vocabulary import Array, Reading, Vocabulary

__all__ = ["Report", "Trained", "train"]

_MAX_CHARS = 20_000
_SMALL_CORPUS = 500  # below this, a term counts even if it is in one text only
_TELLING_WORDS = 12
_LANGUAGE_SAMPLE = 500
_PROGRESS_STEP = 200


class Trained(NamedTuple):
    model: Model
    report: Report


def train(
    examples: Sequence[Example],
    options: Options,
    test: Sequence[Example] | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> Trained:
    """Measures on `test`, or else by cross-validation. The model learns from all `examples`."""
    check(examples, test, options)
    labels = sorted({example.label for example in examples})
    vocabulary, data = _count([*examples, *(test or ())], len(examples), labels, options, progress)
    rows = np.arange(len(examples))
    if not len(columns := data.columns(rows)):
        raise TrainingError("the texts have no words to learn from")

    progress("Choosing settings", 0, 1)
    candidate = data.best_candidate(rows)
    if test:
        progress("Testing", 0, 1)
        tested = np.arange(len(examples), len(data.examples))
        margins = data.margins(rows, tested, [candidate])[0]
    else:
        tested, margins = _cross_validate(data, rows, progress)

    progress("Training on all examples", 0, 1)
    model = Model(
        _language(examples, options.language),
        labels,
        vocabulary.subset(columns),
        [learner.machine(candidate) for learner in data.learners(rows, columns)],
        readout=data.signs * sharpness(margins, data.classes[tested]),
        training={},
    )
    confusion = confusion_matrix(data.classes[tested], margins)
    commonness = np.log1p(spread_of(data.counts[rows])[columns])
    report = Report(
        accuracy=round(float(confusion.trace() / confusion.sum()), 4),
        evaluation=_evaluation(examples, test, options.folds),
        classes=class_figures(confusion, model.telling_words(_TELLING_WORDS, commonness)),
        confusion=confusion.tolist(),
        examples=len(examples),
        terms=len(columns),
        language=model.language,
        options=options,
        c=candidate.c,
        gamma=candidate.gamma,
    )
    progress("Training on all examples", 1, 1)
    return Trained(replace(model, training=asdict(report) | {"blogcrawl": __version__}), report)


def _count(
    examples: list[Example], training: int, labels: list[str], options: Options, progress: Progress
) -> tuple[Vocabulary, Dataset]:
    """Counts every term once. Which of them a machine may use is decided from its own rows."""

    def texts() -> Iterator[str]:
        for done, example in enumerate(examples):
            if done % _PROGRESS_STEP == 0:
                progress("Counting words", done, len(examples))
            yield example.text

    least = 1 if training < _SMALL_CORPUS else 2
    vocabulary, counts = count_terms(texts(), Reading(options.ngrams, _MAX_CHARS), least)
    classes = np.array([labels.index(example.label) for example in examples])
    return vocabulary, Dataset(examples, counts, classes, signs_for(len(labels)), least, options)


def _cross_validate(data: Dataset, rows: Array, progress: Progress) -> tuple[Array, Array]:
    """The tested rows and their margins. Each fold has its own vocabulary and grid search."""
    splits = data.splits(rows, data.options.folds)
    margins = []
    for done, (others, held_out) in enumerate(splits):
        progress("Cross-validating", done, len(splits))
        margins.append(data.margins(others, held_out, [data.best_candidate(others)])[0])
    return np.concatenate([held_out for _, held_out in splits]), np.concatenate(margins)


def _evaluation(examples: Sequence[Example], test: Sequence[Example] | None, folds: int) -> str:
    if test and (seen := count_seen(examples, test)):
        return f"a test corpus of {len(test):,} examples, {seen:,} of them also trained on"
    if test:
        return f"a separate test corpus of {len(test):,} examples"
    own = " with the corpus's own folds" if has_own_folds(examples, folds) else ""
    return f"{folds}-fold cross-validation{own}"


def _language(examples: Sequence[Example], given: str | None) -> str | None:
    if given:
        return None if given == ANY_LANGUAGE else primary_language(given)
    sample = examples[:: len(examples) // _LANGUAGE_SAMPLE + 1]
    return Counter(detect_language(example.text) for example in sample).most_common(1)[0][0]
