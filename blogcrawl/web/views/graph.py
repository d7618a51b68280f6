"""The graph of blogs. The browser lays it out and draws it."""

from __future__ import annotations

from itertools import islice

from flask import Blueprint, Response, jsonify, render_template

from blogcrawl.store import Fate
from blogcrawl.web.context import store

pages = Blueprint("graph", __name__, url_prefix="/graph")

MOST_NODES = 3000
_DRAWN = (Fate.KEPT, Fate.PRUNED, Fate.SCOUTED)


@pages.get("")
def index() -> str:
    fates = store().sites.fates()
    blogs = sum(fates[fate] for fate in _DRAWN)
    return render_template("graph.html", blogs=blogs, kept=fates[Fate.KEPT], most=MOST_NODES)


@pages.get("/data")
def data() -> Response:
    """Nodes by falling authority, and edges as pairs of their numbers."""
    sites = list(islice((site for site in store().sites.all() if site.fate in _DRAWN), MOST_NODES))
    number = {site.key: index for index, site in enumerate(sites)}
    nodes = [
        {
            "key": site.key,
            "name": site.title or site.key,
            "kind": "seed" if site.is_seed else site.fate,
            "authority": site.authority or 0,
        }
        for site in sites
    ]
    edges = [
        (number[u], number[v]) for u, v in store().sites.edges() if u in number and v in number
    ]
    return jsonify(nodes=nodes, edges=edges)
