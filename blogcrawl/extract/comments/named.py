"""Finds comments by what the engine's rules or the page's own classes and ids call them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, takewhile

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.false_positives import (
    are_of_other_posts,
    holds_the_post,
    may_be_the_post,
)
from blogcrawl.extract.comments.parse_comment import ParsedComment, Thread
from blogcrawl.extract.comments.parts import TEXT
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import TextRun
from blogcrawl.extract.page.selectors import first_match
from blogcrawl.extract.page.text import names_of
from blogcrawl.extract.page.vocabulary import entries, name_test
from blogcrawl.extract.records.segmenter import Record

_ITEMS = frozenset(("li", "div", "article", "section", "dt", "dl", "blockquote", "table", "tr"))
_AREAS = _ITEMS | {"ol", "ul", "aside", "form", "footer", "h2", "h3", "h4"}
_STEMS = entries("comment_names.stems")
_PINGBACKS = entries("comment_names.pingback")
_is_elsewhere = name_test("comment_names.elsewhere")
# Classes that tell a state, or name a tag of the post's.
_STATES = ("has-", "has_", "no-", "with-", "without-", "category-", "tag-", "is-", "show-", "hljs-")
_FULL = 3  # a name counts two, and a date one
_SAMPLE = 3  # comments that are parsed to judge a list
_MOST_KINDS = 12
_ASIDE_LEVELS = 4


def named_elements(document: Document) -> list[Element]:
    """The elements with a class or id that speaks of comments. Call it through `document.once`."""
    return [element for element in document.index.named_with(_STEMS) if element.tag in _AREAS]


def named_areas(document: Document) -> list[Element]:
    """The outermost elements named as a comment list, heading or form. Call it through `once`."""
    areas: list[Element] = []
    for element in document.once(named_elements):
        if not (areas and document.index.holds(areas[-1], element)):
            if _names_an_area(names_of(element)) and not holds_the_post([element], document):
                areas.append(element)
    return [area for area in areas if not is_in_sidebar(area)]


def named_comments(document: Document) -> list[ParsedComment]:
    engine = document.engine
    if engine and (ruled := first_match(engine.comment, document.root, document.index)):
        return _filled(_thread([e for e in ruled if not _is_pingback(e)], document))
    # A theme wraps each comment in several named elements. One kind of them holds it all.
    best, highest = None, 0
    for thread in sorted(document.once(_threads), key=lambda t: len(t.records), reverse=True):
        if highest < _FULL and _may_be_comments(thread, document):
            if (merit := _merit(thread.parsed(_SAMPLE), document)) > highest:
                best, highest = thread, merit
    return _filled(best) if best else []


def is_in_sidebar(element: Element) -> bool:
    """Whether it lies in a sidebar or in a list of recent comments."""
    above = islice(element.iterancestors("div", "ul", "ol", "section"), _ASIDE_LEVELS)
    for holder in (element, *above):
        if _is_elsewhere(names_of(holder)) and next(holder.iter("h1"), None) is None:
            return True
        if holder.get("id") == "comments":
            break
    return False


def has_named_pingbacks(document: Document) -> bool:
    return any(word in document.index.all_names for word in _PINGBACKS)


def _is_pingback(element: Element) -> bool:
    """Whether it is named as one, or lies in a list that is named for them alone."""
    lists = (names_of(holder) for holder in islice(element.iterancestors(), 2))
    names = (name for names in lists for name in names.split() if "comment" not in name)
    return any(map(patterns.PINGBACK.search, (names_of(element), *names)))


def _threads(document: Document) -> list[Thread]:
    """The elements that may each be a comment, by tag and name, the outermost kind first."""
    kinds = defaultdict(list)
    for element in document.once(named_elements):
        tag, id_ = element.tag, element.get("id", "")[:80]
        if tag not in _ITEMS or (id_ and _names_an_area(id_)):
            continue
        names = _item_names(element.get("class", ""))
        if id_ and (numbered := patterns.ITEM_ID.fullmatch(id_)):
            names += (f"#{numbered['stem']}",)
        # A term is named for the byline, and opens its comment.
        if tag == "dt" or element.get("itemtype", "").endswith("Comment"):
            names += ("",)
        if names and not (document.once(has_named_pingbacks) and _is_pingback(element)):
            for name in names:
                kinds[tag, name].append(element)
    distinct = islice(dict.fromkeys(map(tuple, kinds.values())), _MOST_KINDS)
    return [_thread(elements, document) for elements in distinct]


@lru_cache(maxsize=2048)
def _item_names(classes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(patterns.ITEM_CLASS.fullmatch, _own_names(classes))))


@lru_cache(maxsize=2048)
def _names_an_area(names: str) -> bool:
    return any(map(patterns.AREA.fullmatch, _own_names(names)))


def _own_names(names: str) -> list[str]:
    return [name[:80] for name in names.split() if not name.startswith(_STATES)]


def _may_be_comments(thread: Thread, document: Document) -> bool:
    first = thread.records[0].nodes[0]
    if is_in_sidebar(first) or holds_the_post([first], document):
        return False
    return not are_of_other_posts((record.nodes[:1] for record in thread.records), document)


def _merit(sample: list[ParsedComment], document: Document) -> int:
    """How fully the first few read as comments."""
    first, fullness = sample[0].nodes[0], list(map(_fullness, sample))
    is_in_area = any(document.index.holds(area, first) for area in document.once(named_areas))
    if is_in_area or patterns.ITEM_ID.fullmatch(first.get("id", "")[:80]):
        return max(fullness)
    if sample[1:]:
        return min(fullness)
    # With no list around it, only named parts tell it from an author's own dated remark.
    is_whole = sample[0].is_author_marked and len(sample[0].parts.named[TEXT]) == 1
    return (
        _FULL
        if is_whole and fullness == [_FULL] and not may_be_the_post(sample[0], document)
        else 0
    )


def _fullness(found: ParsedComment) -> int:
    if not found.text:
        return 0
    is_named = bool(found.author and (found.date or found.is_author_marked))
    return 2 * is_named + bool(found.date)


def _thread(elements: Iterable[Element], document: Document) -> Thread:
    return Thread([Record(_with_definitions(e), TextRun(e)) for e in elements], document)


def _with_definitions(element: Element) -> list[Element]:
    if element.tag != "dt":
        return [element]
    return [element, *takewhile(lambda e: e.tag == "dd", element.itersiblings())]


def _filled(thread: Thread) -> list[ParsedComment]:
    """Without the empty template that some themes keep for a preview."""
    return [one for one in thread.parsed() if one.date or one.author or one.is_text_named]
