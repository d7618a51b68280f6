"""Text as the lines that a reader sees, each made of the runs of text between its tags."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.index import PageIndex
from blogcrawl.extract.page.text import BLOCKS, UNREAD, block_of, is_hidden, raw_text, squash

_BREAKS = BLOCKS | {"br", "legend"}
_SKIPPED = UNREAD | {"form"}
_MOST_INLINE = 40
_MOST_LEVELS = 4
_PERSON_ICON = re.compile(r"(?:fa|bi|\w*icon)-(?:user|person|author)\b|\bavatar\b")


class TextRun(NamedTuple):
    """A run of text between two tags."""

    owner: Element  # the innermost element that holds it
    after: Element | None = None  # the child of `owner` that it follows
    text: str = ""


@dataclass(eq=False)
class Line:
    """A line of a record, or all of a block's own text in the page's index."""

    block: Element
    text: str
    distance: float = 0  # from the place where a finder expects its field
    in_body: bool = False
    rank: int = 0  # its place among the lines
    is_under_rule: bool = False

    @staticmethod
    def of(runs: list[TextRun], rank: int) -> Line:
        text = squash(" ".join([run.text for run in runs]))
        line = Line(block_of(runs[0].owner), text, rank=rank)
        line.runs = runs
        return line

    @cached_property
    def runs(self) -> list[TextRun]:
        """The index keeps none, so they are read when asked for. A bar stands for a line break."""
        if not len(self.block):
            return [TextRun(self.block, None, self.text)]
        lines, bar = lines_in([self.block], _is_block), TextRun(self.block, None, "|")
        return [run for line in lines for run in (bar, *line.runs)][1:]

    def spaced(self) -> str:
        """The text as it looks: elements stand apart, and a person's icon says "by"."""
        return squash(" ".join([f"| by {r.text}" if _has_icon(r) else r.text for r in self.runs]))

    def inline(self) -> dict[Element, str]:
        """The elements within the line, from the innermost, and the text that each shows."""
        texts: dict[Element, str] = {}
        for run in self.runs[:_MOST_INLINE]:
            for element in (run.owner, *islice(run.owner.iterancestors(), _MOST_LEVELS)):
                if element.tag in BLOCKS:
                    break
                texts[element] = squash(f"{texts.get(element, '')} {run.text}")
        return texts

    def showing(self, text: str) -> Element:
        """The innermost element of the line that shows all of `text`."""
        found = self.block
        for element in islice(found.iterdescendants(), _MOST_INLINE):
            if text in squash(raw_text(element)):
                if element.getparent() is not found:
                    break
                found = element
        return found


def lines_in(
    parts: Sequence[Element], skip: Callable[[Element], bool] = lambda _: False
) -> list[Line]:
    """The lines of some siblings, without forms, hidden text and the elements to `skip`."""
    lines: list[Line] = []
    runs: list[TextRun] = []
    pieces: list[str] = []  # with the white space between the runs
    is_under_rule = False
    owners = [next(parts[0].iterancestors(), parts[0])]

    def end_line() -> None:
        nonlocal runs, pieces, is_under_rule
        text = squash("".join(pieces))
        line = Line(block_of(runs[0].owner), text, 0, False, len(lines), is_under_rule)
        line.runs, runs, pieces, is_under_rule = runs, [], [], False
        lines.append(line)

    for part in parts:
        walk = etree.iterwalk(part, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if runs and tag in _BREAKS:
                end_line()
            if event == "end":
                after = owners.pop()
                piece = element.tail if element is not part or len(parts) > 1 else None
            else:
                owners.append(element)
                is_under_rule |= tag == "hr"
                if element is not parts[0] and (
                    tag in _SKIPPED or is_hidden(element) or skip(element)
                ):
                    walk.skip_subtree()
                    continue
                after, piece = None, element.text
            if piece:
                pieces.append(piece)
                if not piece.isspace():
                    runs.append(TextRun(owners[-1], after, piece))
    if runs:
        end_line()
    return lines


def order_of(run: TextRun, index: PageIndex) -> tuple[int, int]:
    """Sorts runs in document order. The first number is the position of the next element."""
    if run.after is None:
        return index.position[run.owner] + 1, -index.position[run.owner] - 1
    return index.end(run.after), -index.position[run.after]


def _is_block(element: Element) -> bool:
    return element.tag in BLOCKS


def _has_icon(run: TextRun) -> bool:
    icon = run.owner.getprevious() if run.after is None else run.after
    if icon is None or icon.text or (run.after is None and (icon.tail or "").strip()):
        return False
    return _PERSON_ICON.search(icon.get("class", "")) is not None
