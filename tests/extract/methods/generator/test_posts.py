import json

import pytest

from blogcrawl.extract.body import render
from blogcrawl.extract.methods.generator import find_posts
from tests.support.markup import HOME, POST, PROSE, html_page

TEXT = PROSE.strip()
WHEN = "2020-03-05T23:30:00-08:00"
TIME = f"datetime='{WHEN}'>March 5, 2020</time>"

STANDARDS = {
    "h-entry": f"""<article class=h-entry><a class='p-author h-card' href=/>Ada Marsh</a>
        <h1 class=p-name>Tides</h1><time class=dt-published {TIME}
        <div class=e-content>{PROSE}</div>""",
    "hAtom": f"""<div class=hentry><h1 class=entry-title>Tides</h1><time class=published {TIME}
        <p class=author>by <b class=fn>Ada Marsh</b></p><div class=entry-content>{PROSE}</div>""",
    "microdata": f"""<div itemscope itemtype=https://schema.org/BlogPosting>
        <h1 itemprop=headline>Tides</h1><meta itemprop=datePublished content='{WHEN}'>
        <i itemprop=author>By Ada Marsh</i><div itemprop=articleBody>{PROSE}</div>""",
}
ENGINES = {
    "WordPress": f"""<h1 class=wp-block-post-title>Tides</h1>
        <div class=wp-block-post-date><time {TIME}</div>
        <p class=wp-block-post-author__name>Ada Marsh</p>
        <div class=wp-block-post-content>{PROSE}</div>""",
    "Blogger": f"""<h2 class=date-header>Thursday, March 5, 2020</h2><div class=post-outer>
        <h3 class=post-title>Tides</h3><div class=post-body>{PROSE}</div>
        <span class=post-author>Posted by <span class=fn>Ada Marsh</span></span></div>""",
    "Typepad": f"""<h2 class=date-header>March 5, 2020</h2><div class=entry>
        <h3 class=entry-header>Tides</h3><div class=entry-body>{PROSE}</div>
        <span class=post-footers><a rel=author href=/ada>Ada Marsh</a></span></div>""",
    "Dreamwidth": f"""<div class=entry><span class=entry-poster><b class=ljuser>Ada Marsh</b></span>
        <span class=datetime>2020-03-05</span><h3 class=entry-title>Tides</h3>
        <div class=entry-content>{PROSE}</div></div>""",
    "Medium": f"""<article><div><h1 class=pw-post-title>Tides</h1><div class=speechify-ignore>
        <a data-testid=authorName>Ada Marsh</a><span>3 min read</span><span>Mar 5, 2020</span></div>
        <p class=pw-post-body-paragraph>{PROSE}</p></div></article>""",
}


def posts_on(body, engine="", url=POST, head=""):
    return find_posts(html_page(body, f"<meta name=generator content='{engine}'>{head}", url))


def text_in(post):
    return render(post, POST).text


def hentry(number, text=PROSE, heading="h2"):
    return (
        f"<div class=hentry><{heading} class=entry-title><a href=/{number}/>Post {number}</a>"
        f"</{heading}><i class=published>May {number}, 2020</i>"
        f"<div class=entry-content>{text}</div></div>"
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engines_page_gives_its_post_and_where_each_field_was_read(engine):
    (post,) = posts_on(ENGINES[engine], engine)
    assert (post.title, post.published[:10], post.authors) == ("Tides", "2020-03-05", ["Ada Marsh"])
    assert (text_in(post), set(post.sources)) == (TEXT, {"title", "published", "authors"})


@pytest.mark.parametrize("markup", STANDARDS)
def test_standard_markups_work_with_no_engine_known(markup, monkeypatch):
    monkeypatch.setattr("blogcrawl.extract.page.document.built_in_engines", tuple)
    (post,) = posts_on(STANDARDS[markup], "WordPress")
    assert (post.title, post.published, post.authors) == ("Tides", WHEN, ["Ada Marsh"])
    assert text_in(post) == TEXT


def test_a_body_in_two_parts_is_returned_whole():
    body = (
        "<article class=serendipity_entry><div class=serendipity_entry_body>Low water.</div>"
        "<div id=extended>High water.</div></article>"
    )
    (post,) = posts_on(body, "Serendipity")
    assert text_in(post) == "Low water.\n\nHigh water."


def test_the_day_that_the_blog_shows_wins_over_a_time_in_utc():
    (post,) = posts_on(STANDARDS["hAtom"].replace(WHEN, "2020-03-06T07:30:00Z"))
    assert post.published == "2020-03-05"


def test_a_listing_is_split_and_its_excerpts_are_marked():
    more = f"{PROSE}<a href=/2/#more-2>Go on</a>"
    whole, cut = posts_on(hentry(1, PROSE * 30) + hentry(2, more), url=HOME)
    assert (whole.url, whole.published, whole.truncated) == (f"{HOME}1/", "2020-05-01", False)
    assert (cut.title, text_in(cut), cut.truncated) == ("Post 2", TEXT, True)


def test_one_date_heads_several_posts():
    def day(date, *titles):
        posts = (
            f"<div class=post><h3 class=post-title>{t}</h3><p class=post-body>x</p></div>"
            for t in titles
        )
        return f"<h2 class=date-header>{date}</h2>{''.join(posts)}"

    posts = posts_on(day("May 2, 2020", "A", "B") + day("May 1, 2020", "C"), "Blogger", HOME)
    assert [post.published for post in posts] == ["2020-05-02", "2020-05-02", "2020-05-01"]


def test_teasers_beside_a_post_do_not_make_a_listing():
    (post,) = posts_on(hentry(1, heading="h1") + hentry(2) + hentry(3), url=f"{HOME}1/")
    assert post.title == "Post 1"


def test_a_comment_is_never_the_body():
    comment = f"<div id=comments><div class=entry-content>{PROSE * 9}</div></div>"
    (post,) = posts_on(f"<div class=entry-content>Short.</div>{comment}", "WordPress")
    assert text_in(post) == "Short."


def test_a_doubtful_body_is_left_to_the_later_methods():
    elsewhere = f"<div>{f'<p>{PROSE}</p>' * 12}</div>"
    assert posts_on(f"<div class=entry-content>About me.</div>{elsewhere}", "WordPress") == []


def test_json_ld_gives_the_post_of_a_page_that_scripts_would_fill():
    data = {"@type": "BlogPosting", "headline": "Tides", "articleBody": f"{PROSE * 3}\nEbb."}
    head = f"<script type='application/ld+json'>{json.dumps(data)}</script>"
    (post,) = posts_on("<div id=app></div>", head=head)
    assert (post.title, text_in(post)) == ("Tides", f"{(PROSE * 3).strip()}\n\nEbb.")


def test_a_listed_post_with_further_pages_is_an_excerpt():
    paged = f"{PROSE * 30}<p>Pages: 1 <a href=/2/2/>2</a></p>"
    posts = posts_on(hentry(1, PROSE * 30) + hentry(2, paged), url=HOME)
    assert [post.truncated for post in posts] == [False, True]


def test_movable_types_oldest_theme_has_its_title_and_byline_inside_the_body():
    posted = "<span class=posted>Posted by ada at July 11, 2008 12:27 PM</span>"
    page = f"<div class=blogbody><h3 class=title>Tides</h3>Low water.<p>{PROSE}</p>{posted}</div>"
    [post] = posts_on(page, "Movable Type")
    assert (post.title, post.authors) == ("Tides", ["ada"])
    assert text_in(post) == f"Low water.\n\n{PROSE.strip()}"


def test_drupals_terms_are_tags_and_no_text():
    terms = "<div class=field-type-taxonomy-term-reference><a href=/taxonomy/term/4>sea</a></div>"
    [post] = posts_on(f"<div class=node><div class=field-name-body><p>{PROSE}</p>{terms}", "Drupal")
    assert (post.tags, text_in(post)) == (["sea"], PROSE.strip())


def test_early_blogger_posts_are_told_apart_by_their_anchors_in_one_month():
    month = f"{HOME}2005_03_01_archive.html"
    post = """<div class=Post><span class=PostTitle>Walk {0}</span> {1}
        <span class=PostFooter>¶ <a href='{2}#11{0}'>19:27</a></span></div>"""
    posts = "".join(post.format(n, PROSE, month) for n in range(2))
    found = find_posts(html_page(f"<div class=DateHeader>March 10, 2005</div>{posts}", "", month))
    assert [(p.url, p.title, p.published, render(p, month).text) for p in found] == [
        (f"{month}#11{n}", f"Walk {n}", "2005-03-10", TEXT) for n in range(2)
    ]
    assert not any(post.truncated for post in found)
