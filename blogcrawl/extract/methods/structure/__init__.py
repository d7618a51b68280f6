"""The method `structure`: finds the body of a page never seen before, from its shape and text."""

from __future__ import annotations

from collections.abc import Collection

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.blocks import Blocks
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import BLOCKS, letters, raw_text

SURE = 0.5
_NO_POST = 0.03
_OPENING = 60  # characters


def find_body(document: Document, left_out: Collection[Element] = ()) -> tuple[Draft | None, float]:
    """The body alone, and the chance of its likeliest line. `left_out` holds no candidates."""
    # numpy is slow to import, and a crawl that reads feeds never needs it.
    from blogcrawl.extract.methods.structure.choice import choose_body
    from blogcrawl.extract.methods.structure.features import PageFeatures
    from blogcrawl.extract.methods.structure.model import load_model

    lines = _lines_without(document.index.blocks, left_out)
    if not lines:
        return None, 0
    page = PageFeatures(document, lines)
    chances = load_model().probabilities(page)
    best = float(chances.max())
    document.trace.append(
        f"structure: the likeliest line is the body's with a chance of {best:.2f}"
    )
    return choose_body(page, chances) if best > _NO_POST else None, best


def _lines_without(blocks: Blocks, left_out: Collection[Element]) -> dict[int, str]:
    """Nor a line that opens in or after one of them, as comments do that have no blocks."""
    lines = dict(blocks.lines_outside(left_out))
    for element in left_out:
        own = "" if element.tag in BLOCKS else raw_text(element)
        if opening := letters((own + (element.tail or ""))[:_OPENING]):
            number = blocks.number_of(next(element.iterancestors(), element))
            if letters(lines.get(number, "")[: 2 * _OPENING]).startswith(opening):
                del lines[number]
    return lines
