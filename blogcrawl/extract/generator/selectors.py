"""CSS selectors that look only where the page's classes and ids give them a chance."""

from __future__ import annotations

import re
from functools import cached_property
from typing import cast

from lxml import etree

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.text import contains

_BRACKETED = re.compile(r"\[[^]]*\]|\([^)]*\)")
_NAME = re.compile(r"[.#]([\w-]+)")
_OPENING_NAME = re.compile(r"\w*[.#]([\w-]+)")
_ATTRIBUTE_WORD = re.compile(r"""\[[\w-]+[~*^$]?=['"]?[^]'"]*?([\w.-]{4,})[^]]*\]""")
_ATTRIBUTE = re.compile(r"::attr\(([^)]+)\)$")
_FEW = 8


class PageNames:
    """A page's classes and ids, from one pass over it. Make it through `document.once`."""

    def __init__(self, document: Document) -> None:
        self.named = [
            (names, element)
            for element in document.root.iter()
            if (names := f"{element.get('class', '')} {element.get('id', '')}") != " "
        ]
        self.joined = " ".join({names for names, _ in self.named})
        self.all = frozenset(self.joined.split())
        self._found: dict[str, list[Element]] = {}

    def containing(self, text: str) -> list[Element]:
        """The elements with `text` somewhere in their classes or id, in document order."""
        if text not in self._found:
            self._found[text] = [element for names, element in self.named if text in names]
        return self._found[text]


class Selector:
    """CSS as parsel reads it. A final `::attr(name)` names the attribute that holds the value."""

    def __init__(self, css: str) -> None:
        css, *attribute = _ATTRIBUTE.split(css.strip())
        self.css: str = css
        self.attribute: str | None = attribute[0] if attribute else None

    def compile(self, axis: str = "descendant-or-self::") -> etree.XPath:
        from parsel.csstranslator import HTMLTranslator  # slow to import

        return etree.XPath(HTMLTranslator().css_to_xpath(self.css, prefix=axis))

    def select(self, scope: Element, document: Document) -> list[Element]:
        """The matches at or below `scope`, which is an element of `document`."""
        page = document.once(PageNames)
        if not self.needed_names <= page.all:
            return []
        if self.css.startswith("head "):
            starts = document.root.findall("head")
        elif not any(names <= page.all and _has(document, words) for names, words in self._needs):
            return []
        elif not self._opening_name or len(starts := page.containing(self._opening_name)) > _FEW:
            return cast(list[Element], self._search(scope))
        tests = (self._test(start) for start in starts if contains(scope, start))
        return list(dict.fromkeys(match for test in tests for match in cast(list[Element], test)))

    @cached_property
    def needed_names(self) -> frozenset[str]:
        """The classes and ids without which a page has no match."""
        return frozenset.intersection(*(names for names, _ in self._needs))

    @cached_property
    def _search(self) -> etree.XPath:
        return self.compile()

    @cached_property
    def _test(self) -> etree.XPath:
        return self.compile("self::")

    @cached_property
    def _needs(self) -> list[tuple[frozenset[str], list[bytes]]]:
        """For each alternative, the names and the attribute values that a match must have."""
        if "\\" in self.css or ("(" in self.css and "," in self.css):
            return [(frozenset(), [])]
        outside_functions = re.sub(r"\(.*\)", "", self.css)
        return [
            (
                frozenset(_NAME.findall(_BRACKETED.sub("", choice))),
                [word.encode() for word in _ATTRIBUTE_WORD.findall(choice) if word.isascii()],
            )
            for choice in re.split(r",(?![^[]*\])", outside_functions)
        ]

    @cached_property
    def _opening_name(self) -> str | None:
        opening = _OPENING_NAME.match(self.css)
        return opening[1] if opening and {",", "\\"}.isdisjoint(self.css) else None


def _has(document: Document, words: list[bytes]) -> bool:
    source = document.resource.body
    return all(word in source for word in words) or b"\0" in source[:16]  # UTF-16 spells otherwise


Choices = tuple[Selector, ...]


def first_match(choices: Choices, scope: Element, document: Document) -> list[Element]:
    """The matches of the first selector that has any."""
    return next(filter(None, (choice.select(scope, document) for choice in choices)), [])
