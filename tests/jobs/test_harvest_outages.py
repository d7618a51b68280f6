"""A site that is broken for a while, with no 5xx to say so, costs no post and spoils none."""

import pytest

from tests.support.notebook import HOME, frame, paths, rss, sitemap
from tests.support.web import Reply

NOTICES = {
    "database": "<title>Database Error</title><h1>Error establishing a database connection</h1>",
    "own words": "<title>Back soon</title><h1>Hold on</h1><p>We are moving some furniture.</p>",
    "robot check": "<title>Wait</title><p>Checking your browser before you go on.</p>",
    "empty": "",
    "403": Reply(status=403),
    "404": Reply(status=404),
}
BROKEN = pytest.mark.parametrize("answer", NOTICES.values(), ids=NOTICES)
MOST_RUNS = 3


def break_pages(blog, urls, answer):
    for url in urls:
        blog.web[url] = answer


def unlist_all_but_the_newest(blog):
    blog.paged = False
    blog.publish().web[f"{HOME}sitemap.xml"] = sitemap((n.path, n.day) for n in blog.notes)


@BROKEN
@pytest.mark.parametrize("feed", [None, lambda note: f"{note.text[:80]} […]"], ids=["list", "feed"])
def test_posts_whose_pages_were_broken_come_with_the_next_run(blog, answer, feed):
    blog.feed, broken = feed, blog.notes[:7]
    break_pages(blog.publish(), paths(broken), answer)
    assert blog.harvest().partial
    assert all(post.truncated for post in blog.posts if post.url in paths(broken))
    assert not blog.publish().harvest().partial
    assert [(blog.post(n).title, blog.post(n).text) for n in broken] == [
        (note.title, note.text) for note in broken
    ]


@BROKEN
def test_a_refresh_leaves_listed_posts_as_they_are_stored(blog, answer):
    blog.harvest()
    break_pages(blog, paths(blog.notes), answer)
    result = blog.harvest(refresh=True)
    assert (blog.posts, result.gone, result.partial) == ([], [], True)


def test_a_listed_post_whose_page_stays_missing_is_removed_in_the_end(blog):
    blog.harvest()
    id_ = blog.post(blog.notes[7]).id
    del blog.web.routes[blog.notes[7].path]
    runs = [blog.harvest(refresh=True), blog.harvest(), blog.harvest()]
    assert [(run.gone, run.partial) for run in runs] == [([], True), ([], True), ([id_], False)]
    blog.harvest()
    assert blog.fetched() == []


def test_posts_that_were_taken_for_removed_come_back(blog):
    unlist_all_but_the_newest(blog)
    blog.harvest()
    break_pages(blog, paths(blog.notes), Reply(status=404))
    assert len(blog.harvest(refresh=True).gone) == 7
    blog.publish().harvest()
    assert set(blog.urls()) >= set(paths(blog.notes[5:]))


@pytest.mark.parametrize("name", ["database", "robot check", "empty", "403"])
def test_broken_pages_that_only_a_sitemap_names_are_asked_for_again(blog, name):
    unlist_all_but_the_newest(blog)
    break_pages(blog, paths(blog.notes[5:]), NOTICES[name])
    assert blog.harvest().partial
    blog.publish().harvest()
    assert blog.urls() == paths(blog.notes[5:])


@pytest.mark.parametrize("name", NOTICES)
def test_the_archive_behind_a_broken_listing_page_comes_with_the_next_run(blog, name):
    blog.web[f"{HOME}page/2/"] = NOTICES[name]
    assert blog.harvest().partial == (name != "own words")
    blog.publish().harvest()
    assert blog.urls() == paths(blog.notes[5:])


@pytest.mark.parametrize("spoil", [lambda feed: feed[:-900], lambda _: NOTICES["database"]])
def test_the_rest_of_a_broken_feed_comes_with_the_next_run(blog, spoil):
    blog.feed, blog.paged = lambda note: note.html, False
    onward = f'<atom:link rel="next" href="{HOME}feed-2.xml"/>'
    blog.publish().web[f"{HOME}feed.xml"] = rss(blog.notes[:6], head=onward)
    blog.web[f"{HOME}feed-2.xml"] = [spoil(rest := rss(blog.notes[6:])), rest]
    assert blog.harvest().partial
    posts = blog.posts
    assert not blog.harvest().partial
    assert sorted(post.text for post in posts + blog.posts) == sorted(n.text for n in blog.notes)


def test_a_sitemap_that_was_refused_is_read_in_the_next_run(blog):
    unlist_all_but_the_newest(blog)
    whole = blog.web.routes[f"{HOME}sitemap.xml"]
    blog.web[f"{HOME}sitemap.xml"] = Reply(status=403)
    blog.harvest()
    blog.web[f"{HOME}sitemap.xml"] = whole
    blog.harvest()
    assert blog.urls() == paths(blog.notes[5:])


@pytest.mark.parametrize("answer", [Reply(status=404), frame("<p>No older notes.</p>")])
def test_a_listing_that_truly_ends_in_a_dead_link_costs_one_request_for_a_few_runs(blog, answer):
    last = f"{HOME}page/3/"
    blog.web[last] = answer
    blog.harvest()
    asked = []
    for _ in range(MOST_RUNS):
        result = blog.harvest()
        asked.append([path for path in blog.web.paths() if "/page/" in path])
    assert asked == [[last], [last], []]
    assert not result.partial
