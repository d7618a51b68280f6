"""Uses patterns: to split a listing, and to find the run of paragraphs on a single page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.methods.iepad.discovery import Pattern, patterns
from blogcrawl.extract.methods.iepad.encoding import TEXT, Encoding
from blogcrawl.extract.methods.iepad.rules import matches
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import PageIndex
from blogcrawl.extract.page.lines import TextRun
from blogcrawl.extract.records.dating import date_records
from blogcrawl.extract.records.entries import Segmentation, best_entries, judge
from blogcrawl.extract.records.own_post import own_post
from blogcrawl.extract.records.segmenter import Record, cuts, group_by_path

_TITLE_TOKEN = re.compile(r"<(a|h[1-6])[.>]")
_OPENING = 8  # tokens
_MOST_TRIED = 4
_MAIN_RUN = 0.5  # of the page's prose
_PARAGRAPH_TAGS = ("p", "br")
_RUN_TAGS = frozenset({"p", "pre", "blockquote", "ul", "ol", "figure", "table"})


def find_posts(document: Document) -> list[Draft]:
    """The entries of the pattern that reads best as a list of posts."""
    accepted = [found for found in _candidates(document) if found.objection is None]
    return best_entries(sorted(accepted, key=_worth, reverse=True), document)


def _candidates(document: Document) -> Iterator[Segmentation]:
    """The best patterns that open with a linked heading, or else a link or a heading, each read."""
    seen: set[tuple[Element, ...]] = set()
    for tags in (2, 1):
        titled = (pattern for pattern in patterns(document) if _title_tags(pattern) == tags)
        for pattern in islice(titled, _MOST_TRIED):
            marks = [pattern.encoding.nodes[position] for position in pattern.positions]
            for records in _cuts(marks, document):
                if (starts := tuple(record.nodes[0] for record in records)) not in seen:
                    seen.add(starts)
                    yield judge(records, document, "iepad")


def apply(document: Document, rule: str) -> list[Draft]:
    """The entries that a rule finds. On a page that cannot be a post's, the rule is trusted."""
    encoding, key = document.once(Encoding), urls.page_key(document.url)
    marks = [encoding.nodes[position] for position in matches(rule, encoding.tokens)]
    if own_post(document):
        return []
    is_trusted = not (url_kind.may_be_post(key) or url_kind.is_standing(key))
    trusts = (False, True) if is_trusted else (False,)
    found = (
        judge(cut, document, "iepad", trusted=t) for t in trusts for cut in _cuts(marks, document)
    )
    return best_entries(found, document, trusted=is_trusted)


def _cuts(marks: list[Element], document: Document) -> Iterator[list[Record]]:
    group = max(group_by_path(list(map(TextRun, marks))), key=len, default=[])
    for records in cuts(group, document.index) if group[1:] else ():
        date_records(records, document)
        yield records


def _title_tags(pattern: Pattern) -> int:
    """2 where it has both a link and a heading, 1 where it has either."""
    return len(
        {found[1][0] for found in map(_TITLE_TOKEN.match, pattern.tokens[:_OPENING]) if found}
    )


def _worth(candidate: Segmentation) -> int:
    """A pattern that takes two posts for one, or a part of each for the whole, finds less."""
    titled = {entry.url: entry for entry in candidate.entries if entry.url and entry.title}
    fields = sum(2 + bool(entry.published) + 2 * bool(entry.body) for entry in titled.values())
    return 2 * fields - len(candidate.entries) if titled else len(candidate.entries)


def paragraph_run(document: Document) -> Draft | None:
    """The siblings from the first to the last paragraph of the run that holds most of the prose."""
    index = document.index
    runs: dict[Element, set[Element]] = {}
    for pattern in patterns(document):
        if pattern.tokens[1:2] == [TEXT]:
            for position in pattern.positions:
                if (node := pattern.encoding.nodes[position]).tag in _PARAGRAPH_TAGS:
                    runs.setdefault(next(node.iterancestors()), set()).add(node)
    weights = Counter(
        {parent: _weight(parent, run, index) for parent, run in runs.items() if len(run) > 1}
    )
    for parent, weight in weights.most_common(1):
        if weight and index.prose_in(parent) >= _MAIN_RUN * index.prose_in(document.root):
            return _run_in(parent, runs[parent])
    return None


def _weight(parent: Element, run: set[Element], index: PageIndex) -> int:
    if any(node.tag == "br" for node in run):
        return index.prose_in(parent)
    return sum(map(index.prose_in, run))


def _run_in(parent: Element, run: set[Element]) -> Draft:
    if any(node.tag == "br" for node in run):
        return Draft("iepad", body=[parent])
    children = list(parent)
    places = [n for n, child in enumerate(children) if child.tag in _RUN_TAGS]
    return Draft("iepad", body=children[places[0] : places[-1] + 1], loose_text=True)
