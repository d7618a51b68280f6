"""The method `structure`: finds the body of a page never seen before, from its shape and text."""

from __future__ import annotations

from collections.abc import Iterable

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields import find_fields
from blogcrawl.extract.outline import outline_of


def find_body(document: Document, left_out: Iterable[Element] = ()) -> Draft | None:
    """The body alone. Nothing inside `left_out`, such as the comments, is a candidate."""
    # numpy is slow to import, and a crawl that reads feeds never needs it.
    from blogcrawl.extract.structure.choice import choose_body
    from blogcrawl.extract.structure.features import Page
    from blogcrawl.extract.structure.model import load_model

    lines = outline_of(document).lines_outside(left_out)
    if not lines:
        return None
    page = Page(document, lines)
    return choose_body(page, load_model().probabilities(page))


def find_post(document: Document) -> Draft | None:
    """The body with its title, dates, authors and tags."""
    if draft := find_body(document):
        draft.fill_from(find_fields(document, draft.body, draft.excluded))
    return draft
