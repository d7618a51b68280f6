"""The buttons and labels that a theme sets around a comment's text."""

from __future__ import annotations

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.names import SAYS
from blogcrawl.extract.page.lines import Line

LONGEST_CONTROLS = 60


def without_controls(lines: list[Line]) -> list[Line]:
    start, end = 0, len(lines)
    while end and _is_controls(lines[end - 1]):
        end -= 1
    while start < end - 1 and (_is_controls(lines[start]) or SAYS.match(lines[start].text)):
        start += 1
    return lines[start:end]


def _is_controls(line: Line) -> bool:
    """Whether it holds only buttons, numbers and the names of fields."""
    if len(line.text) > LONGEST_CONTROLS:
        return False
    tag = line.runs[0].owner.tag
    if tag == "a" and patterns.REPLY.match(line.text):
        return True
    unlinked = [run.text for run in line.runs if not is_button(run.owner)]
    if not patterns.CONTROL.fullmatch(patterns.CLOCK.sub("", " ".join(unlinked))):
        return False
    return len(unlinked) < len(line.runs) or tag != "p"  # a paragraph of "+1" is the comment


def is_button(owner: Element) -> bool:
    """Whether it is a link that acts on the comment or leads to it, or lies right inside one."""
    link = owner if owner.tag == "a" else owner.getparent()
    if link is None or link.tag != "a":
        return False
    return bool(patterns.BUTTON_URL.search(link.get("href", "")))
