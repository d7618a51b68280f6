"""Describes each line of a page to the model: itself, its neighbours and what holds it."""

from __future__ import annotations

from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from blogcrawl.extract.fields.headlines import headline_candidates
from blogcrawl.extract.fields.scoring import score
from blogcrawl.extract.methods.structure.leaves import Leaves, wording
from blogcrawl.extract.methods.structure.names import BITS, describe
from blogcrawl.extract.methods.structure.tree import Array, Tree
from blogcrawl.extract.page.document import Document

_UNLIKELY = sum(
    BITS[kind]
    for kind in ("comment", "footer", "teaser", "overlay", "<aside>", "<footer>", "hidden")
)
# A class such as "with-sidebar" says little when it is on a wrapper of the whole post.
_OF_WRAPPERS = sum(BITS[kind] for kind in ("body", "article", "content", "<article>", "<main>"))
_KINDS = np.array(list(BITS.values()))[:, None]


class PageFeatures:
    """What is known of `lines`, which are one or more of the page's.

    Features come as a row for each feature and a column for each line.
    """

    def __init__(self, document: Document, lines: dict[int, str]) -> None:
        self.blocks, self.lines = document.index.blocks, lines
        self.tree = tree = Tree(self.blocks, list(lines))
        self.leaves = Leaves(lines, self.blocks.linked)
        self._summary = document.meta.get("og:description") or document.meta.get("description", "")
        self.headline, self.headline_score = 0, 0.0
        for block, found in islice(headline_candidates(document).items(), 1):
            self.headline, self.headline_score = self.blocks.number_of(block), score("title", found)
        self._holds_headline = tree.holding(self.headline)
        self._prose = tree.inside(self.leaves.prose) / (self.leaves.prose.sum() + 1)
        self.bits, self.inherited_bits, paths = self._read_blocks()
        self._kinds = self.inherited_bits[tree.leaves]
        parent = tree.above[tree.leaves]
        self._holders = np.array([parent, tree.above[parent], tree.above[tree.above[parent]]])
        # Lines with the same styles on their way from the root are alike, as are a post's parts.
        self.groups, self._holder_groups = paths[tree.leaves], paths[parent]
        self._is_outermost = tree.outermost == tree.blocks
        self._depth = tree.inherited(self._is_outermost)
        self._length = tree.inside(self.leaves.length) + 1

    def _read_blocks(self) -> list[Array]:
        """Each block's own kinds, those with its holders', and a number for its path of styles.

        Most blocks are deep inside lists of links, where names say nothing new, and are not read.
        """
        tree, elements, parents = self.tree, self.blocks.elements, self.blocks.parents
        has_text = tree.inside(self.leaves.link_share < 0.8) > 0
        is_read = has_text[tree.parents].tolist()
        wrappers = set((self._holds_headline | (self._prose > 0.8)).nonzero()[0].tolist())
        own, inherited, paths = [0] * tree.size, [0] * tree.size, [0] * tree.size
        known: dict[object, int] = {}
        for number in tree.leaf_count.nonzero()[0].tolist():
            parent = parents[number]
            if is_read[number]:
                own[number], style = describe(elements[number])
                paths[number] = known.setdefault((paths[parent], style), len(known) + 1)
            bits = own[number] & _OF_WRAPPERS if number in wrappers else own[number]
            inherited[number] = inherited[parent] | bits
        return [np.fromiter(values, np.int64) for values in (own, inherited, paths)]

    def first_features(self) -> Array:
        """What is quickly known of every line."""
        tree, leaves, holders = self.tree, self.leaves, self._holders[:2]
        mass = np.minimum(leaves.prose, 1500) * np.where(self._kinds & _UNLIKELY, 0.1, 1)
        mass += leaves.unlinked / 50
        mass[: tree.first_leaf[self.headline]] *= 0.3
        measures = np.array([leaves.length, leaves.link_share, leaves.ending, leaves.copies])
        count, length = tree.leaf_count[holders], self._length[holders]
        of_page = np.array([[self.headline_score], [mass.sum()]])
        parts: list[ArrayLike] = [
            measures,
            *_neighbours(measures[:2], 1),
            self._kinds & _KINDS > 0,
            *(count, length / count, tree.inside(leaves.unlinked)[holders] / length),
            # Teasers and comments are alike, and each has a date.
            [leaves.is_date, np.bincount(self._holder_groups, leaves.is_date)[self._holder_groups]],
            tree.inside(leaves.is_date)[holders] / count,
            [np.bincount(group)[group] for group in (self.groups, self._holder_groups)],
            self._steps_to(self._holds_headline),
            [np.arange(len(mass)) - tree.first_leaf[self.headline]],
            of_page.repeat(len(mass), axis=1),
            self._shares(mass / (mass.sum() + 1e-6)),
        ]
        return np.concatenate(parts, dtype=np.float32)

    def second_features(self, first: Array, chances: Array, places: Array) -> Array:
        """For the lines at `places`: also their words, and the chances of the other lines."""
        leaves, holders, summary = self.leaves, self._holders[:2], self._summary[:1000]
        mass = chances * leaves.length
        share, density = mass / mass.sum(), self.tree.inside(mass) / self._length
        alike = np.bincount(self.groups, mass)[self.groups]
        parts: list[ArrayLike] = [
            first,
            [chances, alike / np.bincount(self.groups, leaves.length)[self.groups]],
            *_neighbours(chances[None], 1),
            *_neighbours(chances[None], 2),
            density[holders],
            self._shares(share),
            self._from_the_core(share, density),
        ]
        words = np.array([wording(leaves.texts[place], summary) for place in places.tolist()])
        return np.concatenate([np.concatenate(parts)[:, places], words.T], dtype=np.float32)

    def _steps_to(self, on_way: Array) -> list[Array]:
        """From each line to a block: the steps up, and then the steps down."""
        shared_depth = self.tree.inherited(on_way & self._is_outermost)
        return [self._depth - shared_depth, shared_depth.max() - shared_depth]

    def _shares(self, share: Array) -> list[Array]:
        """How much of the page's likely text is in each line, before it, and in what holds it."""
        before = share.cumsum() - share
        headline = min(self.tree.first_leaf[self.headline], len(share) - 1)
        return [
            *(share, before, 1 - before - share, before - before[headline]),
            *self.tree.inside(share)[self._holders],
            np.bincount(self.groups, share)[self.groups],
            np.bincount(self._holders[0], share)[self._holders[0]],
        ]

    def _from_the_core(self, share: Array, density: Array) -> list[Array]:
        """The way to each line from the block that has most of the likely text."""
        tree, (parent, grandparent, _) = self.tree, self._holders
        near = (
            np.bincount(parent, share, tree.size) + np.bincount(grandparent, share, tree.size) / 2
        )
        on_way = tree.holding(int(near.argmax()))
        # The branch that leads to the line from where it parts with the core.
        branch = np.maximum.accumulate(tree.blocks * on_way[tree.parents])[tree.leaves]
        return [
            *self._steps_to(on_way),
            *(tree.inside(share)[branch], tree.leaf_count[branch], density[branch]),
            np.bincount(self._holder_groups, share)[self._holder_groups],
        ]


def _neighbours(rows: Array, by: int) -> Array:
    """The values of the lines `by` places earlier, and later. They are 0 past the page's ends."""
    found = np.zeros((2, *rows.shape))
    found[0, :, by:], found[1, :, :-by] = rows[:, :-by], rows[:, by:]
    return found
