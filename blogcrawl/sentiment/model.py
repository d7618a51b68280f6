"""A trained model: a vocabulary, its machines, and how their decisions make a label."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp
from typing import Any, NamedTuple

import numpy as np

from blogcrawl.model import Sentiment
from blogcrawl.sentiment.machine import Machine
from blogcrawl.sentiment.tokens import MARKS
from blogcrawl.sentiment.vocabulary import Array, Bag, Vocabulary


class DecidingWord(NamedTuple):
    """`term` is one to three tokens; `¬good` stands for "good" soon after a negation."""

    term: str
    weight: float


@dataclass(frozen=True, eq=False)
class Model:
    language: str | None  # None takes texts in any language
    labels: list[str]
    vocabulary: Vocabulary
    machines: list[Machine]
    readout: Array  # labels by machines: turns the decisions into log-odds
    training: dict[str, Any]  # how it was trained, as JSON

    def predict(self, text: str) -> Sentiment:
        """Whatever the text's language: a `Labeller` picks the model for it."""
        odds = self._log_odds(self.vocabulary.bag(text))
        best = max(odds)
        score = 1 / sum(exp(each - best) for each in odds)
        return Sentiment(self.labels[odds.index(best)], round(score, 4))

    def deciding_words(self, text: str, limit: int) -> list[DecidingWord]:
        """The text's terms that speak most for its label."""
        bag = self.vocabulary.bag(text)
        label = int(np.argmax(self._log_odds(bag)))
        pulls = self.readout[label] @ np.array([machine.pulls(bag) for machine in self.machines])
        return self._strongest(bag.columns, pulls, limit)

    def telling_words(self, limit: int, commonness: Array) -> dict[str, list[str]]:
        """For each label, the terms that lean most towards it, weighed by how common they are."""
        leanings = np.array([machine.leanings() for machine in self.machines]) * commonness
        columns = np.arange(len(self.vocabulary))
        return {
            label: [w.term for w in self._strongest(columns, self.readout[n] @ leanings, limit)]
            for n, label in enumerate(self.labels)
        }

    def _log_odds(self, bag: Bag) -> list[float]:
        odds: list[float] = (self.readout @ [m.decide(bag) for m in self.machines]).tolist()
        return odds

    def _strongest(self, columns: Array, weights: Array, limit: int) -> list[DecidingWord]:
        found: list[DecidingWord] = []
        for place in np.argsort(-weights, kind="stable"):
            if len(found) == limit or weights[place] <= 0:
                break
            term = self.vocabulary.term(columns[place])
            if not any(mark in term for mark in MARKS):
                found.append(DecidingWord(term, round(float(weights[place]), 4)))
        return found
