"""Whether a list is what its page is about, or only stands beside a post or another text."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.dates import DatedNode, dates_on
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.entries import words as known
from blogcrawl.extract.entries.layout import Layout, Span, Spans
from blogcrawl.extract.text import HEADINGS, common_ancestor, names_of, raw_text, text_of, words

_INTRODUCTION = 1000  # characters of prose that may stand above a list of posts
_CAPTION = 120  # so much prose is not yet a text
_LONG_LIST = 15  # entries; sidebars stop short of it
_BYLINE_REACH = 30  # elements between a headline and its date
_INLINE_OR_PARAGRAPH = frozenset(
    {"p", "li", "ul", "ol", "pre", "code", "blockquote", "em", "i", "b", "strong", "span", "font"}
)


def objection(entries: list[Draft], places: list[list[Element]], document: Document) -> str | None:
    """Why these entries, which fill these elements, are not the page's posts. None if they are."""
    page = _Page(entries, places, document)
    checks = (
        (page.lacks_posts, "its entries have neither titled links nor text"),
        (page.is_comments, "they are comments"),
        (page.is_aside, "it stands in a sidebar, a menu or a footer"),
        (page.is_shop_or_forum, "it lists products or forum threads"),
        (page.has_own_post, "the page has a dated post of its own"),
        (page.is_outweighed, "the page's main text lies outside it"),
    )
    return next((reason for check, reason in checks if check()), None)


class _Page:
    def __init__(
        self, entries: list[Draft], places: list[list[Element]], document: Document
    ) -> None:
        self.document, self.entries, self.places = document, entries, places
        self.layout = layout = document.once(Layout)
        spans = [layout.span(place) for place in places]
        self.listed = Spans(spans)
        self.span = Span(min(s.start for s in spans), max(s.end for s in spans))
        self.prose = sum(layout.prose_between(*span) for span in spans)
        self.box = common_ancestor(place[0] for place in places)
        others = {urls.page_key(e.url) for e in entries if e.url} - {urls.page_key(document.url)}
        self.linked = len(others) >= 0.6 * len(entries)
        self.dated = self._most([bool(entry.published) for entry in entries])
        self.titled = self._most([bool(entry.title) for entry in entries])
        self.has_text = self.prose >= 60 * len(entries) or self._most(
            [bool(e.body) for e in entries]
        )

    def _most(self, answers: list[bool]) -> bool:
        return sum(answers) >= 0.6 * len(self.entries)

    def lacks_posts(self) -> bool:
        if not self.linked:
            return not self.dated or self.prose < 60 * len(self.entries)
        if self.dated:
            return not (self.titled or self.prose)
        if not self.titled or len(self.entries) < (2 if self.prose > _CAPTION else 3):
            return True
        # Bare links with no dates are a menu, unless they read as titles and fill the page.
        titles = [entry.title or "" for entry in self.entries]
        return self.prose < _CAPTION and (
            sum(len(words(title)) for title in titles) < 3 * len(titles)
            or sum(map(len, titles)) < 0.4 * len(text_of(self.document.root))
        )

    def is_comments(self) -> bool:
        boxes = (self.places[0][0], *islice(self.places[0][0].iterancestors(), 3))
        return not self.linked and any(known.COMMENT_NAME.search(names_of(box)) for box in boxes)

    def is_aside(self) -> bool:
        for box in (self.box, *self.box.iterancestors()):
            if box.tag in ("main", "body"):
                break
            if box.tag in ("aside", "nav", "footer") or known.ASIDE_NAME.search(names_of(box)):
                # Layouts name their wrappers for the sidebar too, and home pages list "recent" posts.
                beside = self.layout.prose_in(self.document.root) - self.layout.prose_in(box)
                return beside > max(self.prose, 0 if box.tag != "div" else _CAPTION)
        return False

    def is_shop_or_forum(self) -> bool:
        if self.prose > 300 * len(self.entries):
            return False
        if self._most([bool(known.FORUM_ADDRESS.search(e.url or "")) for e in self.entries]):
            return True
        cells = [
            [t.strip() for n in place for t in map(str, n.itertext())] for place in self.places
        ]
        if not self.dated:
            return self._most(
                [any(len(t) < 20 and known.PRICE.search(t) for t in c) for c in cells]
            )
        counters = [sum(text.isdigit() for text in row) >= 2 for row in cells]
        return self.places[0][0].tag == "tr" and self._most(counters)

    def has_own_post(self) -> bool:
        """A date above the list that is no part of it, with the page's headline or with prose."""
        position = self.layout.position
        if "article:published_time" in self.document.meta and self._text_beside()[0] > 3 * _CAPTION:
            return True
        dates = [d for d in dates_on(self.document) if position[d.element] not in self.listed]
        for headline in self.document.once(_headlines):
            start = position[headline]
            if start not in self.listed and any(self._dates(headline, d) for d in dates):
                return True
        above = [d for d in dates if position[d.element] < self.span.start]
        return not self.linked and bool(above) and self._text_beside()[0] > _CAPTION

    def _dates(self, headline: Element, date: DatedNode) -> bool:
        start, place = self.layout.position[headline], self.layout.position[date.element]
        if self.layout.holds(headline, date.element) or _is_in_link_list(date):
            return False
        end = self.span.start if start < self.span.start else len(self.layout.elements)
        if abs(place - start) <= _BYLINE_REACH and place < end:
            return not self.linked or self.layout.prose_between(start, end) > 0
        return not self.linked and start < place < end

    def is_outweighed(self) -> bool:
        beside, holder = self._text_beside()
        if holder is None:
            return False
        above = self.layout.position[holder] < self.span.start
        if not self.linked:
            return beside > (3 * _CAPTION if above else self.prose)
        titles = sum(len(entry.title or "") for entry in self.entries)
        if self.prose >= 60 * len(self.entries):
            limit = self.prose + titles
            return beside > (min(limit, max(_INTRODUCTION, self.prose / 4)) if above else limit)
        if len(self.entries) >= _LONG_LIST or self._is_introduced_by(holder):
            return beside > min(_INTRODUCTION, 2 * titles) and beside > titles / 2
        return self._follows_a_headline(holder) or beside > max(3 * _CAPTION, titles)

    def _is_introduced_by(self, holder: Element) -> bool:
        return (
            (holder in (self.box, *islice(self.box.iterancestors(), 2))
            and holder.tag != "body")
            or (holder.getparent() is self.box.getparent())
        )

    def _follows_a_headline(self, holder: Element) -> bool:
        """Whether the page's headline leads to that text rather than to the list."""
        end = self.layout.end(holder)
        for headline in self.document.once(_headlines):
            start = self.layout.position[headline]
            if start < end and not start < self.span.start < end:
                return self.layout.prose_between(start, end) > 0
        return False

    def _text_beside(self) -> tuple[int, Element | None]:
        """The longest text outside the list, and the element that holds it."""
        texts: Counter[Element] = Counter()
        for run in self.layout.prose:
            if run.position not in self.listed:
                holder = run.parent
                for above in islice(holder.iterancestors(), 6):
                    if holder.tag not in _INLINE_OR_PARAGRAPH:
                        break
                    holder = above
                texts[holder] += run.length
        return next(((length, holder) for holder, length in texts.most_common(1)), (0, None))


def _is_in_link_list(date: DatedNode) -> bool:
    item = (
        next(date.element.iterancestors("li"), None) if date.element.tag != "li" else date.element
    )
    return (
        item is not None
        and len(raw_text(item).strip()) > len(date.line) + 15
        and (item.find(".//a") is not None)
    )


def _headlines(document: Document) -> list[Element]:
    """The headings that repeat the page's title, and do not link to another page."""
    title = f" {' '.join(words(document.root.findtext('.//title')))} "
    here = urls.page_key(document.url)
    found = []
    for heading in islice(document.root.iter(*HEADINGS[:4]), 40):
        if (text := " ".join(words(text_of(heading)))) and f" {text} " in title:
            links = (*heading.iter("a"), *islice(heading.iterancestors("a"), 1))
            targets = {urls.page_key(document.absolute(a.get("href")) or "") for a in links}
            if targets <= {here, ""}:
                found.append(heading)
    return found
