"""The dates that the lines of a scope show."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.draft import Element, FieldCandidate
from blogcrawl.extract.fields.scope import REACH, is_quoted
from blogcrawl.extract.fields.scoring import score
from blogcrawl.extract.fields.weights import WEIGHTS
from blogcrawl.extract.page.dates import dates_on
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line
from blogcrawl.extract.page.text import letters, names_of, squash, text_of
from blogcrawl.extract.page.url_kind import day_in
from blogcrawl.extract.page.vocabulary import pattern

LONGEST_DATELINE = 120
BY_THE_TITLE = 3.5
_TEASER = 40  # characters of a link, which is then another post's title
_EARLIEST = "1991"  # earlier years are the placeholders of broken templates
_UPDATE_LABEL = pattern("dates.update_labels", r"{}\D{0,20}$", lowered=True)
_PUBLISH_LABEL = pattern("dates.publish_labels", r"{}\D{0,20}$", lowered=True)
_GOES_ON = re.compile(r",? [a-z]")  # the sentence, after a date
_SET_OFF = re.compile(r"[.)]? ?[|/–—-] ?[^\W\d]")
_PLACE = 25  # characters before a date
_DIGIT = re.compile(r"\d")
_RUN_TOGETHER = re.compile(r"(?:19|20)\d\d[0-9A-Za-z]|[a-z]\d|[a-z][A-Z]")
_YEAR = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d\d")

Shown = tuple[FieldCandidate, bool]  # and whether it is the day of a change


def read_date(document: Document, value: object) -> str | None:
    iso = document.dates.parse(value[:100], document.fetched) if isinstance(value, str) else None
    return iso if iso and iso >= _EARLIEST else None


def find_dates(
    document: Document,
    lines: list[Line],
    url: str,
    declared: str | None = None,
    to_the_end: bool = False,
) -> tuple[list[FieldCandidate], list[FieldCandidate]]:
    """The days of publication, and those of changes. It stops at a near one, to save time."""
    published: list[FieldCandidate] = []
    updated: list[FieldCandidate] = []
    limit: float = REACH
    for line in lines:
        if line.distance > limit:
            break
        if (
            declared
            and not to_the_end
            and line.distance > BY_THE_TITLE
            and not _may_show(line, declared)
        ):
            continue
        for found, is_update in _on_line(document, line, declared):
            cost = WEIGHTS["published"]["page"] - score("published", found)
            if cost <= REACH or found.signs.get("relative"):
                (updated if is_update else published).append(found)
                if to_the_end:
                    continue
                if not is_update and not declared:
                    limit = min(limit, cost + 1)
                elif declared and found.value[:10] == declared[:10]:
                    limit = min(limit, line.distance)
    if not declared and all(found.signs.get("words_beside") for found in published):
        published += islice(_without_a_year(document, lines, url), 1)
    return published, updated


def _may_show(line: Line, iso: str) -> bool:
    return iso[2:4] in line.text or line.block.find(".//time") is not None


def _on_line(document: Document, line: Line, declared: str | None) -> list[Shown]:
    found = [*_in_attributes(document, line), *_in_text(document, line, declared)]
    # Themes print the day of the last change beside the first, and hide one with a style sheet.
    days = {s.value[:10] for s, is_update in found if not is_update and not s.signs.get("relative")}
    if len(days) < 2 or len(line.text) > LONGEST_DATELINE:
        return found
    return [(seen, is_update or seen.value[:10] > min(days)) for seen, is_update in found]


def _shown(iso: str, element: Element, line: Line, **signs: float) -> FieldCandidate:
    return FieldCandidate(iso, "page", element, {"distance": line.distance, **signs})


def _in_attributes(document: Document, line: Line) -> Iterator[Shown]:
    for element in islice(line.block.iter("time", "abbr", "relative-time"), 3):
        label = squash(element.text or "")
        if label in line.text and (iso := machine_date(document, element, label)):
            before = line.text.partition(label)[0] if label else line.text
            yield _shown(iso, element, line, machine_readable=1), _is_update(element, before)


def machine_date(document: Document, element: Element, label: str) -> str | None:
    """The date in an attribute, unless it is in UTC and its label shows the blog's own day."""
    values = filter(None, map(element.get, ("datetime", "content", "title")))
    if iso := next(filter(None, (read_date(document, value) for value in values)), None):
        document.dates.observe(label, iso)
        if iso.endswith("+00:00") and iso[:4] in label and not document.dates.is_undecided(label):
            local = read_date(document, label) or iso
            return iso if local[:10] == iso[:10] else local
    return iso


def _in_text(document: Document, line: Line, declared: str | None) -> Iterator[Shown]:
    text = line.text
    if line.in_body and len(text) > LONGEST_DATELINE:
        yield from _opening(document, line)
        return
    if not _DIGIT.search(text):
        return
    if _RUN_TOGETHER.search(text):
        text = line.spaced()
    if declared and document.dates.is_undecided(text):
        document.dates.observe(text, declared)
    else:
        document.dates.observe(text)
    for start, end, iso in document.dates.find(text, document.fetched):
        if iso < _EARLIEST:
            continue
        element, beside = line.showing(text[start:end]), len(text) - (end - start)
        found = _shown(iso, element, line, relative=not _YEAR.search(text, start, end))
        if _PUBLISH_LABEL.search(text[max(start - 40, 0) : start].lower()):
            found.signs["labelled"] = 1
        elif line.in_body:
            found.signs |= {"words_beside": beside / 5, "in_the_body": 1}
        else:
            found.signs["words_beside"] = beside / 40 + 3 * (beside > 100 and element is line.block)
        if line.block.tag == "li" and line.distance > BY_THE_TITLE:
            links = (link for link in line.inline() if link.tag == "a" and link is not element)
            found.signs["in_a_teaser"] = any(len(text_of(link)) > _TEASER for link in links)
        yield found, _is_update(element, text[:start])


def _opening(document: Document, line: Line) -> Iterator[Shown]:
    """A first paragraph may open with the day, or a place and the day, set off from the rest."""
    opening = line.text[:60]
    if line.distance < REACH / 2 and _YEAR.search(opening):
        for start, end, iso in document.dates.find(opening, document.fetched)[:1]:
            is_first = start <= 1 and not _GOES_ON.match(opening, end)
            if is_first or (start < _PLACE and _SET_OFF.match(opening, end)):
                element, far = line.showing(opening[start:end]), line.distance + REACH / 2
                yield _shown(iso, element, line, distance=far, in_the_body=1), False


def _without_a_year(document: Document, lines: list[Line], url: str) -> Iterator[FieldCandidate]:
    """A day such as "October 20", on a post whose URL names that month and its year."""
    if not (month := (day_in(urls.page_key(url)) or "")[:7]):
        return
    for line in lines:
        if not line.in_body and len(line.text) <= LONGEST_DATELINE and _DIGIT.search(line.text):
            if iso := document.dates.find_day_of(month, line.spaced()):
                yield _shown(iso, line.block, line, words_beside=1)


def month_alone(document: Document, text: str) -> str | None:
    """The month of a line such as "March 2024" or "Posted in March 2024"."""
    parts = text.split()
    label, month = " ".join(parts[:-2]).lower(), " ".join(parts[-2:])
    if len(text) < LONGEST_DATELINE and (not label or _PUBLISH_LABEL.search(label)):
        for first_day in (f"1 {month}", f"{month}1日"):
            for start, end, iso in document.dates.find(first_day, document.fetched):
                if (start, end) == (0, len(first_day)) and iso.endswith("-01"):
                    return iso[:7]
    return None


def dates_anywhere(document: Document, headline: Element | None) -> Iterator[FieldCandidate]:
    """Dates that are labelled, open a line by the title, or are a line and the page's only date."""
    blocks, today = document.index.blocks, document.fetched.date().isoformat()
    title = -REACH if headline is None else blocks.rank(blocks.number_of(headline))
    dates = [found for found in dates_on(document) if _YEAR.search(found.text)]
    is_only = len({found.iso[:10] for found in dates}) == 1
    for found in dates:
        number = blocks.number_of(found.element)
        line = blocks.lines.get(number, "")
        before, shown, after = line.partition(found.text)
        if not shown or found.iso < _EARLIEST or is_quoted(blocks.elements[number]):
            continue
        away, label = abs(blocks.rank(number) - title), before[-40:].lower()
        if _PUBLISH_LABEL.search(label) or _UPDATE_LABEL.search(label):
            is_dateline = away <= 2 or len(line) < LONGEST_DATELINE
        elif away <= 2:
            is_apart = not before or (away == 0 and shown == found.line)
            is_dateline = is_apart and not _GOES_ON.match(after)
        else:
            is_dateline = is_only and not letters(before + after) and found.iso < today
        if is_dateline:
            yield FieldCandidate(found.iso, "anywhere")
            return


def _is_update(element: Element, text_before: str) -> bool:
    names = f"{names_of(element)} {element.get('itemprop', '').lower()}"
    if "publish" not in names and ("modified" in names or "updated" in names):
        return "entry-date" not in names and "post-date" not in names
    return _UPDATE_LABEL.search(text_before[-40:].lower()) is not None
