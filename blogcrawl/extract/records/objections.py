"""Whether a list is what its page is about, or only stands beside a post or another text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from blogcrawl import urls
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.page.comment_signs import COMMENT_ANCHOR, comment_link
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.roles import is_aside
from blogcrawl.extract.page.text import common_ancestor, lineage, raw_text, squash, words
from blogcrawl.extract.page.url_kind import date_in_url, is_under, period, url_kind
from blogcrawl.extract.records.dating import datelines
from blogcrawl.extract.records.excerpts import body_length
from blogcrawl.extract.records.own_post import BYLINE_REACH, headings_on, texts_outside
from blogcrawl.extract.records.segmenter import Record

OUTWEIGHED = "the page's main text lies outside it"
NO_POSTS = "its entries have neither titled links nor dated text"

# Lengths of prose, in characters.
_EXCERPT = 60
_CAPTION = 120  # so much is not yet a text
_NOTE = 360
_INTRODUCTION = 1000  # so much may stand above a list of posts
_LONG_LIST = 15  # entries; sidebars stop short of it
_WEEKDAY = 16  # characters
_PRICE = re.compile(r"[$€£¥₽₫]\s?\d|\d\s?(?:[€£₽₫円元]|USD|EUR|руб|zł|kr\b)")


class ListOnPage:
    def __init__(self, records: list[Record], document: Document) -> None:
        self._records, self._document, self._page = records, document, url_kind(document.url)
        self._index = index = document.index
        spans = [index.span(record.nodes) for record in records]
        self._listed = {place for span in spans for place in range(*span)}
        self._start = min(span.start for span in spans)
        self._prose = sum(index.prose_between(*span) for span in spans)
        self._has_text = self._prose >= _EXCERPT * len(records)
        self._is_index = self._page.is_archive or self._page.is_front
        others = texts_outside(self._listed, document).most_common(1)
        self._beside = others[0][1] if others else 0  # the longest text outside the list
        self._is_below_it = any(index.position[holder] < self._start for holder, _ in others)

    def is_dwarfed(self) -> bool:
        """Whether no reading of the records could make them the page's main content."""
        return self._beside > max(2 * _INTRODUCTION, self._prose + _CAPTION * len(self._records))

    def may_be_posts(self, with_links: int) -> bool:
        """A quick test, before titles are read. So many records have a link within the blog."""
        dated = sum(record.date is not None for record in self._records)
        return with_links >= 0.6 * len(self._records) or dated + with_links >= 0.8 * len(
            self._records
        )

    def objection(self, entries: list[Draft]) -> str | None:
        """Why these entries are not the page's posts. None if they are."""
        targets = [entry.url for entry in entries if entry.url and self._leads_on(entry.url)]
        is_linked, is_dated = (
            len(targets) >= 0.6 * len(entries),
            _most(e.published for e in entries),
        )
        if not (self._are_links(entries, {*targets}) if is_linked else self._are_texts(entries)):
            return NO_POSTS
        if not is_linked and _most(comment_link(r.nodes) is not None for r in self._records):
            return "it lists comments"
        if self._is_aside():
            return "it stands in a sidebar, a menu or a footer"
        if self._prose <= _NOTE * len(entries) and _most(map(_is_goods_or_thread, self._records)):
            return "it lists products or forum threads"
        if is_dated and (span := self._page.period):
            if not _most((entry.published or "").startswith(span) for entry in entries):
                return "its dates are not those of the page's URL"
        day = date_in_url(self._document.url) or ""
        is_of_its_day = is_dated and any((e.published or "").startswith(day) for e in entries)
        if (self._page.is_post and not is_of_its_day) or self._is_beside_a_post(is_linked):
            return "the page has a post of its own"
        if not is_linked:
            return (
                OUTWEIGHED if self._beside > (_NOTE if self._is_below_it else self._prose) else None
            )
        return OUTWEIGHED if self._beside > self._most_text_beside(entries, is_dated) else None

    def _leads_on(self, url: str) -> bool:
        """Whether it is neither this page, nor one above it such as home, nor a comment."""
        key, here = urls.page_key(url), urls.page_key(self._document.url)
        is_above = is_under(here, key) and (key == here or "#" not in url)
        return not is_above and not COMMENT_ANCHOR.search(url)

    def _are_links(self, entries: list[Draft], targets: set[str]) -> bool:
        """Posts that have pages of their own."""
        if len(targets) == 1 < len(entries):
            return False
        if not self._has_text and _most(url_kind(u).is_archive and "#" not in u for u in targets):
            return False
        titles = [entry.title for entry in entries if entry.title]
        is_titled = len(titles) >= 0.6 * len(entries)
        if _most(entry.published for entry in entries):
            return is_titled or bool(self._prose)
        if self._has_text:
            fewest = 1 if self._page.is_archive else 2 if self._prose > _INTRODUCTION else 3
            return is_titled and len(targets) >= fewest
        # Bare links with no dates are a menu, unless they read as titles and fill the page.
        if (
            not is_titled
            or len(targets) < 3
            or sum(len(words(t)) for t in titles) < 3 * len(titles)
        ):
            return False
        share = sum(map(len, titles)) / (len(squash(raw_text(self._document.root))) or 1)
        return share >= (0.1 if self._page.is_archive else 0.2 if self._page.is_front else 0.3)

    def _are_texts(self, entries: list[Draft]) -> bool:
        """Posts without pages of their own: nearly all are dated, on several days or in a month."""
        fewest = 1 if period(urls.page_key(self._document.url)) else 2
        pairs = [*zip(entries, self._records, strict=True)]
        days = Counter(e.published if _has_a_text(r, e.title or "") else None for e, r in pairs)
        if days.pop(None, 0) > len(entries) / 5 or len(days) < fewest or not self._has_text:
            return False
        return _most(entry.title or _opens_with_date(record) for entry, record in pairs)

    def _is_aside(self) -> bool:
        """Themes name wrappers for the sidebar too, so most of the text must lie outside it."""
        index, holder = self._index, common_ancestor(record.nodes[0] for record in self._records)
        for above in lineage(holder):
            if above.tag in ("aside", "nav", "footer") and not self._has_text:
                return True
            if above.tag == "main" or is_aside(above):
                outside = index.prose_in(index.root) - index.prose_in(above)
                return above.tag != "main" and outside > max(self._prose, _CAPTION)
        return False

    def _is_beside_a_post(self, is_linked: bool) -> bool:
        """Whether a date outside the list heads a text. Beside links, a headline must too."""
        index = self._index
        if is_linked and self._is_index:
            return False
        places = (index.position[dated.element] for dated in self._document.once(datelines))
        dates = [place for place in places if place not in self._listed]
        if not is_linked and dates and index.prose_between(dates[0] + 1, self._start):
            return True
        for headline in self._document.once(headings_on).headlines:
            start, after = index.span([headline])
            end = self._start if start < self._start else len(index.elements)
            near = (d for d in dates if abs(d - start) <= BYLINE_REACH and not start <= d < after)
            if start not in self._listed and any(date < end for date in near):
                if index.prose_between(start, end) or (not is_linked and start < self._start):
                    return True
        return False

    def _most_text_beside(self, entries: list[Draft], is_dated: bool) -> float:
        """How long another text on the page may be. One above the list is likelier the page's."""
        titles = sum(len(entry.title or "") for entry in entries)
        if self._is_index and is_dated:
            return max(_INTRODUCTION * (1 + self._has_text), self._prose, titles)
        if self._has_text:
            above = max(_INTRODUCTION, self._prose / 4)
            return min(self._prose + titles, above) if self._is_below_it else self._prose + titles
        if len(entries) >= _LONG_LIST:
            return max(min(_INTRODUCTION, 3 * titles), titles / 2)
        holder = common_ancestor(record.nodes[0] for record in self._records)
        texts = texts_outside(self._listed, self._document)
        is_introduced = any(texts[above] == self._beside for above in lineage(holder)[:3])
        is_headlined = self._document.once(headings_on).headlines and not self._is_index
        return 0 if is_headlined and not is_introduced else max(_NOTE, titles)


def _most(answers: Iterable[object]) -> bool:
    counts = Counter(map(bool, answers))
    return counts[True] >= 0.6 * counts.total()


def _is_goods_or_thread(record: Record) -> bool:
    """Whether it shows a price, or is a table's row with counts of replies and views."""
    texts = [str(text).strip() for node in record.nodes for text in node.itertext()]
    has_counts = record.nodes[0].tag == "tr" and sum(map(str.isdigit, texts)) > 1
    return has_counts or any(len(text) < 20 and _PRICE.search(text) for text in texts)


def _has_a_text(record: Record, title: str) -> bool:
    header = len(title) + len(record.date_text)
    return body_length(record.nodes) > header or any(
        next(node.iter("img"), None) is not None for node in record.nodes
    )


def _opens_with_date(record: Record) -> bool:
    line, date = (record.date.line, record.date.text) if record.date else ("", None)
    return date is not None and (line.find(date) <= 1 or len(line) - len(date) <= _WEEKDAY)
