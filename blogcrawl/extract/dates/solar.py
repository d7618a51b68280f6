"""The Solar Hijri calendar, by which most Persian blogs date their posts."""

from __future__ import annotations

from datetime import date

YEARS = range(1370, 1470)  # 1991 to 2090, in which leap years keep to a cycle of 33
_DAY_BEFORE_YEAR_ONE = 226_894  # as an ordinal of `date`


def gregorian(year: int, month: int, day: int) -> date | None:
    """None where there is no such day."""
    if year not in YEARS or not 1 <= month <= 12 or not 1 <= day <= (31 if month <= 6 else 30):
        return None
    ordinal = _days_before(year) + 30 * (month - 1) + min(month - 1, 6) + day
    return date.fromordinal(ordinal) if ordinal <= _days_before(year + 1) else None


def _days_before(year: int) -> int:
    return _DAY_BEFORE_YEAR_ONE + 365 * (year - 1) + (8 * year + 21) // 33
