"""Opinion labels from support vector machines. Only `training` imports scikit-learn."""

from __future__ import annotations

from functools import cache

from blogcrawl.model import Sentiment
from blogcrawl.sentiment.labeller import Explanation, Labeller
from blogcrawl.sentiment.model import DecidingWord, Model

__all__ = ["DecidingWord", "Explanation", "Labeller", "Model", "classify_sentiment"]


def classify_sentiment(text: str) -> Sentiment | None:
    """Positive, negative or neutral by the built-in model; None for text that is not English."""
    return _default_labeller().label(text)


@cache
def _default_labeller() -> Labeller:
    return Labeller()
