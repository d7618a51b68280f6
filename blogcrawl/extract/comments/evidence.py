"""Whether records that each have a name, a date and a text are comments, and no post or quotes."""

from __future__ import annotations

import re
from itertools import islice

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.controls import is_button
from blogcrawl.extract.comments.false_positives import (
    are_of_other_posts,
    holds_the_post,
    is_another_post,
    is_date_or_control,
    is_teaser,
    links_on,
    may_be_the_post,
)
from blogcrawl.extract.comments.labels import counters_on, is_label, is_posts_title, reply_forms
from blogcrawl.extract.comments.named import is_in_sidebar, named_areas, named_elements
from blogcrawl.extract.comments.pagination import is_this_post
from blogcrawl.extract.comments.parse_comment import ParsedComment
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.comment_signs import comment_link
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import HEADINGS, lineage, text_of
from blogcrawl.extract.page.vocabulary import entries
from blogcrawl.extract.records.segmenter import Record

_HINTS = entries("comment_names.hints")
_LONGEST_PREAMBLE = 400  # between the label and the first comment
_SHORTEST_POST = 200
_NEAR = 60  # elements
_FORM_REACH = 6  # elements between the last comment and the reply form
_CLAUSE_WORDS = 6
_SENTENCE = re.compile(r"\w[.!?。！？)]")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\W*$")


def hinted_elements(document: Document) -> list[Element]:
    """Those whose names allow for comments without proving them. Call it through `once`."""
    hinted = document.once(named_elements)[:4]
    for hint in document.index.named_with(_HINTS)[:1]:
        hinted.append(hint if len(hint) else lineage(hint)[:4][-1])  # a nickname is inside the list
    return [e for e in hinted if not is_in_sidebar(e) and not holds_the_post([e], document)]


def are_comments(sample: list[ParsedComment], records: list[Record], document: Document) -> bool:
    """`sample` is the first of `records`, parsed."""
    index, first, items = document.index, sample[0], [record.nodes for record in records]
    start = index.position[first.nodes[0]]
    above = index.elements[max(0, start - _NEAR) : start][::-1]
    heading = next((text_of(element) for element in above if element.tag in HEADINGS), "")
    if patterns.PINGBACK.match(heading.lstrip("0123456789 ")) or holds_the_post(items[0], document):
        return False
    teasers = sum(is_teaser(found, document) for found in sample)
    if 2 * teasers > len(sample) or are_of_other_posts(items, document):
        return False
    links = (comment_link(found.nodes) for found in sample)
    if any(link is not None and is_this_post(link.get("href"), document) for link in links):
        return True
    if len(records) == 1 and may_be_the_post(first, document):
        return False
    is_in_area = any(index.holds(area, items[-1][-1]) for area in document.once(named_areas))
    if is_in_area or any(patterns.COMMENT_BY.match(line.text) for line in first.byline):
        return True
    prose = index.prose_between(0, start)
    if _is_announced(above, len(records), document):
        # One byline under some paragraphs that have no element is likelier the post's own.
        is_footer = first.nodes[1:] and first.lines[0] in first.text
        return len(records) > 1 or _is_timed(first) or (_is_plain(first) and not is_footer)
    return bool(prose) and _answer_a_post(sample, items, prose, document)


def _is_announced(above: list[Element], count: int, document: Document) -> bool:
    """Whether a label stands just above, or their number does under the post's text."""
    index, is_counted = document.index, False
    for element in above:
        prose = index.prose_between(index.position[element], index.position[above[0]] + 1)
        if is_counted and prose:
            return True
        if element.tag != "a" and is_label(element) and not is_posts_title(element, document):
            return prose <= _LONGEST_PREAMBLE
        if element.tag in HEADINGS:
            break
        is_counted = is_counted or document.once(counters_on).get(element) == count
    return False


def _answer_a_post(
    sample: list[ParsedComment], items: list[list[Element]], prose: int, document: Document
) -> bool:
    """Whether texts that no label announces answer the `prose` characters above them."""
    index, first = document.index, sample[0]
    are_plain = 4 * sum(map(_is_plain, sample)) >= 3 * len(sample)
    if not are_plain or not all(_has_only_own_links(found, document) for found in sample):
        return False
    inner = (element.text or "" for node in first.nodes for element in islice(node.iter(), _NEAR))
    has_button = any(map(patterns.REPLY.fullmatch, map(str.strip, inner)))
    is_hinted = any(index.holds(hint, items[0][0]) for hint in document.once(hinted_elements))
    gaps = (index.position[form] - index.end(items[-1][-1]) for form in document.once(reply_forms))
    is_over_form = any(0 <= gap < _FORM_REACH for gap in gaps)
    if len(items) == 1:
        is_answer = (has_button or (is_over_form and _speaks(first))) and prose >= _SHORTEST_POST
        return is_answer or (is_hinted and (first.is_author_marked or _is_timed(first)))
    # Dated quotations in a post have its prose between them.
    between = index.prose_between(index.end(items[0][-1]), index.position[items[1][0]])
    if between or (prose < _SHORTEST_POST and not _is_timed(first)):
        return False
    return len({found.name for found in sample}) > 1 or is_hinted or has_button or is_over_form


def _speaks(found: ParsedComment) -> bool:
    return any(patterns.SPEECH.search(line.text) for line in found.byline)


def _is_timed(found: ParsedComment) -> bool:
    return any(patterns.CLOCK.search(line.text) for line in found.byline)


def _is_plain(found: ParsedComment) -> bool:
    """Whether it has a date, a short name and a whole text."""
    if not (found.date and found.author and found.text) or _CUT_OFF.search(
        found.text[-1].text[-9:]
    ):
        return False
    name, tag = found.name, found.nodes[0].tag
    if name.count(" ") > 2 or sum(map(str.isdigit, name)) > 4:
        return False
    # A table or a list of changes has names and dates too, though seldom the time of day.
    if (tag in ("tr", "td") or found.is_one_line) and not _is_timed(found):
        return False
    if tag in ("blockquote", "figure") and not (_is_timed(found) and _speaks(found)):
        return False
    has_clause = found.text[0].text.count(" ") >= _CLAUSE_WORDS - 1
    return has_clause or any(_SENTENCE.search(line.text) for line in found.text)


def _has_only_own_links(found: ParsedComment, document: Document) -> bool:
    """Whether its byline links only to the author, its own buttons, and where it was first said."""
    for link in (link for line in found.byline for link in links_on(line.runs)):
        href, label = link.get("href", ""), text_of(link)
        if patterns.looks_dated(label):
            if is_another_post(href, document) and not patterns.BUTTON_URL.search(href):
                return False
        elif not (label == found.name or is_date_or_control(label) or is_button(link)):
            return False
    return True
