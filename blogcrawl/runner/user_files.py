"""The user's own files in the state folder, and the rules that earlier runs learned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from blogcrawl.errors import BlogcrawlError
from blogcrawl.extract.methods.rule import SharedRules, load_overrides
from blogcrawl.extract.page.user_config import UserConfig
from blogcrawl.model import Record
from blogcrawl.store.database import check_is_no_state_file, storage_errors
from blogcrawl.writing import check_is_writable

USER_FILES = ("rules.toml", "engines.toml", "dates.toml")
_RULES_FOR_A_TEMPLATE = 8


def read_shared_rules(folder: Path) -> SharedRules:
    return shared_rules_in(read_user_files(folder))


def read_user_files(folder: Path) -> dict[str, str]:
    """Their texts, by name."""
    return {name: _text_of(folder / name) for name in USER_FILES}


def shared_rules_in(files: Mapping[str, str]) -> SharedRules:
    overrides = load_overrides(files["rules.toml"])
    user_config = UserConfig.from_texts(files["engines.toml"], files["dates.toml"])
    return SharedRules(overrides, user_config=user_config)


def check_output(path: Path, folder: Path, inputs: Iterable[str]) -> None:
    check_is_no_state_file(path, folder)
    if path.is_file() and any(map(path.samefile, inputs)):
        raise BlogcrawlError(f"{path}: the crawl reads that file, so name another")
    check_is_writable(path)


def with_learned(shared: SharedRules, rules_by_site: Mapping[str, list[Record]]) -> SharedRules:
    by_template: dict[str, list[Record]] = defaultdict(list)
    for rules in rules_by_site.values():
        for rule in rules:
            known = by_template[rule["template"]]
            if len(known) < _RULES_FOR_A_TEMPLATE and rule not in known:
                known.append(rule)
    return replace(shared, stored=lambda template: by_template.get(template, []))


def _text_of(path: Path) -> str:
    try:
        with storage_errors(path):
            return path.read_text("utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError:
        raise BlogcrawlError(f"{path} is not UTF-8: save it as that") from None
