"""Finds the element of a page that holds the text which a feed or a listing showed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.text import BLOCKS, letters, raw_text

_MOST_LETTERS = 60_000  # of the shown text; its start and end are enough to find a longer one
_SHORTEST_PIECE = 12
_PROBE = 40
_MOST_PIECES = 4000
_SHARE = 0.9
_PARAGRAPHS = BLOCKS - {"div", "section", "article", "main", "td", "body", "center", "html"}


def confirmed_body(document: Document, found: Draft | None, shown: Draft) -> Draft | None:
    """`found` where it holds the shown text, else the element that does."""
    text = letters("".join(map(raw_text, shown.body)))
    if len(text) > _MOST_LETTERS:
        text = text[: _MOST_LETTERS // 2] + text[-_MOST_LETTERS // 2 :]
    weights = _weights(document, text)
    total = weights[document.root]
    if total < max(_PROBE, len(text) / 4):
        return found  # a summary in other words says nothing about the page
    is_whole = shown.method == "feed" and not shown.truncated
    holder = _holder(document.root, weights, is_whole)
    if found is not None:
        held = sum(weights[part] for part in found.body if part not in found.excluded)
        # An excerpt may stand on the page twice, as a standfirst and as the body's start.
        if held >= (_SHARE * total if is_whole else min(total, len(text)) / 2) or found.loose_text:
            size = sum(len(letters(raw_text(part))) for part in found.body)
            if not is_whole or not 1.02 * len(text) < size < 1.3 * len(text) + 150:
                return found
    foreign = {child for child in holder if is_whole and _is_foreign(child, text, weights)}
    return replace(found or Draft(shown.method), method=shown.method, body=[holder], excluded=foreign, loose_text=False)  # fmt: skip


def _weights(document: Document, text: str) -> Counter[Element]:
    """For each element, how many of its letters stand in `text`."""
    weights: Counter[Element] = Counter()
    for count, (owner, piece) in enumerate(_pieces(document)):
        if count > _MOST_PIECES:
            break
        if len(piece := letters(piece)) >= _SHORTEST_PIECE and piece[:_PROBE] in text:
            for element in (owner, *owner.iterancestors()):
                weights[element] += min(len(piece), len(text))
    return weights


def _pieces(document: Document) -> Iterator[tuple[Element, str]]:
    for body in document.root.iterfind("body"):
        for element in body.iter():
            if len(text := element.text or "") >= _SHORTEST_PIECE:
                yield element, text
            if len(tail := element.tail or "") >= _SHORTEST_PIECE:
                yield next(element.iterancestors()), tail


def _holder(root: Element, weights: Counter[Element], is_whole: bool) -> Element:
    """The deepest container with nearly all of the weight."""
    holder, least = root, weights[root] * (_SHARE if is_whole else 0.5)
    while True:
        child = max(reversed(holder), key=weights.__getitem__, default=None)
        if child is None or weights[child] < least:
            return holder
        if child.tag in _PARAGRAPHS or child.tag not in BLOCKS:
            if child.find(".//p") is None or child.tag in ("blockquote", "ul", "ol"):
                return holder
        holder = child


def _is_foreign(child: Element, text: str, weights: Counter[Element]) -> bool:
    return not weights[child] and letters(raw_text(child))[:_PROBE] not in text
