"""The date reader: any language that Babel knows, numeric and relative forms, times and offsets."""

from blogcrawl.extract.dates.page import DatedNode, date_in_address, dates_on
from blogcrawl.extract.dates.patterns import DatePattern, read_patterns
from blogcrawl.extract.dates.reader import DateReader, FoundDate

__all__ = [
    "DatePattern",
    "DateReader",
    "DatedNode",
    "FoundDate",
    "date_in_address",
    "dates_on",
    "read_patterns",
]
