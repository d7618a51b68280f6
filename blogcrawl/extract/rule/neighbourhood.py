"""What stands beside a body. A block that is new there, or has grown, may be more of the body."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import cast

from lxml import etree

from blogcrawl.extract.draft import Draft, Element

_LEVELS = 3  # the body's siblings, its parent's and its grandparent's
_MOST_SIBLINGS = 60
_SLACK = 60  # characters
_GROWTH = 1.5
_LENGTH = etree.XPath("string-length(normalize-space())")
_NUMBER = re.compile(r"\d+")


def measure(draft: Draft) -> Counter[str]:
    """The text of each kind of block beside the body, less the comments."""
    sizes: Counter[str] = Counter()
    body = draft.body[0]
    around_comments = {above for element in draft.excluded for above in element.iterancestors()}
    for level, element in enumerate(islice((body, *body.iterancestors()), _LEVELS)):
        if element.tag == "body":
            break
        for block in islice(next(element.iterancestors(), ()), _MOST_SIBLINGS):
            if block is not element and not (block in draft.excluded or block in around_comments):
                sizes[f"{level} {_kind(block)}"] += int(cast(float, _LENGTH(block)))
    return sizes


def is_usual(sizes: Mapping[str, int], seen: Mapping[str, int]) -> bool:
    return all(size <= seen.get(kind, 0) * _GROWTH + _SLACK for kind, size in sizes.items())


def _kind(block: Element) -> str:
    name = block.get("class", "").strip().partition(" ")[0] or block.get("id", "")
    return _NUMBER.sub("", f"{block.tag!s}.{name}")
