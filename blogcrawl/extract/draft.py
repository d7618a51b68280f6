"""What one method saw of one post, before its body is rendered."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from lxml import etree

from blogcrawl.model import Comment

Element: TypeAlias = etree._Element

_FILLED = (
    "url", "title", "published", "updated", "authors", "tags", "comments", "license", "opt_outs",
)  # fmt: skip


@dataclass(slots=True)
class FieldCandidate:
    """A value that one source offers for a field. fields/weights/ names sources and signs."""

    value: Any
    source: str
    element: Element | None = None  # the one that shows it
    signs: dict[str, float] = field(default_factory=dict)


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
    comments_url: str | None = None  # a feed or an API URL that lists its comments
    comments_missing: str | None = None  # why comments that exist were not read
    license: str | None = None
    opt_outs: list[str] = field(default_factory=list)  # those of the feed that it came in
    base_url: str | None = None  # of the body's relative URLs, where it is not its page's
    # For `extract --explain`: each field's candidates, best first, and why elements are excluded.
    candidates: dict[str, list[FieldCandidate]] = field(default_factory=dict)
    reasons: dict[Element, str] = field(default_factory=dict)

    def exclude(self, elements: Iterable[Element], reason: str) -> None:
        """Copies of the draft keep what they had."""
        added = dict.fromkeys(elements, reason)
        self.excluded, self.reasons = self.excluded | added.keys(), added | self.reasons

    def fill_from(self, other: Draft) -> None:
        """Take from `other` the fields that are still empty here. The body is not one of them."""
        for name in _FILLED:
            if not getattr(self, name) and (value := getattr(other, name)):
                setattr(self, name, value)
                if name in other.sources:
                    self.sources[name] = other.sources[name]
