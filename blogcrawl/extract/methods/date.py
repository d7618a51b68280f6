"""The method `date`: the list of posts is the group of dates with the most text between them."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from blogcrawl.extract.draft import Draft
from blogcrawl.extract.page.dates import DatedNode
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import TextRun
from blogcrawl.extract.page.text import HEADINGS, block_of
from blogcrawl.extract.page.url_kind import url_kind
from blogcrawl.extract.records.dating import by_mark, datelines, yearless_datelines
from blogcrawl.extract.records.entries import Segmentation, best_entries, judge
from blogcrawl.extract.records.featured import lone_records
from blogcrawl.extract.records.segmenter import cuts, group_by_path

_MOST_GROUPS = 4
_PROSE_ON_AN_ARCHIVE = 2000  # a page with more does not list bare titles under years
_WEIGHT_OF_AN_ENTRY = 50  # characters, so that an archive of bare titles counts too


def find_posts(document: Document) -> list[Draft]:
    return best_entries(_all_candidates(document), document)


def _all_candidates(document: Document) -> Iterator[Segmentation]:
    """The ways to cut the page at its dates, those with the most text first."""
    yield from _candidates(document.once(datelines), document)
    if document.index.prose_in(document.root) < _PROSE_ON_AN_ARCHIVE:
        yield from _candidates(document.once(yearless_datelines), document)


def _candidates(found: list[DatedNode], document: Document) -> Iterator[Segmentation]:
    dates, index = by_mark(found), document.index

    def weight(marks: list[TextRun]) -> float:
        ends = [mark.owner if mark.after is None else mark.after for mark in (marks[0], marks[-1])]
        text = index.prose_between(*index.span(ends)) + _WEIGHT_OF_AN_ENTRY * len(marks)
        # Of two groups over the same posts, the one that says less beside its dates is theirs.
        return text / 2 if len(dates[marks[0]].line) > 2 * len(dates[marks[0]].text) else text

    groups = [marks for marks in group_by_path(list(dates)) if len(marks) > 1]
    for marks in sorted(groups, key=weight, reverse=True)[:_MOST_GROUPS]:
        for days in cuts(marks, index):
            for day in days:
                day.date = dates.get(day.mark)
            candidate = judge(days, document, "date")
            # Dates in the midst of texts, as in their tables, lead to the posts but date none.
            if 2 * sum(bool(day.date) for day in days) > len(days):
                yield candidate
    grouped = {mark for marks in groups for mark in marks}
    yield from _lone_candidates([d for mark, d in dates.items() if mark not in grouped], document)


def _lone_candidates(dates: list[DatedNode], document: Document) -> Iterator[Segmentation]:
    """A month, or a listing's last page, may have just one post."""
    is_archive = url_kind(document.url).is_archive
    if is_archive or "?" in document.url:
        for day in lone_records(dates, document):
            candidate = judge([day], document, "date")
            if is_archive or any(_is_shown_elsewhere(e, document.url) for e in candidate.entries):
                yield candidate


def _is_shown_elsewhere(entry: Draft, page_url: str) -> bool:
    """Whether the script that wrote this page shows the post when it is asked another question."""
    page, post = urlsplit(page_url), urlsplit(entry.url or "")
    asked, own = dict(parse_qsl(page.query)), dict(parse_qsl(post.query))
    title = entry.sources.get("title")
    # A plain link above a text may as well lead to its category.
    is_titled = title is not None and (title.tag != "a" or block_of(title).tag in HEADINGS)
    is_other = own.keys() - asked.keys() and asked.keys() - own.keys()
    return bool(is_titled and is_other) and page.path == post.path
