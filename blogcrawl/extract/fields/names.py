"""People's names out of a byline."""

from __future__ import annotations

import re
from functools import lru_cache

from blogcrawl.extract.dates.vocabulary import is_weekday
from blogcrawl.extract.page.text import UNSPACED, squash
from blogcrawl.extract.page.vocabulary import choice, pattern

BY = pattern("names.by", r"(?<!\w){}(?:\s*[:：]\s*|\s+)")
SEPARATOR = re.compile(r"\s[-–—/]\s|[|•·●]")
SAYS = pattern("names.says", r"(?:^|\s){}\W*$")

_LONGEST_BYLINE = 300
_LONGEST_NAME = 50
_MOST_WORDS = 6
_MOST_NICKNAME_WORDS = {False: 5, True: 12}  # by whether something says that it is a name
_URL_OR_TAG = re.compile(
    r"https?://\S+|\bwww\.\S+|<?[\w.+-]+(?:@|\s*[\[({]at[\])}]\s*)[\w-]+(?:(?:\.|\s*[\[({]dot[\])}]\s*)\w+)+>?"
    r"|\b[\w.+-]+ at [\w-]+(?: dot \w+)+|\[email\sprotected\]|</?(?-i:[a-z]+)(?: \w+=[^<>]*)?>",
    re.I,
)
_PLAIN_NAME = re.compile(r"[^\W\d]+(?: [^\W\d]+)?")
_IN_NAMES = str.maketrans("", "", ".-'")
_EAST_ASIAN_NAME = re.compile(  # a space, as only in names, or a common Korean surname
    rf"[{UNSPACED}]{{1,4}} [{UNSPACED}]{{1,4}}"
    "|[김이박최정강조윤장임한오서신권황안송류홍][가-힣]{2}"
)
_HANDLE = re.compile(r"(?<=\s)@\w+")
_BRACKETS = re.compile(r"[(\[（].*?(?:[)\]）]|$)")
# A word before a colon is the next label of the line.
_END = pattern(
    "names.ends", r"\s[-–—/~@]\s|[|•·●»›©⋅]|::|(?:^|[\s,]){}(?!\w)|[\s,]\d|\s\w+ ?[:：](?!\S)"
)
# A name may have such a word in it, as in "Samir El Masri" and "Jorge el constructor".
_LINK_WORD = pattern("names.links", r"(?:^|[\s,]){}(?!\w)")
_PARTICLE = pattern("names.particles", r" {} [^\W\d]")
_AND = pattern("names.and", r"\s*[,;、，&]\s*(?:{}\s+)?|\s+{}\s+")
_ROLE = pattern("names.roles", r"\b{}(?!\w)")
_NO_NAME = pattern("names.no_names", r"{}\W*", lowered=True)
_DEGREES = pattern("names.degrees", r"(?:{}\W*)+")
_NO_NICKNAME = re.compile(
    r"(?:^|\s)[|·•—–](?:\s|$)|https?://\S+|\b\d\d?[:h]\d\d(?::\d\d)?(?:\s?[ap]\.?m\b\.?)?", re.I
)
_SAYS = choice("names.says")
_OPENING = re.compile(
    r"^(?:\W*\d+[.)]\s+|#\d+\s+|[^\w@<\[]+|[^\W\d]{1,20}:\s+(?=\S)"
    rf"|(?:{_SAYS}|(?i:{choice('names.before_name')}|{choice('names.by')}))(?:[\s:：]+|$))+"
)
# With a capital, such a word may be part of the name, as in "Edward Said" and "Sam El".
_CLOSING = re.compile(
    rf"(?:(?:^|\s)(?:{choice('names.links')}|{_SAYS}|(?i:says|on|at|^am)|a|ago|about)"
    r"|[\s,:：|@·•(\[»—–…/-]|\.\.\.|\s[^\W\dA-ZА-ЯΑ-Ω]+\s?:)$"
)
_STANDING = pattern("names.standing", r"\s*[(（]{}[)）]")
_EDGES = ' \t,;:：-–—|/"“”<>*'


def author_names(text: str) -> list[str]:
    """The names alone: no "by", role, date, URL or contact link."""
    return [*_author_names(squash(text[:_LONGEST_BYLINE]))]


@lru_cache(maxsize=1024)  # a blog has few authors
def _author_names(text: str) -> list[str]:
    if _PLAIN_NAME.fullmatch(text) and _may_be_name(text) and not BY.match(text):
        return [text]
    text = _HANDLE.sub("", _URL_OR_TAG.sub("", text)).strip(_EDGES)
    if text.startswith("(") and text.endswith(")"):  # RSS writes "e-mail (name)"
        text = text[1:-1]
    if (by := BY.search(text)) and (by.start() == 0 or (by[0].islower() and by[0] != "von ")):
        text = text[by.end() :]
    text = _BRACKETS.sub("", text)
    text = _up_to_its_end(text)
    names: list[str] = []
    for part in _AND.split(text):
        name = squash(part).strip(f"{_EDGES})]").removeprefix("by ")
        if names and _is_about_the_last(name, names[-1]):
            continue
        if name.endswith(".") and len(name.split()[-1]) > 3:
            name = name[:-1]
        if _may_be_name(name) and name not in names:
            names.append(name)
    return names


@lru_cache(maxsize=2048)  # a theme repeats its words in every comment
def nickname(text: str, is_sure: bool = False, *, is_bare: bool = False) -> str | None:
    """The name in "2. Posted by Ada on". It may be any words, so only a byline's own are cut."""
    text = squash(_STANDING.sub("", text[:_LONGEST_BYLINE]))
    if is_bare:
        return text.strip("| :") if len(text) <= 2 * _LONGEST_NAME else None
    for part in _NO_NICKNAME.split(text):
        name = _OPENING.sub("", part.strip())
        name = SAYS.sub("", name) if name.endswith((":", "…")) else name
        while (shorter := _without_weekday(_CLOSING.sub("", name))) != name:
            name = shorter
        fits = len(name) <= 2 * _LONGEST_NAME and name.count(" ") < _MOST_NICKNAME_WORDS[is_sure]
        if fits and any(map(str.isalpha, name)):
            return name
    return None


def _without_weekday(text: str) -> str:
    """Only alone or after a word such as "on", since Domingo and Sabato are also surnames."""
    before, _, last = text.rpartition(" ")
    is_tied = _CLOSING.search(before) if before else last.islower() or last.endswith("day")
    return before if is_tied and is_weekday(last.rstrip(".")) else text


@lru_cache(maxsize=1024)
def introduces(text: str) -> bool:
    """Whether a line has a "by" in it, or ends in "wrote"."""
    return len(text) <= _LONGEST_BYLINE and bool(BY.search(text) or SAYS.search(text))


def _up_to_its_end(text: str) -> str:
    end = _END.search(text)
    names = text[: end.start()] if end else text
    for link in _LINK_WORD.finditer(names):
        if not _PARTICLE.match(names, link.start()) or is_weekday(names[link.end() :]):
            return names[: link.start()]
    return names


def _is_about_the_last(text: str, name: str) -> bool:
    is_abbreviation = text.isupper() and not name.isupper()
    is_word = text.islower() and not name.islower()
    return is_abbreviation or is_word or bool(_ROLE.search(text) or _DEGREES.fullmatch(text[:20]))


def _may_be_name(text: str) -> bool:
    fits = len(text) <= _LONGEST_NAME and len(text.split()) <= _MOST_WORDS
    is_label = _NO_NAME.fullmatch(text.lower()) or BY.fullmatch(f"{text} ")
    return fits and any(map(str.isalpha, text)) and not is_label


def looks_like_name(text: str) -> bool:
    """Whether a text that nothing marks as a name has the shape of one."""
    parts = text.split()
    if 2 <= len(parts) <= 4 and "".join(parts).translate(_IN_NAMES).isalpha():
        if sum(part[0].isupper() for part in parts) >= max(2, len(parts) - 1):
            return True
    return bool(_EAST_ASIAN_NAME.fullmatch(text))
