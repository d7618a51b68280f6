"""Finds comments that no markup names: like-built bylines, each with an author and a text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.evidence import are_comments, hinted_elements
from blogcrawl.extract.comments.labels import counters_on, labels_on, reply_forms
from blogcrawl.extract.comments.named import named_areas
from blogcrawl.extract.comments.one_line import LONGEST_DATE
from blogcrawl.extract.comments.parse_comment import ParsedComment, Thread
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.names import SAYS
from blogcrawl.extract.page.comment_signs import comment_link, speaks_of_comments
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import Span
from blogcrawl.extract.page.lines import TextRun, order_of
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import BLOCKS, block_of, lineage, raw_text, text_of, words
from blogcrawl.extract.records.segmenter import cuts

MAX_BYLINES = 5000

_NEAR = 20  # elements from a byline to its reply button
_JUDGED = 6  # one reader may well have written the first few
_MOST_SERIES = 8
_STRAYS = 0.2  # the share of a series that may be dates within the comments' texts
_FEWEST_WORDS = 4  # fewer may be a badge or a button beside the author's name
_LONGEST_DATE_LINE = 120
_LONGEST_RUN = 400  # with its indents
_LEVELS = {"label": 3, "counter": 5, "form": 2}  # above each, within which the comments lie
_NO_BYLINES = frozenset(("pre", "code", "option", "textarea", "head", "h1", "figcaption"))
_PROSE = re.compile(r"://|©|[^\W\d]{3}[.!?]$")
_TELLING_NAME = re.compile(r"post|entry|article|content|footer|header|sidebar")


def unnamed_comments(document: Document, body: Sequence[Element]) -> list[ParsedComment]:
    for marks, within in islice(_series(document, body), _MOST_SERIES):
        if thread := _thread_at(marks, within, document):
            return [comment for comment in thread.parsed() if comment.is_signed or comment.author]
    return []


def _thread_at(marks: list[TextRun], within: Span, document: Document) -> Thread | None:
    """The first cut that reads as comments, with texts of some length if any has those."""
    terse = None
    for records in cuts(marks, document.index, within, _STRAYS):
        if 2 * len(records) < len(marks) or (terse and marks[1:]):
            break
        thread = Thread(records, document)
        sample = thread.parsed(_JUDGED)
        whole = [found for found in sample if found.is_signed and found.author and found.text]
        if 2 * len(whole) > len(sample):
            if not are_comments(sample, records, document):
                break
            texts = (found.text for found in whole if not found.is_only_subject)
            if any(sum(len(words(n.text[:200])) for n in text) >= _FEWEST_WORDS for text in texts):
                return thread
            terse = terse or thread
    return terse


def _series(document: Document, body: Sequence[Element]) -> Iterator[tuple[list[TextRun], Span]]:
    """Bylines that one template wrote, with the stretch between two labels in which they lie."""
    index = document.index
    bylines = [run for span in _spans(document, body) for run in _bylines(span, document)]
    if not bylines:
        return
    dividers = [*document.once(labels_on)] or [*document.once(counters_on)]
    for form in document.once(reply_forms)[-1:]:
        above = form.getprevious()
        dividers.append(above if above is not None and speaks_of_comments(text_of(above)) else form)
    # Each edge is a place in the text, the position of its element, and whether it is a label.
    in_body = index.span(body) if body else Span(0, 0)
    edges = [(order_of(TextRun(e, e), index), index.position[e], True) for e in dividers]
    edges += [(order_of(TextRun(e, e), index), in_body.end, False) for e in body[-1:]]
    edges = [
        ((0, 0), 0, False),
        *sorted(edges),
        ((len(index.elements) + 1, 0), len(index.elements), False),
    ]
    series = defaultdict(list)
    for run in bylines[:MAX_BYLINES]:
        place = order_of(run, index)
        number = bisect_right(edges, place, key=lambda edge: edge[0])
        ((start, _), label, is_labelled), (_, end, _) = edges[number - 1 : number + 1]
        is_labelled &= label > in_body.start
        if place[0] <= end and (is_labelled or start >= in_body.end):
            series[Span(start, end), is_labelled, _build(run)].append(run)

    def promise(key: tuple[Span, bool, tuple[object, ...]]) -> tuple[bool, bool, bool, int]:
        first = series[key][0]
        has_url = comment_link([block_of(first.owner)]) is not None
        return not _ends_in_verb(first.text), has_url, key[1], len(series[key])

    for key in sorted(series, key=promise, reverse=True):
        if series[key][1:] or key[1] or _may_stand_alone(series[key][0], document):
            yield series[key], key[0]


def _may_stand_alone(mark: TextRun, document: Document) -> bool:
    """Most pages have some lone date, and to parse its surroundings is slow."""
    index, line = document.index, block_of(mark.owner)
    if any(
        index.holds(hint, line)
        for hint in (*document.once(named_areas), *document.once(hinted_elements))
    ):
        return True
    text, place = raw_text(line)[:_LONGEST_DATE_LINE].strip(), index.position[line]
    if (
        comment_link([line]) is not None
        or patterns.SPEECH.search(text)
        or patterns.COMMENT_BY.match(text)
    ):
        return True
    return any(patterns.REPLY.match(e.text or "") for e in index.elements[place : place + _NEAR])


def _spans(document: Document, body: Sequence[Element]) -> list[Span]:
    """Where on the page the markup leaves room for comments."""
    index, areas = document.index, document.once(named_areas)
    if not areas and not _TELLING_NAME.search(index.all_names):
        return [Span(index.position[body[0]] if body else 0, len(index.elements))]

    # A theme that names its parts would have named, headed or counted its comments.
    def around(element: Element, kind: str) -> Span:
        return index.span([lineage(element)[: _LEVELS[kind] + 1][-1]])

    spans = [index.span([element]) for element in (*areas, *document.once(hinted_elements))]
    labels = document.once(labels_on)
    spans += [Span(index.position[e], around(e, "label").end) for e in labels]
    counters = [] if labels else list(document.once(counters_on))[-1:]
    spans += [Span(index.position[e], around(e, "counter").end) for e in counters]
    forms = document.once(reply_forms)[:1]
    spans += [Span(around(e, "form").start, index.position[e]) for e in forms]
    joined: list[Span] = []
    for start, end in sorted(spans):
        joined.append(Span(start := max([start, *(s.end for s in joined[-1:])]), max(start, end)))
    return joined


def _bylines(span: Span, document: Document) -> Iterator[TextRun]:
    """The runs of text that show something like a date, or end in "wrote:"."""
    index, skipped_to = document.index, 0
    # An article, too, may quote what someone said. Without dates, only a form tells them apart.
    has_form = bool(document.once(reply_forms))
    for place, element in enumerate(index.elements[span.start : span.end], span.start):
        if place < skipped_to:
            continue
        if (tag := element.tag) in _NO_BYLINES:
            skipped_to = index.end(element)
        elif tag == "time" or (
            (text := element.text) and _is_byline(text[:_LONGEST_RUN], has_form)
        ):
            yield TextRun(element, None, element.text or "")
        if (tail := element.tail) and _is_byline(tail[:_LONGEST_RUN], has_form):
            yield TextRun(next(element.iterancestors(), element), element, tail)


@lru_cache(maxsize=4096)  # most runs are white space, or the theme's own words
def _is_byline(text: str, may_be_undated: bool) -> bool:
    text = text.strip()
    return _is_dateline(text) or (may_be_undated and _ends_in_verb(text))


def _is_dateline(text: str) -> bool:
    if ": " in text and (opening := patterns.DATE_AND_COLON.search(text, 0, LONGEST_DATE)):
        text = text[: opening.end()]
    is_short = len(text) <= _LONGEST_DATE_LINE
    return is_short and patterns.looks_dated(text) and not _PROSE.search(text)


def _ends_in_verb(text: str) -> bool:
    text = text.rstrip()
    is_open = len(text) <= LONGEST_DATE and text.endswith((":", "…", "..."))
    return is_open and bool(SAYS.search(text)) and not patterns.looks_dated(text)


def _build(run: TextRun) -> tuple[object, ...]:
    """The shape of its element, and of its line's. Further up, classes change with each comment."""
    block = block_of(run.owner)
    is_line = not any(child.tag in BLOCKS for child in islice(block, 40))
    line = shape_of(block) if is_line and block.tag not in ("li", "dt") else block.tag
    return _ends_in_verb(run.text), line, None if block is run.owner else shape_of(run.owner)
