"""The index's quick searches give what a plain search of the tree gives."""

import random

import pytest

from blogcrawl.extract.methods.rule.rule import select, select_on
from blogcrawl.extract.methods.rule.selectors import SelectorMaker
from tests.support.markup import html_page

NAMES = ["post", "post-title", "a-post", "side", "x"]


def random_page(seed):
    chance = random.Random(seed)

    def element(depth):
        tag, classes = chance.choice(["div", "span", "section"]), chance.sample(NAMES, 2)
        names = chance.choice(["", f' id="{classes[0]}"', ' class="{}\n{}"'.format(*classes)])
        inner = "".join(element(depth - 1) for _ in range(chance.randrange(3) if depth else 0))
        return f"<{tag}{names}>{'word ' * chance.randrange(15)}{inner}</{tag}>"

    return html_page(element(3) + element(2))


@pytest.mark.parametrize("seed", range(30))
def test_names_are_found_whole_or_in_part(seed):
    page = random_page(seed)
    names = {e: f"{e.get('class', '')} {e.get('id', '')}" for e in page.root.iter()}
    for name in NAMES:
        assert page.index.called(name) == [e for e in names if name in names[e].split()]
        assert page.index.named_with([name]) == [e for e in names if name in names[e]]
        assert page.index.marked("id", name) == [e for e in names if name in e.get("id", "")]


@pytest.mark.parametrize("seed", range(30))
def test_a_learned_selector_matches_the_same_through_the_index(seed):
    page, other = random_page(seed), random_page(seed + 100)
    maker = SelectorMaker([page])
    for selector in {s for element in page.root.iter("div") for s in maker.absolute(element)}:
        for document in (page, other):
            assert select_on(document, selector) == select(selector, document.root)


@pytest.mark.parametrize("seed", range(30))
def test_the_place_after_some_prose_is_the_first_that_has_so_much(seed):
    index = random_page(seed).index
    size = len(index.elements)
    for start in range(size):
        enough = (end for end in range(size) if index.prose_between(start, end) >= 100)
        assert index.after_prose(start, 100) == next(enough, size)
