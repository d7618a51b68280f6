"""What a block's tag and names say about it, as bits."""

from __future__ import annotations

import re
from functools import lru_cache

from blogcrawl.extract.text import HEADINGS
from blogcrawl.extract.vocabulary import section

_NAME_KINDS = {kind: re.compile("|".join(stems)) for kind, stems in section("blocks").items()}
_TAG_KINDS = {
    "<article>": ("article",),
    "<main>": ("main",),
    "<aside>": ("aside", "nav", "dialog"),
    "<footer>": ("footer",),
    "<header>": ("header",),
    "<form>": ("form", "fieldset"),
    "<figure>": ("figure", "figcaption"),
    "<table>": ("table",),
    "<li>": ("li", "dd", "dt"),
    "<blockquote>": ("blockquote",),
    "<pre>": ("pre",),
    "<heading>": HEADINGS,
    "<p>": ("p",),
}
KINDS = (*_NAME_KINDS, *_TAG_KINDS, "hidden")
BITS = {kind: 1 << place for place, kind in enumerate(KINDS)}
TAG_BITS = {tag: BITS[kind] for kind, tags in _TAG_KINDS.items() for tag in tags}

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
# Classes that name the post's tags or the page's layout, not the block.
_NO_DESCRIPTION = ("tag-", "category-", "has-", "no-", "with-", "is-", "elementor-widget")


@lru_cache(maxsize=8192)
def name_bits(names: str) -> int:
    bits = 0
    for name in names.split():
        bits |= _bits_of_name(name)
    return bits


@lru_cache(maxsize=8192)
def _bits_of_name(name: str) -> int:
    if name.startswith(_NO_DESCRIPTION) or ":" in name or "[" in name:
        return 0
    words = [word.lower() for word in _WORD.findall(name)]
    bits = 0
    for word in words:
        bits |= _bits_of_word(word)
    for first, second in zip(words, words[1:], strict=False):
        bits |= _bits_of_word(first + second) & BITS["body"]
    return bits


@lru_cache(maxsize=8192)
def _bits_of_word(word: str) -> int:
    return sum(BITS[kind] for kind, stems in _NAME_KINDS.items() if stems.fullmatch(word))
