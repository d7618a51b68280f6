"""An entry's body: what the feed appended to it, and whether it is only an excerpt.

The tree is the entry's own, so unlike a page's it may be changed.
"""

from __future__ import annotations

import re
from copy import deepcopy
from html import unescape

from blogcrawl import urls
from blogcrawl.extract.body.closing_lines import closing_reason
from blogcrawl.extract.body.excerpts import is_cut, is_read_more
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.closing import closing_elements
from blogcrawl.extract.page.parsing import fragment
from blogcrawl.extract.page.text import BLOCKS, raw_text, squash
from blogcrawl.extract.page.vocabulary import pattern
from blogcrawl.extract.page.walls import shows_a_preview, wall_in

_LONGEST_FOOTER = 400
_MOST_IN_A_LINE = 8  # elements
_COMMENTS_FRAGMENTS = ("#comments", "#respond", "#disqus_thread")
_FOOTER_CLASSES = frozenset(("feedflare", "blogger-post-footer"))
_SYNDICATION_NOTE = pattern("body.syndication_notes", lowered=True)
# Pictures that count readers or comments. Dreamwidth's is followed by the word "comments".
_COUNTER = re.compile(r"/tools/commentcount\b|//feeds\.(?:wordpress\.com/1\.0/|feedburner\.com/~)")


def set_body(entry: Draft, html: str) -> None:
    """Give the entry its body, and mark it `truncated` where that ends as an excerpt does."""
    is_escaped_twice = html.lstrip().startswith("&lt;") and html.count("&lt;/") > html.count("</")
    body = fragment(unescape(html) if is_escaped_twice else html)
    _drop_footers(body)
    _drop_loose_footers(body, entry.url)
    if "#cutid" in html:
        entry.truncated |= _drop_cuts(body, entry.url)
    text = raw_text(body).rstrip()
    entry.truncated |= _drop_read_more(body, text, entry.url) or is_cut(text)
    take_body(entry, body)


def take_body(entry: Draft, body: Element) -> None:
    """As `set_body`, for a source that appends nothing, but may still have a paywall."""
    if wall := wall_in([body]):
        entry.truncated = True
        if not shows_a_preview([body], set(wall.elements), wall):
            return
        entry.exclude(set(wall.elements) - {body}, f"a notice: {wall.reason}")
    if len(body) or (body.text or "").strip():
        entry.body = [body]
    else:
        entry.truncated = True


def _drop_footers(body: Element) -> None:
    for element, _, after in list(closing_elements([body], _LONGEST_FOOTER)):
        if element.tag == "img" and _COUNTER.search(element.get("src", "")):
            is_label = after <= len("comments") and "commentcount" in element.get("src", "")
            _remove(element, keep_tail=not is_label)
        elif element.get("class") in _FOOTER_CLASSES:
            _remove(element)
        elif element.tag == "p" and element.find("a") is not None:
            if _SYNDICATION_NOTE.search(raw_text(element)):
                _remove(element)


def _drop_loose_footers(body: Element, url: str | None) -> None:
    """Closing lines that only a `<br>` sets off, and so are no blocks that could be cut later."""
    while (start := next(body.iterchildren("br", reversed=True), None)) is not None:
        rest = list(start.itersiblings())
        line = body.makeelement("p")
        line.text = start.tail
        line.extend(map(deepcopy, rest[:_MOST_IN_A_LINE]))
        is_a_line = len(rest) <= _MOST_IN_A_LINE and not any(part.tag in BLOCKS for part in rest)
        if not is_a_line or not _is_footer(line, url):
            return
        for part in (start, *rest):
            body.remove(part)


def _is_footer(line: Element, url: str | None) -> bool:
    text, link = raw_text(line).strip(), line.find("a")
    if link is not None and text == raw_text(link).strip() and _leads_to(link, url):
        return link.get("href", "").endswith(_COMMENTS_FRAGMENTS)
    return len(text) <= _LONGEST_FOOTER and bool(closing_reason(line))


def _drop_cuts(body: Element, url: str | None) -> bool:
    """LiveJournal and Dreamwidth put "( Read more )" in place of any part, not only the last."""
    links = [a for a in body.iter("a") if "#cutid" in a.get("href", "") and _leads_to(a, url)]
    for link in links:
        parent = link.getparent()
        is_bracketed = parent is not None and (parent.text or "").strip() == "("
        _remove(parent if parent is not None and is_bracketed else link)
    return bool(links)


def _drop_read_more(body: Element, text: str, url: str | None) -> bool:
    """Remove a closing link to the rest of the post, and say whether there was one."""
    links = list(body.iter("a"))
    if not links or not (label := raw_text(links[-1]).strip()):
        return False
    before, found, after = text.rpartition(label)
    if not found or any(map(str.isalnum, after)) or not _leads_to(links[-1], url):
        return False  # "Read more" at another site is how a link post ends
    if is_read_more(squash(label), links[-1].get("href", "")) or is_cut(before):
        _remove(links[-1])
        return True
    return False


def _leads_to(link: Element, url: str | None) -> bool:
    target = urls.absolute(link.get("href", ""), url or "") or ""
    return not url or urls.page_key(target) == urls.page_key(url)


def _remove(element: Element, *, keep_tail: bool = True) -> None:
    element.clear(keep_tail=keep_tail)
    element.tag = "span"
