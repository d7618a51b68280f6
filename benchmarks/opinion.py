"""The built-in model on labelled corpora: accuracy, calibration and speed."""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import numpy as np

from blogcrawl.sentiment import classify_sentiment
from blogcrawl.sentiment.examples import Example
from blogcrawl.workbench.corpus import read_corpus

_BINS = 10


def figures(examples: list[Example]) -> dict[str, float]:
    start = time.process_time()
    found = [classify_sentiment(example.text) for example in examples]
    cpu_ms = (time.process_time() - start) * 1000 / len(examples)
    labels = np.array([each.label if each else "" for each in found])
    scores = np.array([each.score if each else 0 for each in found])
    is_right = labels == [example.label for example in examples]
    gaps = np.bincount((scores * _BINS).astype(int).clip(max=_BINS - 1), scores - is_right)
    return {
        "accuracy": float(is_right.mean()),
        "mean_score": float(scores.mean()),
        "calibration_error": float(np.abs(gaps).sum() / len(examples)),
        "called_neutral": float((labels == "neutral").mean()),
        "cpu_ms": cpu_ms,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    paths = parser.parse_args().corpora
    start = time.process_time()
    classify_sentiment("The first call loads the model and the language detector.")
    print(f"loading: {(time.process_time() - start) * 1000:.0f} ms")
    for path in paths:
        measured = figures(read_corpus([path]).examples)
        print(path.name, *(f"{name} {value:.3f}" for name, value in measured.items()), sep="  ")


if __name__ == "__main__":
    main()
