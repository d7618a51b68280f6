"""The word lists of vocabulary.toml, compiled."""

from __future__ import annotations

import re
import tomllib
from importlib.resources import files

_LISTS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def _any_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_LISTS[name])})\b")


OLDER = _any_of("older")
NEWER = _any_of("newer")
BLOG = _any_of("blog")
ARCHIVE = _any_of("archive")
TAXONOMY = _any_of("taxonomy")
STANDING = _any_of("standing")
ELSEWHERE = _any_of("elsewhere")
BLOGROLL = _any_of("blogroll")
CREDIT = _any_of("credit")
