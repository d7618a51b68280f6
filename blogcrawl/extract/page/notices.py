"""Pages that show a notice where the post should be, or where the rest of it should be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from blogcrawl.errors import NeverReadableError, UnreadableError
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.parsing import EMPTY
from blogcrawl.extract.page.scripted import asks_for_script, is_empty_shell
from blogcrawl.extract.page.text import (
    TITLE_SEPARATOR,
    length_up_to,
    letters,
    lineage,
    raw_text,
    text_of,
)
from blogcrawl.extract.page.vocabulary import name_test, pattern
from blogcrawl.extract.page.walls import shows_a_preview, wall_after, wall_in

NEEDS_JAVASCRIPT = "needs JavaScript"
ERROR_PAGE = "an error page"
NOT_FOUND = 'a "not found" page'
_ROBOT_CHECK = "a check for robots"
OUTAGES = (ERROR_PAGE, NOT_FOUND, _ROBOT_CHECK, EMPTY)  # the reasons that may be gone tomorrow

_LONGEST_NOTICE = 500
_LONGEST_UNKNOWN_NOTICE = 1500  # one in words of the site's own
_OPENING = 30  # letters; a listing may cut a title or a text
_SCRAP = 60  # such as "Loading…", which an application shows until its script has run
_IN_BODY = {_ROBOT_CHECK: pattern("notices.robot_check"), ERROR_PAGE: pattern("notices.outage")}
_IN_TITLE = {
    NOT_FOUND: pattern("notices.not_found", r"\W*{}\W*"),
    ERROR_PAGE: pattern("notices.server_error", r"\W*{}\W*"),
}
_is_paid_name = name_test("walls.paid_names")


def without_notices(document: Document, draft: Draft | None) -> Draft | None:
    """The post, which is `truncated` if it is only a preview. Raises where a notice stands in."""
    if reason := _refusal(document, draft):
        raise (UnreadableError if reason in OUTAGES else NeverReadableError)(reason)
    if draft is None or not draft.body:
        return draft
    if wall := wall_in(draft.body) or wall_after(draft.body[-1]):
        preview = replace(draft, truncated=True)
        preview.exclude(wall.elements, f"a notice: {wall.reason}")
        if not shows_a_preview(preview.body, preview.excluded, wall):
            raise NeverReadableError(wall.reason)
        return preview
    return replace(draft, truncated=True) if _is_declared_paid(document, draft.body) else draft


def _refusal(document: Document, draft: Draft | None) -> str | None:
    """Why the page has no post, where it says so itself. A long text is never a notice."""
    body = draft.body if draft else []
    if any("error404" in e.get("class", "").split() for e in document.root.iterchildren("body")):
        return NOT_FOUND
    if (draft and draft.method == "rule" and draft.published) or not _is_short(body):
        return None
    text = " ".join(map(text_of, body))
    for reason, notice in _IN_BODY.items():
        if notice.search(text):
            return reason
    for reason, notice in _IN_TITLE.items():
        if any(map(notice.fullmatch, _titles(document))):
            return reason
    if asks_for_script(text) or (len(text) <= _SCRAP and needs_javascript(document)):
        return NEEDS_JAVASCRIPT
    return None if body else _wall_of_empty_page(document)


def needs_javascript(document: Document) -> bool:
    """For a page that gave no post and lists none: whether a browser might find some."""
    return is_empty_shell(document.root, document.scripts)


def outage(document: Document) -> str | None:
    """Why a page that should list posts does not today, where it says so itself."""
    body = document.root.findall("body")
    reason = _refusal(document, Draft("", body=body if _is_short(body) else []))
    return reason if reason in OUTAGES else None


def stands_in_for(listed: Draft, document: Document, found: Draft) -> bool:
    """Whether the page is a notice in any words: undated, and with nothing of the listed post."""
    if found.published or not _is_short(found.body, _LONGEST_UNKNOWN_NOTICE):
        return False
    title, text = letters(listed.title or ""), letters("".join(map(raw_text, listed.body[:9])))
    heading = letters(found.title or "")
    if not (title or text) or (heading and heading in title):  # a list may add "Part 3:" to it
        return False
    shown = letters(raw_text(document.root))
    return not any(part and part[:_OPENING] in shown for part in (title, text))


def _is_short(body: list[Element], limit: int = _LONGEST_NOTICE) -> bool:
    return len(body) <= 20 and sum(length_up_to(part, limit) for part in body) <= limit


def _titles(document: Document) -> Iterator[str]:
    yield from TITLE_SEPARATOR.split(document.title[:300])
    yield from (text_of(heading)[:300] for heading in islice(document.root.iter("h1"), 2))


def _wall_of_empty_page(document: Document) -> str | None:
    walls = filter(None, map(wall_after, islice(document.root.iter("h1"), 2)))
    return next((wall.reason for wall in walls), None)


def _is_declared_paid(document: Document, body: Sequence[Element]) -> bool:
    """Whether metadata says that the post is not free, and the page lacks the paid part."""
    if any(_is_paid_name(above.get("class", "")) for above in lineage(body[0])):
        return True
    declaring = [item for item in document.json_ld if "isAccessibleForFree" in item]
    if not declaring:
        return document.meta.get("article:content_tier") == "locked"
    paid = [item for item in declaring if _is_false(item["isAccessibleForFree"])]
    return bool(paid) and not any(_shows_paid_part(document, item) for item in paid)


def _is_false(value: Any) -> bool:
    return str(value).lower().endswith("false")  # also "False" and "https://schema.org/False"


def _shows_paid_part(document: Document, item: dict[str, Any]) -> bool:
    """A metered site sends the whole text, and names the class of the part that it charges for."""
    parts = item.get("hasPart")
    for part in parts if isinstance(parts, list) else [parts]:
        selector = part.get("cssSelector") if isinstance(part, dict) else None
        name = selector.lstrip(".#") if isinstance(selector, str) else ""
        shown = document.index.called(name) if name else []
        if not _is_short(shown, _LONGEST_UNKNOWN_NOTICE):
            return True
    return False
