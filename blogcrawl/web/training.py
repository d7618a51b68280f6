"""The Train page's tasks, and the options as its form sends them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from werkzeug.utils import secure_filename

from blogcrawl.errors import BlogcrawlError
from blogcrawl.sentiment import Labeller
from blogcrawl.sentiment.examples import Options, Progress
from blogcrawl.store import Store
from blogcrawl.wording import counted
from blogcrawl.workbench.corpus import Corpus, read_corpus
from blogcrawl.workbench.models import save_model
from blogcrawl.workbench.relabel import relabel


class Upload(NamedTuple):
    name: str
    content: bytes


def options_from(typed: Mapping[str, str]) -> Options:
    """A field that is left empty keeps its default."""
    readers: dict[str, Callable[[str], object]] = {
        "ngrams": int,
        "folds": int,
        "c": _numbers,
        "gamma": _numbers,
        "grid": bool,
    }
    options: dict[str, Any] = {}
    for name in ("weighting", "scaling", "kernel", "language", *readers):
        if text := typed.get(name, "").strip():
            try:
                options[name] = readers.get(name, str)(text)
            except ValueError:
                kind = "a whole number" if readers[name] is int else "numbers such as 0.1 1 10"
                raise BlogcrawlError(f"{name} must be {kind}, not {text!r}") from None
    return Options(**options)


def train_model(corpus: Path | Upload, options: Options, target: Path, progress: Progress) -> str:
    progress("Reading the corpus", 0, 1)
    from blogcrawl.sentiment.training import train  # scikit-learn takes a second to import

    read = _read_upload(corpus) if isinstance(corpus, Upload) else read_corpus([corpus])
    save_model(train(read.examples, options, progress=progress).model, target)
    skipped = f" Left out for lack of a text or a label: {read.skipped:,}." if read.skipped else ""
    return f"Trained {target.stem}.{skipped}"


def relabel_store(folder: Path, labeller: Labeller, progress: Progress) -> str:
    with Store.open(folder) as store:
        return f"Relabelled {counted(relabel(store, labeller, progress).total(), 'post')}."


def _numbers(text: str) -> tuple[float, ...]:
    """Split at spaces only, since 0,5 may be one number or two."""
    return tuple(map(float, text.replace(", ", " ").split()))


def _read_upload(upload: Upload) -> Corpus:
    with TemporaryDirectory() as folder:
        path = Path(folder, secure_filename(f"corpus{upload.name[-20:]}"))  # its endings matter
        path.write_bytes(upload.content)
        try:
            return read_corpus([path])
        except BlogcrawlError as error:
            raise BlogcrawlError(str(error).replace(str(path), upload.name)) from error
