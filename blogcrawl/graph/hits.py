"""Weighted HITS. All links from one site to another share one vote: an edge counts once."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

RANKINGS = ("anchored", "classic")
RESTART = 0.2
_MAX_ROUNDS = 1000
_SETTLED = 1e-12

_Vector: TypeAlias = NDArray[np.float64]


class Scores(NamedTuple):
    authority: float
    hub: float


class _Graph(NamedTuple):
    size: int
    sources: NDArray[np.intp]
    targets: NDArray[np.intp]

    def forward(self, values: _Vector) -> _Vector:
        """For each node, the sum of `values` over the nodes that link to it."""
        return np.bincount(self.targets, values[self.sources], self.size).astype(np.float64)

    def backward(self, values: _Vector) -> _Vector:
        """For each node, the sum of `values` over the nodes that it links to."""
        return np.bincount(self.sources, values[self.targets], self.size).astype(np.float64)


def rank(
    edges: Iterable[tuple[str, str]],
    nodes: Iterable[str],
    seeds: Collection[str],
    ranking: str = "anchored",
) -> dict[str, Scores]:
    """Score `nodes`. Edges to other names and to oneself are left out, and order has no effect."""
    names = sorted(set(nodes))
    number = {name: index for index, name in enumerate(names)}
    pairs = {(number[u], number[v]) for u, v in edges if u != v and u in number and v in number}
    sources, targets = np.array(sorted(pairs), dtype=np.intp).reshape(-1, 2).T
    graph = _Graph(len(names), sources, targets)
    if ranking == "classic":
        authority, hub = _classic(graph)
    else:
        anchors = set(seeds)
        authority, hub = _anchored(graph, _shares(np.array([n in anchors for n in names], float)))
    return {name: Scores(float(authority[i]), float(hub[i])) for name, i in number.items()}


def kept(scores: Mapping[str, Scores], seeds: Collection[str], prune: float) -> set[str]:
    """The seeds, and the nodes with at least `prune` times the mean authority of the others."""
    anchors = scores.keys() & set(seeds)
    others = {name: score.authority for name, score in scores.items() if name not in anchors}
    # The margin keeps nodes that all tie at the mean from being lost to rounding.
    least = prune * fmean(others.values()) * (1 - 1e-9) if others else 0.0
    return anchors | {name for name, authority in others.items() if authority >= least}


def _anchored(graph: _Graph, start: _Vector) -> tuple[_Vector, _Vector]:
    """Votes are divided by the voter's degree and restart at the seeds, so a farm gains nothing."""
    ones = np.ones(graph.size)
    out_degree = np.maximum(graph.backward(ones), 1)
    in_degree = np.maximum(graph.forward(ones), 1)
    authority = hub = start
    for _ in range(_MAX_ROUNDS):
        before = authority
        authority = (1 - RESTART) * graph.forward(hub / out_degree) + RESTART * start
        # A blog's own authority feeds its hub score, or a sparse graph loses all past depth 1.
        votes = (graph.backward(authority / in_degree) + authority) / 2
        hub = (1 - RESTART) * votes + RESTART * start
        if np.abs(authority - before).sum() < _SETTLED:
            break
    return authority, hub


def _classic(graph: _Graph) -> tuple[_Vector, _Vector]:
    """Kleinberg's scores, each kind summing to 1."""
    authority = hub = np.ones(graph.size)
    for _ in range(_MAX_ROUNDS):
        before = authority
        authority = _shares(graph.forward(hub))
        hub = _shares(graph.backward(authority))
        if np.abs(authority - before).sum() < _SETTLED:
            break
    return authority, hub


def _shares(values: _Vector) -> _Vector:
    return values / float(values.sum() or 1)
