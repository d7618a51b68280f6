"""Refuses, before any work, a corpus that cannot give a useful model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from blogcrawl.sentiment.examples import Example, Options, TrainingError

MAX_LABELS = 50
MAX_KERNEL_EXAMPLES = 10_000  # the kernel of every pair is held in memory
_LEAST_TEXTS = 2


def check(examples: Sequence[Example], test: Sequence[Example] | None, options: Options) -> None:
    sizes = Counter(example.label for example in examples)
    _check_labels(sizes)
    texts = Counter({example.text: example.label for example in examples}.values())
    for label, size in sizes.items():
        if texts[label] < _LEAST_TEXTS:
            raise TrainingError(
                f"too few examples: the class {label!r} needs at least {_LEAST_TEXTS} different "
                f"texts of its own, and has {texts[label]}"
            )
        if test is None and size < options.folds:
            raise TrainingError(
                f"too few examples: the class {label!r} has {size}, and {options.folds} folds need "
                f"{options.folds}; add examples or use fewer folds"
            )
    if options.kernel != "linear" and len(examples) > MAX_KERNEL_EXAMPLES:
        raise TrainingError(
            f"the {options.kernel} kernel takes up to {MAX_KERNEL_EXAMPLES:,} examples, and there "
            f"are {len(examples):,}; use the linear kernel"
        )
    if test is not None:
        _check_test(test, sizes)
        if count_seen(examples, test) == len(test):
            raise TrainingError(
                "every test text is also a training text; give other texts, or cross-validate"
            )


def count_seen(examples: Sequence[Example], test: Sequence[Example]) -> int:
    """How many of the test's texts are training texts, but for case and spacing."""
    known = {_plain(example.text) for example in examples}
    return sum(_plain(example.text) in known for example in test)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _check_labels(labels: Collection[str]) -> None:
    if not labels:
        raise TrainingError("there are no examples")
    if len(labels) == 1:
        raise TrainingError(f"there is only one class, {_some(labels)}; training needs two or more")
    if len(labels) > MAX_LABELS:
        raise TrainingError(
            f"there are {len(labels):,} different labels ({_some(labels)}), and the limit is "
            f"{MAX_LABELS}; is that the right column?"
        )


def _check_test(test: Sequence[Example], labels: Collection[str]) -> None:
    if not test:
        raise TrainingError("the test corpus has no examples")
    if unknown := {example.label for example in test}.difference(labels):
        raise TrainingError(
            f"the test corpus has labels ({_some(unknown)}) that are not among the training "
            f"corpus's ({_some(labels)})"
        )


def _some(labels: Collection[str]) -> str:
    shown = ", ".join(repr(label[:30]) for label in sorted(labels)[:5])
    return f"{shown}, …" if len(labels) > 5 else shown
