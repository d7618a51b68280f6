"""Date patterns, and what they match in a text before the blog's habits are applied."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from datetime import time
from functools import cache, lru_cache
from typing import NamedTuple

from blogcrawl.errors import BlogcrawlError
from blogcrawl.extract.dates.clock import TIME, time_after, time_of
from blogcrawl.extract.dates.vocabulary import month_name, settings

_NAME_REACH = 45  # characters that a month's name and its fillers may take
_NAME_CHARACTER = r"[^\d()\[\]:;!?]"
_PLACEHOLDERS = {
    "year": r"(?P<year>\d{4})",
    "yy": r"(?P<yy>\d\d)",
    "month": rf"(?P<month>{_NAME_CHARACTER}{{2,{_NAME_REACH}}})",
    "time": TIME,
} | {name: rf"(?P<{name}>\d\d?)" for name in ("day", "mm", "a", "b")}
_PLACEHOLDER = re.compile(r"\{([a-z]+)\}")
_NOT_WITHIN_A_NUMBER = r"(?<!\d)(?<!\d[.:])(?:{})(?!\d|:\d\d(?!:))"
_SHORT_YEAR_ENDS = r"(?![./-]?\d)"
_NAME_BEFORE = re.compile(rf"{_NAME_CHARACTER}{{0,{_NAME_REACH}}}")
_TWO_NUMBERS = re.compile(r"\d\D{1,50}\d")
_SPACE = re.compile(r"[^\S ]|[\u200e\u200f]")


class DatePattern(NamedTuple):
    expression: re.Pattern[str]
    # A name at either end is looked up beside the match, which keeps the search on digits.
    name_before: bool
    name_after: bool


class Sighting(NamedTuple):
    """The parts of a date as they are written."""

    start: int
    end: int
    year: int | None  # below 100 where the century is left out
    month: int | str  # a number, or a key of the table of names
    day: int
    time: time | None
    either_order: bool  # `day` and `month` are the first and the second number
    dotted: bool
    name_first: bool


@cache
def compile_pattern(source: str) -> DatePattern:
    used = set(_PLACEHOLDER.findall(source))
    if unknown := used - _PLACEHOLDERS.keys():
        raise BlogcrawlError(f"the date pattern {source!r} has no placeholder {{{min(unknown)}}}")
    if not ({"a", "b"} <= used or ("day" in used and used & {"month", "mm"})):
        raise BlogcrawlError(f"the date pattern {source!r} needs {{day}} and {{month}} or {{mm}}")
    inner = source.removeprefix("{month}").removesuffix("{month}")
    inner = _PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[1]], inner)
    inner += _SHORT_YEAR_ENDS if source.endswith("{yy}") else ""
    try:
        expression = re.compile(_NOT_WITHIN_A_NUMBER.format(inner), re.I)
    except re.error as error:
        raise BlogcrawlError(f"the date pattern {source!r} is not valid: {error.msg}") from error
    return DatePattern(expression, source.startswith("{month}"), source.endswith("{month}"))


def read_patterns(toml_text: str) -> tuple[DatePattern, ...]:
    """The patterns in a user's dates.toml."""
    try:
        data = tomllib.loads(toml_text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise BlogcrawlError(f"dates.toml is not valid TOML: {error}") from error
    sources = data.pop("patterns", [])
    if data or not isinstance(sources, list) or not all(isinstance(s, str) for s in sources):
        raise BlogcrawlError("dates.toml must hold one list of strings, named `patterns`")
    for source in sources:
        if "{year}" not in source and "{yy}" not in source:
            raise BlogcrawlError(f"the date pattern {source!r} needs {{year}} or {{yy}}")
    return tuple(map(compile_pattern, sources))


def sightings(text: str, own: tuple[DatePattern, ...] = ()) -> list[Sighting]:
    """All that could be a date, by position and then by the patterns' order. They may overlap."""
    return _matches(text, "patterns", own) if own or _TWO_NUMBERS.search(text) else []


@lru_cache(maxsize=256)
def yearless_sightings(text: str) -> list[Sighting]:
    return _matches(text, "yearless")


@cache
def _built_in(kind: str) -> list[tuple[re.Pattern[str], list[str]]]:
    return [(re.compile(clue), sources) for clue, sources in settings()[kind]]


def _matches(text: str, kind: str, own: tuple[DatePattern, ...] = ()) -> list[Sighting]:
    text = text if text.isprintable() else _SPACE.sub(" ", text)
    patterns = list(own)
    for clue, sources in _built_in(kind):
        if clue.search(text):
            patterns += map(compile_pattern, sources)
    found = [sighting for pattern in patterns for sighting in _search(pattern, text)]
    return sorted(found, key=lambda sighting: sighting.start)


def _search(pattern: DatePattern, text: str) -> Iterator[Sighting]:
    position = 0
    while found := pattern.expression.search(text, position):
        if sighting := _sighting(pattern, found):
            yield sighting
        position = found.start() + 1


def _sighting(pattern: DatePattern, found: re.Match[str]) -> Sighting | None:
    parts = found.groupdict()
    if not (placed := _month(pattern, found)) or not (day := parts.get("day") or parts.get("a")):
        return None
    month, start, end = placed
    clock, end = (time_of(found), end) if parts.get("hour") else time_after(found.string, end)
    year = parts.get("year") or parts.get("yy")
    return Sighting(
        start,
        end,
        int(year) if year else None,
        month,
        int(day),
        clock,
        either_order="a" in parts,
        dotted="dotted" in parts,
        name_first=pattern.name_before,
    )


def _month(pattern: DatePattern, found: re.Match[str]) -> tuple[int | str, int, int] | None:
    """The month, and the span of the date with the month's name."""
    text, (start, end), parts = found.string, found.span(), found.groupdict()
    if number := parts.get("mm") or parts.get("b"):
        return int(number), start, end
    if pattern.name_before:
        before = _name_run(text[max(0, start - _NAME_REACH) : start][::-1])[::-1]
        name = month_name(before, open_start=True, open_end=False)
        return (name.key, start - len(before) + name.start, end) if name else None
    if pattern.name_after:
        name = month_name(_name_run(text[end : end + _NAME_REACH]), open_start=False, open_end=True)
        return (name.key, start, end + name.end) if name else None
    name = month_name(parts.get("month") or "", open_start=False, open_end=False)
    return (name.key, start, end) if name else None


def _name_run(text: str) -> str:
    found = _NAME_BEFORE.match(text)
    return found[0] if found else ""
