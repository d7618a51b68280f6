"""Lists of links that a theme puts in a body: share buttons, related posts and tags."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.text import BLOCKS, HEADINGS, block_of, length_up_to
from blogcrawl.extract.page.vocabulary import pattern

LONGEST_WIDGET = 1500
LONGEST_LABEL = 50
MOST_OF_A_KIND = 60  # they may nest, so measuring any number of them would not be linear
_MOST_LEVELS = 6
_LABEL_TAGS = (*HEADINGS, "strong", "b", "em", "small", "p", "div", "dt")

_SHARE_URL = pattern("body.share_urls", lowered=True)
_LINK_LABEL = pattern("body.link_labels", lowered=True)


def stands_alone(element: Element) -> bool:
    """Whether no sentence runs on into it."""
    previous, parent = element.getprevious(), element.getparent()
    if element.tag in BLOCKS or parent is None:
        return True
    before = parent.text if previous is None else previous.tail
    return not (before or "").strip() and not (element.tail or "").strip()


def is_all_of(part: Element, element: Element) -> bool:
    length = length_up_to(element, LONGEST_WIDGET)
    return length > 0 and length_up_to(part, length) <= length


def share_buttons(part: Element) -> Iterator[Element]:
    """Each link to a sharing service, with the element that holds only such links and a label."""
    links = ((link, link.get("href", "")) for link in part.iter("a"))
    buttons = [link for link, href in links if "?" in href and _SHARE_URL.search(href.lower())]
    judged: dict[Element, bool] = {}
    for button in buttons[:MOST_OF_A_KIND]:
        if stands_alone(button):
            yield button
        for bar in islice(button.iterancestors(), _MOST_LEVELS):
            if bar is part:
                break
            if bar not in judged:
                judged[bar] = _holds_only_buttons(bar) and not is_all_of(part, bar)
            if not judged[bar]:
                break
            yield bar


def category_lines(part: Element) -> Iterator[Element]:
    """What holds only links that WordPress marks as the post's categories, wherever it stands."""
    links = (link for link in part.iterdescendants("a") if "category" in link.get("rel", ""))
    for link in islice(links, MOST_OF_A_KIND):
        line = next(link.iterancestors())
        if line is not part and stands_alone(line) and is_links(line) and not is_all_of(part, line):
            yield line


def _holds_only_buttons(bar: Element) -> bool:
    if length_up_to(bar, LONGEST_WIDGET) > LONGEST_WIDGET or bar.find(".//figure") is not None:
        return False
    return _unlinked_length(bar) <= LONGEST_LABEL / 2


def _unlinked_length(element: Element) -> int:
    linked = sum(length_up_to(link, LONGEST_WIDGET) for link in element.iter("a"))
    return length_up_to(element, LONGEST_WIDGET) - linked


def labelled_links(part: Element, base_url: str) -> Iterator[Element]:
    """A label such as "Related posts" or "Tags:", and the links that follow it."""
    labels = filter(_is_label, part.iterdescendants(*_LABEL_TAGS))
    for label in islice(labels, MOST_OF_A_KIND):
        text = _opening_text(label)
        line = block_of(label)
        if line is part:
            continue
        if length_up_to(line, LONGEST_LABEL) > len(text):
            if is_links(line, beside=len(text)) and not _cites_others(line, base_url):
                yield line
        elif (links := line.getnext()) is not None and is_links(links):
            if not _cites_others(links, base_url):
                yield from (line, links)


def _cites_others(links: Element, base_url: str) -> bool:
    """A theme suggests the blog's own posts. Reading elsewhere is the author's suggestion."""
    hrefs = (link.get("href", "") for link in links.iter("a") if "tag" not in link.get("rel", ""))
    hosts = {urls.host_of(url) for href in hrefs if (url := urls.absolute(href, base_url))}
    return bool(hosts) and urls.host_of(base_url) not in hosts


def _opening_text(element: Element) -> str:
    text = element.text
    if text is None and len(element) == 1 and element.tag in HEADINGS:
        return element[0].text or ""
    return text or ""


def _is_label(element: Element) -> bool:
    text = _opening_text(element)
    return 2 < len(text) <= LONGEST_LABEL and bool(_LINK_LABEL.fullmatch(text.strip().lower()))


def is_links(element: Element, beside: int = 0) -> bool:
    length = length_up_to(element, LONGEST_WIDGET)
    if not 0 < length <= LONGEST_WIDGET:
        return False
    unlinked = _unlinked_length(element)
    return unlinked < length and unlinked - beside <= length * 0.4
