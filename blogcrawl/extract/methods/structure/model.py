"""The fitted model: how likely each line of a page is to be part of the post's body."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blogcrawl.errors import BlogcrawlError
from blogcrawl.extract.methods.structure.features import PageFeatures
from blogcrawl.extract.methods.structure.forest import Forest
from blogcrawl.extract.methods.structure.tree import Array

VERSION = 2  # raise it when the features change
MODEL_FILE = files(__package__).joinpath("model.npz")
HOPELESS = 0.03


class BodyModel(NamedTuple):
    """The second forest judges a line again, knowing what the first made of the other lines."""

    first: Forest
    second: Forest

    def probabilities(self, page: PageFeatures, features: Array | None = None) -> Array:
        features = page.first_features() if features is None else features
        chances = self.first.probabilities(features)
        if len(hopeful := (chances > HOPELESS).nonzero()[0]):
            features = page.second_features(features, chances, hopeful)
            chances[hopeful] = self.second.probabilities(features)
        return chances

    def save(self, path: Path) -> None:
        arrays = {
            f"{stage}_{name}": array
            for stage, forest in self._asdict().items()
            for name, array in forest._asdict().items()
        }
        np.savez_compressed(path, version=VERSION, **arrays)


@cache
def load_model(path: Traversable = MODEL_FILE) -> BodyModel:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        if arrays["version"] != VERSION:
            raise BlogcrawlError(f"{path} has version {arrays['version']}; this reads {VERSION}")
        return BodyModel(
            *(
                Forest(*(arrays[f"{s}_{name}"] for name in Forest._fields))
                for s in BodyModel._fields
            )
        )
