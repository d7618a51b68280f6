"""Fits the structure model, and prints the F1 of `extract_post` cross-validated by site.

    python -m scripts.train_structure FOLDER

FOLDER holds JSON Lines files, plain or .xz. Each line has `url`, `html`, and either `text` (the
body) or `with` and `without` (snippets that are in the body, and that are not).
"""

from __future__ import annotations

import argparse
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from blogcrawl import extract_post
from blogcrawl.extract.methods.structure import model
from blogcrawl.extract.methods.structure.features import PageFeatures
from blogcrawl.extract.methods.structure.forest import LEAVES, Forest
from blogcrawl.extract.methods.structure.model import HOPELESS, MODEL_FILE, BodyModel
from blogcrawl.extract.methods.structure.tree import Array
from blogcrawl.extract.page.text import words
from blogcrawl.urls import host_of
from scripts.structure_labels import UNKNOWN, Labelled, read_pages, shingles, variants

FOLDS = 5
FIRST_TREES, SECOND_TREES = 30, 80
BINS = 128
VARIANT_WEIGHTS = {"as it is": 1, "stripped": 0.4, "shortened": 0.3}
MOST_LINES = 60  # sampled from a page, the heavy ones first

Pages = list[tuple[str, Labelled]]  # each with the name of its set


@dataclass
class Example:
    page: PageFeatures
    features: Array
    labels: Array
    weights: Array
    fold: int


def fold_of(labelled: Labelled) -> int:
    return zlib.crc32(host_of(labelled["url"]).encode()) % FOLDS


def read_examples(pages: Pages) -> Iterator[Example]:
    """A large site or a large set weighs more than a small one, but not in proportion."""
    site_sizes = Counter((name, host_of(labelled["url"])) for name, labelled in pages)
    set_sizes = Counter(name for name, _ in site_sizes)
    for number, (name, labelled) in enumerate(pages):
        share = (site_sizes[name, host_of(labelled["url"])] * set_sizes[name]) ** -0.5
        for variant, page, labels in variants(labelled, number):
            weights = _weights(page, labels) * VARIANT_WEIGHTS[variant] * share
            yield Example(page, page.first_features(), labels, weights, fold_of(labelled))


def _weights(page: PageFeatures, labels: Array) -> Array:
    """A line matters by its length against the body's, as it does to F1."""
    sizes = (page.leaves.length + 10) ** 0.75 * (labels != UNKNOWN)
    weights: Array = np.minimum(sizes / (sizes[labels == 1].sum() + 100), 0.3)
    return weights * min(1, 4 / weights.sum())


def fit_forest(rows: list[tuple[Array, Array, Array]], trees: int) -> Forest:
    """`rows` has each page's features, labels and weights."""
    random = np.random.default_rng(0)
    sampled = []
    for features, labels, weights in rows:
        chance = np.minimum(weights * MOST_LINES / (weights.sum() + 1e-9), 1)
        taken = random.random(len(chance)) < chance
        sampled.append((features.T[taken], labels[taken], weights[taken] / chance[taken]))
    features, labels, weights = map(np.concatenate, zip(*sampled, strict=True))
    # Left to bin the values itself, scikit-learn takes five times as long.
    edges = np.quantile(features[::5], np.arange(1, BINS) / BINS, axis=0, method="lower").T
    bins = np.array(list(map(np.searchsorted, edges, features.T)))
    booster = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=9 / trees,
        max_leaf_nodes=LEAVES,
        min_samples_leaf=60,
        l2_regularization=30,
        max_features=0.25,
        early_stopping=False,
        random_state=0,
    )
    forest = _as_arrays(booster.fit(bins.T, labels, sample_weight=weights / weights.mean()))
    return forest._replace(thresholds=edges[forest.features, forest.thresholds.astype(int)])


def _as_arrays(booster: Any) -> Forest:
    trees = [predictor.nodes for (predictor,) in booster._predictors]
    shape = (LEAVES - 1, len(trees))
    forest = Forest(
        np.zeros(shape, np.intp),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.uint16),
        np.zeros((len(trees), LEAVES), np.float32),
    )
    for number, nodes in enumerate(trees):
        _place(forest, number, nodes, nodes[0], 0)
    forest.values[0] += booster._baseline_prediction.item()
    return forest


def _place(forest: Forest, tree: int, nodes: Array, node: Any, first_leaf: int) -> int:
    """Writes a subtree into the forest, and returns the number of the leaf after its last."""
    if node["is_leaf"]:
        forest.values[tree, first_leaf] = node["value"]
        return first_leaf + 1
    middle = _place(forest, tree, nodes, nodes[node["left"]], first_leaf)
    forest.features[middle - 1, tree] = node["feature_idx"]
    forest.thresholds[middle - 1, tree] = node["num_threshold"]
    forest.left_leaves[middle - 1, tree] = (1 << middle) - (1 << first_leaf)
    return _place(forest, tree, nodes, nodes[node["right"]], middle)


def fit(examples: list[Example]) -> BodyModel:
    """The second forest learns from what first forests say of sites that they have not seen."""
    folds = sorted({example.fold for example in examples})
    rows = []
    for half in (folds[::2], folds[1::2]):
        first = _fit_first([example for example in examples if example.fold not in half])
        for example in (example for example in examples if example.fold in half):
            chances = first.probabilities(example.features)
            if len(hopeful := (chances > HOPELESS).nonzero()[0]):
                features = example.page.second_features(example.features, chances, hopeful)
                rows.append((features, example.labels[hopeful], example.weights[hopeful]))
    return BodyModel(_fit_first(examples), fit_forest(rows, SECOND_TREES))


def _fit_first(examples: list[Example]) -> Forest:
    return fit_forest([(e.features, e.labels, e.weights) for e in examples], FIRST_TREES)


def out_of_fold(pages: Pages, examples: list[Example]) -> Iterator[tuple[str, Labelled, str]]:
    """Each page with the text that `extract_post` finds by a model that never saw its site."""
    for fold in range(FOLDS):
        fitted = fit([example for example in examples if example.fold != fold])
        with patch.object(model, "load_model", return_value=fitted):
            for name, labelled in pages:
                if fold_of(labelled) == fold:
                    post = extract_post(labelled["html"], labelled["url"])
                    yield name, labelled, post.text if post else ""


def report(found: Iterable[tuple[str, Labelled, str]]) -> Iterator[str]:
    bodies, snippets = defaultdict(list), defaultdict[str, Counter[tuple[str, bool]]](Counter)
    for name, labelled, text in found:
        if labelled.get("text"):
            got, wanted = shingles(text), shingles(labelled["text"])
            bodies[name].append(2 * (got & wanted).total() / (got + wanted).total())
        plain = " ".join(words(text))
        for key in ("with", "without"):
            for snippet in filter(None, map(words, labelled.get(key) or ())):
                snippets[name][key, " ".join(snippet) in plain] += 1
    for name, scores in bodies.items():
        yield f"{name}: body F1 {fmean(scores):.3f} on {len(scores)} pages"
    for name, counts in snippets.items():
        right, wrong = 2 * counts["with", True], counts["with", False] + counts["without", True]
        yield f"{name}: snippet F1 {right / (right + wrong):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    parser.add_argument("--no-folds", action="store_true", help="skip the cross-validation")
    arguments = parser.parse_args()
    pages = list(read_pages(arguments.folder))
    examples = list(read_examples(pages))
    fit(examples).save(arguments.output)
    if not arguments.no_folds:
        print(*sorted(report(out_of_fold(pages, examples))), sep="\n")


if __name__ == "__main__":
    main()
