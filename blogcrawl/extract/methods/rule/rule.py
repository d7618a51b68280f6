"""A rule, and how it reads a page."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any

from lxml import etree

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.selected import Match, field_value
from blogcrawl.extract.page.document import Document

METHOD = "rule"
VERSION = 1
FIELDS = ("title", "published", "authors", "tags")

_PARSELS_NAMESPACES = {"re": "http://exslt.org/regular-expressions", "set": "http://exslt.org/sets"}
_IS_XPATH = re.compile(r"\(*\.?/|self::")
_OPENS_WITH_A_NAME = re.compile(  # as learned selectors do
    r"/descendant::(?P<steps>[\w*-]+\[(?:@id='(?P<id>[\w-]+)'"
    r"|contains\(concat\(' ', normalize-space\(@class\), ' '\), ' (?P<class>[\w-]+) '\))\]"
    r"[^|]*)"
)


@dataclass(frozen=True, slots=True)
class Rule:
    """Selectors are CSS or XPath, as parsel reads them. Those in `drop` start from the body."""

    body: str | None = None
    title: str | None = None
    published: str | None = None
    authors: str | None = None
    tags: str | None = None
    drop: tuple[str, ...] = ()
    listing: str | None = None  # an IEPAD pattern that splits the blog's listings
    template: str = ""
    beside: dict[str, int] = field(default_factory=dict)  # the most text seen next to the body

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self).items()
        return {"version": VERSION} | {k: [*v] if isinstance(v, tuple) else v for k, v in fields}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Rule:
        fields: dict[str, Any] = {k: (*v,) if isinstance(v, list) else v for k, v in stored.items()}
        return cls(**{name: fields[name] for name in fields.keys() & cls.__match_args__})

    def read_body(self, document: Document) -> Draft | None:
        """The page's body, with every part that the selector matches."""
        draft = Draft(METHOD, body=_elements(select_on(document, self.body)))
        self.drop_from(draft)
        return draft if draft.body else None

    def drop_from(self, draft: Draft) -> None:
        for selector in self.drop:
            matches = [match for part in draft.body for match in select(selector, part)]
            draft.exclude(_elements(matches), f"the rule drops {selector}")

    def read_fields(self, document: Document) -> Draft:
        draft = Draft(METHOD)
        for name in FIELDS:
            matches = select_on(document, getattr(self, name))
            if value := value_of(name, matches, document):
                setattr(draft, name, value)
                if not isinstance(matches[0], str):
                    draft.sources[name] = matches[0]
        return draft


def select(selector: str | None, scope: Element) -> list[Match]:
    """Raises lxml's XPathError or cssselect's SelectorError where the selector is not valid."""
    found = _compiled(selector)(scope) if selector else []
    return found if isinstance(found, list) else [str(found)]


def select_on(document: Document, selector: str | None) -> list[Match]:
    """A selector that opens with a class or an id is tried only where the index has that name."""
    if named := _OPENS_WITH_A_NAME.fullmatch(selector or ""):
        starts = document.index.called(named["id"] or named["class"])
        if len(starts) <= 1:
            return select(f"self::{named['steps']}", starts[0]) if starts else []
    return select(selector, document.root)


@lru_cache(maxsize=2048)
def _compiled(selector: str) -> etree.XPath:
    """As parsel's Selector would run it, but compiled once and not for every page."""
    import parsel  # slow to import, and a single page needs none; it registers has-class()

    path = selector if _IS_XPATH.match(selector) else parsel.css2xpath(selector)
    return etree.XPath(path, namespaces=_PARSELS_NAMESPACES, smart_strings=False)


def value_of(name: str, matches: list[Match], document: Document) -> Any:
    """Later matches of a rule may be comments or other posts, so only tags are read from all."""
    return field_value(name, matches if name == "tags" else matches[:1], document)


def _elements(matches: list[Match]) -> list[Element]:
    return [match for match in matches if not isinstance(match, str)]
