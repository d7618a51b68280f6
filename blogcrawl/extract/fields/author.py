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
from blogcrawl.extract.text import BLOCKS, names_of, text_of, words
from blogcrawl.extract.vocabulary import entries, pattern

_AUTHOR_META = entries("fields.author_meta")
_AUTHOR_NAME = pattern("fields.author_names")
_AUTHOR_ADDRESS = pattern("fields.author_addresses")
_CREDIT = pattern("names.credits", r"{}\W*(?:\w+\W+)?$")
_LONGEST_BYLINE = 200
_MOST_INLINE = 30
_TRUSTED = 4  # a byline that costs no more than this outweighs the metadata
_DOUBTFUL = 13


class Byline(NamedTuple):
    cost: float
    names: list[str]
    element: Element


def find_authors(
    document: Document, lines: list[Line], dateline: Element | None
) -> tuple[list[str], Element | None]:
    """The names, and the element that shows them."""
    declared = declared_authors(document)
    if declared and (shown := _showing_name(declared[0], lines)) is not None:
        return declared, shown
    best = min(_bylines(lines, dateline), key=lambda byline: byline.cost, default=None)
    if best and best.cost <= (_TRUSTED if declared else _DOUBTFUL):
        return best.names, best.element
    return declared, None


def declared_authors(document: Document) -> list[str]:
    claims = [names_in(document, value) for value in islice(described(document, "author"), 3)]
    claims += [document.meta_lists.get(name, [])[:20] for name in _AUTHOR_META]
    if document.meta.get("twitter:label1") == "Written by":
        claims.append(document.meta_lists.get("twitter:data1", []))
    found = [
        list(dict.fromkeys(name for text in claim for name in author_names(text)))
        for claim in claims
    ]
    site = words(declared_site_name(document))
    return min(filter(None, found), key=lambda names: words(names[0]) == site, default=[])


def _showing_name(name: str, lines: list[Line]) -> Element | None:
    for line in lines:
        if name in line.text and len(line.text) < (60 if line.in_body else _LONGEST_BYLINE):
            return showing(line.block, name)
    return None


def _bylines(lines: list[Line], dateline: Element | None) -> Iterator[Byline]:
    dated = set() if dateline is None else {dateline, *islice(dateline.iterancestors(), 3)}
    label = None
    for line in lines:
        if len(line.text) > _LONGEST_BYLINE:
            continue
        near_date = line.block in dated or line.block.getparent() in dated
        distance = min(line.distance, 2) if near_date else line.distance
        for cost, names, element in (*_marked(line), *_worded(line, near_date)):
            if names:
                yield Byline(distance + cost, names, element)
        if line.in_body or len(line.text) > 50:
            continue
        if label is not None and line.block in (label.getnext(), *label.iterdescendants()):
            yield from _plain(line, distance + 1)
        elif near_date and looks_like_name(line.text) and line.block.find(".//a") is None:
            yield from _plain(line, distance + 8)
        label = line.block if BY.fullmatch(f"{line.text} ") else None


def _plain(line: Line, cost: float) -> Iterator[Byline]:
    if names := author_names(line.text):
        yield Byline(cost, names, showing(line.block, names[0]))


def _marked(line: Line) -> Iterator[Byline]:
    """Names in an element whose class, `rel` or address says that it is an author's."""
    inline = [e for e in islice(line.block.iterdescendants(), _MOST_INLINE) if e.tag not in BLOCKS]
    marked = [e for e in inline if _is_marked(e) and (text := text_of(e)) and text in line.text]
    links = [element for element in marked if element.tag == "a"]
    if links:
        names = [name for link in links for name in author_names(text_of(link))]
        yield Byline(-2, list(dict.fromkeys(names)), links[0] if len(links) == 1 else line.block)
    for element in marked:
        yield Byline(-1, author_names(text_of(element)), element)
    if not marked and len(line.text) < 80:
        for height, block in enumerate([line.block, *islice(line.block.iterancestors(), 2)]):
            if _is_marked(block):
                names = author_names(line.text)
                if names and (height == 0 or looks_like_name(names[0])):
                    yield Byline(height + 0.5, names, showing(line.block, names[0]))


def _is_marked(element: Element) -> bool:
    names = f"{names_of(element)} {element.get('rel', '')} {element.get('itemprop', '')}"
    href = element.get("href")
    return bool(_AUTHOR_NAME.search(names) or (href and _AUTHOR_ADDRESS.search(href)))


def _worded(line: Line, near_date: bool) -> Iterator[Byline]:
    """Names after "by" or its like in another language."""
    by = BY.search(line.text)
    if by is None or _CREDIT.search(before := line.text[: by.start()]):
        return
    rest = line.text[by.end() :]
    if not (names := author_names(rest)):
        return
    inline = islice(line.block.iterdescendants(), _MOST_INLINE)
    shown = [(text, e) for e in inline if (text := text_of(e)) and rest.startswith(text)]
    if shown and len(shown[-1][0]) < len(names[0]):
        names = author_names(shown[-1][0])
    if not names or not (shown or near_date or not names[0][0].islower()):
        return
    opens = not re.search(r"\w", before)
    if not (opens or near_date or by[0].count(" ") > 1 or (shown and not line.in_body)):
        return
    if not (shown or near_date or looks_like_name(names[0]) or len(rest.split()) == 1):
        return
    yield Byline(2 * line.in_body + (not opens), names, showing(line.block, names[0]))
