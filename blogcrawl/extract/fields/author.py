"""Who wrote a post: the byline where there is one, and else what the metadata says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.declared import declared_site_name, described, names_in
from blogcrawl.extract.fields.names import BY, author_names, looks_like_name
from blogcrawl.extract.fields.surroundings import Line, showing
from blogcrawl.extract.text import BLOCKS, letters, squash, text_of
from blogcrawl.extract.vocabulary import entries, name_test, pattern

_AUTHOR_META = entries("fields.author_meta")
_is_author_name = name_test("fields.author_names")
_AUTHOR_ADDRESS = pattern("fields.author_addresses", lowered=True)
_TAG_ADDRESS = pattern("fields.tag_addresses", lowered=True)
_CREDIT = pattern("names.credits", r"{}\W*(?:\w+\W+)?$", lowered=True)
_SEPARATOR = re.compile(r"\s[-–—/]\s|[|•·●]")
_LONGEST_BYLINE = 200
_LONGEST_IN_BODY = 80
_MOST_INLINE = 30
_TRUSTED = 4  # a byline that costs no more than this outweighs the metadata
_UNMARKED = 8
_DOUBTFUL = 13


class Byline(NamedTuple):
    cost: float
    names: list[str]
    element: Element


def find_authors(
    document: Document, lines: list[Line], dateline: Element | None
) -> tuple[list[str], Element | None]:
    """The names, and the element that shows them."""
    lines = [
        line
        for line in lines
        if len(line.text) <= (_LONGEST_IN_BODY if line.in_body else _LONGEST_BYLINE)
    ]
    declared = declared_authors(document)
    is_person = bool(declared) and not _is_the_site(declared[0], document)
    shown = next((line for line in lines if declared and declared[0] in line.text), None)
    if shown and is_person:
        return declared, showing(shown.block, declared[0])
    limit = _TRUSTED if is_person else _DOUBTFUL
    best = min(_bylines(lines, dateline, limit), key=lambda byline: byline.cost, default=None)
    if best and best.cost <= limit and (not declared or looks_like_name(best.names[0])):
        return best.names, best.element
    return declared, showing(shown.block, declared[0]) if shown else None


def declared_authors(document: Document) -> list[str]:
    """The first names in the metadata that are not just the site's."""
    claims = [names_in(document, value) for value in islice(described(document, "author"), 3)]
    claims += [document.meta_lists[name][:20] for name in _AUTHOR_META if name in document.meta]
    if document.meta.get("twitter:label1") == "Written by":
        claims.append(document.meta_lists.get("twitter:data1", []))
    cited = document.meta_lists.get("citation_author", [])[:20]  # "Lovelace, Ada"
    claims.append([" ".join(reversed(name.split(", "))) for name in cited])
    site: list[str] = []
    for claim in claims:
        names = list(dict.fromkeys(name for text in claim for name in author_names(text)))
        if names and not _is_the_site(names[0], document):
            return names
        site = site or names
    return site


def _is_the_site(name: str, document: Document) -> bool:
    site = letters(declared_site_name(document) or "")
    return letters(name) == site or (not looks_like_name(name) and letters(name) in letters(document.url))


def _bylines(lines: list[Line], dateline: Element | None, limit: float) -> Iterator[Byline]:
    """It stops where no later line can cost less than one already found."""
    dated = [] if dateline is None else [dateline, *dateline.iterancestors()]
    date_rank = next((line.rank for block in dated[:6] for line in lines if line.block is block), -9)
    by_rank = {line.rank: line for line in lines}
    from_date = {line: abs(line.rank - date_rank) for line in lines}
    distances = {line: min(line.distance, 2 + 9 * max(from_date[line] - 1, 0)) for line in lines}
    for line in sorted(lines, key=distances.__getitem__):
        if distances[line] - 2 > limit:
            return
        inline = _inline_elements(line.block)
        found = [*_marked(line, inline), *_worded(line, inline, from_date[line] <= 1)]
        if (label := by_rank.get(line.rank - 1)) and BY.fullmatch(f"{label.text} "):
            found.append(Byline(0, author_names(line.text), line.block))
        if not found and not line.in_body and (from_date[line] <= 2 or line.distance <= 1):
            found += _unmarked(line, inline, _UNMARKED + min(from_date[line], 3))
        for cost, names, element in found:
            if names:
                limit = min(limit, distances[line] + cost)
                yield Byline(distances[line] + cost, names, element)


def _inline_elements(block: Element) -> list[Element]:
    found: list[Element] = []
    for child in islice(block, _MOST_INLINE):
        if child.tag not in BLOCKS and len(found) < _MOST_INLINE:
            found += islice(child.iter(), _MOST_INLINE)
    return found


def _marked(line: Line, inline: list[Element]) -> Iterator[Byline]:
    """Names in an element whose class, `rel` or address says that it is an author's."""
    marked = {e: text for e in inline if _is_marked(e) and (text := text_of(e)) and text in line.text}
    if links := [element for element in marked if element.tag == "a"]:
        names = [name for link in links for name in author_names(marked[link])]
        yield Byline(-2, list(dict.fromkeys(names)), links[0] if len(links) == 1 else line.block)
    for element, text in marked.items():
        yield Byline(-1, author_names(text), element)
    if not marked and len(line.text) < _LONGEST_IN_BODY:
        for height, block in enumerate([line.block, *islice(line.block.iterancestors(), 2)]):
            if _is_marked(block) and (names := author_names(line.text)):
                if height == 0 or looks_like_name(names[0]):
                    yield Byline(height + 0.5, names, showing(line.block, names[0]))


def _is_marked(element: Element) -> bool:
    for name, value in element.items():
        if name in ("class", "id", "rel", "itemprop") and _is_author_name(value):
            return True
        if name == "href" and _AUTHOR_ADDRESS.search(value):
            return True
    return False


def _worded(line: Line, inline: list[Element], near_date: bool) -> Iterator[Byline]:
    """Names after "by" or its like in another language."""
    text = line.spaced()
    by = BY.search(text)
    if by is None or _CREDIT.search(before := text[: by.start()].lower()):
        return
    rest = text[by.end() :]
    linked = [text_of(e) for e in inline if e.tag == "a" and not _is_tag_link(e)]
    names = author_names(rest)
    is_linked = bool(names) and any(name and names[0].startswith(name) for name in linked)
    if is_linked:
        names = [name for shown in linked if shown in rest for name in author_names(shown)][: len(names)]
    names = names[:1] + [name for name in names[1:] if not name.islower()]
    if not names or (names[0][0].islower() and not (is_linked or near_date)):
        return
    opens = not any(map(str.isalnum, before))
    is_plain = opens or by[0].count(" ") > 1 or (is_linked and not line.in_body)
    is_name = is_linked or looks_like_name(names[0]) or len(rest.split()) == 1
    if (near_date and not line.in_body) or (is_plain and is_name):
        yield Byline(2 * line.in_body + (not opens), names, showing(line.block, names[0]))


def _is_tag_link(element: Element) -> bool:
    return _TAG_ADDRESS.search(element.get("href", "")) is not None


def _unmarked(line: Line, inline: list[Element], cost: float) -> Iterator[Byline]:
    """What only has the shape of a name. A link could as well be a category or another post."""
    if line.block.tag in ("h1", "h2") or next(line.block.iterancestors("a"), None) is not None:
        return
    linked = {text_of(element) for element in inline if element.tag == "a"}
    for piece in islice(line.block.itertext(), _MOST_INLINE):
        for name in map(squash, _SEPARATOR.split(piece[: 2 * _LONGEST_BYLINE])):
            if name in line.text and looks_like_name(name) and not any(name in t for t in linked):
                yield Byline(cost, author_names(name), showing(line.block, name))
