"""The path that a page's extraction took, in lines for a person to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from blogcrawl.extract.body import render
from blogcrawl.extract.draft import Draft, Element, FieldCandidate
from blogcrawl.extract.fields.scoring import best, score
from blogcrawl.extract.fields.weights import WEIGHTS
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import common_ancestor, raw_text, squash

_MOST_CANDIDATES = 6
_MOST_ENTRIES = 5
_MOST_CUTS = 8  # for each reason


def explain(document: Document | None, drafts: Sequence[Draft]) -> Iterator[str]:
    """`drafts` are what was read from the page, or from a feed, which has no document."""
    if document is not None:
        yield f"  engine: {document.engine.name if document.engine else 'unknown'}"
        yield from (f"  {step}" for step in document.trace)
    if document is not None and len(drafts) == 1 and "title" in drafts[0].candidates:
        for field, candidates in drafts[0].candidates.items():
            yield from _field(field, getattr(drafts[0], field), candidates)
        yield from _body(drafts[0], document)
    elif drafts:
        yield from _entries(drafts)
        if titles := drafts[0].candidates.get("entry_title"):
            yield from _field("entry_title", drafts[0].title, titles)


def _field(field: str, value: object, candidates: list[FieldCandidate]) -> Iterator[str]:
    name = "the first entry's title" if field == "entry_title" else field
    yield f"  {name}: {_shown(value) if value else 'none'}"
    winner = best(field, candidates)
    distinct: dict[tuple[str, str], FieldCandidate] = {}
    for found in candidates:
        distinct.setdefault((found.source, str(found.value)), found)
    candidates = list(distinct.values())
    for found in candidates[:_MOST_CANDIDATES]:
        place = "" if found.element is None else f" in {_place(found.element)}"
        mark = "*" if found is winner else " "
        yield f"    {mark} {score(field, found):5.1f}  {found.source}: {_shown(found.value)}{place}"
        terms = {sign: WEIGHTS[field][sign] * strength for sign, strength in found.signs.items()}
        if signs := [f"{sign} {term:+.1f}" for sign, term in terms.items() if abs(term) >= 0.05]:
            yield f"             {', '.join(signs)}"
    if len(candidates) > _MOST_CANDIDATES:
        yield f"      and {len(candidates) - _MOST_CANDIDATES} weaker candidates"
    if candidates and winner is None:
        yield f"      none scores {WEIGHTS[field]['least']:g} or more"


def _body(post: Draft, document: Document) -> Iterator[str]:
    yield f"  body: {_place(common_ancestor(post.body))}, by the method {post.method}"
    cuts: dict[str, list[Element]] = {}
    for element, reason in render(post, document.base_url).cuts:
        if raw_text(element).strip():
            cuts.setdefault(reason, []).append(element)
    for reason, elements in cuts.items():
        for element in elements[:_MOST_CUTS]:
            yield f"    cut ({reason}): {_shown(raw_text(element))} in {_place(element)}"
        if len(elements) > _MOST_CUTS:
            yield f"    cut ({reason}): {len(elements) - _MOST_CUTS} more"
    yield f"  comments: {len(post.comments)}"


def _entries(entries: Sequence[Draft]) -> Iterator[str]:
    yield f"  {len(entries)} entries, by the method {entries[0].method}"
    for entry in entries[:_MOST_ENTRIES]:
        day = (entry.published or "no date")[:10]
        yield f"    {day:10}  {_shown(entry.title or '')}  {entry.url or ''}".rstrip()
    if len(entries) > _MOST_ENTRIES:
        yield f"    and {len(entries) - _MOST_ENTRIES} more"


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    text = squash(str(value))
    return f'"{text[:69]}…"' if len(text) > 70 else f'"{text}"'


def _place(element: Element) -> str:
    """The last steps of a CSS selector for it."""
    steps = reversed([element, *islice(element.iterancestors(), 1)])
    return " > ".join(".".join([str(e.tag), *e.get("class", "").split()[:1]]) for e in steps)
