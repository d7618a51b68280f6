"""CSS selectors that cost nothing on a page that lacks the classes they name."""

from __future__ import annotations

import re
from functools import cached_property
from typing import cast

from lxml import etree

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element

_CLASSES = etree.XPath("//@class", smart_strings=False)
_IDS = etree.XPath("//@id", smart_strings=False)
_NOT_REQUIRED = re.compile(r"\[[^]]*\]|\([^)]*\)")
_NAME = re.compile(r"[.#]([\w-]+)")
_ATTRIBUTE = re.compile(r"::attr\(([^)]+)\)$")


def names_on(document: Document) -> frozenset[str]:
    """Every class and id on the page. Call it through `document.once`."""
    values = cast(list[str], _CLASSES(document.root)) + cast(list[str], _IDS(document.root))
    return frozenset(" ".join(set(values)).split())


class Selector:
    """CSS as parsel reads it. A final `::attr(name)` names the attribute that holds the value."""

    def __init__(self, css: str) -> None:
        self.css, self.attribute, *_ = (*_ATTRIBUTE.split(css.strip()), None)
        plain = _NOT_REQUIRED.sub("", css)
        self._required = frozenset(() if "," in plain or "\\" in css else _NAME.findall(plain))

    @cached_property
    def xpath(self) -> etree.XPath:
        from parsel.csstranslator import HTMLTranslator  # slow to import

        return etree.XPath(HTMLTranslator().css_to_xpath(self.css))

    def select(self, scope: Element, document: Document) -> list[Element]:
        """The matches at or below `scope`, which is an element of `document`."""
        if not self._required <= document.once(names_on):
            return []
        return cast(list[Element], self.xpath(scope))


Choices = tuple[Selector, ...]


def first_match(choices: Choices, scope: Element, document: Document) -> list[Element]:
    """The matches of the first selector that has any."""
    return next(filter(None, (choice.select(scope, document) for choice in choices)), [])
