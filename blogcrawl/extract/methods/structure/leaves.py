"""Measures each line of a page, and reads the words of those that may be the post's."""

from __future__ import annotations

import re
from collections import Counter
from itertools import repeat

import numpy as np

from blogcrawl.extract.page.vocabulary import entries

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


class Leaves:
    """Arrays with a place for each line."""

    def __init__(self, lines: dict[int, str], linked: dict[int, int]) -> None:
        self.texts = texts = list(lines.values())
        size = np.fromiter(map(len, texts), float)
        self.link_share = np.minimum(
            np.fromiter(map(linked.get, lines, repeat(0)), float) / size, 1
        )
        self.copies = np.fromiter(map(Counter(texts).get, texts), float)
        self.ending = np.fromiter([_ENDINGS.get(text[-1], 1) for text in texts], float)
        is_unspaced = np.fromiter(map(len, map(str.encode, texts)), float) > 2 * size
        self.length = np.where(is_unspaced, size * _UNSPACED_WEIGHT, size)
        dates = [len(text) < _SHORT and _DATE.search(text) is not None for text in texts]
        self.is_date = np.fromiter(dates, float)
        self.unlinked = self.length * (1 - self.link_share)
        # Long, unlinked sentences.
        self.prose = np.maximum(self.unlinked - 25, 0) * np.where(self.ending >= 2, 1, 0.4)
        self.prose *= self.link_share < 0.6


def wording(text: str, description: str) -> tuple[int, ...]:
    words = text[:_SHORT].lower().split()
    return (
        len(_BOILERPLATE.intersection(words)),
        len(_OPINION.intersection(words)),
        len(text) > 30 and text[:30] in description,
        text.endswith(("...", "…", "…]")),
        text.find(":", 0, 30),  # after a label such as "Photo" or "Read also"
        text[:8].isupper(),
    )
