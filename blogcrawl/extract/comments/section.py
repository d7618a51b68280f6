"""The comment section of one page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.compose_comment import composed
from blogcrawl.extract.comments.false_positives import is_trackback
from blogcrawl.extract.comments.json_comments import embedded_comments
from blogcrawl.extract.comments.labels import is_label, reply_forms
from blogcrawl.extract.comments.named import (
    has_named_pingbacks,
    named_areas,
    named_comments,
)
from blogcrawl.extract.comments.pagination import comment_pages
from blogcrawl.extract.comments.parse_comment import ParsedComment
from blogcrawl.extract.comments.services import Service, service_of
from blogcrawl.extract.comments.unnamed import unnamed_comments
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import HEADINGS, length_up_to, lineage, names_of
from blogcrawl.extract.reply import CommentPage, merged
from blogcrawl.model import Comment

MORE_PAGES, NOT_FOUND = "more pages", "not found"

_LONGEST_NOTICE = 300  # "Comments are closed", and the like
_LONGEST_LABEL = 40
_MOST_FORMS = 5


@dataclass
class CommentSection(CommentPage):
    elements: list[Element] = field(default_factory=list)  # what the body must leave out
    service: Service | None = None
    has_pingbacks: bool = False  # which the blog's counts of comments take in

    @cached_property
    def comments(self) -> list[Comment]:
        return merged([self])

    @property
    def missing(self) -> str | None:
        """Why the page alone does not give all of the post's comments."""
        return self.service.name if self.service else MORE_PAGES if self.more_pages else None


def find_comments(document: Document, body: Sequence[Element] = ()) -> CommentSection:
    """`body` is the post's elements, where they are known: that shortens the search."""
    return _section(document, body) if body else document.once(_section)


def _section(document: Document, body: Sequence[Element] = ()) -> CommentSection:
    found = named_comments(document) or unnamed_comments(document, body)
    shown = composed([one for one in found if _is_worth_keeping(one)], document)
    embedded, service = embedded_comments(document), service_of(document)
    more_pages = comment_pages(document) + embedded.more_pages
    nodes, forms = [node for one in found for node in one.nodes], document.once(reply_forms)
    openings = [*nodes[:1], *forms[:_MOST_FORMS]]
    areas = [
        area
        for area in document.once(named_areas)
        if any(document.index.holds(area, inner) for inner in openings) or _is_notice(area)
    ]
    elements = (*areas, *_labels_over(openings), *nodes, *_list_of(found), *forms)
    has_pingbacks = len(shown) < len(found) or document.once(has_named_pingbacks)
    replies, left_out = shown or embedded.replies, list(dict.fromkeys(elements))
    return CommentSection(replies, more_pages, left_out, service, has_pingbacks)


def _is_worth_keeping(found: ParsedComment) -> bool:
    text = " ".join([line.text for line in found.text])
    return bool(text) and not patterns.REMOVED.fullmatch(text) and not is_trackback(found, text)


def _list_of(found: list[ParsedComment]) -> list[Element]:
    """The element that holds only these comments, whose text may lie loose in it."""
    holder = found[0].nodes[0].getparent() if found else None
    if holder is None or not any(line.runs[0].owner is holder for line in found[0].lines):
        return []
    runs = (run for one in found for line in one.lines for run in line.runs)
    most = sum(len(run.text.strip()) for run in runs) + _LONGEST_LABEL
    return [holder] if length_up_to(holder, most) <= most else []


def _is_notice(area: Element) -> bool:
    """A post about comments may have a section, or a heading, that is named after them."""
    if area.tag in (*HEADINGS, "section") and not area.get("class"):
        return False  # its id was made from its words
    limit = 20 * _LONGEST_NOTICE
    length = length_up_to(area, limit)
    if length <= limit:
        length -= sum(length_up_to(e, limit) for e in area.iter("form", "h2", "h3", "noscript"))
    return length <= _LONGEST_NOTICE or "trackback" in names_of(area)


def _labels_over(elements: list[Element]) -> list[Element]:
    """The headings just above the list and the form."""
    holders = (holder for element in elements for holder in islice(lineage(element), 4))
    above = (near for holder in holders for near in islice(holder.itersiblings(preceding=True), 2))
    return [heading for near in above for heading in (near, *near[:1]) if is_label(heading)]
