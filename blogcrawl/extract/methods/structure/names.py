"""What a block's tag and names say about it, as bits."""

from __future__ import annotations

from functools import lru_cache

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.roles import NAMING_ATTRIBUTES, roles_in
from blogcrawl.extract.page.text import HEADINGS, is_hidden
from blogcrawl.extract.page.vocabulary import LONGEST_NAMES

# Each kind is a feature of the model, and stands for these roles or tags.
_NAME_KINDS = {
    "body": ("body",),
    "article": ("article",),
    "content": ("content",),
    "comment": ("comment",),
    "side": ("sidebar", "widget"),
    "menu": ("menu", "pagination"),
    "footer": ("footer", "legal"),
    "header": ("header", "title"),
    "share": ("share",),
    "teaser": ("teaser", "related"),
    "promotion": ("promotion",),
    "meta": ("meta", "date", "tags"),
    "author": ("author", "profile"),
    "caption": ("caption", "media"),
    "overlay": ("overlay",),
    "lead": ("lead",),
    "contents": ("contents",),
    "note": ("note",),
}
_TAG_KINDS = {
    "<article>": ("article",),
    "<main>": ("main",),
    "<aside>": ("aside", "nav", "dialog"),
    "<footer>": ("footer",),
    "<header>": ("header",),
    "<form>": ("form", "fieldset"),
    "<figure>": ("figure", "figcaption"),
    "<table>": ("table",),
    "<list>": ("ul", "ol", "dl"),
    "<blockquote>": ("blockquote",),
    "<pre>": ("pre",),
    "<heading>": HEADINGS,
    "<p>": ("p",),
}
KINDS = (*_NAME_KINDS, *_TAG_KINDS, "hidden")
BITS = {kind: 1 << place for place, kind in enumerate(KINDS)}
_TAG_BITS: dict[object, int] = {
    tag: BITS[kind] for kind, tags in _TAG_KINDS.items() for tag in tags
}
_ROLE_BITS = {role: BITS[kind] for kind, roles in _NAME_KINDS.items() for role in roles}


def describe(block: Element) -> tuple[int, tuple[object, str]]:
    """The block's kinds, and its style: its tag and first class."""
    tag, first_class = block.tag, ""
    bits = _TAG_BITS.get(tag, 0)
    for name, value in block.items():
        if name in NAMING_ATTRIBUTES and tag != "body" and tag != "html":
            bits |= _bits_of_names(value[:LONGEST_NAMES])
            if name == "class":
                first_class = value.partition(" ")[0]
        elif (name == "style" or name == "hidden") and is_hidden(block):
            bits |= BITS["hidden"]
    return bits, (tag, first_class)


@lru_cache(maxsize=4096)
def _bits_of_names(names: str) -> int:
    return sum({_ROLE_BITS[role] for role in roles_in(names)})
