"""A model as the bytes of one file: a zip of NumPy arrays, one of which holds JSON."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import orjson

from blogcrawl.errors import BlogcrawlError
from blogcrawl.sentiment.machine import (
    SCALINGS,
    WEIGHTINGS,
    Features,
    Kernel,
    KernelMachine,
    LinearMachine,
    Machine,
)
from blogcrawl.sentiment.model import Model
from blogcrawl.sentiment.vocabulary import (
    MAX_NGRAMS,
    MAX_WORDS,
    WORD_BITS,
    Array,
    Reading,
    Vocabulary,
)

FORMAT = 1
MAX_BYTES = 2**30  # unpacked
_KERNEL_ARRAYS = ("duals", "squares", "starts", "vectors", "entries")
_DAMAGE = (
    BadZipFile, EOFError, LookupError, MemoryError, RuntimeError, TypeError, ValueError, zlib.error,
)  # fmt: skip


class ModelError(BlogcrawlError):
    """A model cannot be read, written or used."""


def to_bytes(model: Model) -> bytes:
    arrays: dict[str, Any] = {
        "json": np.frombuffer(orjson.dumps(describe(model)), np.uint8),
        "words": np.frombuffer("\n".join(model.vocabulary.words).encode(), np.uint8),
        "key_steps": np.diff(model.vocabulary.keys, prepend=0),  # steps compress far better
    }
    for number, machine in enumerate(model.machines):
        names = _KERNEL_ARRAYS if isinstance(machine, KernelMachine) else ("weights",)
        arrays |= {f"{number}.{name}": getattr(machine, name) for name in names}
        arrays[f"{number}.factors"] = machine.features.factors
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES:
        raise ModelError("the model would take over 1 GB; use the linear kernel or fewer n-grams")
    file = BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def describe(model: Model) -> dict[str, Any]:
    """All of a model but its large arrays."""
    return {
        "format": FORMAT,
        "language": model.language,
        "labels": model.labels,
        "reading": asdict(model.vocabulary.reading),
        "readout": model.readout.tolist(),
        "machines": [
            {
                "weighting": machine.features.weighting,
                "scaling": machine.features.scaling,
                "intercept": machine.intercept,
                "kernel": asdict(machine.kernel) if isinstance(machine, KernelMachine) else None,
            }
            for machine in model.machines
        ],
        "training": model.training,
    }


def from_bytes(content: bytes) -> Model:
    """Runs no code: NumPy is told to refuse pickled arrays."""
    try:
        if sum(entry.file_size for entry in ZipFile(BytesIO(content)).infolist()) > MAX_BYTES:
            raise ModelError("it unpacks to over 1 GB")
        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            return _model(orjson.loads(arrays["json"].tobytes()), arrays)
    except _DAMAGE as error:
        raise ModelError("it is damaged, or was not made by `blogcrawl train`") from error


def _model(meta: dict[str, Any], arrays: Mapping[str, Array]) -> Model:
    if meta["format"] != FORMAT:
        raise ModelError(f"it has format {meta['format']!r}, and this version reads {FORMAT}")
    vocabulary = _vocabulary(Reading(**meta["reading"]), arrays)
    machines = [
        _machine(settings, arrays, f"{number}.", len(vocabulary))
        for number, settings in enumerate(meta["machines"])
    ]
    labels, readout = list(map(str, meta["labels"])), np.array(meta["readout"], float)
    _require(readout.shape == (len(labels), len(machines)) and np.isfinite(readout).all())
    _require(isinstance(meta["language"], str | None))
    return Model(meta["language"], labels, vocabulary, machines, readout, dict(meta["training"]))


def _vocabulary(reading: Reading, arrays: Mapping[str, Array]) -> Vocabulary:
    words = arrays["words"].tobytes().decode().split("\n")
    keys = _checked(arrays["key_steps"], "i").cumsum(dtype=np.int64)
    _require(isinstance(reading.ngrams, int) and 1 <= reading.ngrams <= MAX_NGRAMS)
    _require(isinstance(reading.max_chars, int) and reading.max_chars > 1)
    _require(
        all((keys >> n * WORD_BITS & MAX_WORDS).max() <= len(words) for n in range(MAX_NGRAMS))
    )
    return Vocabulary(reading, words, keys)


def _machine(meta: dict[str, Any], arrays: Mapping[str, Array], prefix: str, terms: int) -> Machine:
    def array(name: str, kind: str, length: int | None = None) -> Array:
        return _checked(arrays[prefix + name], kind, length)

    _require(meta["weighting"] in WEIGHTINGS and meta["scaling"] in SCALINGS)
    features = Features(meta["weighting"], meta["scaling"], array("factors", "f", terms))
    intercept = float(meta["intercept"])
    if not (settings := meta["kernel"]):
        return LinearMachine(features, intercept, array("weights", "f", terms))
    kernel = Kernel(settings["name"], float(settings["gamma"]), int(settings["degree"]))
    duals, starts = array("duals", "f"), array("starts", "i", terms + 1)
    vectors, entries = array("vectors", "i", starts[-1]), array("entries", "f", starts[-1])
    _require(kernel.name in ("poly", "rbf") and (np.diff(starts, prepend=0) >= 0).all())
    _require(((vectors >= 0) & (vectors < len(duals))).all())
    squares = array("squares", "f", len(duals))
    return KernelMachine(features, intercept, kernel, duals, squares, starts, vectors, entries)


def _checked(array: Array, kind: str, length: int | None = None) -> Array:
    _require(np.ndim(array) == 1 and array.dtype.kind == kind and length in (None, len(array)))
    _require(np.isfinite(array).all())
    return array


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("the parts of the model do not fit together")
