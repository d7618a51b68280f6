"""Data-rich section extraction: text that a blog's pages share is their template, not a post."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.methods.rule.learning import KnownPage
from blogcrawl.extract.methods.rule.locate import container_of, pieces_in
from blogcrawl.extract.page.text import (
    common_ancestor,
    contains,
    is_in_link,
    lineage,
    names_of,
    raw_text,
)

_SHORTEST_PROSE = 40
_EDGE = 3
_OF_THEMES = ("aside", "dl", "footer", "header", "nav")
_CONTENT = ("img", "pre", "table", "figure", "blockquote", "iframe")
_MOST_STRAY_LETTERS = 120  # of a post's own, outside its section: counters, tags, more dates


def narrowed(examples: Sequence[KnownPage]) -> list[KnownPage]:
    """The examples, with the template taken out of their bodies."""
    if len(examples) < 2:
        return [*examples]
    texts = [Counter(piece.strip() for _, piece in pieces_in(e.document.root)) for e in examples]
    # A sidebar may quote a short post on every page, and the post's own then has it twice.
    template = {
        piece
        for piece in set(texts[0]).intersection(*texts[1:])
        if len(piece) < _SHORTEST_PROSE or len({page[piece] for page in texts}) == 1
    }
    sections = [_section(example.post, template) for example in examples]
    are_too_wide = sum(section is not None for section in sections) * 2 > len(examples)
    posts = [
        replace(example.post, body=[section], loose_text=False)
        if are_too_wide and section is not None
        else example.post
        for example, section in zip(examples, sections, strict=True)
    ]
    return [
        KnownPage(
            example.document, replace(post, excluded=post.excluded | _stock_blocks(post, template))
        )
        for example, post in zip(examples, posts, strict=True)
    ]


def _stock_blocks(post: Draft, template: set[str]) -> set[Element]:
    """Blocks at the body's ends that add a few words or links to a stock wording."""
    blocks = post.body
    while len(blocks) == 1:
        blocks = [*blocks[0]]
    return {
        block
        for block in (*blocks[:_EDGE], *blocks[-_EDGE:])
        if _is_of_the_theme(block, template)
        and next(block.iter(*_CONTENT), None) is None
        and _is_stock(block, template)
    }


def _is_of_the_theme(block: Element, template: set[str]) -> bool:
    """A paragraph is the author's, unless it has a name and is mostly the template's words."""
    is_named = bool(names_of(block).strip())
    if block.tag == "p":
        stock = sum(len(piece) for _, piece in pieces_in(block) if piece.strip() in template)
        return is_named and stock * 2 > len(raw_text(block))
    return block.tag in _OF_THEMES or (is_named and block.tag in ("div", "ul"))


def _is_stock(block: Element, template: set[str]) -> bool:
    pieces = [(owner, piece.strip()) for owner, piece in pieces_in(block)]
    own = [len(p) for owner, p in pieces if p not in template and not is_in_link(owner)]
    has_label = any(piece in template and any(map(str.isalpha, piece)) for _, piece in pieces)
    # A short post may share its element with a byline.
    return has_label and sum(own) <= _MOST_STRAY_LETTERS and max(own, default=0) < _SHORTEST_PROSE


def _section(post: Draft, template: set[str]) -> Element | None:
    """The container of all the post's prose, where the rest of its body is the theme's."""
    fields = set(post.sources.values())
    own, shared = [], []
    for owner, piece in _kept_pieces(post):
        is_shared = piece.strip() in template or not fields.isdisjoint(lineage(owner))
        if is_shared:
            shared.append(owner)
        elif not is_in_link(owner):
            own.append((owner, sum(map(str.isalpha, piece))))
    prose = [owner for owner, length in own if length >= _SHORTEST_PROSE]
    if not prose:
        return None
    section = container_of(common_ancestor(prose))
    if not any(contains(part, section) for part in post.body):
        return None
    stray = sum(length for owner, length in own if not contains(section, owner))
    leaves_out_template = any(not contains(section, owner) for owner in shared)
    return section if leaves_out_template and stray <= _MOST_STRAY_LETTERS else None


def _kept_pieces(post: Draft) -> Iterator[tuple[Element, str]]:
    for part in post.body:
        for owner, piece in pieces_in(part):
            if post.excluded.isdisjoint(lineage(owner)):
                yield owner, piece
