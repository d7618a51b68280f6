"""Reads labelled pages, and turns their labels into one for each line."""

from __future__ import annotations

import json
import lzma
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from blogcrawl.extract.comments import find_comments
from blogcrawl.extract.methods.structure.features import PageFeatures
from blogcrawl.extract.methods.structure.tree import Array
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import words
from blogcrawl.model import Resource

Labelled = dict[str, Any]
UNKNOWN = -1
_SHINGLE = 4
_SENTENCE = 25  # characters of prose
_SEMANTIC_TAGS = ("article", "aside", "footer", "header", "main", "nav", "section")


def read_pages(folder: Path) -> Iterator[tuple[str, Labelled]]:
    """Each page that says what its body is, with the name of its set."""
    for file in sorted(folder.glob("*.jsonl*")):
        with lzma.open(file) if file.suffix == ".xz" else file.open("rb") as lines:
            for page in map(json.loads, lines):
                if page.get("text") or page.get("with"):
                    yield file.name.partition(".")[0], page


def variants(labelled: Labelled, number: int) -> Iterator[tuple[str, PageFeatures, Array]]:
    """The page as it is, and made to look like what the labelled sets have too few of."""
    for name, stripped in (("as it is", False), ("stripped", True)):
        document = _parse(labelled, stripped=stripped)
        # The model must also know the comments that nothing else has found.
        comments = [] if stripped and number % 3 == 0 else find_comments(document).elements
        if not (lines := document.index.blocks.lines_outside(comments)):
            continue
        page = PageFeatures(document, lines)
        labels = _line_labels(page, labelled)
        if not (labels == 1).any():
            continue
        yield name, page, labels
        prose = np.flatnonzero((labels == 1) & (page.leaves.prose > _SENTENCE))
        if labelled.get("text") and len(prose) > 3 and stripped == bool(number % 2):
            first, last = np.flatnonzero(labels == 1)[[0, -1]]
            kept = np.ones(len(labels), dtype=bool)
            kept[first : last + 1] = False
            kept[prose[: 1 + number % 3]] = True
            shortened = dict(compress(lines.items(), kept))
            if number % 12 in (0, 9):  # half of the posts of one paragraph keep only a few words
                only = list(lines)[prose[0]]
                shortened[only] = lines[only][: 10 + number % 40] + lines[only][-1]
            yield "shortened", PageFeatures(document, shortened), labels[kept]


def _parse(page: Labelled, *, stripped: bool = False) -> Document:
    """A `stripped` page has no metadata, names or semantic tags, as on a hand-made blog."""
    headers = {"content-type": "text/html; charset=utf-8"}
    document = Document(Resource(page["url"], page["html"].encode(errors="replace"), headers))
    if stripped:
        document.json_ld = []
        for element in document.root.iter():
            if element.tag in _SEMANTIC_TAGS:
                element.tag = "div"
            if names := element.get("class"):
                element.set("class", names.encode().hex().replace("20", " "))
            for name in {"id", "itemprop", "role", "content"}.intersection(element.keys()):
                del element.attrib[name]
    return document


def shingles(text: str) -> Counter[tuple[str, ...]]:
    found = words(text)
    return Counter(tuple(found[n : n + _SHINGLE]) for n in range(max(len(found) - _SHINGLE + 1, 1)))


def _line_labels(page: PageFeatures, labelled: Labelled) -> Array:
    """1 for a line of the body, 0 for another, and UNKNOWN where the page's labels do not say."""
    lines = [" ".join(words(line)) for line in page.lines.values()]
    if labelled.get("text"):
        return _from_text(lines, labelled["text"])
    return _from_snippets(page, lines, labelled)


def _from_text(lines: list[str], text: str) -> Array:
    wanted, whole = shingles(text), f" {' '.join(words(text))} "
    own_lines = {" ".join(words(line)) for line in text.splitlines()}
    is_long = np.array([line.count(" ") >= 7 for line in lines])
    shares = [(found & wanted).total() / found.total() for found in map(shingles, lines)]
    sure = is_long & (np.array(shares) > 0.5)
    short = ~is_long & np.array([bool(line) and f" {line} " in whole for line in lines])
    if not sure.any():
        return np.where(short & [line in own_lines for line in lines], 1, 0)
    # A few words may be in the body by chance, so a short line counts only beside the rest.
    first, last = np.flatnonzero(sure)[[0, -1]]
    while first > 0 and short[first - 1]:
        first -= 1
    while last + 1 < len(lines) and short[last + 1]:
        last += 1
    amid = (first <= np.arange(len(lines))) & (np.arange(len(lines)) <= last)
    return np.where(sure | (short & amid), 1, 0)


def _from_snippets(page: PageFeatures, lines: list[str], labelled: Labelled) -> Array:
    def holding(key: str) -> Array:
        snippets = [" ".join(words(snippet)) for snippet in labelled.get(key) or []]
        return np.array(
            [[s in line for line in lines] for s in snippets if s] or [[False] * len(lines)]
        )

    labels = np.where(holding("without").any(axis=0), 0, UNKNOWN)
    wanted = holding("with")
    places = np.flatnonzero(wanted[wanted.sum(axis=1) == 1].any(axis=0))
    if len(places):
        between = np.arange(places[0], places[-1] + 1)
        alike = np.isin(page.groups[between], page.groups[places]) & (
            page.leaves.prose[between] > _SENTENCE
        )
        labels[between[alike & (labels[between] == UNKNOWN)]] = 1
        labels[places] = 1
    return labels
