"""Recognises a page's engine: by its generator tag, then by its host, then by its markup."""

from __future__ import annotations

from collections.abc import Sequence

from blogcrawl.extract.document import Document
from blogcrawl.extract.generator.engines import Engine, built_in_engines
from blogcrawl.extract.generator.selectors import first_match
from blogcrawl.extract.text import words
from blogcrawl.urls import host_of


def detect_engine(document: Document) -> Engine | None:
    """The user's own engines are asked first."""
    return document.once(_detect)


def engine_named(generator: str, engines: Sequence[Engine] | None = None) -> Engine | None:
    """The engine that a page's or a feed's `generator` names."""
    spaced = _spaced(generator)
    for engine in built_in_engines() if engines is None else engines:
        if any(_spaced(name) in spaced for name in engine.generator):
            return engine
    return None


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def _detect(document: Document) -> Engine | None:
    return _among(document.customs.engines, document) or _among(built_in_engines(), document)


def _among(engines: Sequence[Engine], document: Document) -> Engine | None:
    if named := engine_named(" ".join(document.meta_lists.get("generator", ())), engines):
        return named
    host = f".{host_of(document.url).partition(':')[0]}"
    for engine in engines:
        if any(host.endswith(f".{suffix.lower().removeprefix('www.')}") for suffix in engine.hosts):
            return engine
    marked = (engine for engine in engines if first_match(engine.markup, document.root, document))
    return next(marked, None)
