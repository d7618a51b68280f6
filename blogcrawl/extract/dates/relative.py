"""Dates such as "3 days ago" and "вчера в 10:15", counted back from the time of the fetch."""

from __future__ import annotations

from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from blogcrawl.extract.dates.clock import time_after
from blogcrawl.extract.dates.vocabulary import WORD, fold, table

LONGEST_TEXT = 80  # in a longer text, "two years ago" belongs to a sentence
_LONGEST_PHRASE = 5  # words
_LONGEST_NUMBER = 3  # digits
# "9 years ago" names no day, so only this much of the date is given.
_ROUGH = {"months": len("2024-03"), "years": len("2024")}


class Ago(NamedTuple):
    start: int
    end: int
    amounts: tuple[tuple[str, int], ...]  # of each unit, the smallest last


def find_relative(text: str, now: datetime) -> tuple[int, int, str] | None:
    """The span and the ISO 8601 value of the first relative date in a short text."""
    if len(text) > LONGEST_TEXT or not (ago := _find_phrase(text)):
        return None
    from dateutil.relativedelta import relativedelta

    then = now - relativedelta(**dict(ago.amounts))  # type: ignore[arg-type]
    if (unit := ago.amounts[-1][0]) in _ROUGH:
        return ago.start, ago.end, then.isoformat()[: _ROUGH[unit]]
    if ago.amounts[0][0] in ("seconds", "minutes", "hours"):
        return ago.start, ago.end, then.isoformat(timespec="seconds")
    clock, end = time_after(text, ago.end)
    return ago.start, end, (datetime.combine(then, clock) if clock else then.date()).isoformat()


@lru_cache(maxsize=1024)
def _find_phrase(text: str) -> Ago | None:
    if _key_words().isdisjoint(WORD.findall(fold(text))):
        return None
    found = list(WORD.finditer(text))
    words = ["#" if _is_count(word[0]) else fold(word[0]) for word in found]
    phrases = table("relative")
    for first in range(len(words)):
        for last in range(min(len(words), first + _LONGEST_PHRASE), first, -1):
            if not (meaning := phrases.get(" ".join(words[first:last]))):
                continue
            counts = [int(word[0]) for word in found[first:last] if _is_count(word[0])]
            start, end = found[first].start(), found[last - 1].end()
            if counts or last - first > 2 or _stands_alone(text, start, end):
                amount, unit = meaning.split()
                own = (unit, counts[0] if counts else int(amount))
                # In "2 years, 3 months ago" the larger unit shares the last word.
                opening = words[max(0, first - 2) : first]
                larger = phrases.get(" ".join((*opening, *words[first + 2 : last])))
                if larger and first >= 2 and opening[0] == words[first] == "#":
                    count = found[first - 2]
                    return Ago(count.start(), end, ((larger.split()[1], int(count[0])), own))
                return Ago(start, end, (own,))
    return None


@cache
def _key_words() -> frozenset[str]:
    """The longest word of each phrase. Few texts have one."""
    return frozenset(max(phrase.replace("#", "").split(), key=len) for phrase in table("relative"))


def _is_count(word: str) -> bool:
    return word.isdecimal() and len(word) <= _LONGEST_NUMBER


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Words like "today" and "hier" are dates only by themselves or with a time."""
    return time_after(text, end)[0] is not None or not WORD.search(text[:start] + text[end:])
