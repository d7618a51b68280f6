"""The words of dates in every language, from tables that scripts/build_date_tables.py writes."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import orjson

FOLDER = files(__package__)
SOLAR = "solar"  # stands for a language, among the users of a Solar Hijri month's name
_ACCENTS = re.compile("[\u0300-\u036f\u200c-\u200f]")
WORD = re.compile(r"""\d+|[^\s\d.,،;:/|·•()\[\]"'’‘«»<>–—_-]+""")
_LONGEST_NAME = 8  # words
_SAFE_LENGTH = 5  # a shorter Latin name from a rare language is as likely an ordinary word


class MonthName(NamedTuple):
    key: str
    start: int
    end: int


@cache
def settings() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "dates.toml").read_text(encoding="utf-8"))


@cache
def table(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = orjson.loads((FOLDER / f"{name}.json").read_bytes())
    return loaded


def fold(word: str) -> str:
    """Without case or accents, which capitals and hurried writers drop."""
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).casefold()


def key_of(phrase: str) -> str:
    return " ".join(WORD.findall(fold(phrase)))


@lru_cache(maxsize=1024)
def month_name(text: str, *, open_start: bool, open_end: bool) -> MonthName | None:
    """The month's name in `text`. Beside it stand fillers, or anything on a side that is open."""
    months, fillers = table("calendar")["months"], table("calendar")["fillers"]
    found = list(WORD.finditer(text))
    words = [fold(word[0]) for word in found]
    for size in range(min(_LONGEST_NAME, len(words)), 0, -1):
        for first in range(len(words) - size + 1):
            key = " ".join(words[first : first + size])
            before = [] if open_start else words[:first]
            after = [] if open_end else words[first + size :]
            if key in months and all(word in fillers for word in before + after):
                return MonthName(key, found[first].start(), found[first + size - 1].end())
    return None


@lru_cache(maxsize=512)
def month_number(key: str, language: str | None) -> int | None:
    """Asks the blog's language, then English, then the common languages, then all the others."""
    meanings = {int(n): set(users.split()) for n, users in table("calendar")["months"][key].items()}
    for asked in ([_base(language)], ["en"], settings()["common_languages"]):
        if numbers := [n for n, users in meanings.items() if not users.isdisjoint(asked)]:
            break
    else:
        numbers = list(meanings) if len(key) >= _SAFE_LENGTH or not key.isascii() else []
    return numbers[0] if len(numbers) == 1 else None


def is_solar_month(key: str) -> bool:
    return SOLAR in table("calendar")["months"][key].values()


def is_weekday(word: str) -> bool:
    return key_of(word) in table("calendar")["weekdays"]


def writes_day_first(language: str) -> bool | None:
    """The order of day and month in the numeric dates of a BCP 47 language, if Babel knows it."""
    orders: dict[str, bool] = table("calendar")["day_first"]
    return orders.get(language.lower().replace("_", "-"), orders.get(_base(language)))


def _base(language: str | None) -> str:
    return (language or "").lower().replace("_", "-").partition("-")[0]
