"""The one finder of authors: the names that the lines of a post, an entry or a comment show.

It reads a line in three ways, and takes the first that gives a name: what the markup calls an
author, what follows "by", and any other run of text. weights/authors.toml weighs their signs.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from math import inf
from typing import NamedTuple

from blogcrawl.extract.draft import Element, FieldCandidate
from blogcrawl.extract.fields.names import BY, SEPARATOR, author_names, looks_like_name
from blogcrawl.extract.fields.scoring import score
from blogcrawl.extract.fields.weights import WEIGHTS
from blogcrawl.extract.page.lines import Line
from blogcrawl.extract.page.roles import roles_in, roles_of
from blogcrawl.extract.page.text import is_in_link, squash
from blogcrawl.extract.page.url_kind import leads_to_author, leads_to_tag
from blogcrawl.extract.page.vocabulary import pattern

EMPHASIS = frozenset(("a", "b", "strong", "cite"))

_PROFILE = pattern("fields.profile_urls", r"(?:https?://(?:www\.)?)?{}", lowered=True)
_CREDIT = pattern("names.credits", r"{}\W*(?:\w+\W+)?$", lowered=True)
# What follows a one-word name, and no first word of a sentence: a clause's end, or soon a date.
_AFTER_A_NAME = re.compile(rf"\s*(?:$|,|{SEPARATOR.pattern})|\D{{0,30}}\d")
_BEFORE_A_TIME = re.compile(r"— (?=[^—]{1,40} @ \d)")  # as in "Filed under: Birds — ada @ 9:15"
_find_by = lru_cache(maxsize=1024)(BY.search)  # most lines near a post are the theme's
_LONGEST_BYLINE = 200
_LONGEST_IN_BODY = 80
_LONGEST_BY = 20
_BESIDE_THE_DATE = 2  # such a line is as near as that, wherever the date stands
_FAR_FROM_THE_DATE = 4  # lines

Inline = dict[Element, str]
Finding = tuple[list[str], Element, dict[str, float]]


class Signer(NamedTuple):
    """Whose name is sought. A post may have none, or several; a commenter's may be any word."""

    table: str  # of weights
    is_marked: Callable[[Element], bool]
    # The names in an element's text, given whether a mark or a "by" says that it has one.
    names_in: Callable[[str, Element, bool], list[str]]


class Place(NamedTuple):
    """Where a line stands in its scope."""

    distance: float = 0
    from_date: float = inf  # in lines
    above: str = ""  # the line before it


def _is_marked(element: Element) -> bool:
    """Whether its class, `rel` or URL says that it is an author's."""
    if "author" in roles_of(element):
        return True
    return element.tag == "a" and (
        "author" in roles_in(element.get("rel", "")) or leads_to_author(element.get("href", ""))
    )


def _authors_in(text: str, _: Element, is_sure: bool) -> list[str]:
    return author_names(text) if is_sure or looks_like_name(squash(text)) else []


_AUTHOR = Signer("authors", _is_marked, _authors_in)


def may_be_byline(line: Line) -> bool:
    return len(line.text) <= (_LONGEST_IN_BODY if line.in_body else _LONGEST_BYLINE)


def find_authors(
    lines: list[Line], dateline: Element | None, to_beat: float = 0
) -> list[FieldCandidate]:
    """It stops where no later line can score more than `to_beat`, or than one already found."""
    lines = list(filter(may_be_byline, lines))
    holders = [] if dateline is None else [dateline, *islice(dateline.iterancestors(), 5)]
    date_rank = next((x.rank for holder in holders for x in lines if x.block is holder), inf)
    texts = {line.rank: line.text for line in lines}
    highest = WEIGHTS["authors"]["page"] + WEIGHTS["authors"]["authors_link"]

    def distance(line: Line) -> float:
        return min(line.distance, _BESIDE_THE_DATE if abs(line.rank - date_rank) <= 1 else inf)

    found: list[FieldCandidate] = []
    for line in sorted(lines, key=distance):
        if highest - distance(line) < to_beat:
            break
        place = Place(distance(line), abs(line.rank - date_rank), texts.get(line.rank - 1, ""))
        for candidate in authors_on(line, _AUTHOR, place):
            found.append(candidate)
            to_beat = max(to_beat, score("authors", candidate))
    return found


def authors_on(line: Line, signer: Signer, place: Place) -> list[FieldCandidate]:
    """The candidates of the first way that has any."""
    inline, weights = line.inline(), WEIGHTS[signer.table]
    ways = [
        _marked(line, inline, signer),
        _worded(line, inline, signer, place),
        _in_marked_block(line, inline, signer),
    ]
    if weights["page"] + weights["unmarked"] >= place.distance:
        ways.append(_unmarked(line, inline, signer, min(place.from_date, _FAR_FROM_THE_DATE)))
    for way in ways:
        found = []
        for names, element, signs in way:
            candidate = FieldCandidate(names, "page", element, signs | {"distance": place.distance})
            if names and score(signer.table, candidate) >= 0:
                found.append(candidate)
        if found:
            return found
    return []


def _marked(line: Line, inline: Inline, signer: Signer) -> Iterator[Finding]:
    marked = list(filter(signer.is_marked, inline))
    if links := [element for element in marked if element.tag == "a"]:
        names = dict.fromkeys(name for a in links for name in signer.names_in(inline[a], a, True))
        yield list(names), links[0] if len(links) == 1 else line.block, {"authors_link": 1}
    for element in marked:
        yield *_names_in(inline[element], element, inline, signer), {"marked": 1}


def _in_marked_block(line: Line, inline: Inline, signer: Signer) -> Iterator[Finding]:
    for height, block in enumerate([line.block, *islice(line.block.iterancestors(), 2)]):
        if signer.is_marked(block):
            names, element = _names_in(line.spaced(), line.block, inline, signer)
            is_odd = bool(height and names) and not looks_like_name(names[0])
            yield names, element, {"in_a_marked_block": 1, "levels_below": height, "stray": is_odd}
            return


def _worded(line: Line, inline: Inline, signer: Signer, place: Place) -> Iterator[Finding]:
    """Names after "by" or its like in another language."""
    is_below_by = len(place.above) < _LONGEST_BY and bool(BY.fullmatch(f"{place.above} "))
    text = f"by {line.text}" if is_below_by else _BEFORE_A_TIME.sub("| by ", line.spaced())
    by = _find_by(text)
    if by is None or _CREDIT.search(before := text[: by.start()].lower()):
        return
    for link in (element for element in inline if element.tag == "a"):
        is_amid = f" {by[0].strip()} " in inline[link] and "//" in link.get("href", "")
        if is_amid or "license" in link.get("rel", ""):
            return  # it credits a service or a licence, as "comments powered by Disqus" does
    rest = text[by.end() :].replace(", by ", ", ")
    names, element = _names_in(rest, line.block, inline, signer)
    opens = not any(map(str.isalnum, before))
    if not names or (line.block.tag == "h1" and not opens):
        return
    is_linked = element.tag == "a" or any(inline[e] == names[0] for e in inline if e.tag == "a")
    is_plain = opens or by[0].count(" ") > 1 or before.rstrip(" ,").endswith("|")
    is_nickname = " " not in names[0] and _AFTER_A_NAME.match(rest, len(names[0]))
    is_name = is_linked or is_nickname or looks_like_name(names[0])
    if (place.from_date <= 1 and not line.in_body) or is_below_by:
        is_prose = not is_name and names[0].islower() and " " in names[0]
    else:
        is_prose = not (is_name and (is_plain or (is_linked and not line.in_body)))
    signs = {"in_the_body": line.in_body, "in_a_sentence": is_prose, "amid_a_line": not opens}
    is_tag = leads_to_tag(element.get("href", ""))  # a tag's place in the line varies
    yield names, line.block if is_tag else element, {"after_by": 1, **signs}


def _names_in(
    text: str, holder: Element, inline: Inline, signer: Signer
) -> tuple[list[str], Element]:
    """A name in an element of its own ends with it, whatever words follow."""
    names = signer.names_in(text, holder, True)
    for element, shown in inline.items():
        _, is_inside, rest = text.partition(shown)
        is_given_name = shown.istitle() and " " not in shown and rest[1:2].isupper()
        if is_inside and (element.tag in EMPHASIS or not is_given_name):
            own = signer.names_in(shown, element, True)
            if own and any(start.startswith(own[0]) for start in (text, *names[:1])):
                return (names, holder) if own[0] in names and names[1:] else (own, element)
    return names, holder


def _unmarked(line: Line, inline: Inline, signer: Signer, from_date: float) -> Iterator[Finding]:
    """A link could as well be a category or another post, and a "by" credit someone else."""
    is_signature = any("#comm" in element.get("href", "") for element in inline)
    if line.in_body and not is_signature:
        return
    for owner, _, text in line.runs:
        for piece in [text] if owner.tag == "a" else SEPARATOR.split(text):
            if names := signer.names_in(piece, owner, False):
                is_title = line.block.tag in ("h1", "h2", "figcaption")
                is_elsewhere = is_in_link(owner) and not _is_persons(owner, names[0])
                signs = {
                    "unmarked": 1,
                    "emphasised": owner.tag in EMPHASIS,
                    "far_from_the_date": 0 if is_signature else from_date,
                    "stray": is_title or is_elsewhere or bool(_find_by(line.text)),
                }
                yield names, owner, signs


def _is_persons(link: Element, name: str) -> bool:
    """A profile on another site, an About page, or a page under the given name alone."""
    href = link.get("href", "")
    page = href.lower().rstrip("/").rpartition("/")[2].partition(".")[0]
    is_own = page in ("about", name.split()[0].lower()) and not leads_to_tag(href)
    return is_own or bool(_PROFILE.match(href))
