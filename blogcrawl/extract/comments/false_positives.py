"""What has a name, a date and a text, and is the post itself or belongs to other posts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.labels import is_posts_title, labels_on
from blogcrawl.extract.comments.pagination import is_this_post, post_at
from blogcrawl.extract.comments.parse_comment import ParsedComment
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.comment_signs import COMMENT_PAGE, LABEL, comment_link
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import TextRun
from blogcrawl.extract.page.text import HEADINGS, raw_text, text_of
from blogcrawl.extract.reply import is_pingback
from blogcrawl.urls import host_of

_LONGEST_CONTROL = 32
_SHORTEST_POST = 400
_MOST_HEADINGS = 20
_LINKED_SAMPLE = 12
_ELLIPSES, _OMISSIONS = ("…", "..."), ("[…]", "[...]")
_PAGE_URL = re.compile(r".*//[^/]+/.*(?:\w-\w+-\w|\d/|\?p=\d)")  # a post's, and no homepage's


def holds_the_post(nodes: list[Element], document: Document) -> bool:
    """Whether the page's headline is among them."""
    for heading in islice((h for node in nodes for h in node.iter(*HEADINGS[:3])), _MOST_HEADINGS):
        if heading.tag == "h1" and not LABEL.search(raw_text(heading)):
            return True
        if heading.tag != "h3" and is_posts_title(heading, document):
            return True
    return False


def may_be_the_post(found: ParsedComment, document: Document) -> bool:
    """Whether a lone text outweighs all that stands above it, and no heading calls it a comment."""
    index = document.index
    start = index.position[found.nodes[0]]
    length = sum(len(line.text) for line in found.text)
    if length <= max(_SHORTEST_POST, index.prose_between(0, start)):
        return False
    above = [label for label in document.once(labels_on) if index.position[label] < start]
    return not any(label.tag in HEADINGS for label in above[-1:])


def are_of_other_posts(items: Iterable[list[Element]], document: Document) -> bool:
    """Whether they are a list of recent comments, each with a link to its own post."""
    posts, titles = set(), set()
    for nodes in islice(items, _LINKED_SAMPLE):
        if (link := comment_link(nodes)) is None:
            return False
        posts.add(post_at(link.get("href"), document))
        titles.add("" if is_date_or_control(label := text_of(link)) else label)
    others = posts - {post_at(None, document)}
    if len(posts) > 1 or "" in titles:
        # Comments whose URLs all name one other page are those of a post that has moved.
        return len(others) > ("" in titles)
    return bool(others) or all(title in document.title for title in titles)


def is_trackback(found: ParsedComment, text: str) -> bool:
    """Its byline may say so. Else it is an excerpt of the page that its name links to."""
    signed = (part.line.text for part in (found.author, found.date) if part)
    if is_pingback(text) or any(map(patterns.NAMES_A_PINGBACK.match, signed)):
        return True
    title, *excerpt = found.text
    has_title = bool(excerpt) and all(run.owner.tag == "strong" for run in title.runs)
    is_cut = has_title and text.endswith(_ELLIPSES)
    if not (is_cut or text.startswith(_OMISSIONS) or text.endswith(_OMISSIONS)):
        return False
    is_title_cut = is_cut and title.text.endswith(_ELLIPSES)
    return is_title_cut or bool(_PAGE_URL.match(found.author_href or ""))


def is_teaser(found: ParsedComment, document: Document) -> bool:
    """Whether its text is a link, or its byline leads to another post or to that one's comments."""
    for line in found.text[:1]:
        if len(links_on(line.runs)) == len(line.runs):
            return not line.text.startswith(("http", "www.", "@"))
    for line in (*found.byline, *found.text[:1]):
        for link in links_on(line.runs):
            label, href = text_of(link), link.get("href", "")
            is_headline = line.text.startswith(label) and len(label.split()) > 3
            if href.endswith("#comments") or (is_headline and not is_date_or_control(label)):
                if is_another_post(href, document):
                    return True
    return False


def is_another_post(href: str, document: Document) -> bool:
    """Whether the link leads to any other page of the site."""
    is_on_site = post_at(href, document).startswith(host_of(document.url))
    return is_on_site and not is_this_post(href, document)


def links_on(runs: list[TextRun]) -> list[Element]:
    """The link around each run that has one, bar those to a comment's own page."""
    owners = (run.owner for run in runs)
    links = (a for o in owners for a in ([o] if o.tag == "a" else islice(o.iterancestors("a"), 1)))
    return [link for link in links if not COMMENT_PAGE.search(link.get("href", ""))]


def is_date_or_control(label: str) -> bool:
    is_control = patterns.CONTROL.fullmatch(label[:_LONGEST_CONTROL]) or patterns.REPLY.match(label)
    return bool(is_control or patterns.looks_dated(label))
