"""The names that the lines of a scope show."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from math import inf

from blogcrawl.extract.draft import Element, FieldCandidate
from blogcrawl.extract.fields.names import BY, LINK_WORD, author_names, looks_like_name
from blogcrawl.extract.fields.scope import ScopeLine
from blogcrawl.extract.fields.scoring import score
from blogcrawl.extract.fields.weights import WEIGHTS
from blogcrawl.extract.page.roles import roles_in, roles_of
from blogcrawl.extract.page.text import squash, text_of
from blogcrawl.extract.page.url_kind import leads_to_author, leads_to_tag
from blogcrawl.extract.page.vocabulary import pattern

_PROFILE = pattern("fields.profile_urls", r"(?:https?://(?:www\.)?)?{}", lowered=True)
_CREDIT = pattern("names.credits", r"{}\W*(?:\w+\W+)?$", lowered=True)
_SEPARATOR = re.compile(r"\s[-–—/]\s|[|•·●]")
_CLAUSE_END = re.compile(f",|{_SEPARATOR.pattern}")
_NO_BYLINES = ("h1", "h2", "figcaption")
_LONGEST_BYLINE = 200
_LONGEST_IN_BODY = 80
_MOST_PIECES = 30
_BESIDE_THE_DATE = 2  # such a line is as near as that, wherever the date stands

Byline = tuple[list[str], Element, dict[str, float]]


def may_be_byline(line: ScopeLine) -> bool:
    return len(line.text) <= (_LONGEST_IN_BODY if line.in_body else _LONGEST_BYLINE)


def find_authors(
    lines: list[ScopeLine], dateline: Element | None, to_beat: float = 0
) -> list[FieldCandidate]:
    """It stops where no later line can score more than `to_beat`, or than one already found."""
    lines = list(filter(may_be_byline, lines))
    by_rank = {line.rank: line for line in lines}
    holders = [] if dateline is None else [dateline, *islice(dateline.iterancestors(), 5)]
    date_rank = next((x.rank for holder in holders for x in lines if x.block is holder), inf)
    highest = WEIGHTS["authors"]["page"] + WEIGHTS["authors"]["authors_link"]

    def distance(line: ScopeLine) -> float:
        return min(line.distance, _BESIDE_THE_DATE if abs(line.rank - date_rank) <= 1 else inf)

    found = []
    for line in sorted(lines, key=distance):
        if highest - distance(line) < to_beat:
            break
        previous, from_date = by_rank.get(line.rank - 1), abs(line.rank - date_rank)
        for names, element, signs in _on_line(line, previous, from_date):
            candidate = FieldCandidate(names, "page", element, signs | {"distance": distance(line)})
            if names and (points := score("authors", candidate)) >= 0:
                found.append(candidate)
                to_beat = max(to_beat, points)
    return found


def _on_line(line: ScopeLine, previous: ScopeLine | None, from_date: float) -> list[Byline]:
    inline = line.inline()
    found = [*_marked(line, inline), *_worded(line, inline, near_date=from_date <= 1)]
    if previous and BY.fullmatch(f"{previous.text} "):
        found.append((author_names(line.text), line.block, {"after_by": 1}))
    if not found and any("#comm" in element.get("href", "") for element in inline):
        found += _unmarked(line, inline, 0)  # the post's own line links to its comments
    if not found and not line.in_body and (from_date <= 2 or line.distance <= 1):
        found += _unmarked(line, inline, min(from_date, 3))
    return found


def _marked(line: ScopeLine, inline: list[Element]) -> Iterator[Byline]:
    """Names in an element whose class, `rel` or URL says that it is an author's."""
    marked = {
        e: text for e in inline if _is_marked(e) and (text := text_of(e)) and text in line.text
    }
    if links := [element for element in marked if element.tag == "a"]:
        names = dict.fromkeys(name for link in links for name in author_names(marked[link]))
        yield list(names), links[0] if len(links) == 1 else line.block, {"authors_link": 1}
    for element, text in marked.items():
        yield author_names(text), element, {"marked": 1}
    if not marked and len(line.text) < _LONGEST_IN_BODY:
        for height, block in enumerate([line.block, *islice(line.block.iterancestors(), 2)]):
            if _is_marked(block) and (shown := author_names(line.text)):
                if height == 0 or looks_like_name(shown[0]):
                    yield shown, line.showing(shown[0]), {"in_a_marked_block": height + 0.5}


def _is_marked(element: Element) -> bool:
    if element.tag == "a" and (
        "author" in roles_in(element.get("rel", "")) or leads_to_author(element.get("href", ""))
    ):
        return True
    return "author" in roles_of(element)


def _worded(line: ScopeLine, inline: list[Element], near_date: bool) -> Iterator[Byline]:
    """Names after "by" or its like in another language."""
    text = line.spaced()
    by = BY.search(text)
    if by is None or _CREDIT.search(before := text[: by.start()].lower()):
        return
    if _is_credit(by[0].strip(), inline):
        return
    rest = text[by.end() :].replace(", by ", ", ")
    linked = [text_of(e) for e in inline if e.tag == "a" and not _is_tag_link(e)]
    names = _names_opening(rest, inline)
    is_linked = bool(names) and any(name and names[0].startswith(name) for name in linked)
    if is_linked:
        in_links = [name for shown in linked if shown in rest for name in author_names(shown)]
        names = in_links[: len(names)]
    opens = not any(map(str.isalnum, before))
    if not names or (line.block.tag == "h1" and not opens):
        return
    is_sentence = not opens and " " in names[0]
    is_nickname = opens and " " not in names[0] and not line.in_body and _is_whole(names[0], rest)
    if names[0][0].islower() and not ((is_linked and not is_sentence) or near_date or is_nickname):
        return
    is_plain = opens or by[0].count(" ") > 1 or (is_linked and not line.in_body)
    is_plain |= before.rstrip().endswith("|")
    is_name = is_linked or is_nickname or looks_like_name(names[0])
    is_name |= len(_CLAUSE_END.split(rest)[0].split()) == 1
    if (near_date and not line.in_body) or (is_plain and is_name):
        shown = line.showing(names[0])
        is_alone = len(names) == 1 and not _is_tag_link(shown)  # a tag's place varies
        signs = {"after_by": 1.0, "in_the_body": line.in_body, "amid_a_line": not opens}
        yield names, shown if is_alone else line.block, signs


def _is_credit(by: str, inline: list[Element]) -> bool:
    """Whether it credits a service or a licence, as "comments powered by Disqus" does."""
    for link in (element for element in inline if element.tag == "a"):
        is_amid = f" {by} " in text_of(link) and "//" in link.get("href", "")
        if is_amid or "license" in link.get("rel", ""):
            return True
    return False


def _is_whole(name: str, rest: str) -> bool:
    """Whether only a time or a date follows it, so that it is not a sentence's first word."""
    return rest == name or any(map(str.isdigit, rest[len(name) : len(name) + 30]))


def _names_opening(text: str, inline: list[Element]) -> list[str]:
    """A name in an element of its own ends with it, whatever words follow."""
    names = author_names(text)
    for shown in map(text_of, reversed(inline)):
        if text.startswith(f"{shown} ") and (
            looks_like_name(shown) or LINK_WORD.match(text, len(shown))
        ):
            return names if shown in names else author_names(shown)
    return names


def _is_tag_link(element: Element) -> bool:
    return leads_to_tag(element.get("href", ""))


def _unmarked(line: ScopeLine, inline: list[Element], from_date: float) -> Iterator[Byline]:
    """What only has the shape of a name. A link could as well be a category or another post."""
    if line.block.tag in _NO_BYLINES or next(line.block.iterancestors("a"), None) is not None:
        return
    if BY.search(line.text):  # a credit for something else, or it would have been read already
        return
    links = {text_of(e): e.get("href", "") for e in inline if e.tag == "a"}
    for piece in islice(line.block.itertext(), _MOST_PIECES):
        for name in map(squash, _SEPARATOR.split(piece[: 2 * _LONGEST_BYLINE])):
            if name not in line.text or not looks_like_name(name):
                continue
            if not any(name in text for text in links) or _is_persons(links.get(name, ""), name):
                signs = {"unmarked": 1, "far_from_the_date": from_date}
                yield author_names(name), line.showing(name), signs


def _is_persons(href: str, name: str) -> bool:
    """A profile on another site, an About page, or a page under the given name alone."""
    page = href.lower().rstrip("/").rpartition("/")[2].partition(".")[0]
    is_own = page in ("about", name.split()[0].lower()) and not leads_to_tag(href)
    return is_own or bool(_PROFILE.match(href))
