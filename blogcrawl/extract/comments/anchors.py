"""Where on a page unnamed comments may be, and the dates there that may each belong to one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml import etree

from blogcrawl.extract.comments import signs
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.declared import TITLE_SEPARATOR, window_title
from blogcrawl.extract.generator import detect_engine
from blogcrawl.extract.generator.selectors import PageNames
from blogcrawl.extract.text import HEADINGS, raw_text, words

MAX_ANCHORS = 5000

_MOST_LABELS = 20
_LONGEST_HEADING = 160  # it may quote the post's title
_LABEL_OPENING = 32
_MOST_LABEL_WORDS = 5
_LONGEST_DATE_LINE = 120
_LEVELS_ABOVE_LABEL = 3
_COUNTED = re.compile(r"\d|[“«„\"「]")
_PROSE = re.compile(r"://|©|[^\W\d]{3}[.!?]$")
_PLAIN_LABELS = ("div", "p", "b", "strong", "td", "legend")
_NO_BYLINES = frozenset(("pre", "code", "option", "textarea", "head", "h1", "figcaption"))


def labels_on(document: Document) -> list[Element]:
    """Headings such as "3 comments", in document order. Call it through `document.once`."""
    # An engine's themes mark a heading as one. A hand-made page may just print it in bold.
    tags = HEADINGS[1:] if detect_engine(document) else HEADINGS[1:] + _PLAIN_LABELS
    labels = islice(filter(is_label, document.root.iter(*tags)), _MOST_LABELS)
    return [label for label in labels if not is_posts_title(label, document)]


def is_posts_title(heading: Element, document: Document) -> bool:
    """A post may well be called "Comments on the draft"."""
    text = words(raw_text(heading)[:_LONGEST_HEADING])
    return any(
        words(part) == text for part in TITLE_SEPARATOR.split(window_title(document)) if part
    )


def is_label(element: Element) -> bool:
    if element.tag not in HEADINGS:
        text = element.text
        return bool(text and len(text) < _LABEL_OPENING and signs.BARE_LABEL.fullmatch(text))
    if len(text := raw_text(element).strip()) > _LONGEST_HEADING:
        return False
    if not signs.LABEL.search(text, 0, _LABEL_OPENING) or signs.NOT_THIS_POST.search(text[:20]):
        return False
    return len(text.split()) <= _MOST_LABEL_WORDS or bool(_COUNTED.search(text))


def find_anchors(
    document: Document, areas: list[Element], body: Sequence[Element]
) -> list[Element]:
    """The elements that show something like a date, where the markup leaves room for comments."""
    anchors: dict[Element, None] = {}
    searched: set[Element] = set()
    for scope in _scopes(document, areas, body):
        if scope not in searched and searched.isdisjoint(scope.iterancestors()):
            searched.add(scope)
            anchors.update(dict.fromkeys(islice(_dated(scope), MAX_ANCHORS - len(anchors))))
    return list(anchors)


def _scopes(document: Document, areas: list[Element], body: Sequence[Element]) -> Iterator[Element]:
    if areas or signs.TELLING_NAME.search(document.once(PageNames).joined):
        # A theme that names its parts would have named or headed its comments.
        yield from areas
        headings = [area for area in areas if area.tag in HEADINGS]
        for label in headings[:_MOST_LABELS] if areas else document.once(labels_on):
            yield from _following(label, _LEVELS_ABOVE_LABEL)
    elif body and not document.once(labels_on):
        yield from _following(body[-1], None)
    else:
        yield document.root


def _following(element: Element, levels: int | None) -> Iterator[Element]:
    for holder in islice((element, *element.iterancestors()), levels):
        yield from holder.itersiblings()


def _dated(scope: Element) -> Iterator[Element]:
    ruled = {rule.getparent() for rule in scope.iter("hr")}
    walk = etree.iterwalk(scope, events=("start",))
    for _, element in walk:
        if element.tag in _NO_BYLINES:
            walk.skip_subtree()
        elif element.tag == "time" or _looks_dated(element.text):
            yield element
        if _looks_dated(element.tail) and element is not scope:
            parent = next(element.iterancestors())
            # Between rules, comments have no boxes, and the element before the date opens one.
            yield element if parent in ruled and element.tag != "br" else parent


def _looks_dated(text: str | None) -> bool:
    if not text or len(text := text.strip()) > _LONGEST_DATE_LINE:
        return False
    return bool(text and signs.DATE_HINT.search(text) and not _PROSE.search(text))
