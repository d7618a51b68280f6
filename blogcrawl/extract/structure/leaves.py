"""Measures each line of a page, and types it as main text, date, name, comment or other."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from blogcrawl.extract.outline import Outline
from blogcrawl.extract.structure.tree import Array
from blogcrawl.extract.vocabulary import entries

_BOILERPLATE = frozenset(entries("lines.boilerplate"))
_OPINION = frozenset(entries("lines.opinion"))
_DATE = re.compile(r"\d(?:\d\d\d(?<=19\d\d|20\d\d)\b|\d\d\d年|[:/]\d\d|\s\w+\sago)")
_ENDINGS = {
    **dict.fromkeys(".。!！?？\"”’'»«)）」;", 3),
    **dict.fromkeys(":：", 2),
    **dict.fromkeys("…]→›>", 0),
}
_UNSPACED_WEIGHT = 2.5  # a Chinese or Japanese character says as much as this many letters
_SHORT = 160
_SAMPLE = 300


class Leaves:
    """Arrays with a row for each line."""

    def __init__(self, outline: Outline, description: str) -> None:
        copies = Counter(outline.lines.values())
        rows = [
            _measure(text, outline.linked.get(number, 0), copies[text], description)
            for number, text in outline.lines.items()
        ]
        self.measures: Array = np.array(rows, dtype=float)
        self.length, self.link_share, self.ending, _, _, dated, opinion, *_ = self.measures.T
        self.unlinked = self.length * (1 - self.link_share)
        # Long, unlinked sentences.
        self.prose = np.maximum(self.unlinked - 25, 0) * np.where(self.ending >= 2, 1, 0.4)
        self.prose *= self.link_share < 0.6
        self.is_text = self.prose > 25
        self.is_date = dated > 0
        self.is_name = (self.length < 30) & (self.ending < 3) & ~self.is_date
        self.is_comment = opinion > 0


def _measure(text: str, linked: int, copies: int, description: str) -> tuple[float, ...]:
    size = len(text)
    sample = text[:_SAMPLE]
    words = sample.lower().split()
    is_unspaced = not text.isascii() and len(sample.encode()) > 2 * len(sample) > 12 * len(words) - 12
    return (
        size * _UNSPACED_WEIGHT if is_unspaced else size,
        min(linked / size, 1),
        0 if text.endswith("...") else _ENDINGS.get(text[-1], 1),
        copies,
        len(_BOILERPLATE.intersection(words)),
        size < _SHORT and _DATE.search(text) is not None,
        len(_OPINION.intersection(words)),
        size > 30 and text[:30] in description,
        text[0].isalpha() + text[0].islower() - text[0].isdigit(),
        len(sample) / len(words),
    )
