"""Data-rich section extraction: text that a blog's pages share is their template, not a post."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.rule.learning import Example
from blogcrawl.extract.rule.locate import container_of, pieces_in
from blogcrawl.extract.text import common_ancestor, contains

_SHORTEST_PROSE = 40
_MOST_STRAY_LETTERS = 120  # of a post's own, outside its section: counters, tags, more dates


def narrowed(examples: Sequence[Example]) -> list[Example]:
    """Where most bodies take in part of the template, each is narrowed to its own section."""
    if len(examples) < 2:
        return [*examples]
    texts = ({piece.strip() for _, piece in pieces_in(e.document.root)} for e in examples)
    template = set.intersection(*texts)
    sections = [_section(example.post, template) for example in examples]
    if sum(section is not None for section in sections) * 2 <= len(examples):
        return [*examples]
    return [
        example
        if section is None
        else replace(example, post=replace(example.post, body=[section], loose_text=False))
        for example, section in zip(examples, sections, strict=True)
    ]


def _section(post: Draft, template: set[str]) -> Element | None:
    """The container of all the post's prose, where the rest of its body is the theme's."""
    fields = set(post.sources.values())
    own, shared = [], []
    for owner, piece in _kept_pieces(post):
        is_shared = piece.strip() in template or not fields.isdisjoint(_up_from(owner))
        if is_shared:
            shared.append(owner)
        elif not any(element.tag == "a" for element in _up_from(owner)):
            own.append((owner, sum(map(str.isalpha, piece))))
    prose = [owner for owner, length in own if length >= _SHORTEST_PROSE]
    if not prose:
        return None
    section = container_of(common_ancestor(prose))
    if not any(contains(part, section) for part in post.body):
        return None
    stray = sum(length for owner, length in own if not contains(section, owner))
    leaves_out_template = any(not contains(section, owner) for owner in shared)
    return section if leaves_out_template and stray <= _MOST_STRAY_LETTERS else None


def _kept_pieces(post: Draft) -> Iterator[tuple[Element, str]]:
    for part in post.body:
        for owner, piece in pieces_in(part):
            if post.excluded.isdisjoint(_up_from(owner)):
                yield owner, piece


def _up_from(element: Element) -> tuple[Element, ...]:
    return (element, *element.iterancestors())
