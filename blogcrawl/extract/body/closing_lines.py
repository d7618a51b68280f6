"""The lines that close a body and are not the author's: its licence, its tags, the next post."""

from __future__ import annotations

from collections.abc import Iterator

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.closing import closing_elements
from blogcrawl.extract.page.text import BLOCKS, letters, raw_text
from blogcrawl.extract.page.vocabulary import pattern
from blogcrawl.extract.wishes.license import is_license_link, states_license

_REACH = 900  # characters from the end
LONGEST_LINE = 450
_LONGEST_LABELS = 40  # letters outside the links of a line that only leads elsewhere
_BACK, _ONWARD = ("«", "←", "‹", "<<", "⟵", "◄"), ("»", "→", "›", ">>", "⟶", "►")
_NAVIGATION = "navigation"
_SUBSCRIBE_URL = pattern("body.subscribe_urls")
_ENGINES_LINE = pattern("body.engine_urls", lowered=True)


def closing_lines(draft: Draft) -> Iterator[tuple[Element, str]]:
    """From the end up to the first line that is the author's."""
    passed, arrows = 0, []
    for element, length, after in closing_elements(draft.body, _REACH, draft.excluded):
        if after > passed + LONGEST_LINE:
            break
        # An outer block is judged by its inner ones, which came before it.
        if element.tag not in BLOCKS or not length or after != passed:
            continue
        reason = closing_reason(element) if length <= LONGEST_LINE else None
        if reason is None:
            break
        passed = after + length
        if reason:
            yield element, reason
        else:
            arrows.append(element)
    # An author may end on one link with an arrow, in a paragraph. A theme has two, or a wrapper.
    if len(arrows) > 1 or (arrows and arrows[0].tag != "p"):
        yield from ((line, _NAVIGATION) for line in arrows)


def closing_reason(line: Element) -> str | None:
    """None for the author's own line, and "" for one that only has an arrow against it."""
    if not (links := list(line.iter("a"))):
        return None
    if any(is_license_link(link) and states_license(link) for link in links):
        return "licence"
    if any(_ENGINES_LINE.search(link.get("href", "").lower()) for link in links):
        return "the engine's links"
    text = raw_text(line).strip()
    if len(letters(text)) - sum(len(letters(raw_text(link))) for link in links) > _LONGEST_LABELS:
        return None
    if len(links) == 1 and _SUBSCRIBE_URL.search(links[0].get("href", "")):
        return "call to subscribe" if line.tag != "p" or text == raw_text(links[0]) else None
    relations = [link.get("rel", "").lower().split() for link in links]
    if any("prev" in rel or "next" in rel for rel in relations):
        return _NAVIGATION
    is_labelled = text[-1:] not in ".!?" or not line.text
    if all("tag" in rel or "category" in rel for rel in relations) and is_labelled:
        return "tags"
    goes_back, goes_on = text.startswith(_BACK), text.endswith(_ONWARD)
    if goes_back and goes_on:
        return _NAVIGATION if len(links) > 1 else None  # one link between them is a quotation
    return "" if (goes_back or goes_on) and len(links) == 1 else None
