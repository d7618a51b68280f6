"""From the chances of single lines to one container and the blocks to leave out of it."""

from __future__ import annotations

import numpy as np

from blogcrawl.extract.draft import Draft
from blogcrawl.extract.methods.structure.features import PageFeatures
from blogcrawl.extract.methods.structure.names import BITS
from blogcrawl.extract.methods.structure.tree import Array

_SURE, _LIKELY = 0.6, 0.5
# These have the benefit of the doubt.
_KEPT_AMID = 0.25  # a heading or a long paragraph amid the post's lines
_KEPT_AMONG_TEXT = 0.03  # a plain paragraph or list beside the post's own
_STRAY_COST = 0.1  # of a line that the container holds, but that is left out
_LIKELY_ENOUGH, _BEYOND_DOUBT = 0.1, 0.9
_COMMENT_LINES = 2  # so many lines left out in a row are a comment, not just a count of them
_COPIED = 0.9
_PARAGRAPH, _LONG_PROSE = 80, 200  # characters
_CONTAINERS = frozenset(("article", "body", "div", "main", "section", "td"))
_TEXT = sum(BITS[kind] for kind in ("<p>", "<list>", "<pre>", "<blockquote>", "<table>"))
_FOREIGN = sum(
    BITS[kind] for kind in ("teaser", "promotion", "share", "author", "menu", "<aside>", "hidden")
)


def choose_body(page: PageFeatures, chances: Array) -> Draft:
    tree, blocks = page.tree, page.blocks.elements
    chances = _before_comments(page, chances)
    if chances.max() < _SURE:
        chances = chances * (0.9 / chances.max())
    if (copied := _copies(page, chances)).any():
        chances = chances * ~copied
    least = _least_chance(chances, page.leaves.length)
    gain = (chances - least) * (page.leaves.length + 10)
    # Text that stands loose among other blocks cannot be left out, and a dateline is no reason to
    # take a wider container.
    counts = np.where(gain > 0, page.leaves.is_date == 0, tree.leaf_count[tree.leaves] > 1)
    worth = tree.inside(np.where(counts, gain, gain * _STRAY_COST))
    container = _container(page, int(np.argmax(worth)))
    within = (container <= tree.leaves) & (tree.leaves < tree.ends[container])
    kept = within & (chances > least)
    kept |= _plain_siblings(page, container, kept) & (chances > _KEPT_AMONG_TEXT)
    amid = np.logical_or.accumulate(kept) & np.logical_or.accumulate(kept[::-1])[::-1]
    kept |= amid & _headings_and_prose(page) & (chances > _KEPT_AMID)
    kept |= _captions_and_code(page, container, amid) & within & ~copied
    has_kept = tree.inside(kept) > 0
    dropped = ~has_kept & has_kept[tree.parents] & (tree.leaf_count > 0)
    inner = np.flatnonzero(dropped[container : tree.ends[container]]) + container
    parts = (*_lead(page, container, chances > least), container)
    draft = Draft("structure", body=[blocks[n] for n in parts])
    draft.exclude((blocks[n] for n in inner), "unlikely to be the post's text")
    return draft


def _least_chance(chances: Array, length: Array) -> float:
    """A line raises the expected F1 if its chance is over about half of that F1.

    So more is kept of a page that the model is unsure of.
    """
    is_likely = chances > _LIKELY
    expected = chances * length
    return float(1.1 * (expected @ is_likely) / (expected.sum() + length @ is_likely))


def _before_comments(page: PageFeatures, chances: Array) -> Array:
    """A post stands between its title and its comments, however long the sidebar's blurb is."""
    if len(page.lines) == len(page.blocks.lines):
        return chances
    ranks = np.searchsorted(page.blocks.order, page.tree.leaves)
    gaps = np.flatnonzero(np.diff(ranks) > _COMMENT_LINES) + 1
    title = page.tree.first_leaf[page.headline]
    if not len(gaps) or chances[title : gaps[-1]].max(initial=0) < _LIKELY_ENOUGH:
        return chances
    is_after = np.arange(len(chances)) >= gaps[-1]
    is_text = (chances > _BEYOND_DOUBT) & (page.leaves.length > _PARAGRAPH)
    return np.where(is_after & ~is_text, 0, chances)


def _copies(page: PageFeatures, chances: Array) -> Array:
    """The lines of blocks that only repeat earlier text, as a layout for each screen size does."""
    tree, leaves = page.tree, page.leaves
    repeats = np.zeros(len(chances), dtype=bool)
    texts, seen = leaves.texts, set()
    recurs = (leaves.copies > 1) & (chances > _LIKELY)
    for place in np.flatnonzero(recurs).tolist():
        repeats[place] = texts[place] in seen
        seen.add(texts[place])
    if not repeats.any():
        return repeats
    repeated = tree.inside(repeats * leaves.length)
    is_copy = (repeated > 100) & (
        repeated > _COPIED * tree.inside((chances > _LIKELY) * leaves.length)
    )
    is_copy &= (page.bits & _TEXT == 0) & (tree.ends > tree.blocks + 1)
    is_copy &= tree.inside(recurs & ~repeats) == 0  # or else it repeats itself, as a song does
    return tree.inherited(is_copy) > 0


def _container(page: PageFeatures, block: int) -> int:
    """The innermost container of the lines. A lone paragraph gives way to the one around it,
    which is the same on every page of the blog, and has the post's pictures too."""
    tree = page.tree
    outermost = int(tree.outermost[block])
    chain = np.flatnonzero((tree.outermost == outermost) & (tree.leaf_count > 0)).tolist()
    containers: list[int] = [n for n in chain if page.blocks.elements[n].tag in _CONTAINERS]
    if containers:
        return containers[-1]
    parent = page.blocks.parents[outermost]
    return outermost if parent in page.lines else parent


def _lead(page: PageFeatures, container: int, is_likely: Array) -> list[int]:
    """The likely paragraphs between the headline and the container, such as a standfirst."""
    tree = page.tree
    is_between = (page.headline < tree.leaves) & (tree.ends[tree.leaves] <= container)
    is_text = (page.leaves.unlinked > _PARAGRAPH) & (page.leaves.is_date == 0)
    is_lead = is_likely & is_between & is_text
    found: list[int] = tree.leaves[is_lead & (tree.leaf_count[tree.leaves] == 1)].tolist()
    return found


def _plain_siblings(page: PageFeatures, container: int, kept: Array) -> Array:
    """The lines of the container's own paragraphs and lists, from the first kept line on."""
    tree = page.tree
    is_plain = (page.bits & _TEXT > 0) & (page.bits & ~_TEXT == 0)
    found: Array = tree.inherited((tree.parents == container) & is_plain) > 0
    found[: np.argmax(kept)] = False
    return found


def _headings_and_prose(page: PageFeatures) -> Array:
    is_heading = page.bits[page.tree.leaves] == BITS["<heading>"]
    found: Array = (is_heading & (page.leaves.link_share < 0.5)) | (page.leaves.prose > _LONG_PROSE)
    return found


def _captions_and_code(page: PageFeatures, container: int, amid: Array) -> Array:
    """Labelled pages often leave them out, and so the model would."""
    leaves, inherited = page.tree.leaves, page.inherited_bits
    kinds = inherited[leaves] & ~inherited[container] | page.bits[leaves]
    is_either = (amid & (kinds & BITS["<figure>"] > 0)) | (kinds & BITS["<pre>"] > 0)
    found: Array = is_either & (kinds & _FOREIGN == 0) & (page.leaves.link_share < 0.9)
    return found
