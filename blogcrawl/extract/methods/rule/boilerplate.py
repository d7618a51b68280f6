"""Blocks that open or close every body, such as a plea to subscribe, are not the post's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import dropwhile, islice, takewhile
from zlib import crc32

from blogcrawl.extract.body.closing_lines import LONGEST_LINE, closing_reason
from blogcrawl.extract.body.link_lists import stands_alone
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.roles import roles_of
from blogcrawl.extract.page.text import HEADINGS, length_up_to, letters, lineage, raw_text, words

_FEWEST_POSTS = 3
_EDGE = 6  # blocks at each end of a body; the middle is the author's
_LONGEST_BLOCK = 1200
_LONGEST_SIGNATURE = 3  # words
_MOST_SHARED = 0.6  # of the longest post; more is a text that was posted again


def shared_blocks(posts: Sequence[Draft], authored: str = "") -> set[int]:
    """Fingerprints of the blocks that open or close all of `posts`.

    `authored` is the letters of text known to be the author's own, such as a full feed's.
    """
    if len(posts) < _FEWEST_POSTS or _are_one_series(posts):
        return set()
    ends = [{_fingerprint(b): b for end in _ends(post) for b in end} for post in posts]
    shared = {
        fingerprint
        for fingerprint in set(ends[0]).intersection(*ends[1:]) - {0}
        if letters(raw_text(ends[0][fingerprint])) not in authored
    }
    size = sum(len(raw_text(ends[0][fingerprint])) for fingerprint in shared)
    longest = max(sum(len(raw_text(part)) for part in post.body) for post in posts)
    return shared if size < _MOST_SHARED * longest else set()


def boilerplate_in(post: Draft, shared: Set[int]) -> set[Element]:
    """The runs of shared blocks at the body's two ends."""
    if not shared:
        return set()
    opening, closing = (
        [*takewhile(lambda block: _fingerprint(block) in shared, end)] for end in _ends(post)
    )
    while opening and opening[-1].tag in HEADINGS:
        opening.pop()  # it heads the text that follows
    return {*opening, *closing}


def template_lines(document: Document, pages: Sequence[Document]) -> list[Element]:
    """The blocks of `document` that hold only lines which all of `pages` have."""
    shared = set.intersection(*({*page.index.blocks.lines.values()} for page in pages))
    blocks = document.index.blocks
    lines = {blocks.elements[number]: line for number, line in blocks.lines.items()}
    own = {above for block in lines if lines[block] not in shared for above in lineage(block)}
    return [block for block in lines if block not in own]


def _are_one_series(posts: Sequence[Draft]) -> bool:
    """Release notes and weekly reports repeat their author's words, and their titles show it."""
    titles = [{word for word in words(post.title) if len(word) > 3} for post in posts]
    counts = Counter(word for title in titles for word in title if not word.isdigit())
    shared = [word for word, count in counts.items() if count == len(posts)]
    return len(shared) * len(posts) * 3 >= sum(map(len, titles)) > 0


def _ends(post: Draft) -> Iterator[list[Element]]:
    """The first blocks with any text, and the last ones from the end inwards."""
    blocks = post.body
    while len(blocks) == 1 and len(blocks[0]) and blocks[0].tag != "p":
        blocks = [child for child in blocks[0] if child not in post.excluded]
    for end in (blocks[: 2 * _EDGE], blocks[: -2 * _EDGE - 1 : -1]):
        shown = (block for block in end if block not in post.excluded and length_up_to(block, 0))
        yield [*islice(dropwhile(_is_cut_anyway, shown), _EDGE)]


def _is_cut_anyway(block: Element) -> bool:
    """Such as a line of tags, which differs from post to post and may follow a shared block."""
    return length_up_to(block, LONGEST_LINE) <= LONGEST_LINE and bool(closing_reason(block))


def _fingerprint(block: Element) -> int:
    """0 for a block that is the author's, however often it comes."""
    text = raw_text(block)
    if len(text) > _LONGEST_BLOCK or _is_typed(block, text) or not stands_alone(block):
        return 0
    return crc32(letters(text).encode())


def _is_typed(block: Element, text: str) -> bool:
    """A template gives its lines a class or a link. An author signs off in a bare paragraph."""
    if block.tag != "p" or block.attrib or block.find(".//a") is not None:
        return False
    is_in_named_body = not roles_of(next(block.iterancestors())).isdisjoint(("body", "content"))
    return is_in_named_body or len(words(text)) <= _LONGEST_SIGNATURE
