"""The words, class names and URLs by which comments and their parts are known."""

from __future__ import annotations

import re
from functools import lru_cache

from blogcrawl.extract.page.comment_signs import COMMENT_ANCHOR, LABEL
from blogcrawl.extract.page.vocabulary import choice, pattern

_SAYS, _REPLY = choice("names.says"), choice("comments.reply")
_NOUN = choice("comment_names.noun")

# Text.
_BARE_LABEL = pattern("comments.all", rf"[\W\d]*+(?:{{}}\W+)?{LABEL.pattern}[\W\d]*", lowered=True)
COMMENT_BY = re.compile(rf"[\W\d]*{_NOUN} (?:from|{choice('names.by')})\b", re.I)
OF_OTHER_POSTS = pattern("comments.of_other_posts")
SPEECH = re.compile(rf"\b{_SAYS}\b", re.I)
REPLY = re.compile(rf"\W*{_REPLY}(?![a-z])", re.I)
CONTROL = pattern("comments.controls", rf"[\W\d_]*+(?:(?:{_REPLY}|{{}})[\W\d]*+){{0,8}}")
NAMES_A_PINGBACK = re.compile(r"[\W\d]*+(?:ping|track)back\b", re.I)
REMOVED = pattern("comments.removed", r"\W*{}\W*")
CLOCK = re.compile(r"\b\d\d?[:h]\d\d(?::\d\d)?(?:\s?[ap]\.?m\b\.?)?", re.I)
# Each opens with a digit or a letter, to which a search can skip.
_DATE_IN_DIGITS = re.compile(
    r"\d(?::\d\d|[./-]\d\d?[./-]’?\d\d|(?<!\w\d)\d?\D{1,18}(?:19|20)\d\d(?!\d)| ['’]\d\d\b"
    r"|年\s?\d| ?[天日時时分]\w?前|(?<=hace\s\d)|(?<=\bvor\s\d)|(?<=y a\s\d)|(?<=há\s\d)"
    r"|\s\w+ (?:her|zuvor|fa|sedan|siden|sitten|önce|atrás)$)"
)
_DATE_IN_WORDS = re.compile(r"(?:ago(?<!\wago)|назад|trước|πριν|geleden|temu(?<!\wtemu))\b")
NUMERIC_DATE = re.compile(r"\b\d\d?[./-]\d\d?[./-]’?\d{2,4}\b")
DATE_AND_COLON = re.compile(r"[\s:./-]\d{2,4}(?:\s?[ap]\.?m\.?)?[)\]]?(?: \w+)?\s?:\s+(?=\S)", re.I)

# Classes and ids.
ITEM_CLASS = pattern("comment_names.item", rf"(?:[a-z\d]+[-_]+){{0,2}}{_NOUN}(?:[-_]*{{}})?")
ITEM_ID = re.compile(rf"(?P<stem>[a-z_-]*{_NOUN}[a-z_-]*?)[-_]?(?P<id>\d[\da-f_-]*)", re.I)
AREA = pattern(
    "comment_names.area",
    rf"(?:[a-z]+[-_]+)?{_NOUN}(?:(?:e?s|e)(?:[-_]*{{}})?|[-_]*(?:area|list|section|form|respond))"
    r"|respond|responses|trackbacks",
)
PINGBACK = pattern("comment_names.pingback", "(?<![a-z]){}")

# URLs.
BUTTON_URL = re.compile(
    rf"^$|^javascript:|^#|replytocom=|#respond$|wp-login|{COMMENT_ANCHOR.pattern}", re.I
)


def looks_dated(text: str) -> bool:
    """Far cheaper than to read dates, and it takes in those that cannot be read."""
    return bool(_DATE_IN_DIGITS.search(text) or _DATE_IN_WORDS.search(text))


@lru_cache(maxsize=2048)
def is_bare_label(text: str) -> bool:
    """Whether it says "3 comments" or the like, and nothing more."""
    return bool(_BARE_LABEL.fullmatch(text.lower()))
