"""Training a model, its report, and putting it to use."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from itertools import count
from pathlib import Path

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from blogcrawl.errors import BlogcrawlError
from blogcrawl.sentiment.examples import Options
from blogcrawl.web.context import workspace
from blogcrawl.web.training import Upload, options_from, relabel_store, train_model

pages = Blueprint("train", __name__, url_prefix="/train")


@pages.get("")
def index(error: str | None = None) -> str:
    models, task = workspace().models, workspace().trainer.task
    names = models.names()
    name = next((name for name in (request.values.get("model"), *names) if name in names), None)
    has_failed = task and (task.error or task.is_cancelled) and not error
    return render_template(
        "train.html",
        task=task,
        earlier=task.typed if task and has_failed else request.form,
        names=names,
        name=name,
        model=name and models.load(name),
        path=name and models.path_of(name),
        in_use=models.in_use(),
        free_name=next(free for n in count(1) if (free := f"model-{n}") not in names),
        defaults=Options(),
        error=error,
    )


@pages.post("")
def change() -> ResponseReturnValue:
    models, trainer = workspace().models, workspace().trainer
    name = request.form.get("model", "")
    try:
        match request.form.get("action"):
            case "cancel":
                trainer.cancel()
            case "use":
                models.use(name)
            case "set-aside":
                models.set_aside(name)
            case "relabel":
                work = partial(relabel_store, workspace().folder, models.labeller())
                trainer.start("Relabelling", {}, work)
            case _:
                _train(request.form.to_dict())
    except BlogcrawlError as error:
        return index(str(error)), 400
    return redirect(url_for(".index", model=name or None), 303)


def _train(typed: Mapping[str, str]) -> None:
    options, name = options_from(typed), typed.get("name", "").strip()
    target = workspace().models.path_of(name)
    if target.exists():
        raise BlogcrawlError(f"there is a model named {name} already: give this one another name")
    workspace().trainer.start("Training", typed, partial(train_model, _corpus(), options, target))


def _corpus() -> Path | Upload:
    # A file manager's "copy as path" puts quotes around it.
    typed, upload = request.form.get("corpus", "").strip().strip("\"'"), request.files.get("file")
    if upload and typed:
        raise BlogcrawlError("give either a path or a file, not both")
    if upload:
        return Upload(upload.filename or "", upload.read())
    if not typed:
        raise BlogcrawlError("type the path of a corpus, or choose a file")
    if not os.path.exists(path := os.path.expanduser(typed)):  # noqa: PTH110, PTH111
        raise BlogcrawlError(f"there is no file or folder {typed}")
    return Path(path)
