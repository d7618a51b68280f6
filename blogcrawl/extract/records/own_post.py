"""The headings that say what a page is: its own headline, or the titles of posts elsewhere."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from blogcrawl import urls
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.date import declared_dates
from blogcrawl.extract.fields.headlines import shows_a_year
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import HEADINGS, letters, raw_text
from blogcrawl.extract.page.url_kind import url_kind
from blogcrawl.extract.records.dating import by_mark, datelines
from blogcrawl.extract.records.segmenter import group_by_path

BYLINE_REACH = 30  # elements between a headline and its date
_MOST_HEADINGS = 60
_A_POSTS_PROSE = 400
_WITHIN_A_TEXT = frozenset(
    {"p", "li", "ul", "ol", "pre", "code", "blockquote", "em", "i", "b", "strong", "span", "font"}
)


class Headings(NamedTuple):
    headlines: list[Element]  # they name this page, and lead nowhere else
    teasers: list[Element]  # they link to another page


def headings_on(document: Document) -> Headings:
    """Get them through `document.once`."""
    title = letters(document.root.findtext(".//title") or "")
    here = urls.page_key(document.url)
    found = Headings([], [])
    for heading in islice(document.root.iter(*HEADINGS[:4]), _MOST_HEADINGS):
        text = letters(raw_text(heading))
        link = next(heading.iter("a"), None)
        link = next(heading.iterancestors("a"), None) if link is None else link
        href = "#" if link is None else link.get("href") or "#"
        is_here = href.startswith("#") or urls.page_key(document.absolute(href) or "") == here
        if text and text in title:
            # A saved page's link to itself is not to its URL. The blog's name leads home.
            if is_here or (title.startswith(text) and href.strip("./").count("/") > 2):
                found.headlines.append(heading)
        elif text and not is_here:
            found.teasers.append(heading)
        elif text and (heading.tag == "h1" or not href.startswith("#")):
            found.headlines.append(heading)  # hand-made pages often all have one title
    return found


def own_post(document: Document) -> str | None:
    """Why the page is a post's own, where that is plain before any list on it is read."""
    page = url_kind(document.url)
    # Some themes put the newest post's date in the metadata of their listings too.
    is_index = page.is_archive or page.is_front or document.meta.get("og:type") == "website"
    is_declared = not is_index and declared_dates(document)[0] is not None
    if page.is_post and is_declared:
        return "its URL and its metadata are a post's"
    if (page.is_post or is_declared) and _is_one_text(document):
        return "it is named or dated like a post, and is mostly one text"
    index, (headlines, teasers) = document.index, document.once(headings_on)
    if not headlines or page.period:
        return None
    lone, listed = ([], []) if is_declared else _lone_and_listed_dates(document)
    stops = sorted(index.position[element] for element in (*teasers, *listed))
    for start in (index.position[headline] for headline in headlines):
        end = next(iter(stops[bisect_left(stops, start) :]), len(index.elements))
        is_dated = any(start - BYLINE_REACH <= index.position[date] < end for date in lone)
        if is_dated or is_declared or page.is_post:
            if index.prose_between(start, end) >= _A_POSTS_PROSE:
                return "its headline leads into a text"
    return None


def texts_outside(positions: Container[int], document: Document) -> Counter[Element]:
    """The length of each text that lies elsewhere on the page, by the element that holds it."""
    texts: Counter[Element] = Counter()
    for run in document.index.prose:
        if run.position not in positions:
            texts[_holder_of(run.parent)] += run.length
    return texts


def _holder_of(element: Element) -> Element:
    for above in islice(element.iterancestors(), 6):
        if element.tag not in _WITHIN_A_TEXT:
            break
        element = above
    return element


def _is_one_text(document: Document) -> bool:
    """Whether one element has most of the prose, with no rules or dates to part it into entries."""
    for holder, length in texts_outside((), document).most_common(1):
        if length >= max(_A_POSTS_PROSE, document.index.prose_in(document.root) / 2):
            dividers = holder.iter("hr", "time", "b", "strong", *HEADINGS)
            dated = (e for e in dividers if e.tag in ("hr", "time") or shows_a_year(raw_text(e)))
            headings = holder.iter(*HEADINGS)
            return len(list(islice(dated, 2))) < 2 and all(h.find("a") is None for h in headings)
    return False


def _lone_and_listed_dates(document: Document) -> tuple[list[Element], list[Element]]:
    # The top of a front page may show the current time.
    today = f"{document.fetched:%Y-%m-%d}" if url_kind(document.url).is_front else None
    dates = by_mark([dated for dated in document.once(datelines) if dated.iso[:10] != today])
    groups = [[mark.owner for mark in marks] for marks in group_by_path(list(dates))]
    return [g[0] for g in groups if not g[1:]], [e for g in groups if g[1:] for e in g]
