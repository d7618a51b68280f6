"""What the engine's rules, the class names and microdata say of the elements in one comment."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container
from functools import lru_cache

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.selectors import first_match
from blogcrawl.extract.page.text import length_up_to
from blogcrawl.extract.page.vocabulary import LONGEST_NAMES, pattern

AUTHOR, DATE, TEXT, SUBJECT = "author", "date", "text", "subject"

_CONTROL = "control"
_LONGEST_CONTROL = 80
_LAST_WORD = r"{}(?:\s|$)"
_BY_CLASS = (
    (_CONTROL, pattern("comment_names.control", r"(?:^|[\s_-]){}(?:[\s_-]|$)", lowered=True)),
    (AUTHOR, pattern("comment_names.author", r"(?:\bfn|{})(?:\s|$)", lowered=True)),
    (_CONTROL, pattern("comment_names.avatar", r"(?:^|\s)(?!has|no|with)\S*{}", lowered=True)),
    (DATE, pattern("comment_names.date", lowered=True)),
    (TEXT, pattern("comment_names.text", _LAST_WORD, lowered=True)),
    (SUBJECT, pattern("comment_names.subject", _LAST_WORD, lowered=True)),
)


class Parts:
    """Filled while the comment's lines are read, so that its elements are visited once."""

    def __init__(
        self, nodes: list[Element], replies: Container[Element], document: Document
    ) -> None:
        self.named: dict[str, list[Element]] = defaultdict(list)
        self.left_out: set[Element] = set()  # buttons, and the replies that lie inside it
        self._replies = replies
        self._ruled: dict[Element, str] = {}
        if (engine := document.engine) and engine.comment:
            rules = (engine.comment_author, engine.comment_published, engine.comment_text)
            for part, choices in zip((AUTHOR, DATE, TEXT), rules, strict=True):
                matches = (m for node in nodes for m in first_match(choices, node, document.index))
                if (match := next(matches, None)) is not None:
                    self._ruled[match] = part
        if nodes[1:]:
            self._is_control(nodes[0])

    def is_left_out(self, element: Element) -> bool:
        if element in self._replies or self._is_control(element):
            self.left_out.add(element)
            return True
        return False

    def _is_control(self, element: Element) -> bool:
        """Whether the element is a button or the like. Any other part is noted."""
        if (part := self._ruled.get(element)) is None:
            part = part_named(str(element.tag), element.get(b"class"), element.get(b"itemprop"))
            if part == _CONTROL:
                return length_up_to(element, _LONGEST_CONTROL) <= _LONGEST_CONTROL
            if part is None or part in self._ruled.values():
                return False
        self.named[part].append(element)
        return False


@lru_cache(maxsize=1024)
def part_named(tag: str, classes: str | None, itemprop: str | None = None) -> str | None:
    if tag in ("time", "pre", "code"):
        return DATE if tag == "time" else None
    names = f"{classes or ''} {itemprop or ''}"[:LONGEST_NAMES].lower()
    part = next((part for part, name in _BY_CLASS if name.search(names)), None)
    return AUTHOR if tag == "cite" and part != _CONTROL else part
