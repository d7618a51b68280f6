"""Reads dates the way one blog writes them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from blogcrawl.extract.dates import solar
from blogcrawl.extract.dates.patterns import DatePattern, Sighting, sightings, yearless_sightings
from blogcrawl.extract.dates.relative import find_relative
from blogcrawl.extract.dates.vocabulary import is_solar_month, month_number, writes_day_first

_YEARS = range(1900, 2100)
_BUDDHIST_ERA = 543  # Thai blogs count their years from it
_SHORT_TEXT = 300
_DAY_LENGTH = len("2024-03-01")
# Most dates are written for machines, and need no pattern tried on them.
_TIMESTAMP = re.compile(
    r"(?:19|20)\d\d-?\d\d-?\d\d(?:(?:T\d\d:?\d| \d\d:\d\d:)[\d:.]+(?:Z|[+-](?:0\d|1[0-3]):?\d\d)?)?"
)
_remembered_sightings = lru_cache(maxsize=1024)(sightings)  # a blog's pages repeat their sidebar


class FoundDate(NamedTuple):
    start: int
    end: int
    iso: str


class DateReader:
    """One reader serves a whole blog, and learns whether its 03/04 is in March or in April."""

    def __init__(
        self,
        language: str | None = None,
        day_first: bool | None = None,
        patterns: Iterable[DatePattern] = (),
    ) -> None:
        self.language = language
        self.day_first = day_first  # what the blog's own numeric dates have shown
        self.patterns = tuple(patterns)
        self._numeric_votes = Counter([] if day_first is None else [day_first])
        self._worded_votes: Counter[bool] = Counter()

    def parse(self, text: str, now: datetime) -> str | None:
        """The first date in a short text or a machine's value, in ISO 8601 with its offset."""
        text = " ".join(text.split())
        if _TIMESTAMP.fullmatch(text):
            with suppress(ValueError):
                moment = datetime.fromisoformat(text).isoformat(timespec="seconds")
                return moment if len(text) > _DAY_LENGTH else moment[:_DAY_LENGTH]
        found = self.find(text, now)
        return found[0].iso if found else None

    def find(self, text: str, now: datetime) -> list[FoundDate]:
        """Every date in `text`. One whose order of day and month is still open is left out."""
        found: list[FoundDate] = []
        for seen in self._sightings(text):
            if (not found or seen.start >= found[-1].end) and (iso := self._resolve(seen, now)):
                found.append(FoundDate(seen.start, seen.end, iso))
        if not found and (relative := find_relative(text, now)):
            found.append(FoundDate(*relative))
        return found

    def find_yearless(self, text: str) -> tuple[int, int] | None:
        """The month and day of a text that says nothing else, such as "Mar 5"."""
        text = " ".join(text.split()).strip(" .,:»·|[]()–—-")
        for seen in yearless_sightings(text):
            month = None if seen.either_order or self._is_solar(seen) else self._month(seen)
            if (seen.start, seen.end) == (0, len(text)) and month and _day(2000, month, seen.day):
                return month, seen.day
        return None

    def find_day_of(self, month: str, text: str) -> str | None:
        """The day of `month`, such as "2020-03", that a line names without a whole year."""
        year, number = map(int, month.split("-"))
        for seen in yearless_sightings(text):
            if seen.either_order and seen.day == number:
                seen = seen._replace(month=seen.day, day=int(seen.month))
            if seen.year in (None, year % 100) and not self._is_solar(seen):
                if self._month(seen) == number and (day := _day(year, number, seen.day)):
                    return day.isoformat()
        return None

    def observe(self, text: str, known: str | None = None) -> None:
        """Learn the order of day and month from `text`, whose ISO date may be `known`."""
        for seen in self._sightings(text):
            if not seen.either_order:
                if isinstance(seen.month, str):
                    self._worded_votes[not seen.name_first] += 1
            elif (shown := _order_shown(seen, known)) is not None:
                self._numeric_votes[shown] += 1
                self.day_first = _majority(self._numeric_votes)

    def is_undecided(self, text: str) -> bool:
        """Whether `text` has a date that only the blog's language or other dates can settle."""
        return any(
            self._month(seen) is None
            or (seen.either_order and self.day_first is None and _fits_both_orders(seen))
            for seen in self._sightings(text)
        )

    def _sightings(self, text: str) -> list[Sighting]:
        search = _remembered_sightings if len(text) <= _SHORT_TEXT else sightings
        return search(text, self.patterns)

    def _month(self, seen: Sighting) -> int | None:
        return (
            month_number(seen.month, self.language) if isinstance(seen.month, str) else seen.month
        )

    def _is_solar(self, seen: Sighting) -> bool:
        if isinstance(seen.month, str):
            return is_solar_month(seen.month)
        return seen.year in solar.YEARS and (self.language or "").lower().startswith(("fa", "ps"))

    def _resolve(self, seen: Sighting, now: datetime) -> str | None:
        if seen.year is None or (month := self._month(seen)) is None:
            return None
        year = _full_year(seen.year, now)
        if self._is_solar(seen):
            day = solar.gregorian(seen.year, month, seen.day)
        elif seen.either_order:
            day = self._choose(_day(year, month, seen.day), _day(year, seen.day, month), seen, now)
        else:
            day = _day(year, month, seen.day)
        return (datetime.combine(day, seen.time) if seen.time else day).isoformat() if day else None

    def _choose(
        self, day_first: date | None, month_first: date | None, seen: Sighting, now: datetime
    ) -> date | None:
        if not day_first or not month_first or day_first == month_first:
            return day_first or month_first
        order = self.day_first
        earlier, later = sorted([day_first, month_first])
        if order is None and earlier <= now.date() + timedelta(days=1) < later:
            return earlier
        if order is None:
            order = self._usual_order(seen)
        return None if order is None else day_first if order else month_first

    def _usual_order(self, seen: Sighting) -> bool | None:
        if not self.language:
            return seen.dotted or _majority(self._worded_votes)
        if self.language.lower() != "en":
            return writes_day_first(self.language)
        # English of no region is written both ways, and with dots only where the day leads.
        return seen.dotted or bool(_majority(self._worded_votes))


def days_between(one: str, other: str) -> int:
    """Of two ISO 8601 dates, as exactly as the rougher is known. Time zones can explain one day."""
    known = min(len(one), len(other), _DAY_LENGTH)
    rest = "0000-01-01"[known:]
    return abs(
        date.fromisoformat(one[:known] + rest) - date.fromisoformat(other[:known] + rest)
    ).days


def _full_year(year: int, now: datetime) -> int:
    if year < 100:
        return year + (2000 if 2000 + year <= now.year + 1 else 1900)
    return year - _BUDDHIST_ERA if 1990 <= year - _BUDDHIST_ERA <= now.year + 1 else year


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None


def _fits_both_orders(seen: Sighting) -> bool:
    return seen.day != seen.month and all(0 < int(n) <= 12 for n in (seen.day, seen.month))


def _order_shown(seen: Sighting, known: str | None) -> bool | None:
    """True where the numbers can only be day and month, False where only month and day."""
    first, second = seen.day, int(seen.month)
    fits = [
        _day(2000, month, day) is not None and (not known or known[5:10] == f"{month:02}-{day:02}")
        for month, day in ((second, first), (first, second))
    ]
    return fits[0] if fits[0] != fits[1] else None


def _majority(votes: Counter[bool]) -> bool | None:
    return None if votes[True] == votes[False] else votes[True] > votes[False]
