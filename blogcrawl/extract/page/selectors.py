"""The CSS selectors of engines. One is tried only at the elements where a match may begin."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter, methodcaller
from typing import Any, cast

import cssselect
from cssselect.parser import Attrib, Class, CombinedSelector, Hash
from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.index import PageIndex

_ATTRIBUTE = re.compile(r"::attr\(([^)]+)\)$")
_FEW = 20  # with more places to try, one search is quicker

_Starts = Callable[[PageIndex], list[Element]]


class Selector:
    """A final `::attr(name)` names the attribute that holds the value."""

    def __init__(self, css: str) -> None:
        css, *attribute = _ATTRIBUTE.split(css.strip())
        self.css: str = css
        self.attribute: str | None = attribute[0] if attribute else None

    def check(self) -> None:
        """Raises SelectorError or SyntaxError where it is not valid."""
        if any(choice.pseudo_element for choice in cssselect.parse(self.css)):
            raise cssselect.SelectorError("only ::attr(name) may follow a selector")
        self._compiled("descendant-or-self::")

    def may_match(self, index: PageIndex) -> bool:
        return any(names <= index.names and starts(index) for names, starts in self._choices)

    def select(self, scope: Element, index: PageIndex) -> list[Element]:
        """The matches at or below `scope`."""
        starts: list[Element] = []
        for names, find_starts in self._choices:
            if names <= index.names and (found := find_starts(index)):
                if starts or len(found) > _FEW or scope is not index.root:
                    return cast(list[Element], self._search(scope))
                starts = found
        return starts and list(dict.fromkeys(m for start in starts for m in self._test(start)))

    def _compiled(self, axis: str) -> etree.XPath:
        return etree.XPath(cssselect.HTMLTranslator().css_to_xpath(self.css, prefix=axis))

    @cached_property
    def _search(self) -> etree.XPath:
        return self._compiled("descendant-or-self::")

    @cached_property
    def _test(self) -> etree.XPath:
        return self._compiled("self::")

    @cached_property
    def _choices(self) -> list[tuple[frozenset[str], _Starts]]:
        """For each alternative, the names that a page must have, and how a match begins."""
        choices = []
        for choice in cssselect.parse(self.css):
            opening = choice.parsed_tree
            while isinstance(opening, CombinedSelector):
                opening = opening.selector
            choices.append((frozenset(_names_in(choice.parsed_tree)), _starts(opening)))
        return choices


def _names_in(part: Any) -> Iterator[str]:
    while part is not None:
        if isinstance(part, CombinedSelector):
            yield from _names_in(part.subselector)
        elif isinstance(part, Class | Hash):
            yield part.id if isinstance(part, Hash) else part.class_name
        part = getattr(part, "selector", None)


def _starts(opening: Any) -> _Starts:
    """Finds the elements at which a match may begin."""
    if name := next(_names_in(opening), None):
        return methodcaller("called", name)
    while hasattr(opening, "selector"):
        if isinstance(opening, Attrib) and opening.operator != "!=":
            if wanted := opening.value and opening.value.value:
                return methodcaller("marked", opening.attrib.lower(), wanted)
        opening = opening.selector
    tag = opening.element
    return methodcaller("tagged", tag.lower()) if tag else attrgetter("elements")


Choices = tuple[Selector, ...]


def first_match(choices: Choices, scope: Element, index: PageIndex) -> list[Element]:
    """The matches of the first selector that has any."""
    return next(filter(None, (choice.select(scope, index) for choice in choices)), [])
