"""The dates that could be a post's own, and which of them belongs to a record."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import islice

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.dates import DatedNode, dates_on
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import PageIndex
from blogcrawl.extract.page.lines import TextRun, order_of
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import lineage, squash
from blogcrawl.extract.page.url_kind import date_in_url, url_kind
from blogcrawl.extract.records.segmenter import Record

_LONGEST_BYLINE = 80  # characters beside the date
_LONGEST_YEARLESS = 24
_ADJACENT = 3  # elements between a post's two dates
_YEAR_HEADING = re.compile(r"\W*((?:19|20)\d\d)\W*年?\W*")
_DAY_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")


def datelines(document: Document) -> list[DatedNode]:
    """The dates outside sentences, in order. Get them through `document.once`."""
    index = document.index
    found: list[DatedNode] = []
    sharing = Counter(dated.element for dated in dates_on(document))
    for dated in dates_on(document):
        if _is_in_sentence(dated, index) or (sharing[dated.element] == 1 and _is_mid_text(dated)):
            continue
        if found and _are_one_posts(found[-1], dated, index):
            # The later of the two is when the post was edited.
            found[-1] = dated if dated.iso[:10] < found[-1].iso[:10] else found[-1]
        else:
            found.append(dated)
    return found


def _is_in_sentence(dated: DatedNode, index: PageIndex) -> bool:
    before, _, after = dated.line.partition(dated.text) if dated.text else ("", "", "")
    if not before.strip(" [("):
        return False
    rest = len(before) + len(after)
    is_sentence = rest > _LONGEST_BYLINE / 2 and after.endswith((".", "。", "!", "?"))
    is_paragraph = dated.element.tag == "p" and index.prose_in(dated.element) > 2 * _LONGEST_BYLINE
    is_plain = shape_of(dated.element) == ("p", "")
    is_sentence |= is_plain and len(before.split()) > 3 and after.endswith(".")
    return rest > _LONGEST_BYLINE or is_sentence or is_paragraph


def _is_mid_text(dated: DatedNode) -> bool:
    """Whether it opens a later paragraph of a text that has only line breaks to part them."""
    opening = (dated.element.text or "").strip()
    return dated.after is not None and min(len(opening), len(dated.line)) > _LONGEST_BYLINE


def _are_one_posts(first: DatedNode, second: DatedNode, index: PageIndex) -> bool:
    one, other = first.element, second.element
    return (
        one is not other
        and one.getparent() is other.getparent()
        and index.position[other] - index.position[one] <= _ADJACENT
        and (one.tag == other.tag != "li" and one.get("class") != other.get("class"))
    )


def yearless_datelines(document: Document) -> list[DatedNode]:
    """An archive's "Mar 5", with the year of the link beside it, its heading or the URL."""
    year = (url_kind(document.url).period or "")[:4]
    found = []
    for element in document.index.elements:
        text = element.text
        if not text or text.isspace() or len(text := squash(text)) > _LONGEST_YEARLESS:
            continue
        if heading := _YEAR_HEADING.fullmatch(text):
            year = heading[1]
        elif _DAY_NUMBER.search(text) and (day := document.dates.find_yearless(text)):
            month_and_day = "-{:02}-{:02}".format(*day)
            iso = (_year_linked_near(element, month_and_day) or year) + month_and_day
            found += [DatedNode(element, iso, text, text)] if date_in_url(iso) else []
    return found


def _year_linked_near(element: Element, day: str) -> str:
    links = (a for e in lineage(element)[:3] for a in islice(e.iter("a"), 3))
    days = (date_in_url(link.get("href", "")) or "" for link in links)
    return next((iso[:4] for iso in days if iso.endswith(day)), "")


def by_mark(dates: list[DatedNode]) -> dict[TextRun, DatedNode]:
    """Each date by its run of text. Two runs in one element are a post's two dates, and no list."""
    runs = Counter(element for element, _ in {(dated.element, dated.after) for dated in dates})
    marks: dict[TextRun, DatedNode] = {}
    for dated in dates:
        after = dated.after if runs[dated.element] > 2 else None
        marks.setdefault(TextRun(dated.element, after), dated)
    return marks


def date_records(records: list[Record], document: Document) -> None:
    """Give each record the date that stands where most records have theirs."""
    index = document.index
    dates = by_mark(document.once(datelines) or document.once(yearless_datelines))
    marks = sorted(dates, key=lambda mark: order_of(mark, index))
    places = [order_of(mark, index) for mark in marks]
    held = []
    for record in records:
        last = record.nodes[-1]
        runs = [TextRun(record.nodes[0]), TextRun(last, last)]
        runs += [line.runs[0] for line in (record.lines or [])[:1]]  # its first text may be loose
        ends = [order_of(run, index) for run in runs]
        inside = marks[bisect_left(places, min(ends)) : bisect_right(places, max(ends))]
        held.append({shape_of(mark.owner): dates[mark] for mark in reversed(inside)})
    counts = Counter(shape for shapes in held for shape in reversed(shapes))
    for shape, count in counts.most_common(1):
        if count > len(records) / 2:
            for record, shapes in zip(records, held, strict=True):
                record.date = shapes.get(shape)
