"""What a view may ask for while it answers a request."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

from flask import Flask, current_app, g, request

from blogcrawl.store import Store
from blogcrawl.web.workspace import Workspace

_LAST_PAGE = 10**6


@dataclass(frozen=True, slots=True)
class Pager:
    size: int
    number: int

    @classmethod
    def from_request(cls, size: int) -> Pager:
        return cls(size, min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE))

    def within(self, total: int) -> Pager:
        """A page past the end becomes the last one."""
        return Pager(self.size, min(self.number, max(math.ceil(total / self.size), 1)))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


def install(app: Flask, workspace: Workspace) -> None:
    app.extensions["workspace"] = workspace
    app.teardown_appcontext(_close_store)


def workspace() -> Workspace:
    found: Workspace = current_app.extensions["workspace"]
    return found


def store() -> Store:
    if "store" not in g:
        g.store = Store.open(workspace().folder, readonly=True)
    opened: Store = g.store
    return opened


def _close_store(_: BaseException | None) -> None:
    with suppress(KeyError):
        g.pop("store").close()
