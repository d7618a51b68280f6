"""The time of day and the offset that go with a date."""

from __future__ import annotations

import re
from datetime import time, timedelta, timezone

from blogcrawl.extract.dates.vocabulary import settings

_MORNING = r"a\.? ?m\b\.?|π\.?μ\b\.?|sáng|sa\b|утра|дп\b|上午|午前|오전"
_AFTERNOON = r"p\.? ?m\b\.?|μ\.?μ\b\.?|chiều|tối|ch\b|вечера|пп\b|下午|晚上|午後|오후"
_HALF = f"{_MORNING}|{_AFTERNOON}"
TIME = (
    rf"(?:(?P<early_half>{_HALF}) ?)?"
    r"(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d{1,9})?)?(?!\d)"
    rf"(?: ?(?P<half>{_HALF}))?"
    rf"(?: ?(?P<zone>{'|'.join(settings()['zones'])})(?![a-z]))?"
    r"(?: ?(?P<sign>[+−-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?![\d:]| ?[ap]\.?m))?"
)
# Between a date and its time stand punctuation and up to two small words: "at", "a las", "г. в".
_FOLLOWING = re.compile(
    rf"[\s,.@|·•/–—-]{{0,4}}?(?:[^\W\d]{{1,5}}[\s,.]{{0,3}}){{0,2}}?{TIME}", re.I
)
_IS_AFTERNOON = re.compile(_AFTERNOON, re.I)
_LARGEST_OFFSET = timedelta(hours=14)


def time_after(text: str, position: int) -> tuple[time | None, int]:
    """The time that follows the date that ends at `position`, and where the two end."""
    found = _FOLLOWING.match(text, position)
    clock = found and time_of(found)
    return (clock, found.end()) if found and clock else (None, position)


def time_of(found: re.Match[str]) -> time | None:
    """Reads a match of TIME."""
    hour = int(found["hour"])
    if (half := found["half"] or found["early_half"]) and hour <= 12:
        hour = hour % 12 + (12 if _IS_AFTERNOON.match(half) else 0)
    try:
        return time(hour, int(found["minute"]), int(found["second"] or 0), tzinfo=_zone_of(found))
    except ValueError:
        return None


def _zone_of(found: re.Match[str]) -> timezone | None:
    # Without seconds or a zone's name before it, "10:00-12:00" is a span of time.
    if found["sign"] and (found["sign"] == "+" or found["second"] or found["zone"] or _iso(found)):
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        if offset > _LARGEST_OFFSET:
            return None
        return timezone(offset if found["sign"] == "+" else -offset)
    hours = settings()["zones"].get((found["zone"] or "").lower())
    return None if hours is None else timezone(timedelta(hours=hours))


def _iso(found: re.Match[str]) -> bool:
    return found[0].startswith("T")
