"""What a training run found out about its model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from blogcrawl.sentiment.examples import Options
from blogcrawl.sentiment.vocabulary import Array


@dataclass(frozen=True)
class ClassFigures:
    label: str
    examples: int  # that were tested
    precision: float | None  # None where the label was never predicted
    recall: float | None  # None where no tested example has the label
    telling_words: list[str]


@dataclass(frozen=True)
class Report:
    accuracy: float
    evaluation: str  # such as "10-fold cross-validation"
    classes: list[ClassFigures]
    confusion: list[list[int]]  # a row for each true label, a column for each predicted one
    examples: int  # that the model was trained on
    terms: int
    language: str | None
    options: Options
    c: float  # as given, or as the grid search chose
    gamma: float | None


def confusion_matrix(classes: Array, margins: Array) -> Array:
    confusion = np.zeros((margins.shape[1],) * 2, int)
    np.add.at(confusion, (classes, margins.argmax(axis=1)), 1)
    return confusion


def class_figures(confusion: Array, telling_words: dict[str, list[str]]) -> list[ClassFigures]:
    return [
        ClassFigures(
            label,
            int(confusion[number].sum()),
            precision=share(confusion[number, number], confusion[:, number].sum()),
            recall=share(confusion[number, number], confusion[number].sum()),
            telling_words=words,
        )
        for number, (label, words) in enumerate(telling_words.items())
    ]


def share(part: int, whole: int) -> float | None:
    return round(float(part / whole), 4) if whole else None
