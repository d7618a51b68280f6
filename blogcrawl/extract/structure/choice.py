"""From the chances of single lines to one container and the blocks to leave out of it."""

from __future__ import annotations

import numpy as np

from blogcrawl.extract.draft import Draft
from blogcrawl.extract.structure.features import Page
from blogcrawl.extract.structure.names import BITS
from blogcrawl.extract.structure.tree import Array

_SURE = 0.5
_KEPT_INSIDE = 0.35  # within the container, a line has the benefit of the doubt
_STRAY_COST = 0.1  # of a line that the container holds, but that is left out


def choose_body(page: Page, chances: Array) -> Draft:
    tree, blocks = page.tree, page.outline.blocks
    if chances.max() < _SURE:
        chances = chances * (0.9 / chances.max())
    gain = (chances - _SURE) * (page.leaves.length + 10)
    worth = tree.inside(np.where(gain > 0, gain, gain * _STRAY_COST))
    container = _innermost(page, int(np.argmax(worth)))
    within = (container <= tree.leaves) & (tree.leaves < tree.ends[container])
    kept = within & (chances > _KEPT_INSIDE)
    kept |= _belongs_anyway(page, container, kept)
    has_kept = tree.inside(kept) > 0
    dropped = ~has_kept & has_kept[tree.parents] & (tree.leaf_count > 0)
    inner = np.flatnonzero(dropped[container : tree.ends[container]]) + container
    return Draft("structure", body=[blocks[container]], excluded={blocks[n] for n in inner})


def _innermost(page: Page, block: int) -> int:
    """The deepest block with the same lines, though never a lone paragraph: its holder is the
    same on every page of the blog, and has the post's pictures too."""
    tree = page.tree
    same = (tree.outermost == tree.outermost[block]) & (tree.leaf_count > 0)
    chain = np.flatnonzero(same).tolist()
    tags = [page.outline.blocks[number].tag for number in chain]
    boxes = [n for n, tag in zip(chain, tags, strict=True) if tag in _CONTAINERS]
    return int(boxes[-1] if boxes else chain[0])


_CONTAINERS = frozenset(("article", "body", "div", "main", "section", "td"))


def _belongs_anyway(page: Page, container: int, kept: Array) -> Array:
    """Captions, code and table cells amid the text, which labelled pages often leave out."""
    tree = page.tree
    bits = page.bits * (tree.blocks > container)
    places = np.flatnonzero(kept)
    amid = np.zeros(len(kept), dtype=bool)
    amid[places[0] : places[-1]] = True
    special = tree.inherited((bits & (BITS["<figure>"] | BITS["<pre>"])) > 0) > 0.5
    foreign = BITS["teaser"] | BITS["promotion"] | BITS["<aside>"] | BITS["hidden"] | BITS["share"]
    found: Array = amid & special & (tree.inherited((bits & foreign) > 0) < 0.5)
    return found & (page.leaves.link_share < 0.9)
