"""Seeds in JSON, in JSON lines, or in a list that was copied from a program."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import suppress

import orjson

from blogcrawl.seeds.address import Entry, parse_address
from blogcrawl.seeds.markup import ADDRESS_NAMES

_COMMENT = re.compile(r"\s*(?:#|//|```).*")
_START = re.compile(rf"""(?:{_COMMENT.pattern})*+\s*(?:[\[{{]\s*)+["']""")
# Read by line and not parsed whole, so that a skipped value has a line number. A field whose
# value is no string, such as null, has an empty text.
_VALUE = re.compile(
    r"""(?:["'](?P<name>[^"'\\]*+)["']\s*:\s*)?"""
    r"""(?:(?P<quote>["'])(?P<text>(?:\\.|(?!(?P=quote)).)*+)(?P=quote)?|(?(name)|(?!)))"""
)


def is_quoted_list(text: str) -> bool:
    return _START.match(text) is not None


def read_quoted_list(text: str) -> list[Entry]:
    """The values of the field that holds the addresses, or else those that are in no field."""
    values = list(_values(text))
    for wanted in (*ADDRESS_NAMES, ""):
        entries = [
            Entry(line, value, parse_address(value))
            for line, name, value in values
            if name == wanted
        ]
        if any(entry.url for entry in entries):
            return entries
    return []


def _values(text: str) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        for found in _VALUE.finditer("" if _COMMENT.match(line) else line):
            value = found["text"] or ""
            with suppress(orjson.JSONDecodeError):
                value = orjson.loads(f'"{value}"')
            yield number, (found["name"] or "").lower(), value
