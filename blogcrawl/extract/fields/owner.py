"""The person whose site it is, and so the author of a post that names nobody."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from blogcrawl.extract.draft import FieldCandidate
from blogcrawl.extract.fields.declared import site_name
from blogcrawl.extract.fields.names import BY, author_names, looks_like_name
from blogcrawl.extract.fields.scope import PostScope
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line
from blogcrawl.extract.page.text import letters
from blogcrawl.extract.page.vocabulary import pattern

_FOOTER_LINES = 8
_LAST_LINES = 2
_LONGEST_NOTICE = 200
_MOST_LINKS = 1000
_YEAR = re.compile(r"\d{4}")
_COPYRIGHT = re.compile(r"©|\([cC]\)|\b[Cc]opyright\b")
_CREDIT = pattern("names.credits", r"\b{}\b")
_BETWEEN = pattern("names.notice_words", r"[\d©()|•·,:–—]+|\s-\s|(?<=\w\w)\.(?!\w)|\b{}\b")
_ORGANISATION = pattern("names.organisations", r"\b{}\b", lowered=True)
_OF_A_PERSON = pattern("fields.personal_urls", lowered=True)
_OF_A_FIRM = pattern("fields.corporate_urls", lowered=True)
_POSSESSIVE = re.compile(r"['’]s\s.*")


def site_owner(document: Document, scope: PostScope) -> list[FieldCandidate]:
    """The holder of the page's copyright, or else the site's name, where that is a person's.

    Any two words may be a name, so the site must show that it is a person's and not a firm's.
    """
    site = site_name(document) or ""
    name = next(_copyright_holders(scope), None) or _POSSESSIVE.sub("", site)
    if not (looks_like_name(name) and author_names(name) == [name]):
        return []
    if _ORGANISATION.search(name.lower()):
        return []
    hrefs = "\n".join(
        a.get("href", "") for a in islice(document.root.iter("a"), _MOST_LINKS)
    ).lower()
    is_apart = letters(name) != letters(site) and letters(name) not in letters(document.url)
    is_person = is_apart or bool(_POSSESSIVE.search(site) or _OF_A_PERSON.search(hrefs))
    return [FieldCandidate([name], "site")] if is_person and not _OF_A_FIRM.search(hrefs) else []


def _copyright_holders(scope: PostScope) -> Iterator[str]:
    blocks = scope.blocks
    for number in reversed(blocks.order[-_FOOTER_LINES:]):
        line = blocks.lines[number][:_LONGEST_NOTICE]
        if number <= scope.end or not _COPYRIGHT.search(line):
            continue
        line = Line(blocks.elements[number], line).spaced()[:_LONGEST_NOTICE]
        line = _CREDIT.split(line)[0]  # what follows is the theme's or the host's
        is_last = number in blocks.order[-_LAST_LINES:]  # further up, a picture may have a "©"
        if not (sign := _COPYRIGHT.search(line)) or not (is_last or _YEAR.search(line)):
            continue
        parts = (part.strip(" -.") for part in _BETWEEN.split(line[sign.start() :]))
        names = (part[by.end() :] if (by := BY.match(part)) else part for part in parts)
        # "by me" and the like name nobody.
        yield from (name for name in names if name[:1].isalpha() and not name.islower())
