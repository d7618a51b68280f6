"""The models that were trained in the browser, and which of them are in use."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import orjson

from blogcrawl.errors import BlogcrawlError
from blogcrawl.model import Post
from blogcrawl.sentiment import Labeller, Model
from blogcrawl.sentiment.archive import ModelError
from blogcrawl.store.database import storage_errors
from blogcrawl.workbench.models import load_labeller, load_model
from blogcrawl.writing import whole_file

_NAME = re.compile(r"\w[\w-]{0,59}")
_VERSION = 1


class ModelShelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "models"
        self._choice = self._folder / "in-use.json"

    def names(self) -> list[str]:
        """Newest first."""
        paths = sorted(self._folder.glob("*.model"), key=lambda path: -path.stat().st_mtime)
        return [path.stem for path in paths if _NAME.fullmatch(path.stem)]

    def path_of(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise BlogcrawlError("a model's name is up to 60 letters, digits, - and _")
        return self._folder / f"{name}.model"

    def load(self, name: str) -> Model:
        if name not in self.names():
            raise BlogcrawlError(f"there is no model named {name!r}")
        path = self.path_of(name)
        return _cached_model(path, path.stat().st_mtime_ns)

    def in_use(self) -> list[str]:
        if not self._choice.exists():
            return []
        with storage_errors(self._choice), suppress(ValueError, LookupError, TypeError):
            choice = orjson.loads(self._choice.read_bytes())
            if choice["version"] == _VERSION:
                return [name for name in choice["models"] if self.path_of(name).exists()]
        raise BlogcrawlError(f"{self._choice} is damaged or of another version: delete it")

    def use(self, name: str) -> None:
        """In place of the model that served its language."""
        language = self.load(name).language
        self._choose([*(n for n in self.in_use() if self.load(n).language != language), name])

    def set_aside(self, name: str) -> None:
        self._choose([other for other in self.in_use() if other != name])

    def labeller(self) -> Labeller:
        return Labeller(map(self.load, self.in_use()))

    def deciding_words(self, post: Post, crawl_models: str | None) -> list[str]:
        """Empty unless a model at hand gives just the stored label and score."""
        if not post.sentiment:
            return []
        for make in (self.labeller, Labeller, partial(load_labeller, crawl_models)):
            with suppress(ModelError):  # the crawl's files may have moved since
                explanation = make().explain_post(post)
                if explanation and explanation.sentiment == post.sentiment:
                    return [word.term for word in explanation.words]
        return []

    def _choose(self, names: list[str]) -> None:
        with storage_errors(self._choice), whole_file(self._choice) as out:
            out.write(orjson.dumps({"version": _VERSION, "models": names}))


@lru_cache(maxsize=8)
def _cached_model(path: Path, modified: int) -> Model:
    return load_model(path)
