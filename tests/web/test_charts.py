from collections import Counter
from datetime import date

import pytest

from blogcrawl.web.charts import MOST_PERIODS, timeline


def test_has_the_empty_months_and_shares_of_the_labelled_posts():
    months = {"2023-12": Counter({"good": 3, "bad": 1, "": 7}), "2024-02": Counter(good=1)}
    found = timeline(months | {"": Counter(good=2)})
    assert [(period.name, period.posts) for period in found.periods] == [
        ("Dec 2023", 11),
        ("Jan 2024", 0),
        ("Feb 2024", 1),
    ]
    assert found.periods[0].shares == {"bad": 0.25, "good": 0.75}
    assert found.periods[2].until == date(2024, 2, 29)
    assert (found.top, found.left_out) == (20, 2)


@pytest.mark.parametrize(
    ("first", "unit", "left_out"),
    [
        ("2021-01", "month", 0),
        ("2012-05", "quarter", 0),
        ("1999-01", "year", 0),
        ("1601-01", "year", 1),
    ],
)
def test_a_longer_span_has_longer_periods(first, unit, left_out):
    found = timeline({first: Counter(good=1), "2024-06": Counter(good=1)})
    assert (found.unit, found.left_out) == (unit, left_out)
    assert len(found.periods) <= MOST_PERIODS
    assert 2 <= sum(period.has_tick for period in found.periods) <= 6


def test_without_dates_there_is_none():
    assert timeline({"": Counter(good=1)}) is None
