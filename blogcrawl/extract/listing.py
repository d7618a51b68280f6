"""The chain of methods for a page that lists posts."""

from __future__ import annotations

from collections.abc import Collection

from blogcrawl.extract import by_date, iepad
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.entries.headlines import shows_one_post

_METHODS = {"date": by_date.find_posts, "iepad": iepad.find_posts}


def find_listing(document: Document, methods: Collection[str] | None = None) -> list[Draft]:
    """The posts that the page lists. A page that shows one post, or none, gives []."""
    if shows_one_post(document):
        return []
    for name, find_posts in _METHODS.items():
        if (methods is None or name in methods) and (entries := find_posts(document)):
            return entries
    return []
