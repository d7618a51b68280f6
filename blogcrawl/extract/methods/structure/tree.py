"""Sums up and down a page's blocks, each in linear time."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from blogcrawl.extract.page.blocks import Blocks

Array: TypeAlias = NDArray[Any]


class Tree:
    """Arrays have a place for each block or for each leaf, as their names say."""

    def __init__(self, blocks: Blocks, leaves: list[int]) -> None:
        self.size = len(blocks.elements)
        self.parents = np.fromiter(blocks.parents, np.intp)
        self.ends = np.fromiter(blocks.ends, np.intp)
        self.leaves = np.fromiter(leaves, np.intp)
        self.blocks = np.arange(self.size)
        # The leaves inside block n are first_leaf[n]:end_leaf[n].
        self.first_leaf = self.leaves.searchsorted(self.blocks)
        self.end_leaf = self.leaves.searchsorted(self.ends)
        self.leaf_count = self.end_leaf - self.first_leaf
        # A chain of single children counts as one block, known by its outermost.
        is_single = self.leaf_count[self.parents] == self.leaf_count
        self.outermost = np.maximum.accumulate(self.blocks * (~is_single & (self.leaf_count > 0)))
        self.above = self.outermost[self.parents[self.outermost]]

    def inside(self, leaf_values: Array) -> Array:
        """For each block, the sum over its leaves."""
        running = np.zeros(len(leaf_values) + 1)
        leaf_values.cumsum(out=running[1:])
        sums: Array = running[self.end_leaf] - running[self.first_leaf]
        return sums

    def inherited(self, block_values: Array) -> Array:
        """For each leaf, the sum over its block and those that hold it."""
        size = len(self.leaves) + 1
        entering = np.bincount(self.first_leaf, block_values, size)
        return (entering - np.bincount(self.end_leaf, block_values, size)).cumsum()[:-1]

    def holding(self, block: int) -> Array:
        """For each block, whether it is or holds `block`."""
        return (self.blocks <= block) & (block < self.ends)
