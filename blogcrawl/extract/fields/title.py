"""A post's title: the heading that the metadata agrees with, and that stands over the body."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from html import unescape
from itertools import islice

from blogcrawl.extract.draft import Element, FieldCandidate
from blogcrawl.extract.fields.declared import (
    declared_titles,
    site_names,
)
from blogcrawl.extract.fields.headlines import (
    headline_candidates,
    is_declared,
    is_only_a_date,
    shows_a_year,
)
from blogcrawl.extract.fields.scope import PostScope
from blogcrawl.extract.fields.scoring import best
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import HEADINGS, TITLE_SEPARATOR, letters, squash, text_of, words

_OF_THE_PAGE = ("rule", "engine", "page", "metadata")
_NAME_WORDS = 4
_FADING = 0.88  # of nearness, with each line between a heading and the body
_ANCHOR_MARK = re.compile(r"^[¶#§_] |\s*[¶§🔗\u200b]+$|\s*(?<!\b[CF])#$")
_AFTER_A_NAME, _BEFORE_A_NAME = re.compile(r"\s*[^\w\s]+\s+"), re.compile(r"\s+[^\w\s]+\s*$")
_COMMENT_COUNT = re.compile(r"\s*[\[(]\d{1,3}[])]")


def find_titles(document: Document, scope: PostScope) -> list[FieldCandidate]:
    """The page's headlines, judged by where they stand."""
    blocks = scope.blocks
    placed = [(blocks.number_of(e), found) for e, found in headline_candidates(document).items()]
    above = [(number, found.value) for number, found in placed if number <= scope.start][:5]
    mastheads = {
        upper[0] for upper in above for lower in above if _tops(upper, lower, document, scope)
    }
    candidates = []
    for number, found in placed:
        signs = found.signs | {"masthead": number in mastheads}
        if number > scope.prose_start and not _opens_the_text(number, scope):
            signs["below_the_body" if number > scope.end else "amid_the_text"] = 1
        else:
            between = max(blocks.rank(scope.start) - blocks.rank(number), 0)
            signs["near_the_body"] = _FADING**between
        candidates.append(FieldCandidate(found.value, "page", found.element, signs))
    if (winner := best("title", candidates)) and winner.element is not None:
        winner.value, winner.element = _trimmed(document, winner.value, winner.element)
    return candidates


def _opens_the_text(number: int, scope: PostScope) -> bool:
    """Text that lies loose in the body's element is that element's line, wherever it stands."""
    heading, holder = scope.blocks.elements[number], scope.blocks.elements[scope.prose_start]
    if heading.getparent() is not holder or (holder.text or "").strip():
        return False
    return not any(
        text_of(e) or (e.tail or "").strip() for e in heading.itersiblings(preceding=True)
    )


def _tops(
    upper: tuple[int, str], lower: tuple[int, str], document: Document, scope: PostScope
) -> bool:
    """Whether `upper`, though the window's title has it, is the blog's name over the title."""
    (top, name), (below, title) = upper, lower
    blocks, declared = scope.blocks, declared_titles(document)
    if below <= top or title in name or not declared or name not in declared[-1]:
        return False
    is_apart = not blocks.holds(blocks.common_block(below, scope.start), top)
    if blocks.elements[below].tag not in HEADINGS:
        is_framing = declared[-1].startswith(title) and declared[-1].endswith(name)
        return is_framing and is_apart and len(name.split()) <= _NAME_WORDS
    if is_declared(document, title):
        return title in declared[-1] and name not in declared[:-1]
    # Many hand-made blogs give every page the same window title.
    is_name = len(name.split()) <= min(_NAME_WORDS, len(words(title)))
    if not is_name and blocks.elements[top].tag == "h1":
        is_name = _is_by_a_date(below, scope) and not _is_by_a_date(top, scope)
    return len(declared) == 1 and is_name and below < scope.start and is_apart


def _is_by_a_date(number: int, scope: PostScope) -> bool:
    blocks, rank = scope.blocks, scope.blocks.rank(number)
    beside = blocks.order[max(rank - 1, 0) : rank + 2]
    return any(shows_a_year(blocks.lines[other]) for other in beside if other != number)


def _trimmed(document: Document, text: str, block: Element) -> tuple[str, Element]:
    """A heading may also hold a label, a date or a link to itself."""
    if not is_declared(document, text):
        inner = [(text_of(child), child) for child in islice(block.iterdescendants(), 20)]
        for shown, element in [*inner, *((squash(t), block) for t in islice(block.itertext(), 20))]:
            if len(shown) > len(text) / 4 and is_declared(document, shown):
                return shown, element
    return _ANCHOR_MARK.sub("", text) if len(block) else text, block


def titles_in_metadata(document: Document, blog_names: Collection[str]) -> Iterator[FieldCandidate]:
    """The first declared title that is more than the site's name, without that name."""
    names = [*site_names(document), *blog_names]
    keys = {"", *map(letters, names)}
    for title in declared_titles(document):
        for name in filter(None, names):
            if title.startswith(name) and (edge := _AFTER_A_NAME.match(title, len(name))):
                title = title[edge.end() :]
            if title.endswith(name) and (edge := _BEFORE_A_NAME.search(title[: -len(name)])):
                title = title[: edge.start()]
        if parts := [part for part in TITLE_SEPARATOR.split(title) if letters(part) not in keys]:
            yield FieldCandidate(max(parts, key=len), "metadata")
            return


def weigh_selected(
    candidates: list[FieldCandidate], document: Document, blog_names: Collection[str]
) -> None:
    """An untitled post may be headed by its day, and a title's element may hold a byline."""
    for found in candidates:
        if found.source in ("rule", "engine", "listing") and is_only_a_date(document, found.value):
            found.signs["only_a_date"] = not is_declared(document, found.value)
        if found.source == "engine" and document.engine not in document.user_config.engines:
            declared = letters(" ".join(declared_titles(document)))
            is_missing = bool(declared) and letters(found.value) not in declared
            found.signs["not_in_metadata"] = is_missing and found.element is not None
    _mark_blog_names(candidates, blog_names)


def weigh_titles(
    candidates: list[FieldCandidate], document: Document, blog_names: Collection[str]
) -> None:
    """Adds the signs that depend on the blog, and on the other candidates."""
    _mark_blog_names(candidates, blog_names)
    if shown := best("title", [found for found in candidates if found.source in _OF_THE_PAGE]):
        for found in candidates:
            if found.source in ("feed", "listing"):
                found.signs |= _beside(found, shown, document)


def _mark_blog_names(candidates: list[FieldCandidate], blog_names: Collection[str]) -> None:
    names = {*map(letters, blog_names)} - {""}
    for found in candidates if names else ():
        if found.source in _OF_THE_PAGE:
            found.signs["blogs_name"] = letters(found.value) in names


def _beside(listed: FieldCandidate, shown: FieldCandidate, document: Document) -> dict[str, float]:
    """A listing may cut a title or add to it. A lone page may take something else for it."""
    title, own = listed.value, shown.value
    if title != own and unescape(title) == own:
        return {"escaped_twice": 1}
    if title.endswith(("…", "...")) and letters(own).startswith(letters(title)):
        return {"cut_short": 1}
    if own.startswith(title) and _COMMENT_COUNT.fullmatch(own, len(title)):
        shown.value = title
    if title.startswith(own) and _COMMENT_COUNT.fullmatch(title, len(own)):
        return {"adds_to_the_shown": 1}
    if listed.source == "feed" or shown.element is None:
        return {}
    if title == own:
        return {"page_has_its_own": 1}
    is_whole = title in own and is_declared(document, own)
    window, title, own = letters(document.title), letters(title), letters(own)
    return {"page_has_its_own": own in title or is_whole or (own in window and title not in window)}
