"""The words and class names that single-page extraction looks for, from vocabulary.toml."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _sections() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))


def section(name: str) -> dict[str, list[str]]:
    """Every list of a section, by its key."""
    return {key: entries.split() for key, entries in _sections()[name].items()}


def entries(name: str) -> list[str]:
    """The list called `section.key`."""
    section_name, _, key = name.partition(".")
    return _sections()[section_name][key].split()


def pattern(name: str, template: str = "{}") -> re.Pattern[str]:
    """Matches any entry of the list, at the `{}` of `template`. `~` in an entry is a space."""
    choice = "|".join(entries(name)).replace("~", r"\s+")
    return re.compile(template.replace("{}", f"(?:{choice})"), re.I)
