"""A blog's rules, one for each of its templates, each checked on every use."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from lxml import etree

from blogcrawl.extract import single
from blogcrawl.extract.comments import CommentSection, find_comments
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields import declared_fields, find_fields
from blogcrawl.extract.rule.book import RuleBook
from blogcrawl.extract.rule.learning import Example, body_length, learn_rule
from blogcrawl.extract.rule.rule import Rule
from blogcrawl.extract.rule.selectors import template_of

MOST_RULES = 6
_FEWEST_EXAMPLES = 2
_SLACK = 250  # characters by which the text around a body may grow unquestioned
_TEXT_LENGTH = etree.XPath("string-length(normalize-space())")


class Ruled(NamedTuple):
    draft: Draft
    section: CommentSection


class Repertoire:
    def __init__(
        self, book: RuleBook, override: Rule | None, stored: Iterable[dict[str, Any]]
    ) -> None:
        self._book = book
        self._override = override
        self._rules = [Rule.from_dict(rule) for rule in stored]

    def to_dicts(self) -> list[dict[str, Any]]:
        return [rule.to_dict() for rule in self._rules]

    def read(self, document: Document) -> Ruled | None:
        """The page's post, or None where no rule fits."""
        if self._override and (draft := self._override.read_body(document)):
            draft.fill_from(find_fields(document, draft.body))
            return _with_comments(draft, document)
        for rule in self._rules or self._book.rules_for(template_of(document)):
            ruled = _apply(rule, document)
            if ruled is not None and self._misses_nothing(rule, ruled.draft, document):
                return ruled
        return None

    def learn(self, examples: Sequence[Example]) -> bool:
        rule = learn_rule(examples) if len(examples) >= _FEWEST_EXAMPLES else None
        if rule is None:
            return False
        read = [(_apply(rule, example.document), example) for example in examples]
        sizes = [
            _surroundings(ruled.draft, example.document)
            for ruled, example in read
            if ruled is not None and not _is_cut_short(ruled.draft, example.post)
        ]
        self._adopt(replace(rule, surroundings=max(sizes, default=0)), instead_of=rule)
        return True

    def _misses_nothing(self, rule: Rule, draft: Draft, document: Document) -> bool:
        """Unusually much text outside the body may be more of it, so the other methods are asked."""
        size = _surroundings(draft, document)
        if size > rule.surroundings + _SLACK:
            other = single.find_post(document)
            if other is not None and _is_cut_short(draft, other):
                return False
            self._adopt(replace(rule, surroundings=size), instead_of=rule)
        elif rule not in self._rules:
            self._adopt(rule, instead_of=rule)
        return True

    def _adopt(self, rule: Rule, instead_of: Rule) -> None:
        """The newest rule is tried first: after a change of theme it is the one that fits."""
        others = [known for known in self._rules if known.body != instead_of.body or known.published != instead_of.published]  # fmt: skip
        self._rules = [rule, *others][:MOST_RULES]


def _apply(rule: Rule, document: Document) -> Ruled | None:
    draft = rule.read_body(document)
    if draft is None or len(draft.body) != 1:
        return None
    draft.fill_from(rule.read_fields(document))
    if (rule.published and not draft.published) or (rule.title and not draft.title):
        return None
    declared = declared_fields(document)
    if draft.published and (declared.published or "").startswith(draft.published):
        draft.published = declared.published  # the same day, with its time
    draft.fill_from(declared)
    if not all(getattr(draft, name) for name in rule.unplaced):
        draft.fill_from(find_fields(document, draft.body))
    return _with_comments(draft, document)


def _with_comments(draft: Draft, document: Document) -> Ruled:
    section = find_comments(document, draft.body)
    draft.comments = section.comments
    draft.excluded.update(section.elements)
    return Ruled(draft, section)


def _surroundings(draft: Draft, document: Document) -> int:
    return _length(document.root) - sum(map(_length, {*draft.body, *draft.excluded}))


def _length(element: Element) -> int:
    return int(cast(float, _TEXT_LENGTH(element)))


def _is_cut_short(draft: Draft, other: Draft) -> bool:
    return body_length(other) > body_length(draft) + _SLACK / 2
