"""Groups a page's dates, and cuts it into posts from one date to the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from blogcrawl.extract.by_date.days import posts_of_day
from blogcrawl.extract.dates import DatedNode, dates_on
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.entries import Candidate, best_entries, judge
from blogcrawl.extract.entries.layout import Layout
from blogcrawl.extract.entries.records import cuts, group_by_path
from blogcrawl.extract.entries.strays import lone_record, with_strays

_MOST_GROUPS = 4
_WEIGHT_OF_AN_ENTRY = 50  # characters, so that an archive of bare titles counts too


def find_posts(document: Document) -> list[Draft]:
    return best_entries(candidates(document))


def candidates(document: Document) -> Iterator[Candidate]:
    """The ways to cut the page at its dates, those with the most text first."""
    dates = _by_mark(dates_on(document))
    if not dates:
        return
    layout = document.once(Layout)

    def weight(marks: list[Element]) -> int:
        return layout.prose_between(*layout.span(marks)) + _WEIGHT_OF_AN_ENTRY * len(marks)

    groups = [marks for marks in group_by_path(list(dates)) if len(marks) > 1]
    for marks in sorted(groups, key=weight, reverse=True)[:_MOST_GROUPS]:
        for cut in cuts(marks):
            records = with_strays(cut, list(dates), layout)
            for record in records:
                record.date = dates[record.mark]
            yield judge([post for day in records for post in posts_of_day(day)], document, "date")
    if record := lone_record(document):
        yield judge(posts_of_day(record), document, "date")


def _by_mark(dates: list[DatedNode]) -> dict[Element, DatedNode]:
    """Each date by its element or, where many lines share one, by the child that it follows."""
    lines = Counter(element for element, _ in {(date.element, date.after) for date in dates})
    marks: dict[Element, DatedNode] = {}
    for date in dates:
        mark = date.element
        if lines[mark] > 2:
            mark = date.after if date.after is not None else mark[0]
        marks.setdefault(mark, date)
    return marks
