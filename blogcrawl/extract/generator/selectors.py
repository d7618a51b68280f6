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
_ATTRIBUTE_WORD = re.compile(r"""\[[\w-]+[~*^$]?=['"]?[^]'"]*?([\w./-]{4,})[^]]*\]""")
_ATTRIBUTE = re.compile(r"::attr\(([^)]+)\)$")
_FEW = 8


class PageNames:
    """A page's classes and ids, from one pass over it. Make it through `document.once`."""

    def __init__(self, document: Document) -> None:
        # While these live, lxml need not climb to the root each time that it drops an element.
        self.elements = list(document.root.iter())
        self.named = [
            (names, element)
            for element in self.elements
            if (names := f"{element.get('class', '')} {element.get('id', '')}") != " "
        ]
        self.joined = " ".join({names for names, _ in self.named})
        self.all = frozenset(self.joined.split())
        self._source = document.resource.body
        self._found: dict[str, list[Element]] = {}
        self._spelled: dict[bytes, bool] = {}

    @cached_property
    def position(self) -> dict[Element, int]:
        """Each element's number in document order."""
        return dict(zip(self.elements, range(len(self.elements)), strict=True))

    def called(self, name: str) -> list[Element]:
        """The elements with this class or id, in document order."""
        if name not in self._found:
            near = ((names, element) for names, element in self.named if name in names)
            self._found[name] = [element for names, element in near if name in names.split()]
        return self._found[name]

    def spells(self, word: bytes) -> bool:
        """Whether the page's source may have `word` in it. UTF-16 spells it in another way."""
        if word not in self._spelled:
            self._spelled[word] = word in self._source or b"\0" in self._source[:16]
        return self._spelled[word]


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
        elif not any(
            names <= page.all and all(map(page.spells, words)) for names, words in self._needs
        ):
            return []
        elif not self._opening_name or len(starts := page.called(self._opening_name)) > _FEW:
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


Choices = tuple[Selector, ...]


def first_match(choices: Choices, scope: Element, document: Document) -> list[Element]:
    """The matches of the first selector that has any."""
    return next(filter(None, (choice.select(scope, document) for choice in choices)), [])
