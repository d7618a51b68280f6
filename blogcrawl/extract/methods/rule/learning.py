"""Learns a rule from pages whose posts are known, by the selectors on which most of them agree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import fmean
from typing import Any

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.methods.rule.rule import FIELDS, Rule, select, select_on, value_of
from blogcrawl.extract.methods.rule.selectors import SelectorMaker, template_of
from blogcrawl.extract.page.dates import dates_on
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import (
    HEADINGS,
    common_ancestor,
    contains,
    letters,
    lineage,
    raw_text,
)

_AGREEMENT = 0.9  # the share of text that two readings of a body must have in common
_MOST_HOLDERS = 3  # elements of one page that may be where a field stands
_MOST_DROPS = 30
_LINES = (*HEADINGS, "a", "span", "b", "strong", "p", "div", "li", "td", "em", "i", "font")
_METADATA = {
    "published": "//meta[@property='article:published_time']/@content",
    "authors": "//meta[@name='author']/@content",
    "tags": "//meta[@property='article:tag']/@content",
}


@dataclass(frozen=True, slots=True)
class KnownPage:
    document: Document
    post: Draft


def learn_rule(examples: Sequence[KnownPage]) -> Rule | None:
    """None where no selector gives the same body as most of the examples have."""
    maker = SelectorMaker([example.document for example in examples])
    candidates = (maker.absolute(common_ancestor(example.post.body)) for example in examples)
    body = _best_body(dict.fromkeys(chain.from_iterable(candidates)), examples)
    if body is None:
        return None
    rule = Rule(body, drop=_drops(body, examples, maker))
    agreeing = [example for example in examples if _agrees(rule, example)]
    if len(agreeing) * 2 <= len(examples):
        return None
    fields = {name: _field_selector(name, examples, maker) for name in FIELDS}
    template = template_of(agreeing[0].document)
    return Rule(body, drop=rule.drop, template=template, **fields)  # type: ignore[arg-type]


def body_length(draft: Draft) -> int:
    """The letters in a body, less those of what it excludes."""
    parts = set(draft.body)
    inside = (e for e in draft.excluded if e in parts or not parts.isdisjoint(e.iterancestors()))
    outermost = [e for e in inside if draft.excluded.isdisjoint(e.iterancestors())]
    tails = sum(len(letters(part.tail or "")) for part in draft.body) if draft.loose_text else 0
    return _length(draft.body) + tails - _length(outermost)


def _length(elements: Iterable[Element]) -> int:
    return sum(len(letters(raw_text(element))) for element in elements)


def _only(selector: str, document: Document) -> Element | None:
    matches = select_on(document, selector)
    return matches[0] if len(matches) == 1 and not isinstance(matches[0], str) else None


def _best_body(selectors: Iterable[str], examples: Sequence[KnownPage]) -> str | None:
    """The one that is right for most examples, and among those the closest overall."""
    best, best_score = None, (0, 0.0)
    for selector in selectors:
        overlaps = [_overlap(_only(selector, e.document), e.post) for e in examples]
        score = (sum(overlap >= _AGREEMENT for overlap in overlaps), fmean(overlaps))
        if score > best_score:
            best, best_score = selector, score
        if min(overlaps) == 1:
            break
    return best


def _overlap(element: Element | None, post: Draft) -> float:
    container = common_ancestor(post.body)
    if element is container:
        return 1.0
    if element is None or not (contains(element, container) or contains(container, element)):
        return 0.0
    smaller, larger = sorted((_length([element]), _length([container])))
    # Of two choices that are as close, the wider loses no text.
    return (0.99 if contains(element, container) else 0.9) * smaller / max(larger, 1)


def _drops(body: str, examples: Sequence[KnownPage], maker: SelectorMaker) -> tuple[str, ...]:
    """Selectors that match what several examples leave out, and nothing that any one keeps."""
    scoped = [
        (scope, _unwanted(scope, example.post), [*example.post.sources.values()])
        for example in examples
        if (scope := _only(body, example.document)) is not None
    ]

    def is_safe(selector: str) -> bool:
        hits = [(select(selector, scope), set(unwanted)) for scope, unwanted, _ in scoped]
        return sum(bool(matches) for matches, _ in hits) >= min(2, len(scoped)) and all(
            not isinstance(match, str) and not unwanted.isdisjoint(lineage(match))
            for matches, unwanted in hits
            for match in matches
        )

    drops = (
        next(filter(is_safe, maker.within(scope, element, is_byline)), None)
        for scope, unwanted, sources in scoped
        for element in unwanted[:_MOST_DROPS]
        for is_byline in [any(contains(element, source) for source in sources)]
        if is_byline or not _may_be_the_authors(element, unwanted)
    )
    return tuple(sorted({selector for selector in drops if selector}))


def _may_be_the_authors(element: Element, unwanted: list[Element]) -> bool:
    """A lone page may leave out a figure, or a short heading over its text. A rule must not."""
    following = element.getnext()
    heads_text = element.tag in HEADINGS and following is not None and following not in unwanted
    return heads_text or element.tag == "figure"


def _unwanted(scope: Element, post: Draft) -> list[Element]:
    """The outermost elements below `scope` that are no part of the post's body."""
    parts = set(post.body) - post.excluded
    above = {ancestor for part in parts for ancestor in part.iterancestors()}
    if scope not in above:
        return [e for e in scope.iterdescendants() if e in post.excluded]
    return [
        element
        for element in scope.iterdescendants()
        if element in post.excluded
        or (element.getparent() in above and element not in above and element not in parts)
    ]


def _agrees(rule: Rule, example: KnownPage) -> bool:
    read = rule.read_body(example.document)
    if read is None or not _overlap(_only(rule.body or "", example.document), example.post):
        return False
    smaller, larger = sorted((body_length(read), body_length(example.post)))
    return smaller >= _AGREEMENT * larger - 60


def _field_selector(name: str, examples: Sequence[KnownPage], maker: SelectorMaker) -> str | None:
    known = [(e, wanted) for e in examples if (wanted := _essence(name, _known(name, e.post)))]
    if len(known) < 2:
        return None
    candidates = chain(
        (s for e, wanted in known for h in _holders(name, e, wanted) for s in maker.absolute(h)),
        [_METADATA[name]] if name in _METADATA else [],
        ["//a[contains(@rel, 'tag')]"] if name == "tags" else [],
    )
    best, most = None, max(1, len(known) // 2)
    for selector in dict.fromkeys(candidates):
        said = [_says(name, selector, e.document) for e, _ in known]
        right = sum(value == wanted for value, (_, wanted) in zip(said, known, strict=True))
        # What is the same where the posts differ is the template's, such as a teaser's date.
        if right > most and (right == len(known) or len(set(said)) > 1):
            best, most = selector, right
        if most == len(known):
            break
    return best


def _known(name: str, post: Draft) -> Any:
    """A post's tags come from several sources, and one selector can stand for only one of them."""
    if name == "tags" and name in post.sources:
        shown = (c.value for c in post.candidates.get(name, ()) if c.element is post.sources[name])
        return next(shown, post.tags)
    return getattr(post, name)


def _says(name: str, selector: str, document: Document) -> str:
    return _essence(name, value_of(name, select_on(document, selector), document))


def _essence(name: str, value: str | list[str] | None) -> str:
    """What two readings of a field must share to be the same."""
    if isinstance(value, list):
        return " ".join(sorted(map(letters, value)))
    return (value or "")[:10] if name == "published" else letters(value or "")


def _holders(name: str, example: KnownPage, wanted: str) -> Iterator[Element]:
    """The elements that show the field's value; the one that it was read from leads."""
    source = example.post.sources.get(name)
    shown = () if name == "tags" else islice(_showing(name, example, wanted), _MOST_HOLDERS)
    title = example.post.sources.get("title") if name != "title" else None
    holders = (e for e in chain([source], shown) if e is not None and e is not title)
    return (element for element in holders if element.tag not in ("meta", "title"))


def _showing(name: str, example: KnownPage, wanted: str) -> Iterator[Element]:
    if name == "published":
        yield from (n.element for n in dates_on(example.document) if n.iso[:10] == wanted)
        return
    for tags in (HEADINGS, _LINES[len(HEADINGS) :]):
        for element in example.document.root.iter(*tags):
            if len(element) <= (3 if tags is HEADINGS else 0):
                if letters(raw_text(element)) == wanted:
                    yield element
