"""Whether a list is what its page is about, or only stands beside a post or another text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.dates import DatedNode
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.entries import words as known
from blogcrawl.extract.entries.dating import datelines
from blogcrawl.extract.entries.headlines import BYLINE_REACH, headings_on
from blogcrawl.extract.entries.layout import Layout, Span, Spans
from blogcrawl.extract.entries.records import Record
from blogcrawl.extract.site import addresses
from blogcrawl.extract.text import HEADINGS, common_ancestor, names_of, raw_text, words

# Lengths of prose, in characters.
_EXCERPT = 60
_CAPTION = 120  # so much is not yet a text
_NOTE = 360
_INTRODUCTION = 1000  # so much may stand above a list of posts
_WEEKDAY = 16
_LONG_LIST = 15  # entries; sidebars stop short of it
_WITHIN_A_TEXT = frozenset(
    {"p", "li", "ul", "ol", "pre", "code", "blockquote", "em", "i", "b", "strong", "span", "font"}
)


def objection(entries: list[Draft], records: list[Record], document: Document) -> str | None:
    """Why these entries, read from these records, are not the page's posts. None if they are."""
    found = _List(entries, records, document)
    checks = (
        (found.lacks_posts, "its entries have neither titled links nor dated text"),
        (found.is_irregular, "its entries are not alike"),
        (found.is_comments, "it lists comments"),
        (found.is_aside, "it stands in a sidebar, a menu or a footer"),
        (found.is_shop_or_forum, "it lists products or forum threads"),
        (found.is_of_another_period, "its dates are not those of the page's address"),
        (found.is_beside_a_post, "the page has a post of its own"),
        (found.is_outweighed, "the page's main text lies outside it"),
    )
    return next((reason for check, reason in checks if check()), None)


def _most(answers: Iterable[object]) -> bool:
    counts = Counter(map(bool, answers))
    return counts[True] >= 0.6 * counts.total()


class _List:
    def __init__(self, entries: list[Draft], records: list[Record], document: Document) -> None:
        self.document, self.entries, self.records = document, entries, records
        self.places = places = [record.nodes for record in records]
        self.layout = layout = document.once(Layout)
        spans = [layout.span(place) for place in places]
        self.listed = Spans(spans)
        self.span = Span(min(s.start for s in spans), max(s.end for s in spans))
        self.prose = sum(layout.prose_between(*span) for span in spans)
        self.box = common_ancestor(place[0] for place in places)
        self.titles = [entry.title for entry in entries if entry.title]
        self.page = known.kind_of(document.url)
        # An anchor on this page keeps its fragment, and so does a link to a comment.
        self.linked = _most(entry.url and "#" not in entry.url for entry in entries)
        self.dated = _most(entry.published for entry in entries)
        self.has_text = self.prose >= _EXCERPT * len(entries)

    def lacks_posts(self) -> bool:
        if not self.linked:
            days = {entry.published for entry in self.entries}
            headed = _most(
                e.title or _opens_its_line(r.date)
                for e, r in zip(self.entries, self.records, strict=True)
            )
            undated = sum(not entry.published for entry in self.entries)
            return (
                not (self.has_text and headed) or len(days) < 2 or undated > len(self.entries) / 5
            )
        pages = {entry.url for entry in self.entries if entry.url}
        if len(pages) == 1 and (len(self.entries) > 1 or self._is_here_or_above(*pages)):
            return True
        if _most(known.kind_of(url).is_archive for url in pages) and not self.has_text:
            return True
        titled = len(self.titles) >= 0.6 * len(self.entries)
        if self.dated:
            return not (titled or self.prose)
        few = 2 if self.has_text and (self.page.is_archive or self.prose > _INTRODUCTION) else 3
        return (
            not titled
            or len(pages) < max(few, 0.5 * len(self.entries))
            or not (self.has_text or self._are_titles())
        )

    def is_irregular(self) -> bool:
        """One template writes every title in the same tags."""
        titles = [e.sources["title"] for e in self.entries if "title" in e.sources]
        kinds = Counter(tuple(e.tag for e in (t, *islice(t.iterancestors(), 1))) for t in titles)
        return max(kinds.values(), default=1) <= len(titles) / 2

    def _is_here_or_above(self, url: str) -> bool:
        return addresses.is_under(urls.page_key(self.document.url), urls.page_key(url))

    def _are_titles(self) -> bool:
        """Bare links with no dates are a menu, unless they read as titles and fill the page."""
        long = sum(len(words(title)) for title in self.titles) >= 3 * len(self.titles)
        return long and sum(map(len, self.titles)) >= (
            0.1 if self.page.is_archive else 0.3
        ) * self.document.once(_text_length)

    def is_comments(self) -> bool:
        if not self.linked and _most(map(_links_to_a_comment, self.places[:20])):
            return True
        boxes = (self.places[0][0], *islice(self.places[0][0].iterancestors(), 3))
        return not self.linked and any(known.COMMENT_NAME.search(names_of(box)) for box in boxes)

    def is_aside(self) -> bool:
        for box in (self.box, *self.box.iterancestors()):
            if box.tag in ("main", "body"):
                break
            if box.tag in ("aside", "nav", "footer") or known.ASIDE_NAME.search(names_of(box)):
                # Themes name wrappers for the sidebar too, and home pages list "recent" posts.
                beside = self.layout.prose_in(self.document.root) - self.layout.prose_in(box)
                if box.tag in ("aside", "nav", "footer") and not self.has_text:
                    return True
                return beside > max(self.prose, _CAPTION) and not self._is_introduced()
        return False

    def is_shop_or_forum(self) -> bool:
        if self.prose > _NOTE * len(self.entries):
            return False
        if _most(known.FORUM_ADDRESS.search(entry.url or "") for entry in self.entries):
            return True
        rows = [[str(t).strip() for n in place for t in n.itertext()] for place in self.places[:20]]
        if _most(any(len(text) < 20 and known.PRICE.search(text) for text in row) for row in rows):
            return True
        return self.places[0][0].tag == "tr" and _most(sum(map(str.isdigit, r)) > 1 for r in rows)

    def is_of_another_period(self) -> bool:
        period = self.page.period if self.dated else None
        days = (entry.published or "" for entry in self.entries)
        return period is not None and not _most(day.startswith(period) for day in days)

    def is_beside_a_post(self) -> bool:
        position = self.layout.position
        if self.page.is_post and (self._beside[0] > max(_NOTE, self.prose / 3) or not self.dated):
            return True
        headlines = self.document.once(headings_on).headlines
        if self._takes_in(headlines):
            return True
        dates = [d for d in self.document.once(datelines) if position[d.element] not in self.listed]
        for headline in headlines:
            if position[headline] not in self.listed and any(
                self._dates(headline, d) for d in dates
            ):
                return True
        above = (position[dated.element] + 1 for dated in dates)
        return not self.linked and any(self.layout.prose_between(p, self.span.start) for p in above)

    def _takes_in(self, headlines: list[Element]) -> bool:
        """Whether one of the entries is the page's own post, and the others its neighbours."""
        if self.page.is_post:
            return any(self.layout.position[headline] in self.listed for headline in headlines)
        firsts = (
            next((h for n in nodes for h in n.iter(*HEADINGS)), None) for nodes in self.places[:3]
        )
        return self.linked and not self.page.is_archive and any(h in headlines for h in firsts)

    def _dates(self, headline: Element, dated: DatedNode) -> bool:
        """Whether `dated` is the date of a post that has this headline."""
        start, place = self.layout.position[headline], self.layout.position[dated.element]
        end = self.span.start if start < self.span.start else len(self.layout.elements)
        if place >= end or self.layout.holds(headline, dated.element) or _is_in_link_list(dated):
            return False
        if not self.linked:
            return place >= start - BYLINE_REACH
        has_text = self.layout.prose_between(start, end) > 0
        return abs(place - start) <= BYLINE_REACH and has_text and not self.page.is_archive

    def is_outweighed(self) -> bool:
        beside, holder = self._beside
        if holder is None:
            return False
        is_above = self.layout.position[holder] < self.span.start
        titles = sum(map(len, self.titles))
        if not self.linked:
            return beside > (_NOTE if is_above else self.prose)
        if self.page.is_archive and self.dated and (self.has_text or self.page.period):
            return beside > max(2 * _INTRODUCTION, self.prose)
        if self.has_text:
            limit = self.prose + titles
            return beside > (min(limit, max(_INTRODUCTION, self.prose / 4)) if is_above else limit)
        if len(self.entries) >= _LONG_LIST or self._is_introduced():
            return beside > max(min(_INTRODUCTION, 3 * titles), titles / 2)
        return self._has_headline(holder) or beside > max(_NOTE, titles)

    def _is_introduced(self) -> bool:
        """Whether the text beside the list is in the same column, rather than in another."""
        holder = self._beside[1]
        if holder is None:
            return False
        near = (self.box, *islice(self.box.iterancestors(), 2))
        return holder in near or holder.getparent() is self.box.getparent()

    def _has_headline(self, holder: Element) -> bool:
        """Whether the page's headline leads to that text rather than to the list."""
        end = self.layout.end(holder)
        starts = (self.layout.position[h] for h in self.document.once(headings_on).headlines)
        return any(start < end and not start < self.span.start < end for start in starts)

    @cached_property
    def _beside(self) -> tuple[int, Element | None]:
        """The length of the longest text outside the list, and the element that holds it."""
        texts: Counter[Element] = Counter()
        for run in self.layout.prose:
            if run.position not in self.listed:
                texts[_holder_of(run.parent)] += run.length
        return next(((length, holder) for holder, length in texts.most_common(1)), (0, None))


def _text_length(document: Document) -> int:
    return len(" ".join(raw_text(document.root).split()))


def _opens_its_line(dated: DatedNode | None) -> bool:
    return dated is not None and (
        dated.line.find(dated.text) <= 1 or len(dated.line) - len(dated.text) <= _WEEKDAY
    )


def _links_to_a_comment(place: list[Element]) -> bool:
    links = (link for node in place for link in node.iter("a"))
    return any(known.COMMENT_ANCHOR.search(link.get("href", "")) for link in links)


def _holder_of(element: Element) -> Element:
    for above in islice(element.iterancestors(), 6):
        if element.tag not in _WITHIN_A_TEXT:
            break
        element = above
    return element


def _is_in_link_list(dated: DatedNode) -> bool:
    """Whether it dates a title in a list of links, rather than standing in a list of details."""
    item = (
        dated.element
        if dated.element.tag == "li"
        else next(dated.element.iterancestors("li"), None)
    )
    link = None if item is None else item.find(".//a")
    return link is not None and dated.text not in raw_text(link)
