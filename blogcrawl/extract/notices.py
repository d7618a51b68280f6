"""Pages that show a notice where the post should be."""

from __future__ import annotations

from itertools import islice

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.declared import TITLE_SEPARATOR, window_title
from blogcrawl.extract.text import length_up_to, letters, raw_text, text_of
from blogcrawl.extract.vocabulary import pattern

ERROR_PAGE, ROBOT_CHECK = "an error page", "a check for robots"
NEEDS_SCRIPT, NEEDS_PASSWORD = "needs JavaScript", "protected by a password"

_LONGEST_NOTICE = 500
_TITLE_OPENING = 30  # letters; a listing may cut a title
_SCRAP = 60  # such as "Loading…", which an application shows until its script has run
_ASKS_FOR_SCRIPT = pattern("notices.javascript")
_IN_BODY = {
    ROBOT_CHECK: pattern("notices.robot_check"),
    ERROR_PAGE: pattern("notices.outage"),
    NEEDS_SCRIPT: _ASKS_FOR_SCRIPT,
    NEEDS_PASSWORD: pattern("notices.password"),
}
_NOT_FOUND = pattern("notices.not_found", r"\W*{}\W*")


def refusal(document: Document, draft: Draft | None) -> str | None:
    """Why the page has no post, where it says so itself. A long text is never a notice."""
    body = draft.body if draft else []
    if not _is_short(body):
        return None
    text = " ".join(map(text_of, body))
    for reason, notice in _IN_BODY.items():
        if notice.search(text):
            return reason
    if any(map(_NOT_FOUND.fullmatch, TITLE_SEPARATOR.split(window_title(document)[:300]))):
        return ERROR_PAGE
    if len(text) <= _SCRAP and _is_empty_shell(document):
        return NEEDS_SCRIPT
    return None


def outage(document: Document) -> str | None:
    """Why a page that should list posts does not today, where it says so itself."""
    body = document.root.findall("body")
    reason = refusal(document, Draft("", body=body if _is_short(body) else []))
    return reason if reason in (ERROR_PAGE, ROBOT_CHECK) else None


def stands_in_for(listed: Draft, document: Document, found: Draft) -> bool:
    """Whether the page is a notice in any words: short, undated, and without the post's title."""
    if found.published or not _is_short(found.body):
        return False
    return letters(listed.title or "")[:_TITLE_OPENING] not in letters(raw_text(document.root))


def _is_short(body: list[Element]) -> bool:
    lengths = (length_up_to(part, _LONGEST_NOTICE) for part in body)
    return len(body) <= 20 and sum(lengths) <= _LONGEST_NOTICE


def _is_empty_shell(document: Document) -> bool:
    """A short post may have a notice too, about its comments, but it has a heading."""
    if document.root.xpath("/descendant::*[self::h1 or self::h2][not(ancestor::noscript)][1]"):
        return False
    notices = islice(document.root.iter("noscript"), 10)
    return any(_ASKS_FOR_SCRIPT.search(text_of(notice)[:_LONGEST_NOTICE]) for notice in notices)
