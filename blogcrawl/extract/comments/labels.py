"""What announces a post's comments: a heading, a link that counts them, the form for another."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, islice

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.pagination import is_this_post
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.comment_signs import LABEL, LONGEST_LABEL, comment_count
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import HEADINGS, TITLE_SEPARATOR, length_up_to, raw_text, words

_MOST_LABELS = 20
_LONGEST_HEADING = 160  # it may quote the post's title
_LONGEST_FORM = 1500
_MOST_LABEL_WORDS = 5
_QUOTES_A_TITLE = re.compile(r"\d|[“«„\"「]|^\w+ \w\w\w?\w? [A-Z]")
_PLAIN_LABELS = ("div", "p", "b", "strong", "td", "legend", "font")


def labels_on(document: Document) -> list[Element]:
    """Headings such as "3 comments", in document order. Call it through `document.once`."""
    # An engine's themes mark a heading as one. A hand-made page may just print it in bold.
    if document.engine:
        plain = [e for e in document.index.named_with(["omments"]) if e.tag == "div"]
    else:
        plain = list(document.root.iter(*_PLAIN_LABELS))
    short = [e for e in plain if not (t := e.text) or (len(t) < LONGEST_LABEL and not t.isspace())]
    found = islice(filter(is_label, chain(document.root.iter(*HEADINGS[1:]), short)), _MOST_LABELS)
    labels = (label for label in found if not is_posts_title(label, document))
    return sorted(labels, key=lambda label: document.index.position[label])


def counters_on(document: Document) -> dict[Element, int]:
    """Links such as "comments (3)" to this post, with their numbers. Call it through `once`."""
    counters = {}
    for link in document.index.tagged("a"):
        if (text := link.text) and (text[-1] in ")]" or text[0].isdigit()):
            if (count := comment_count(text)) and is_this_post(link.get("href"), document):
                counters[link] = count
    return counters


def reply_forms(document: Document) -> list[Element]:
    """Forms with a text area, bar one that a whole page is wrapped in. Call it through `once`."""
    fields = document.root.iter("textarea")
    forms = dict.fromkeys(form for found in fields for form in found.iterancestors("form"))
    return [form for form in forms if length_up_to(form, _LONGEST_FORM) <= _LONGEST_FORM]


def is_posts_title(heading: Element, document: Document) -> bool:
    """A post may well be called "Comments on the draft"."""
    text = words(raw_text(heading)[:_LONGEST_HEADING])
    parts = TITLE_SEPARATOR.split(document.title)
    return any(words(part) == text for part in parts if part)


def is_label(element: Element) -> bool:
    if element.tag in HEADINGS:
        text = raw_text(element).strip()
        return len(text) <= _LONGEST_HEADING and _is_labelling(text)
    # It may follow an icon, or an anchor to jump to.
    text = element.text or (len(element) == 1 and element[0].tail) or ""
    return len(text) < LONGEST_LABEL and patterns.is_bare_label(text) and _is_labelling(text)


@lru_cache(maxsize=1024)  # a blog's pages repeat most of their headings
def _is_labelling(text: str) -> bool:
    if not LABEL.search(text, 0, LONGEST_LABEL) or patterns.OF_OTHER_POSTS.search(text[:20]):
        return False
    fits = len(text.split()) <= _MOST_LABEL_WORDS or bool(_QUOTES_A_TITLE.search(text))
    return fits and not patterns.COMMENT_BY.match(text)  # which heads just one
