"""What may be the titles of a listing's entries. They stand in one place of its template."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from blogcrawl.extract.body.excerpts import is_read_more
from blogcrawl.extract.draft import Element, FieldCandidate
from blogcrawl.extract.fields.headlines import LONGEST_HEADLINE, is_only_a_date
from blogcrawl.extract.fields.permalink import PERMALINK_LABEL, EntryLink, EntryScope
from blogcrawl.extract.fields.scoring import score
from blogcrawl.extract.page.comment_signs import comment_count, speaks_of_comments
from blogcrawl.extract.page.dates import DatedNode
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import PageIndex, in_sentence
from blogcrawl.extract.page.roles import roles_of
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import HEADINGS, is_hidden, length_up_to, text_of, words
from blogcrawl.extract.page.url_kind import url_kind

_PROSE_ABOVE_A_TITLE = 100
_MOST_ELEMENTS = 80  # at the top of an entry
_WORDS_ROUND_A_DATE = 14  # characters: a weekday, or "Posted on"
_PUNCTUATION = " -–—:|·»,"


class _Title(NamedTuple):
    candidate: FieldCandidate
    link: EntryLink | None


def find_entry_titles(scopes: list[EntryScope], document: Document) -> list[list[FieldCandidate]]:
    """Each entry's candidates. The place whose different titles score most is the usual one."""
    titles = [_by_place(scope, document.index) for scope in scopes]
    places: dict[object, dict[object, float]] = defaultdict(dict)
    for found in titles:
        for place, (title, link) in found.items():
            places[place][title.value, link and link.page] = score("entry_title", title)
    usual = max(places, key=lambda place: sum(places[place].values()), default=None)
    if usual and len(places[usual]) == 1 and sum(usual in f for f in titles) >= scopes[0].most:
        return [[] for _ in scopes]  # they have a label in common, and no titles
    for found in titles:
        if usual in found:
            found[usual].candidate.signs["usual_place"] = 1
        for title, _ in () if usual in found else found.values():
            title.signs["only_a_date"] = is_only_a_date(document, title.value)
    return [[title.candidate for title in found.values()] for found in titles]


def _by_place(scope: EntryScope, index: PageIndex) -> dict[object, _Title]:
    """The headings above the text and, unless one has a link of its own, the other texts there."""
    start, end = index.span(scope.nodes)
    top = index.elements[
        start : min(end, start + _MOST_ELEMENTS, index.after_prose(start, _PROSE_ABOVE_A_TITLE))
    ]
    headings = [element for element in top if element.tag in HEADINGS]
    found = _first_in_each_place(headings, scope, index)
    if any(link and scope.linkers[link.page] == 1 for _, link in found.values()):
        return found
    inside = {inner for heading in headings for inner in heading.iter()}
    others = (element for element in top if element not in inside and _has_own_text(element))
    return found | _first_in_each_place(others, scope, index)


def _has_own_text(element: Element) -> bool:
    return bool("".join([element.text or "", *(c.tail or "" for c in element[:3])]).strip())


def _first_in_each_place(
    elements: Iterable[Element], scope: EntryScope, index: PageIndex
) -> dict[object, _Title]:
    found: dict[object, _Title] = {}
    for element in elements:
        above = next(element.iterancestors()).tag
        place = element.tag if element.tag in HEADINGS else (shape_of(element), above)
        if place not in found and (title := _as_title(element, scope, index)):
            found[place] = title
    return found


def _as_title(element: Element, scope: EntryScope, index: PageIndex) -> _Title | None:
    is_heading, link = element.tag in HEADINGS, title_link(element, scope)
    dated = index.position[scope.date.element] if scope.date else 0
    signs: dict[str, float] = {
        "heading": is_heading,
        "link": link is not None,
        "set_off": element.tag in ("b", "strong", "big", "dt") or "title" in roles_of(element),
        "over_a_date": element.tag == "div" and 0 <= dated - index.end(element) < 3,
    }
    if not any(signs.values()) or length_up_to(element, LONGEST_HEADLINE) > LONGEST_HEADLINE:
        return None
    if is_hidden(element) or in_sentence(element):
        return None
    text = text_of(element)
    if not _is_wording(text, scope.date) or (link is None and comment_count(text) is not None):
        return None
    signs["wordy_link"] = link is not None and len(words(text)) > 2
    if is_heading:
        signs["low_heading"] = HEADINGS.index(str(element.tag))
        # A link post's title leads to another site, and a sign such as "∞" beside it to the post.
        inner = link.element if link and index.holds(element, link.element) else element.find("a")
        if inner is not None and (link or words(text_of(inner)) == words(text)):
            element, text = inner, text_of(inner)
    return _Title(FieldCandidate(_without_date(text, element, scope), "page", element, signs), link)


def title_link(title: Element, scope: EntryScope) -> EntryLink | None:
    """The link around a title, or the longest one in its heading."""
    near = {*title.iterancestors("a"), title}
    heading = title if title.tag in HEADINGS else next(title.iterancestors(*HEADINGS), None)
    near.update(() if heading is None else heading.iter("a"))
    links = [a for a in scope.links if a.element in near and any(map(str.isalnum, a.label))]
    links = [a for a in links if a.url == a.page or not speaks_of_comments(a.label)]
    if heading is None:
        links = [link for link in links if scope.is_own(link) and not _is_a_label(link)]
    return max(links, key=lambda link: len(link.label), default=None)


def _is_a_label(link: EntryLink) -> bool:
    is_invitation = PERMALINK_LABEL.search(link.label[:12]) or is_read_more(link.label, link.url)
    return bool(is_invitation) or url_kind(link.page).is_taxonomy


def _is_wording(text: str, date: DatedNode | None) -> bool:
    """Whether it could be a title: some words, and not just the date."""
    if date and date.text and date.text in text:
        has_own_markup = bool(text.replace(date.line, "").strip(_PUNCTUATION))
        return has_own_markup or len(text) - len(date.text) > _WORDS_ROUND_A_DATE
    return any(map(str.isalnum, text))


def _without_date(title: str, element: Element, scope: EntryScope) -> str:
    """A date that is set off at either end is not part of the title."""
    if (date := scope.date) and date.text in title and date.element in element.iter():
        for written in (date.text, f"({date.text})", f"[{date.text}]"):
            rest = title.removeprefix(written).removesuffix(written)
            if rest != title and (bare := rest.strip(_PUNCTUATION)):
                return bare
    return title
