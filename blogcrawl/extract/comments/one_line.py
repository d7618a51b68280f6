"""A comment that shares its line with its byline, as in "Ada (5 May 2020): Well put!"."""

from __future__ import annotations

import re

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.fields.names import BY, SAYS
from blogcrawl.extract.page.lines import Line, TextRun
from blogcrawl.extract.records.flat_lists import SENTENCE_END

LONGEST_DATE = 80  # with the name, where no markup parts the two

_FEWEST_WORDS = 4
_SENTENCE = re.compile(r"\w[.!?。！？]+\W*$")


def parted(line: Line) -> list[Line]:
    """The byline and the text as lines of their own. [] where the line has not both."""
    runs = [half for run in line.runs for half in _halves(run)]
    dated = next((number for number, run in enumerate(runs) if _is_date(run)), None)
    if dated is None:
        return []
    said = [number for number, run in enumerate(runs) if number != dated and _is_said(run)]
    if runs[dated].text.endswith(": ") and runs[dated + 1 :]:
        said.insert(0, dated + 1)
    if not said:
        return []
    start = said[0]
    end = len(runs) if dated < start else max(number for number in said if number < dated) + 1
    if end < len(runs) and BY.fullmatch(f"{runs[end - 1].text.split()[-1]} "):
        return []  # the name and the date end a sentence
    runs[start] = runs[start]._replace(text=runs[start].text.lstrip(": -–—"))
    parts = (runs[:start], runs[start:end], runs[end:])
    return [Line.of(part, 0) for part in parts if part]


def _halves(run: TextRun) -> list[TextRun]:
    found = patterns.DATE_AND_COLON.search(run.text, 0, LONGEST_DATE)
    if found is None:
        return [run]
    head, rest = run.text[: found.end()], run.text[found.end() :]
    return [run._replace(text=f"{head.rstrip()} "), run._replace(text=rest)]


def _is_date(run: TextRun) -> bool:
    text = run.text.strip()
    is_short = len(text) <= LONGEST_DATE and not SENTENCE_END.search(text)
    return run.owner.tag == "time" or (is_short and patterns.looks_dated(text))


def _is_said(run: TextRun) -> bool:
    """Whether it reads as a sentence, and not as a name or the words that tie a byline together."""
    ending = run.text.strip()[-LONGEST_DATE:]
    if run.owner.tag in ("a", "b", "strong", "cite") or SAYS.search(ending):
        return False
    return len(ending.split()) > _FEWEST_WORDS or bool(_SENTENCE.search(ending))
