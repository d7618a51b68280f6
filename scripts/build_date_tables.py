"""Writes the date reader's tables from Babel's locale data (the Unicode CLDR) and dates.toml.

Loading every locale takes seconds, and loading the tables a millisecond. Run this after upgrading
Babel or changing the word lists in blogcrawl/extract/dates/dates.toml.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from babel import Locale, localedata
from babel.dates import format_date

from blogcrawl.extract.dates.vocabulary import FOLDER, SOLAR, key_of, settings

UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
SHORTEST_PREFIX = 3
FIELD_OR_LITERAL = re.compile(r"'([^']*)'|[A-Za-z]+")


def month_names(locale: Locale) -> Iterator[tuple[str, int]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            yield from ((name, number) for number, name in locale.months[context][width].items())
    # Some languages' formats join a prefix or an ending to the name.
    for width, form in (("wide", "long"), ("abbreviated", "medium")):
        for number, name in locale.months["format"][width].items():
            written = format_date(date(2020, number, 20), form, locale)
            if joined := re.search(rf"[^\s\d]*{re.escape(name)}[^\s\d]*", written):
                yield joined[0], number
    for number, names in enumerate(settings()["months"].get(locale.language, []), 1):
        yield from ((name, number) for name in names.split("|") if name)


def prefixes(names: dict[str, set[int]]) -> dict[str, set[int]]:
    """Every way to cut a name short that leaves no doubt about the month."""
    cut: dict[str, set[int]] = defaultdict(set)
    for name, numbers in names.items():
        for size in range(SHORTEST_PREFIX, len(name) if " " not in name else 0):
            cut[name[:size]] |= numbers
    return {prefix: numbers for prefix, numbers in cut.items() if len(numbers) == 1}


def months_table(locales: list[Locale]) -> dict[str, dict[int, str]]:
    """name -> month -> the languages in which it has that meaning."""
    by_language: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for locale in locales:
        for name, number in month_names(locale):
            key = key_of(name)
            # Names with a number in them, such as "tháng 3", are matched by patterns.
            if len(key) > 1 and not re.search(r"\d", key):
                by_language[locale.language][key].add(number)
    table: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for language, names in sorted(by_language.items()):
        cut = prefixes(names) if language in settings()["common_languages"] else {}
        for key, numbers in (cut | names).items():
            for number in numbers:
                table[key][number].append(language)
    for number, names in enumerate(settings()["solar"]["months"], 1):
        for name in names.split("|"):
            table[key_of(name)][number].append(SOLAR)
    return {key: {n: " ".join(users) for n, users in table[key].items()} for key in table}


def weekdays_table(locales: list[Locale]) -> dict[str, int]:
    common = (locale for locale in locales if locale.language in settings()["common_languages"])
    names = (name for locale in common for name in locale.days["format"]["wide"].values())
    return dict.fromkeys(map(key_of, names), 1)


def fillers_table(locales: list[Locale]) -> dict[str, int]:
    formats = {locale.date_formats[w].pattern for locale in locales for w in ("long", "medium")}
    literals = [FIELD_OR_LITERAL.sub(lambda m: f" {m[1] or ''} ", form) for form in formats]
    return dict.fromkeys(key_of(" ".join(literals + settings()["fillers"])).split(), 1)


def day_first_table(locales: list[Locale]) -> dict[str, bool]:
    """By language, and by region where that differs from its language."""
    orders: dict[str, bool] = {}
    for locale in locales:
        form = locale.date_formats["short"].pattern
        if not locale.script or not locale.territory:
            tag = "-".join(filter(None, (locale.language, locale.territory))).lower()
            orders.setdefault(tag, form.find("d") < form.find("M"))
        # Where the year leads, a date that ends in its year follows the neighbours' habit.
        if form.startswith("y") and locale.language not in ("zh", "ja", "ko", "en", "yue"):
            orders[tag] = True
    return {
        t: first for t, first in orders.items() if "-" not in t or first != orders[t.split("-")[0]]
    }


def relative_table(locales: list[Locale]) -> dict[str, str]:
    """phrase -> how long ago. A phrase that languages disagree on is left out."""
    meanings = defaultdict(set)
    for locale in locales:
        fields = locale._data["date_fields"]  # Babel formats these, but has no accessor for them
        for unit in UNITS:
            for width in (unit, f"{unit}-short"):
                for plural, phrase in fields.get(width, {}).get("past", {}).items():
                    if not phrase.startswith(("-", "−")) and (
                        "{0}" in phrase or plural in ("one", "two")
                    ):
                        amount = 2 if plural == "two" and "{0}" not in phrase else 1
                        meanings[key_of(phrase.replace("{0}", " # "))].add(f"{amount} {unit}s")
    table = {phrase: found.pop() for phrase, found in meanings.items() if len(found) == 1}
    for meaning, phrases in settings()["relative"].items():
        table |= {key_of(phrase.replace("#", " # ")): meaning for phrase in phrases}
    return table


def write(name: str, table: dict[str, Any]) -> None:
    text = json.dumps(table, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    Path(str(FOLDER), f"{name}.json").write_text(text + "\n", encoding="utf-8")


def main() -> None:
    locales = [Locale.parse(name) for name in sorted(localedata.locale_identifiers())]
    calendar = {
        "months": months_table(locales),
        "fillers": fillers_table(locales),
        "weekdays": weekdays_table(locales),
        "day_first": day_first_table(locales),
    }
    write("calendar", calendar)
    write("relative", relative_table(locales))


if __name__ == "__main__":
    main()
