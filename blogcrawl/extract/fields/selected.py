"""What the matches of a rule's or an engine's selector say, as the value of a field."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.datelines import machine_date, read_date
from blogcrawl.extract.fields.names import author_names
from blogcrawl.extract.fields.tags import cleaned, leads_to_post
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import length_up_to, letters, squash, text_of

Match: TypeAlias = "Element | str"

_LONGEST = 400


def field_value(field: str, matches: Sequence[Match], document: Document) -> Any:
    """Every match gives a tag or names. The first gives a title or a date."""
    if not matches:
        return None
    if field == "tags":
        return cleaned(text_in(m) for m in matches if isinstance(m, str) or not leads_to_post(m))
    if field == "authors":
        return list(dict.fromkeys(name for m in matches for name in author_names(text_in(m))))
    return _title(matches[0]) if field == "title" else _date(matches[0], document)


def text_in(match: Match) -> str:
    """Empty where it is too long for any field."""
    if isinstance(match, str):
        return squash(match)
    if match.tag == "meta":
        return squash(match.get("content", ""))
    return text_of(match) if length_up_to(match, _LONGEST) <= _LONGEST else ""


def _title(match: Match) -> str | None:
    """Without the link to itself that a theme shows as a mark, such as "¶" or "#"."""
    title = text_in(match)
    for link in () if isinstance(match, str) else match.iterfind("a"):
        if (mark := text_of(link)) and mark != title and not letters(mark):
            title = title.removeprefix(mark).removesuffix(mark).strip()
    return title or None


def _date(match: Match, document: Document) -> str | None:
    shown = text_in(match)
    if not isinstance(match, str):
        if exact := machine_date(document, next(match.iter("time"), match), shown):
            return exact
    document.dates.observe(shown)
    return read_date(document, shown)
