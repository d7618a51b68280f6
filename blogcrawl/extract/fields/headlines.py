"""The lines of a page that may be its title, judged without knowing where its body is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from blogcrawl.extract.dates.vocabulary import is_weekday
from blogcrawl.extract.draft import Element, FieldCandidate
from blogcrawl.extract.fields.declared import (
    declared_site_name,
    declared_titles,
    is_home,
)
from blogcrawl.extract.fields.scoring import score
from blogcrawl.extract.page.blocks import Blocks
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.roles import roles_of
from blogcrawl.extract.page.text import (
    BLOCKS,
    HEADINGS,
    TITLE_SEPARATOR,
    is_hidden,
    names_of,
    text_of,
    words,
)

LONGEST_HEADLINE = 300
_LONGEST_DATE = 80
_MOST_HEADINGS = 150
_MOST_INNER_BLOCKS = 8
_BOLD = ("b", "big", "font", "strong")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHORT_WEEKDAY = re.compile(r"[^\W\d]{2,3}\.?,\s*")
_TIME_AT_AN_END = re.compile(r"^\W{0,3}\d\d?:\d\d\W{1,4}|\W{1,4}\d\d?:\d\d\W{0,3}$")
_TITLE_NAME = re.compile(r"(?:entry|post|article|story|blog)[-_]*(?:title|head)|headline|p-name")
_SITE_NAME = re.compile(r"site[-_]?(?:title|name|description)|logo|brand")


def headline_candidates(document: Document) -> dict[Element, FieldCandidate]:
    """By their blocks, best first."""
    return document.once(_candidates)


def is_declared(document: Document, text: str) -> bool:
    """Whether it is word for word a declared title, or one without the site's name."""
    return " ".join(words(text)) in document.once(_declared_parts)


def shows_a_year(line: str) -> bool:
    return len(line) < _LONGEST_DATE and _YEAR.search(line) is not None


def is_only_a_date(document: Document, text: str) -> bool:
    for start, end, _ in document.dates.find(text, document.fetched) if shows_a_year(text) else ():
        rest = f"{text[:start]} {text[end:]}"
        is_short = len(letters := "".join(words(rest))) < 2 or _SHORT_WEEKDAY.fullmatch(rest)
        return bool(is_short) or is_weekday(rest) or is_weekday(letters)
    return False


def _candidates(document: Document) -> dict[Element, FieldCandidate]:
    blocks, declared = document.index.blocks, declared_titles(document)
    wordings = [set(words(title)) for title in declared]
    site = words(declared_site_name(document))
    headings = islice(document.root.iter(*HEADINGS[:4]), _MOST_HEADINGS)
    numbers = {n for h in headings if blocks.elements[n := blocks.number_of(h)] is h}
    everywhere = "\n".join(declared)
    echoes = (n for n, line in blocks.lines.items() if len(line) > 3 and line in everywhere)
    bold = set() if numbers else set(islice(_bold_over_date(blocks), _MOST_HEADINGS))
    named = {blocks.number_of(e): e for e in _named_titles(document)}
    found = {}
    for number in sorted({*numbers, *bold, *named, *islice(echoes, _MOST_HEADINGS)}):
        block = blocks.elements[number]
        shown = block if number in numbers else named.get(number, block)
        has_blocks = number in numbers and 1 < blocks.ends[number] - number < _MOST_INNER_BLOCKS
        text = text_of(shown) if has_blocks or shown is not block else blocks.lines.get(number, "")
        if ":" in text and len(text) <= LONGEST_HEADLINE and not is_declared(document, text):
            without_time = _TIME_AT_AN_END.sub("", text)
            text = without_time if is_declared(document, without_time) else text
        if len(text) > LONGEST_HEADLINE or not (wording := words(text)):
            continue
        signs = _wording_signs(document, text, wording, wordings)
        signs |= {"sites_name": wording == site, "bold_over_a_date": number in bold}
        if block.tag in HEADINGS[:3]:
            signs[str(block.tag)] = 1
        candidate = FieldCandidate(text, "page", shown, signs)
        if (so_far := score("title", candidate)) > 0 or number in named:
            signs |= _markup_signs(document, block, so_far)
            signs |= {"named_as_a_title": 1} if number in named else {}
            found[block] = candidate
    return dict(sorted(found.items(), key=lambda item: -score("title", item[1])))


def _named_titles(document: Document) -> Iterator[Element]:
    """Old themes set a title in a <div> or a <span>, where a date may follow its link."""
    for element in document.index.named_with(("title", "Title"))[:_MOST_HEADINGS]:
        if element.tag in ("div", "span", "p") and _TITLE_NAME.search(names_of(element)):
            if not any(inner.tag in BLOCKS for inner in islice(element.iterdescendants(), 9)):
                opens_with_link = len(element) and not (element.text or "").strip()
                yield element[0] if opens_with_link and element[0].tag == "a" else element


def _wording_signs(
    document: Document, text: str, wording: list[str], declared: list[set[str]]
) -> dict[str, float]:
    shown = set(wording)
    overlaps = (2 * len(shown & other) / (len(shown) + len(other)) for other in declared)
    agreement = max(overlaps, default=0) ** 2
    if is_part := " ".join(wording) in document.once(_declared_parts):
        agreement = max(agreement, 0.75 + agreement / 4)
    elif len(wording) < 3:
        agreement /= 4
    signs = {"agrees_with_metadata": agreement}
    if is_only_a_date(document, text):
        signs["declared_date" if is_part else "only_a_date"] = 1
    return signs


def _markup_signs(document: Document, block: Element, score_so_far: float) -> dict[str, float]:
    names = f"{names_of(block)} {block.get('itemprop', '')}"
    link = next(block.iter("a"), None)
    if link is None and (parent := block.getparent()) is not None and parent.tag == "a":
        link = parent
    href = link.get("href") if link is not None and score_so_far > 2 else None
    return {
        "named_as_a_title": bool(_TITLE_NAME.search(names)),
        "named_as_the_site": bool(_SITE_NAME.search(names)),
        "hidden": is_hidden(block),
        "in_a_sidebar": any("sidebar" in roles_of(e) for e in islice(block.iterancestors(), 1)),
        "list_item": block.tag == "li",
        "links_home": is_home(document, href),
    }


def _bold_over_date(blocks: Blocks) -> Iterator[int]:
    """A page with no headings sets its title in bold, on the line above the date."""
    for number, following in pairwise(blocks.order):
        block = blocks.elements[number]
        if len(block) == 1 and block[0].tag in _BOLD and number not in blocks.linked:
            if not (block.text or "").strip() and shows_a_year(blocks.lines[following]):
                yield number


def _declared_parts(document: Document) -> set[str]:
    return {" ".join(words(part)) for title in declared_titles(document) for part in _parts(title)}


def _parts(title: str) -> Iterator[str]:
    """The title, and what is left of it without a site's name at either end."""
    yield title
    for separator in islice(TITLE_SEPARATOR.finditer(title), 10):
        yield from (title[: separator.start()], title[separator.end() :])
    if ": " in title:
        yield title.partition(": ")[2]
