"""One attribute of all a page's elements, joined into a text that is searched in C."""

from __future__ import annotations

from itertools import accumulate, repeat

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.text import values_of


class Column:
    def __init__(self, elements: list[Element], attribute: str) -> None:
        self.values = list(values_of(elements, attribute.encode()))
        self.text = "\0".join(self.values)  # no value has a NUL

    def rows_with(self, text: str) -> list[int]:
        """The positions of the values that hold `text`, once for each time that they do."""
        *before, _ = self.text.split(text)
        return list(accumulate(map(str.count, before, repeat("\0"))))
