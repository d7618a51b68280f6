"""Whatever has gone wrong in earlier runs, a few runs over a healthy blog make its store whole."""

import random

import pytest

from tests.support.notebook import HOME, Notebook, sitemap
from tests.support.web import Reply, redirect

FEEDS = [None, lambda note: note.html, lambda note: f"{note.text[:80]} […]"]
FAULTS = [
    *(Reply(status=status) for status in (403, 404, 503)),
    "",
    redirect(HOME),
    "<title>Back soon</title><h1>Hold on</h1><p>We are moving some furniture.</p>",
]
TROUBLED_RUNS = 3  # after so many, the next retry is at most two runs away
SEEDS = [*range(16), 78, 92, 130, 135, 159, 423]  # the last six reach rare paths


@pytest.mark.parametrize("seed", SEEDS)
def test_a_blog_is_whole_once_it_has_recovered(web, seed):
    rng, stored = random.Random(seed), {}
    blog = Notebook(web)
    blog.feed, has_sitemap = rng.choice(FEEDS), rng.random() < 0.5

    def publish():
        blog.publish()
        if has_sitemap:
            web[f"{HOME}sitemap.xml"] = sitemap((note.path, note.day) for note in blog.notes)

    def harvest(**limits):
        for id_ in blog.harvest(**limits).gone:
            del stored[id_]
        stored.update({post.id: post for post in blog.posts})

    for _ in range(TROUBLED_RUNS):
        blog.add(rng.choice([0, 1, 7]))
        publish()
        fault, share = rng.choice(FAULTS), rng.choice([0.1, 0.3, 0.9])
        for url in sorted(web.routes.keys() - {HOME}):
            if rng.random() < share:
                web[url] = fault
        narrower = [{"since": blog.notes[4].day}, {"max_posts": 4}]
        harvest(**rng.choice([{}, {}, {"refresh": True}, *narrower]))
    publish()
    harvest()
    harvest()

    found = sorted((post.url, post.title, post.text) for post in stored.values())
    assert found == sorted((note.path, note.title, note.text) for note in blog.notes)
