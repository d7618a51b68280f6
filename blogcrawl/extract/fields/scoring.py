"""Scores a field's candidates by that field's weights."""

from __future__ import annotations

from blogcrawl.extract.draft import FieldCandidate
from blogcrawl.extract.fields.weights import WEIGHTS


def score(field: str, candidate: FieldCandidate) -> float:
    weights = WEIGHTS[field]
    total = weights[candidate.source]
    for sign, strength in candidate.signs.items():
        total += weights[sign] * strength
    return total


def ranked(field: str, candidates: list[FieldCandidate]) -> list[FieldCandidate]:
    """Best first. Of two with the same score, the earlier leads."""
    return sorted(candidates, key=lambda candidate: -score(field, candidate))


def best(field: str, candidates: list[FieldCandidate]) -> FieldCandidate | None:
    """The winner, where one scores enough."""
    winner = max(candidates, key=lambda candidate: score(field, candidate), default=None)
    return winner if winner and score(field, winner) >= WEIGHTS[field]["least"] else None
