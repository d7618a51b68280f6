"""Selectors that could single out an element, the likeliest to hold on other pages first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from lxml import etree

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element

_NAMES = etree.XPath("//@class | //@id", smart_strings=False)
_SHEETS = etree.XPath("//link[@rel='stylesheet']/@href", smart_strings=False)
_PLAIN = re.compile(r"[A-Za-z_][\w-]*", re.A)
# Classes that describe one post rather than a place in the theme.
_OF_THE_POST = re.compile(r"(?:tag|category|format|status|type|author|has|byuser)-|(?:odd|even)$")
_MOST_STEPS = 4
_MOST_CLASSES = 2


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
        pages = [set(" ".join(_NAMES(document.root)).split()) for document in documents]
        self._stable = {
            name
            for name in set().union(*pages)
            if sum(name in page for page in pages) * 2 > len(pages)
            and _PLAIN.fullmatch(name)
            and not _OF_THE_POST.match(name)
        }

    def absolute(self, element: Element) -> Iterator[str]:
        path = [element, *element.iterancestors()]
        steps = [self.step(e) for e in path[:_MOST_STEPS]]
        named = next((count for count, step in enumerate(steps, 1) if "[" in step), len(steps))
        tails = ["/".join(reversed(steps[:count])) for count in range(named, len(steps) + 1)]
        yield from (f"//{tail}" for tail in tails)
        if (before := element.getprevious()) is not None:
            yield f"//{self.step(before)}/following-sibling::*[1][self::{steps[0]}]"
        yield f"//{tails[-1]}[{_position(element)}]"
        yield "/" + "/".join(f"{_tag(e)}[{_position(e)}]" for e in reversed(path))

    def within(self, scope: Element, element: Element) -> Iterator[str]:
        step = self.step(element)
        if "[" in step or element.tag in ("header", "footer", "nav", "aside", "h1", "time"):
            yield f".//{step}"
        if element.getparent() is scope:
            # Position is weak evidence, so it never drops more than a line.
            short = "[string-length(normalize-space()) < 250]"
            later = len([*element.itersiblings(str(element.tag))])
            yield f"./{step}[{_position(element)}]{short}"
            yield f"./{step}[last() - {later}]{short}"

    def step(self, element: Element) -> str:
        if (name := element.get("id")) in self._stable:
            return f"{_tag(element)}[@id='{name}']"
        classes = [name for name in element.get("class", "").split() if name in self._stable]
        return _tag(element) + "".join(
            f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"
            for name in classes[:_MOST_CLASSES]
        )


def _tag(element: Element) -> str:
    return str(element.tag) if _PLAIN.fullmatch(str(element.tag)) else "*"


def _position(element: Element) -> int:
    return 1 + len([*element.itersiblings(str(element.tag), preceding=True)])
