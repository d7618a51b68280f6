"""How much each source and each sign counts. This folder has one table for each field.

A candidate's score is the weight of its source, plus that of each of its signs times the sign's
strength. The best candidate wins if it scores `least` or more. `extract --explain` shows the sums.

The sources: `user` is rules.toml, `rule` a learned rule, `engine` the selectors of an engine or a
standard markup, `metadata` the meta tags and JSON-LD, and `page` what a reader sees.
"""

from __future__ import annotations

import tomllib
from importlib.resources import files

WEIGHTS: dict[str, dict[str, float]] = {
    field: weights
    for file in files(__package__).iterdir()
    if file.name.endswith(".toml")
    for field, weights in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
