"""Selectors that could single out an element, the likeliest to hold on other pages first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import text_of

_SHEETS = etree.XPath("//link[@rel='stylesheet']/@href", smart_strings=False)
_PLAIN = re.compile(r"[A-Za-z_][\w-]*", re.A)
# Classes that describe one post rather than a place in the theme.
_OF_THE_POST = re.compile(r"(?:tag|category|format|status|type|has)-|(?:odd|even)$|.-\d+$")
_ANYWHERE = "/descendant::"  # libxml2 takes twice as long over "//"
_MOST_STEPS = 4
_MOST_CLASSES = 3
_EDGE = 3  # children at each end of a body that can be told by their position
_AUTHORS_OWN = ("p", "ul", "ol", "pre", "blockquote", "table", "figure", "h2", "h3", "h4")
_LABEL = re.compile(r"\w[\w ]{1,20}[:：]")
_ONE_LINE = "[string-length(normalize-space()) < 250]"


def template_of(document: Document) -> str:
    """A fingerprint that pages of one theme share, on any blog."""
    sheets = {href.partition("?")[0].rpartition("/")[2] for href in _SHEETS(document.root)}
    frame = {
        f"{element.tag!s}.{element.get('class', '').partition(' ')[0]}"
        for path in ("body/*", "body/*/*")
        for element in document.root.iterfind(path)
        if element.tag not in ("p", "a", "span", "br")
    }
    outline = re.sub(r"\d+", "", " ".join(sorted(sheets | frame)))
    return blake2b(outline.encode(), digest_size=8).hexdigest()


class SelectorMaker:
    """Uses only the classes and ids that most of the sample pages have."""

    def __init__(self, documents: Sequence[Document]) -> None:
        pages = [document.index.names for document in documents]
        self._stable = {
            name
            for name in frozenset().union(*pages)
            if sum(name in page for page in pages) * 2 > len(pages)
            and _PLAIN.fullmatch(name)
            and not _OF_THE_POST.match(name)
        }

    def absolute(self, element: Element) -> Iterator[str]:
        path = [element, *element.iterancestors()]
        for classes in (1, _MOST_CLASSES):
            steps = [self._step(e, classes) for e in path[:_MOST_STEPS]]
            named = next((count for count, step in enumerate(steps, 1) if "[" in step), len(steps))
            for count in range(named, len(steps) + 1):
                yield _ANYWHERE + "/".join(reversed(steps[:count]))
        if (before := element.getprevious()) is not None:
            yield f"{_ANYWHERE}{self._step(before)}/following-sibling::*[1][self::{steps[0]}]"
        yield f"//{'/'.join(reversed(steps))}[{_position(element)}]"
        yield "/" + "/".join(f"{_tag(e)}[{_position(e)}]" for e in reversed(path))

    def within(self, scope: Element, element: Element, is_byline: bool) -> Iterator[str]:
        """For what a body leaves out. Whatever these match is lost, so they err the other way."""
        step = self._step(element, _MOST_CLASSES)
        if "[" in step or element.tag in ("header", "footer", "nav", "aside", "time"):
            yield f".//{step}"
        if element.getparent() is not scope:
            return
        if label := _LABEL.match(text_of(element)):
            yield f"./{step}[starts-with(normalize-space(), '{label[0]}')]{_ONE_LINE}"
        if element.tag not in _AUTHORS_OWN or is_byline:
            index = scope.index(element)
            if index < _EDGE:
                yield f"./*[{index + 1}][self::{step}]{_ONE_LINE}"
            if (after := len(scope) - index - 1) < _EDGE:
                yield f"./*[last() - {after}][self::{step}]{_ONE_LINE}"

    def _step(self, element: Element, most_classes: int = 1) -> str:
        if (name := element.get("id")) in self._stable:
            return f"{_tag(element)}[@id='{name}']"
        classes = [name for name in element.get("class", "").split() if name in self._stable]
        return _tag(element) + "".join(
            f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"
            for name in classes[:most_classes]
        )


def _tag(element: Element) -> str:
    return str(element.tag) if _PLAIN.fullmatch(str(element.tag)) else "*"


def _position(element: Element) -> int:
    return 1 + len([*element.itersiblings(str(element.tag), preceding=True)])
