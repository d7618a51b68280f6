"""What themes and plug-ins put inside a body: its title, byline, share buttons and teasers.

The body is taken to be right, so each sign here is one that an author's own text hardly has.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from blogcrawl.extract.body.closing_lines import closing_lines
from blogcrawl.extract.body.link_lists import (
    LONGEST_LABEL,
    LONGEST_WIDGET,
    MOST_OF_A_KIND,
    category_lines,
    is_all_of,
    is_links,
    labelled_links,
    share_buttons,
    stands_alone,
)
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.roles import roles_in
from blogcrawl.extract.page.text import (
    BLOCKS,
    HEADINGS,
    block_of,
    length_up_to,
    lineage,
    squash,
    text_of,
    words,
)
from blogcrawl.extract.page.vocabulary import LONGEST_NAMES, pattern, section

_CONTAINERS = ("div", "section", "aside", "nav", "footer", "header", "ul", "p", "form", "span")
_PLAYERS = ("iframe", "embed", "object", "video", "audio")
_SENTENCE_ENDS = (".", "!", "?", "。")
_LONGEST_LINE = 120
_BY = pattern("names.by", r"{}[:：\s]+")

_SHARE, _RELATED = "share buttons", "related links"
_REASONS_BY_NAME = {
    key.replace("_", " "): pattern(f"boilerplate.{key}", lowered=True)
    for key in section("boilerplate")
}
# A role is a weaker sign than a name, and counts only for a list of links.
_REASONS_BY_ROLE = {
    "share": _SHARE,
    "related": _RELATED,
    "tags": "tags",
    "pagination": "navigation",
}


def find_boilerplate(draft: Draft, base_url: str) -> dict[Element, str]:
    """Each element to leave out, with the reason."""
    found: dict[Element, str] = {}
    for part in draft.body:
        found.update(dict.fromkeys(labelled_links(part, base_url), "a label and its links"))
        found.update(dict.fromkeys(share_buttons(part), _SHARE))
        found.update(dict.fromkeys(category_lines(part), "tags"))
        found.update(_named(part))
    found.update(line for line in closing_lines(draft) if not _is_whole_body(line[0], draft))
    found.update(dict.fromkeys(_byline(draft), "byline"))
    found.update(dict.fromkeys(_title(draft), "title"))
    if len(draft.body) == 1:
        found.pop(draft.body[0], None)
    return found


def _is_whole_body(line: Element, draft: Draft) -> bool:
    return len(draft.body) == 1 and is_all_of(draft.body[0], line)


def _title(draft: Draft) -> Iterator[Element]:
    if (source := draft.sources.get("title")) is not None and stands_alone(source):
        yield source
        yield from _lines_above(source, draft)
    for part in draft.body[:2] if draft.title else ():
        heading = next(part.iter(*HEADINGS), None)
        if heading is not None and _opens(part, heading):
            if words(text_of(heading)) == words(draft.title):
                yield heading


def _lines_above(title: Element, draft: Draft) -> list[Element]:
    """Where the body's element holds the title too, the post has not begun before it."""
    path = lineage(block_of(title))
    depth = next((n for n, holder in enumerate(path) if holder in draft.body), 0)
    if any((holder.text or "").strip() for holder in path[1 : depth + 1]):
        return []
    before = (line for inner in path[:depth] for line in inner.itersiblings(preceding=True))
    above = [*filter(text_of, islice(before, MOST_OF_A_KIND))]
    no_text = {*draft.sources.values(), *draft.excluded}
    return above if all(line in no_text or is_links(line) for line in above) else []


def _opens(part: Element, heading: Element) -> bool:
    """A later heading that repeats the title is one of the post's own."""
    length = 0
    for element in part.iter():
        if element is heading or length > _LONGEST_LINE:
            break
        length += len((element.text or "").strip())
    return length <= _LONGEST_LINE


def _byline(draft: Draft) -> Iterator[Element]:
    """The lines that the date and the author were read from, unless they are part of a text."""
    yield from _opening_byline(draft)
    for field in ("published", "authors"):
        source = draft.sources.get(field)
        if source is None or set(draft.body).isdisjoint(lineage(source)):
            continue
        if length_up_to(source, _LONGEST_LINE) > _LONGEST_LINE:
            continue
        if _is_amid_text(line := block_of(source)):
            continue
        is_line = length_up_to(line, _LONGEST_LINE) <= _LONGEST_LINE and not [*line.iter(*_PLAYERS)]
        if is_line and line not in draft.body[:1]:
            yield line
        elif stands_alone(source):
            yield source


def _is_amid_text(line: Element) -> bool:
    """Whether it is one of the author's sentences, after another paragraph and before more."""
    pair = (line.getprevious(), line)
    are_plain = all(p is not None and p.tag == "p" and not p.attrib for p in pair)
    return are_plain and line.getnext() is not None and text_of(line).endswith(_SENTENCE_ENDS)


def _opening_byline(draft: Draft) -> Iterator[Element]:
    """A theme may name the author again above the text, as in "Posted by Ada"."""
    if not (draft.authors and draft.body and len(draft.body[0])):
        return
    first = draft.body[0][0]
    if length_up_to(first, LONGEST_LABEL) <= LONGEST_LABEL and stands_alone(first):
        by = _BY.match(text := text_of(first))
        if by and text[by.end() :] in draft.authors:
            yield first


def _named(part: Element) -> Iterator[tuple[Element, str]]:
    signs = ((e, sign) for e in part.iterdescendants(*_CONTAINERS) if (sign := _sign_of(e)))
    for element, (reason, is_sure) in islice(signs, MOST_OF_A_KIND):
        if length_up_to(element, LONGEST_WIDGET) > LONGEST_WIDGET or is_all_of(part, element):
            continue
        if reason == "byline" and _holds_a_sentence(element):
            continue  # an author has gone on typing inside it
        if reason == "tags" and _is_in_a_list(element, part):
            continue  # of one link in a roundup, and not of the post
        if is_sure or (element.tag in BLOCKS and is_links(element, beside=LONGEST_LABEL // 2)):
            yield element, reason


def _is_in_a_list(element: Element, part: Element) -> bool:
    item = element.getparent()
    is_item = item is not None and item is not part and item.tag == "li"
    return is_item and element.getprevious() is not None


def _holds_a_sentence(element: Element) -> bool:
    return any(len(squash(str(run))) > _LONGEST_LINE for run in element.itertext())


def _sign_of(element: Element) -> tuple[str, bool] | None:
    names = element.get("class")
    # The ids of sections are made from their headings, so only a div's says what it is.
    if element.tag == "div" and (id_ := element.get("id")):
        names = f"{names or ''} {id_}"
    return _sign_in(names[:LONGEST_NAMES]) if names else None


@lru_cache(maxsize=4096)
def _sign_in(names: str) -> tuple[str, bool] | None:
    """The reason that these names give, and whether they are enough."""
    lowered = names.lower()
    for reason, name in _REASONS_BY_NAME.items():
        if name.search(lowered):
            return reason, True
    roles = roles_in(names)
    return next(((why, False) for role, why in _REASONS_BY_ROLE.items() if role in roles), None)
