"""A page as a string: one character for each tag and each run of text, mapped back to its node."""

from __future__ import annotations

import re
from itertools import accumulate

from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import in_sentence
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import BLOCKS, UNREAD

MAX_TOKENS = 50_000  # the rest of a longer page is not searched for repeats
TEXT = "TEXT"
_SKIPPED = UNREAD | {"head"}
_ENCODED = BLOCKS | {"a", "br"}  # other tags only style a run of text
_UNSAFE_IN_A_RULE = re.compile(r"[^\w-]")


class Encoding:
    """Get it through `document.once(Encoding)`."""

    def __init__(self, document: Document) -> None:
        self.tokens: list[str] = []  # such as "<h2>", "<div.post>" and TEXT
        self.nodes: list[Element] = []  # a tag's element, or the one that a text starts in
        self._lengths: list[int] = []
        self._encode(document.root)
        letters = {token: chr(number) for number, token in enumerate(dict.fromkeys(self.tokens))}
        self.string = "".join(map(letters.__getitem__, self.tokens))
        self._totals = [0, *accumulate(self._lengths)]

    def text_between(self, start: int, end: int) -> int:
        """The characters of text that the tokens from `start` up to `end` stand for."""
        return self._totals[min(end, len(self.tokens))] - self._totals[start]

    def _encode(self, root: Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                if (tail := element.tail) and not tail.isspace():
                    self._add_text(tail, next(element.iterancestors(), element))
            elif (tag := element.tag) in _SKIPPED:
                walk.skip_subtree()
            elif len(self.tokens) >= MAX_TOKENS:
                break
            else:
                if tag in _ENCODED and not (tag == "a" and in_sentence(element)):
                    name = _UNSAFE_IN_A_RULE.sub("", shape_of(element)[1])
                    self._add(f"<{tag!s}.{name}>" if name else f"<{tag!s}>", element)
                if (text := element.text) and not text.isspace():
                    self._add_text(text, element)

    def _add(self, token: str, node: Element) -> None:
        self.tokens.append(token)
        self.nodes.append(node)
        self._lengths.append(0)

    def _add_text(self, text: str, node: Element) -> None:
        if not self.tokens or self.tokens[-1] != TEXT:
            self._add(TEXT, node)
        self._lengths[-1] += len(text.strip())
