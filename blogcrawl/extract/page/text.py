"""Small helpers on text and on the tree, shared by every method."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

from lxml import etree

from blogcrawl.extract.draft import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    (
        *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd",
        "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer",
        "form", "header", "hgroup", "hr", "html", "li", "main", "menu", "nav", "ol", "p", "pre",
        "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
    )
)  # fmt: skip
_BREAKS = BLOCKS | {"br"}
# Controls, and content that a browser does not show as text.
UNREAD = frozenset(
    (
        "annotation", "applet", "button", "canvas", "datalist", "iframe", "noembed", "noframes",
        "noscript", "object", "rp", "rt", "script", "select", "style", "textarea", "title",
    )
)  # fmt: skip

# Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
TITLE_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»«›<>/~:]|::|--|//|\|\|)\s+|\s*[|｜]\s*")
_NOT_LETTERS = re.compile(r"[\W_]+")
# Byte operations deal with ASCII several times faster than a pattern does.
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_MARKS_TO_SPACES = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS))
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


def squash(text: str) -> str:
    """One line, with single spaces."""
    text = text.strip()
    # Of all white space only the space is printable, and looking costs less than splitting.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def raw_text(element: Element) -> str:
    """All the text inside `element`, as the source spaces it."""
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def text_of(element: Element) -> str:
    """The text inside `element` on one line. A line break or a block parts two words."""
    if not len(element):
        return squash(element.text or "")
    for inner in element.iterdescendants():
        if inner.tag in _BREAKS:
            break
    else:
        return squash(raw_text(element))
    pieces = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if node.tag in _BREAKS:
            pieces.append(" ")
        if event == "start":
            pieces.append(node.text or "")
        elif node is not element:
            pieces.append(node.tail or "")
    return squash("".join(pieces))


def words(text: str | None) -> list[str]:
    """The words in lower case, so that two texts compare without their punctuation."""
    if text and text.isascii():
        return text.lower().encode().translate(_MARKS_TO_SPACES).decode().split()
    return _WORD.findall(text.casefold()) if text else []


def letters(text: str) -> str:
    """The letters and digits alone, in lower case: a key that ignores spacing and punctuation."""
    kept = text.encode(errors="ignore").translate(None, _ASCII_MARKS).decode().casefold()
    return kept if kept.isascii() or kept.isalnum() else _NOT_LETTERS.sub("", kept)


def length_up_to(element: Element, limit: int) -> int:
    """The characters of text inside `element`. It stops counting once they are over `limit`."""
    length = len(text.strip()) if (text := element.text) else 0
    if length > limit or not len(element):
        return length
    for inner in element.iterdescendants():  # `itertext` is slow to start
        if text := inner.text:
            length += len(text.strip())
        if text := inner.tail:
            length += len(text.strip())
        if length > limit:
            break
    return length


def values_of(elements: Iterable[Element], attribute: bytes) -> Iterator[str]:
    """Each one's value, or an empty one. The loop runs in C, and a name in bytes is read sooner."""
    return map(etree._Element.get, elements, repeat(attribute), repeat(""))


def names_of(element: Element) -> str:
    """The element's classes and id, in lower case."""
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def is_hidden(element: Element) -> bool:
    """Whether its own attributes hide it."""
    names = element.keys()
    return "hidden" in names or (
        "style" in names and _HIDING_STYLE.search(element.get("style", "")) is not None
    )


def lineage(element: Element) -> tuple[Element, ...]:
    """The element and its ancestors, from the nearest."""
    return (element, *element.iterancestors())


def block_of(element: Element) -> Element:
    """The nearest block that is or holds the element."""
    block: Element | None = element
    while block is not None and block.tag not in BLOCKS:
        block = block.getparent()
    return element if block is None else block


def is_in_link(element: Element) -> bool:
    return element.tag == "a" or next(element.iterancestors("a"), None) is not None


def contains(ancestor: Element, element: Element) -> bool:
    """Whether `element` is `ancestor` or lies inside it."""
    return element is ancestor or ancestor in element.iterancestors()


def common_ancestor(elements: Iterable[Element]) -> Element:
    """The deepest element that contains all of `elements`, of which there is at least one."""
    first, *others = elements
    path = lineage(first)
    heights = {element: height for height, element in enumerate(path)}
    highest = 0
    for element in others:
        climbed = []
        while element not in heights:
            climbed.append(element)
            element = next(element.iterancestors())
        heights.update(dict.fromkeys(climbed, heights[element]))
        highest = max(highest, heights[element])
    return path[highest]
