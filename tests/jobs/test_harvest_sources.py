"""Every post is found, whichever way the blog lists it, and nothing else is."""

import gzip
from datetime import date

import pytest

from tests.support.notebook import (
    HOME,
    Note,
    Notebook,
    frame,
    paths,
    plain_theme,
    rss,
    sitemap,
    teasers,
    with_comment_counts,
)
from tests.support.web import Reply, redirect


def test_paged_listings_give_every_post_whole_and_no_other_page(blog):
    result = blog.harvest()
    assert blog.urls() == paths(blog.notes)
    for note in blog.notes:
        post = blog.post(note)
        assert (post.title, post.published, post.text) == (note.title, str(note.day), note.text)
        assert (post.blog, post.method, post.language) == (HOME, "rule", "en")
    assert not result.partial and result.cap is None


def test_a_dated_entry_is_a_post_whatever_its_url_looks_like(blog):
    for note, name in zip(
        blog.notes[::2], ["node.js", "products/", "about/", "2019"], strict=False
    ):
        note.path = f"{HOME}n/{name}"
    blog.publish().harvest()
    assert blog.urls() == paths(blog.notes)


def test_a_last_page_with_a_single_post_is_read(web):
    blog = Notebook(web, 11).publish()
    blog.harvest()
    assert blog.urls() == paths(blog.notes)


def test_a_full_feed_that_counts_comments_spares_all_but_a_few_of_its_pages(blog):
    blog.feed = lambda note: note.html
    blog.publish().web[f"{HOME}feed.xml"] = with_comment_counts(rss(blog.notes[:8]))
    blog.harvest()
    assert blog.urls() == paths(blog.notes)
    assert blog.fetched() == blog.notes[:3] + blog.notes[8:]
    assert {blog.post(note).method for note in blog.notes[:8]} == {"feed"}


def test_a_comment_that_only_one_post_has_is_found_behind_a_full_feed(blog):
    blog.feed = lambda note: note.html
    blog.notes[5].comments = [("Bo", "I mended one of those too.")]
    blog.publish().harvest()
    assert [note for note in blog.notes if blog.post(note).comments] == [blog.notes[5]]


@pytest.mark.parametrize("feed", [None, lambda note: note.html], ids=["listing", "feed"])
@pytest.mark.parametrize("in_one_run", [True, False])
def test_posts_that_differ_only_in_their_endings_are_two(blog, feed, in_one_run):
    blog.feed, first, posts = feed, blog.notes[0], []
    if not in_one_run:
        blog.publish().harvest()
        posts += blog.posts
    paragraphs = [*first.paragraphs[:2], "This one ends in another way."]
    blog.notes.insert(0, Note(13, first.title, first.day, paragraphs, f"{HOME}n/note-13/"))
    blog.publish().harvest()
    assert len({post.id for post in posts + blog.posts}) == 13


@pytest.mark.parametrize(
    "excerpt",
    [
        lambda note: f"{note.paragraphs[0][:80]} […]",
        lambda note: f"<p>{note.paragraphs[0]}</p>",
        lambda note: f"<p>{note.paragraphs[0]}</p><p>{note.paragraphs[1]}</p>",
        lambda note: "A summary that shares no words with its post.",
    ],
)
def test_excerpts_are_completed_from_their_pages(blog, excerpt):
    blog.feed = excerpt
    blog.publish().harvest()
    assert [blog.post(note).text for note in blog.notes] == [note.text for note in blog.notes]
    assert not any(post.truncated for post in blog.posts)


def test_an_excerpt_whose_page_is_forbidden_is_kept_as_truncated(blog):
    blog.feed = lambda note: f"{note.paragraphs[0][:80]} […]"
    blog.publish().web[f"{HOME}robots.txt"] = "User-agent: *\nDisallow: /n/"
    blog.harvest()
    assert blog.urls() == paths(blog.notes) and not blog.fetched()
    assert all(post.truncated for post in blog.posts)


def test_a_full_feed_still_leads_to_pages_that_have_comments(blog):
    blog.feed = lambda note: note.html
    for note in blog.notes:
        note.comments = [("reader", f"Thank you for note {note.number}, it was a help.")]
    blog.publish().harvest()
    for note in blog.notes:
        assert [(c.author, c.text) for c in blog.post(note).comments] == note.comments
        assert blog.post(note).text == note.text


def test_a_paged_feed_is_read_to_its_end_and_spares_the_listings(blog):
    blog.feed = lambda note: note.html
    onward = f'<atom:link rel="next" href="{HOME}feed-2.xml"/>'
    blog.publish().web[f"{HOME}feed.xml"] = rss(blog.notes[:6], head=onward)
    blog.web[f"{HOME}feed-2.xml"] = rss(blog.notes[6:])
    blog.harvest()
    assert blog.urls() == paths(blog.notes)
    assert f"{HOME}page/2/" not in blog.web.paths()


def test_another_sites_feed_is_not_taken(blog):
    theirs = [Note.numbered(n, "http://other.test/") for n in (50, 51)]
    blog.web["http://other.test/feed"] = rss(theirs, "http://other.test/")
    link = '<link rel="alternate" type="application/rss+xml" href="http://other.test/feed">'
    blog.web[HOME] = blog.web.routes[HOME].replace("</head>", f"{link}</head>")
    blog.harvest()
    assert blog.urls() == paths(blog.notes)


def test_a_zipped_sitemap_named_by_robots_gives_what_the_home_page_does_not(blog):
    blog.paged = False
    pages = [*paths(blog.notes), f"{HOME}about/", f"{HOME}tag/wood/"]
    zipped = gzip.compress(sitemap((url, "2024-01-01") for url in pages).encode())
    blog.publish().web[f"{HOME}map.xml.gz"] = Reply(zipped, 200, {"Content-Type": "text/xml"})
    blog.web[f"{HOME}robots.txt"] = f"Sitemap: {HOME}map.xml.gz"
    blog.harvest()
    assert blog.urls() == paths(blog.notes)


@pytest.mark.parametrize(
    "place", [lambda n: f"{n.day:%Y/%m}/", lambda n: "archive/", lambda n: f"tag/t{n.number % 2}/"]
)
def test_archive_pages_give_what_the_home_page_does_not(blog, place):
    blog.paged = False
    places = {place(note) for note in blog.notes}
    blog.side = "".join(f'<a href="/{name}">{name}</a> ' for name in sorted(places))
    for name in places:
        blog.web[HOME + name] = frame(teasers(n for n in blog.notes if place(n) == name))
    blog.publish().harvest()
    assert blog.urls() == paths(blog.notes)


def test_posts_that_only_link_to_each_other_are_found(blog):
    blog.paged, theme = False, blog.theme
    older = {a.number: b.path for a, b in zip(blog.notes, blog.notes[1:], strict=False)}
    blog.theme = lambda note: f'{theme(note)}<a href="{older.get(note.number, "/")}">Before</a>'
    blog.publish().harvest()
    assert blog.urls() == paths(blog.notes)
    assert not any(post.related_links for post in blog.posts)


def test_a_pages_own_list_of_articles_is_kept_apart_from_its_sidebar(blog):
    def links(notes):
        return "".join(f'<li><a href="{note.path}">{note.title}</a></li>' for note in notes)

    theme, note, related = blog.theme, blog.notes[5], blog.notes[8:11]
    blog.side = f"<ul>{links(blog.notes[:3])}</ul>"
    blog.theme = lambda shown: theme(shown) + f"<ul>{links(related)}</ul>" * (shown is note)
    blog.publish().harvest()
    assert sorted(blog.post(note).related_links) == paths(related)


def test_one_post_under_several_urls_is_one_record(blog):
    blog.feed = lambda note: note.html
    moved = [Note(**vars(n) | {"path": f"{HOME}?p={n.number}"}) for n in blog.notes[:8]]
    tracked = rss(moved).replace("</link><guid>", "&amp;utm_source=rss</link><guid>")
    blog.publish().web[f"{HOME}feed.xml"] = tracked
    for alias, note in zip(moved, blog.notes, strict=False):
        blog.web[alias.path] = redirect(note.path)
    blog.harvest()
    assert sorted(post.title for post in blog.posts) == sorted(note.title for note in blog.notes)


@pytest.mark.parametrize("body", [lambda note: note.html, lambda note: "Just a few words […]"])
def test_a_feed_that_links_elsewhere_neither_doubles_posts_nor_gives_them_its_urls(blog, body):
    blog.feed = body
    linked = [Note(**vars(n) | {"path": f"http://news.test/{n.number}"}) for n in blog.notes[:8]]
    blog.publish().web[f"{HOME}feed.xml"] = rss(linked, body=body)
    blog.harvest()
    assert blog.urls() == paths(blog.notes) and not any(post.truncated for post in blog.posts)


def test_posts_that_redirect_to_a_notice_for_members_stay_apart_as_excerpts(blog):
    blog.web[f"{HOME}members/"] = frame(f"<h1>Members</h1>{Note.numbered(70).html}")
    for note in blog.notes[6:9]:
        blog.web[note.path] = redirect(f"{HOME}members/", 302)
    blog.harvest()
    assert blog.urls() == paths(blog.notes)
    assert [note for note in blog.notes if blog.post(note).truncated] == blog.notes[6:9]


def test_a_sitemaps_posts_in_another_category_are_found_and_its_other_pages_are_not(blog):
    blog.paged = False
    for note in blog.notes[5:]:
        note.path = note.path.replace("/n/", "/food/")
    manual = [f"{HOME}docs/part-{n}/" for n in range(30)]
    for url in manual:
        blog.web[url] = frame(f"<h2>Manual</h2><p>Updated 3 May 2021</p>{Note.numbered(70).html}")
    blog.publish().web[f"{HOME}sitemap.xml"] = sitemap((u, "") for u in paths(blog.notes) + manual)
    blog.harvest()
    assert blog.urls() == paths(blog.notes) and len(set(manual) & set(blog.web.paths())) == 1


def test_posts_in_a_sitemap_that_share_a_few_words_are_not_one(blog):
    blog.paged = False
    for note in blog.notes[6:9]:
        note.paragraphs = ["Watch this video on its own site."]
    blog.publish().web[f"{HOME}sitemap.xml"] = sitemap((u, "") for u in paths(blog.notes))
    blog.harvest()
    assert blog.urls() == paths(blog.notes)


def test_a_redirect_that_every_post_has_is_soon_spared(blog):
    for note in blog.notes:
        blog.web[note.path.rstrip("/")] = redirect(note.path)
    for url in (HOME, f"{HOME}page/2/", f"{HOME}page/3/"):
        for note in blog.notes:
            blog.web[url] = blog.web.routes[url].replace(note.path, note.path.rstrip("/"))
    blog.harvest()
    assert blog.urls() == paths(blog.notes)
    assert sum(visit.status == 301 for visit in blog.web.visits) == 2


def test_a_blog_without_permalinks_gives_each_post_an_id_that_lasts(blog):
    def show(notes):
        days = (f"<h3>{n.shown}</h3><b>{n.title}</b>{n.html}<hr>" for n in notes)
        blog.web.routes = {HOME: frame("".join(days))}
        blog.memory = {}
        blog.harvest()
        return {post.title: post.id for post in blog.posts}

    before, after = show(blog.notes[2:]), show(blog.notes)
    assert len(set(after.values())) == 12 and before.items() < after.items()


def test_a_post_in_several_pages_is_joined(blog):
    note = blog.notes[6]
    rest = Note(**vars(note) | {"paragraphs": Note.numbered(77).paragraphs})
    blog.web[note.path] = frame(f'{blog.theme(note)}<a href="{note.path}2/">2</a>')
    blog.web[f"{note.path}2/"] = frame(blog.theme(rest))
    blog.harvest()
    assert blog.post(note).text == f"{note.text}\n\n{rest.text}"
    assert len(blog.posts) == 12


def test_max_posts_takes_the_newest_and_names_the_cap(blog):
    result = blog.harvest(max_posts=7)
    assert blog.urls() == paths(blog.notes[:7]) == paths(blog.fetched())
    assert result.cap == "max_posts (7)"


def test_a_blog_with_exactly_max_posts_is_not_reported_as_cut(blog):
    assert blog.harvest(max_posts=12).cap is None


def test_posts_older_than_since_are_neither_fetched_nor_given(blog):
    blog.harvest(since=blog.notes[6].day)
    assert blog.urls() == paths(blog.notes[:7]) == paths(blog.fetched())
    assert f"{HOME}page/3/" not in blog.web.paths()


def test_pagination_that_is_refused_is_reported(blog):
    blog.web[f"{HOME}page/2/"] = Reply(status=403)
    assert blog.harvest().problems == {"HTTP 403": 1}


def test_a_dead_link_is_counted_and_stops_nothing(blog):
    del blog.web.routes[blog.notes[1].path]
    result = blog.harvest(since=date(2000, 1, 1))
    assert len(blog.posts) == 11 and result.problems == {"HTTP 404": 1}


def test_links_to_the_previous_post_lead_past_the_known_shapes_of_url(blog):
    for note in blog.notes[7:]:
        note.path = f"{HOME}garden/sheds/walk-{note.number}.html"
    before = {note.number + 1: f'<a href="{note.path}">← {note.title}</a>' for note in blog.notes}
    blog.theme = lambda note: f"{plain_theme(note)}<nav>{before.get(note.number, '')}</nav>"
    blog.paged = False
    blog.publish().harvest()
    assert blog.urls() == paths(blog.notes)


def test_pages_numbered_from_the_oldest_are_read_to_their_end_and_no_tag_page_after(blog, web):
    blog.side = '<a href="/tag/walks/">Walks</a> <a href="/archive">Older...</a>'
    blog.publish()
    for number, start in (3, 0), (2, 5), (1, 10):
        pager = f'<a href="/archives/P{number + 1}.html">Previous</a>' * (number < 3)
        pager += f'<a href="/archives/P{number - 1}.html">Next</a>' * (number > 1)
        page = frame(teasers(blog.notes[start : start + 5]) + pager, side=blog.side)
        web[f"{HOME}archives/P{number}.html"] = page
    web[HOME] = web.routes[f"{HOME}archives/P3.html"]
    blog.harvest()
    assert blog.urls() == paths(blog.notes) and f"{HOME}tag/walks/" not in web.paths()


def test_the_last_pages_link_to_newer_posts_is_not_followed(blog, web):
    newer = f"{HOME}search?updated-max=2021-03-01&reverse-paginate=true"
    web.routes[f"{HOME}page/3/"] += f'<a href="{newer}">Newer posts</a>'
    assert not blog.harvest().warnings
    assert blog.urls() == paths(blog.notes) and newer not in web.paths()


def test_an_authors_page_is_read_though_the_tags_before_it_added_nothing(blog, web):
    tags = [f"{HOME}tag/{number}/" for number in range(6)]
    blog.paged = False
    blog.side = "".join(f'<a href="{url}">More</a>' for url in (*tags, f"{HOME}author/ada/"))
    blog.publish().web[f"{HOME}author/ada/"] = frame(teasers(blog.notes))
    for url in tags:
        web[url] = frame(teasers(blog.notes[:2]))
    blog.harvest()
    assert blog.urls() == paths(blog.notes)


def test_a_feeds_dead_links_yield_to_the_urls_that_the_listing_has(blog, web):
    blog.feed = lambda note: note.html
    blog.publish().web[f"{HOME}feed.xml"] = rss(blog.notes[:8]).replace("/n/", "/old/n/")
    blog.harvest()
    assert blog.urls() == paths(blog.notes)
    assert not blog.harvest().partial and not blog.posts


def test_the_months_of_a_feed_whose_links_are_dead_are_read_too(blog, web):
    months = {f"{HOME}{note.day:%Y/%m}/" for note in blog.notes}
    blog.feed, blog.paged = lambda note: note.html, False
    blog.side = "".join(f'<a href="{url}">Month</a>' for url in sorted(months))
    blog.publish().web[f"{HOME}feed.xml"] = rss(blog.notes).replace("/n/", "/old/n/")
    for url in months:
        web[url] = frame(teasers([n for n in blog.notes if url.endswith(f"{n.day:%Y/%m}/")]))
    blog.harvest()
    assert blog.urls() == paths(blog.notes)
