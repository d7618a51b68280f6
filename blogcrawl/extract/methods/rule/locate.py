"""Finds the element of a page that holds the text which a feed or a listing showed."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.roles import roles_of
from blogcrawl.extract.page.text import contains, is_in_link, letters, lineage, raw_text

_MOST_LETTERS = 30_000  # from each end of the shown text
_MOST_ELEMENTS = 5000
_MOST_PARAGRAPHS = 200  # from an end of a body
_SHORTEST_PIECE = 12
_SHORTEST_PROSE = 30
_PROBE = 40
_DWARFING = 4  # times as long
_NEARLY_ALL = 0.9
_CONTAINERS = frozenset(("div", "section", "article", "main", "td", "body", "center"))


def confirmed_body(document: Document, found: Draft | None, shown: Draft) -> Draft | None:
    """`found` where it holds the shown text, else the element that does."""
    text = _letters_of(shown)
    if len(text) > 2 * _MOST_LETTERS:
        text = text[:_MOST_LETTERS] + text[-_MOST_LETTERS:]
    weights = _weights(document, text)
    total = min(weights[document.root], len(text))
    if total < max(_PROBE, len(text) / 4):
        return found  # a summary in other words says nothing about the page
    is_whole = shown.method == "feed" and not shown.truncated
    if found is not None:
        held = sum(weights[part] for part in found.body if part not in found.excluded)
        if found.loose_text or held >= total * (_NEARLY_ALL if is_whole else 0.3):
            return _without_additions(found, text, weights) if is_whole else found
    innermost = _holder(document.root, weights, total * _NEARLY_ALL)
    holder = container_of(innermost)
    if found is not None and holder.tag in ("html", "body"):
        return found
    if found is not None and not is_whole and _is_standfirst(innermost, found):
        length = sum(len(raw_text(part)) for part in found.body)
        if contains(holder, found.body[0]) or length > _DWARFING * len(raw_text(holder)):
            return found
    located = replace(
        found or Draft(shown.method), method=shown.method, body=[holder], loose_text=False
    )
    document.trace.append(f"{shown.method}: the text of the post's entry shows where its body is")
    located.excluded = {element for element in located.excluded if not weights[element]}
    return _without_additions(located, text, weights) if is_whole else located


def has_more_prose(page: Draft, shown: Draft) -> bool:
    """Whether the page has a run of text that `shown` lacks, or cuts."""
    text = _letters_of(shown)
    pieces = (found for part in page.body for found in pieces_in(part))
    for owner, piece in deque(pieces, _MOST_PARAGRAPHS):
        if len(own := letters(piece)) >= _SHORTEST_PROSE and own not in text:
            if page.excluded.isdisjoint(lineage(owner)) and not is_in_link(owner):
                return True
    return False


def pieces_in(scope: Element) -> Iterator[tuple[Element, str]]:
    """The runs of text in `scope`, each with the element that it stands in."""
    for element in islice(scope.iter(), _MOST_ELEMENTS):
        if (text := element.text) and len(text.strip()) > 2 and element.tag != "title":
            yield element, text
        if (tail := element.tail) and len(tail.strip()) > 2 and element is not scope:
            yield next(element.iterancestors()), tail


def container_of(element: Element) -> Element:
    """The element or its nearest ancestor that can hold a whole body, as a paragraph cannot."""
    path = lineage(element)
    return next((e for e in path if e.tag in _CONTAINERS), path[-1])


def _letters_of(shown: Draft) -> str:
    return letters("".join(map(raw_text, shown.body)))


def _weights(document: Document, text: str) -> Counter[Element]:
    """For each element, how many of its letters stand in `text`."""
    weights: Counter[Element] = Counter()
    for owner, piece in pieces_in(document.root):
        if len(piece := letters(piece)) >= _SHORTEST_PIECE and piece[:_PROBE] in text:
            for element in lineage(owner):
                weights[element] += min(len(piece), len(text))
    return weights


def _holder(root: Element, weights: Counter[Element], least: float) -> Element:
    """The deepest element with that much weight. Of two, the later: a standfirst comes first."""
    holder = root
    while True:
        child = max(reversed(holder), key=weights.__getitem__, default=None)
        if child is None or weights[child] < least:
            return holder
        holder = child


def _is_standfirst(element: Element, post: Draft) -> bool:
    """Whether it is a summary under the title, which a listing shows in place of the opening."""
    around_the_body = {above for part in post.body for above in part.iterancestors()}
    apart = takewhile(lambda above: above not in around_the_body, lineage(element))
    return any(
        e.tag == "header" or "lead" in roles_of(e) or e.find("h1") is not None for e in apart
    )


def _without_additions(draft: Draft, text: str, weights: Counter[Element]) -> Draft:
    """What the page adds to a whole entry is the theme's, unless it is prose."""
    blocks = draft.body[0] if len(draft.body) == 1 else draft.body
    additions = {
        block
        for block in (*blocks[:_MOST_PARAGRAPHS], *blocks[-_MOST_PARAGRAPHS:])
        if not weights[block]
        and (block.attrib or block.find(".//a") is not None)  # a theme names or links its own
        and letters(raw_text(block))[:_PROBE] not in text
        and not any(map(is_prose, block.iter("p", "pre", "li", "td")))
        and not is_prose(block, least=4 * _SHORTEST_PROSE)
    }
    draft = replace(draft)
    draft.exclude(additions, "not in the feed's whole text")
    return draft


def is_prose(block: Element, least: int = _SHORTEST_PROSE) -> bool:
    length = len(letters(raw_text(block)))
    linked = sum(len(letters(raw_text(link))) for link in block.iter("a"))
    return length - linked >= max(least, length / 2)
