"""Pages that show a notice where the post should be."""

from __future__ import annotations

from itertools import islice

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields.declared import TITLE_SEPARATOR, window_title
from blogcrawl.extract.text import length_up_to, text_of
from blogcrawl.extract.vocabulary import pattern

_LONGEST_NOTICE = 500
_SCRAP = 60  # such as "Loading…", which an application shows until its script has run
_NEEDS_SCRIPT = pattern("notices.javascript")
_NEEDS_SCRIPT_REASON = "needs JavaScript"
_IN_BODY = {
    "a check for robots": pattern("notices.robot_check"),
    _NEEDS_SCRIPT_REASON: _NEEDS_SCRIPT,
    "protected by a password": pattern("notices.password"),
}
_NOT_FOUND = pattern("notices.not_found", r"\W*{}\W*")


def refusal(document: Document, draft: Draft | None) -> str | None:
    """Why the page has no post, where it says so itself. A long text is never a notice."""
    body = draft.body if draft else []
    if len(body) > 20 or sum(length_up_to(e, _LONGEST_NOTICE) for e in body) > _LONGEST_NOTICE:
        return None
    text = " ".join(map(text_of, body))
    for reason, notice in _IN_BODY.items():
        if notice.search(text):
            return reason
    if any(map(_NOT_FOUND.fullmatch, TITLE_SEPARATOR.split(window_title(document)[:300]))):
        return "an error page"
    if len(text) <= _SCRAP and _is_empty_shell(document):
        return _NEEDS_SCRIPT_REASON
    return None


def _is_empty_shell(document: Document) -> bool:
    """A short post may have a notice too, about its comments, but it has a heading."""
    if document.root.xpath("/descendant::*[self::h1 or self::h2][not(ancestor::noscript)][1]"):
        return False
    notices = islice(document.root.iter("noscript"), 10)
    return any(_NEEDS_SCRIPT.search(text_of(notice)[:_LONGEST_NOTICE]) for notice in notices)
