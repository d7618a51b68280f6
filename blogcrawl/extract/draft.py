"""What one method saw of one post, before its body is rendered."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from lxml import etree

from blogcrawl.model import Comment

Element: TypeAlias = etree._Element


@dataclass(slots=True)
class Draft:
    """Points into a parsed page, which is never changed. Unknown fields stay empty."""

    method: str
    url: str | None = None  # the permalink, absolute
    title: str | None = None
    published: str | None = None
    updated: str | None = None
    authors: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    body: list[Element] = field(default_factory=list)  # in document order
    excluded: set[Element] = field(default_factory=set)  # in `body`, but no part of the post
    loose_text: bool = False  # the text after each element of `body` belongs to it too
    truncated: bool = False
    comments: list[Comment] = field(default_factory=list)
    # Where "title", "published" and "authors" were read, so that a rule can be learned.
    sources: dict[str, Element] = field(default_factory=dict)
    guid: str | None = None
    comment_count: int | None = None
    comments_url: str | None = None  # a feed or an API address that lists its comments

    def fill_from(self, other: Draft) -> None:
        """Take from `other` the fields that are still empty here. The body is not one of them."""
        for name in ("url", "title", "published", "updated", "authors", "tags", "comments"):
            if not getattr(self, name) and (value := getattr(other, name)):
                setattr(self, name, value)
                if name in other.sources:
                    self.sources[name] = other.sources[name]
