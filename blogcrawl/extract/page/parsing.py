"""From a response's bytes to a tree, within limits that keep any one page from stalling a crawl."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from itertools import islice
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from blogcrawl.errors import NeverReadableError, UnreadableError
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.text import length_up_to
from blogcrawl.model import Resource

MAX_BYTES = 16 * 2**20
MAX_TAGS = 400_000
MAX_DEPTH = 2048  # libxml2's own limit
MAX_ATTRIBUTES = 500  # on one tag

EMPTY = "empty page"

# libxml2 takes quadratic time over a tag's attributes. In fewer bytes, that is seconds at most.
_SAFE_BYTES = 2**18
_LONGEST_NOTICE = 500
_NEVER_SHOWN = ("script", "style", "template", "svg")
_OF_THE_HEAD = frozenset(("base", "link", "meta", "noscript", "title"))
_NOT_MARKUP = re.compile(r"(?:image|audio|video|font)/|application/(?:pdf|zip|gzip|json)", re.I)
_EARLY_END = re.compile(rb"</(?:body|html)\s*>", re.I)


def parse_page(resource: Resource) -> tuple[Element, list[Element]]:
    """The tree, without scripts, styles or comments, and the scripts that were taken out of it."""
    root, scripts = _parse(_markup(resource))
    _move_into_body(root)
    _uncover(root)
    return root, scripts


def fragment(html: str) -> Element:
    """A piece of markup, such as a feed entry's body, inside one element."""
    return _parse(b"<html><body>" + html.encode(errors="replace"))[0][-1]


def _markup(resource: Resource) -> bytes:
    """The page in UTF-8."""
    content_type = resource.headers.get("content-type")
    if len(resource.body) > MAX_BYTES:
        raise NeverReadableError(f"larger than {MAX_BYTES // 2**20} MiB")
    if _NOT_MARKUP.match(content_type or ""):
        raise NeverReadableError("not HTML")
    encoding, text = html_to_unicode(content_type, resource.body, url=resource.url)
    if not text or text.isspace():
        raise UnreadableError(EMPTY)
    if "<" not in text or text.startswith("%PDF-") or text.count("\0", 0, 1024) > 4:
        raise NeverReadableError("not HTML")
    if encoding == "utf-8" and "\ufffd" not in text:
        return resource.body.removeprefix(BOM_UTF8)
    return text.encode(errors="replace")


class _AttributeLimit:
    """A parser target. Without a tree to build, libxml2 reads attributes in linear time."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(attributes) > MAX_ATTRIBUTES:
            raise NeverReadableError(f"more than {MAX_ATTRIBUTES} attributes on one tag")

    def close(self) -> None:
        pass


def _parse(markup: bytes) -> tuple[Element, list[Element]]:
    if len(markup) > MAX_TAGS and markup.count(b"<") > MAX_TAGS:
        raise NeverReadableError(f"more than {MAX_TAGS:,} tags")
    markup = markup.replace(b"\0", b"")  # as browsers do; a server may pad a page with them
    markup = _EARLY_END.sub(b"", markup)  # browsers read on past a stray </html>; libxml2 does not
    if len(markup) > _SAFE_BYTES:
        etree.fromstring(markup, _parser(_AttributeLimit()))
    parser = _parser()
    root: Element | None = etree.fromstring(markup, parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise NeverReadableError(f"nested deeper than {MAX_DEPTH:,} elements")
    if root is None:
        raise UnreadableError(EMPTY)
    scripts = list(root.iter("script"))
    for script in scripts:
        if script.get("type", "").startswith("math/tex"):  # the source of a MathJax formula
            script.tag = "math"
    etree.strip_elements(root, *_NEVER_SHOWN, with_tail=False)
    return root, scripts


def _parser(target: Any = None) -> Any:
    return etree.HTMLParser(
        encoding="utf-8",
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=True,
        target=target,
    )


def _move_into_body(root: Element) -> None:
    """Without a <body> tag, libxml2 leaves elements such as <article> in the head."""
    head, body = (next(root.iterchildren(tag), None) for tag in ("head", "body"))
    shown = [] if head is None else [child for child in head if child.tag not in _OF_THE_HEAD]
    if body is None:
        body = etree.SubElement(root, "body")
    if shown:
        shown[-1].tail = (shown[-1].tail or "") + (body.text or "")
        body.text = None
        body[:0] = shown


def _uncover(root: Element) -> None:
    """Makes plain blocks of the unread elements that turn out to hold the post."""
    # Some themes keep the post in a script, and a copy for readers like us in <noscript>.
    textual = (found for found in root.iter("noscript") if len(found) != 1 or found[0].tag != "img")
    for fallback in islice(textual, 20):
        if length_up_to(fallback, _LONGEST_NOTICE) > _LONGEST_NOTICE:
            fallback.tag = "div"
    # Unlike a browser, libxml2 ignores </button> while a <div> inside it is open.
    for title in islice(root.iter("h1"), 3):
        for button in title.iterancestors("button"):
            button.tag = "div"
