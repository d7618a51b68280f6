"""What wins where a feed, a listing, a rule, the metadata and the page disagree."""

import pytest

from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields.declared import site_name
from blogcrawl.extract.fields.resolver import Evidence, fill_entry, resolve
from blogcrawl.extract.fields.selected import field_value
from blogcrawl.extract.page.parsing import fragment
from tests.support.markup import HOME, PROSE, html_page

URL = "http://blog.test/tides/"
TITLE = "<title>Spring tides | Shore Notes</title>"


def settled(above="<h1>Spring tides</h1>", head=TITLE, below="", url=URL, seen=None, **evidence):
    page = html_page(f"<div>{above}<div id=b><p>{PROSE * 3}</p></div>{below}</div>", head, url)
    post = seen or Draft("structure")
    post.body = page.root.findall(".//*[@id='b']")
    return resolve(page, post, evidence=Evidence(**evidence))


def tags_on(markup):
    page = html_page(markup, TITLE, URL)
    return resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']"))).tags


def published(time):
    return f'<meta property="article:published_time" content="{time}">'


@pytest.mark.parametrize(
    ("method", "listed", "title"),
    [
        ("feed", "Tides of spring", "Tides of spring"),
        ("feed", "Spring &#116;ides", "Spring tides"),
        ("feed", "Spring ti…", "Spring tides"),
        ("feed", "Spring tides (3)", "Spring tides"),
        ("date", "Part 2: Spring tides", "Spring tides"),
        ("date", "Spring", "Spring tides"),
        ("date", "Sunday, 3 May 2020", "Spring tides"),
    ],
)
def test_a_feeds_title_wins_unless_it_is_cut_and_a_listings_yields_to_the_page(
    method, listed, title
):
    assert settled(listed=Draft(method, title=listed)).title == title


def test_a_listing_gives_the_title_where_the_page_shows_only_the_blogs_name():
    head, listed = "<title>Shore Notes</title>", Draft("date", title="Spring tides")
    found = settled("<h1>Shore Notes</h1>", head, listed=listed, blog_names=["Shore Notes"])
    assert (found.title, "title" in found.sources) == ("Spring tides", False)


@pytest.mark.parametrize("seen", [None, Draft("rule", title="domingo, 3 de mayo de 2020")])
def test_the_day_over_an_untitled_post_is_no_title(seen):
    above = "<h1><a href=/>Orilla</a></h1><h2>domingo, 3 de mayo de 2020</h2>"
    found = settled(above, "<title>Orilla</title>", seen=seen)
    assert (found.title, found.published) == (None, "2020-05-03")


def test_a_diary_may_call_its_posts_by_their_days():
    assert settled("<h1>3 May 2020</h1>", "<title>3 May 2020 | Shore</title>").title == "3 May 2020"


def test_a_heading_beside_the_date_outweighs_a_long_name_in_every_windows_title():
    name = "The Shore and Other Long Walks"
    above = f"<h1>{name}</h1><p>Notes</p></div><div><p>3 May 2020</p><h2>Tides</h2>"
    assert settled(above, f"<title>{name} | by Ada</title>").title == "Tides"


@pytest.mark.parametrize(
    ("in_feed", "shown", "day"),
    [
        ("2020-05-03T10:00:00+02:00", "3 May 2020", "2020-05-03T10:00:00+02:00"),
        ("2020-05-04T01:00:00+00:00", "3 May 2020", "2020-05-04T01:00:00+00:00"),
        ("2020-05-04T01:00:00+09:00", "3 May 2020", "2020-05-03"),
        ("2021-01-01T00:00:00+00:00", "3 May 2020", "2020-05-03"),
        ("2021-01-01T00:00:00+00:00", "", "2021-01-01T00:00:00+00:00"),
    ],
)
def test_the_day_is_the_shown_one_and_the_feed_adds_its_time(in_feed, shown, day):
    above = f"<h1>Spring tides</h1><p>{shown}</p>"
    assert settled(above, listed=Draft("feed", published=in_feed)).published == day


def test_a_rule_that_finds_the_last_change_yields_to_the_metadata():
    head = published("2020-05-03") + '<meta property="article:modified_time" content="2021-01-02">'
    assert settled(head=head, seen=Draft("rule", published="2021-01-02")).published == "2020-05-03"


def test_the_url_has_the_blogs_own_day_where_the_metadata_is_in_utc():
    url = "http://blog.test/2020/5/3/tides/"
    assert settled(head=published("2020-05-04T02:00:00Z"), url=url).published == "2020-05-03"


def test_a_declared_date_settles_the_order_of_a_shown_one():
    found = settled("<h1>Tides</h1><p>05.03.20</p>", published("2020-05-03T09:00:00-04:00"))
    assert (found.published[:10], "published" in found.sources) == ("2020-05-03", True)


@pytest.mark.parametrize(("month", "day"), [("05", "2020-05-03"), ("06", None)])
def test_a_day_without_a_year_takes_that_of_its_month_in_the_url(month, day):
    url = f"http://blog.test/2020/{month}/tides/"
    assert settled("<h1>Tides</h1><p>Posted on May 3 in Walks</p>", url=url).published == day


def test_a_quoted_date_and_name_are_not_the_posts():
    found = settled("<h1>Tides</h1><blockquote><p>Posted by Tom Reed, 1 May 2004</p></blockquote>")
    assert (found.published, found.authors) == (None, [])


def test_the_users_rule_outweighs_all_else():
    fields = {"title": "Mine", "published": "1999-01-01", "authors": ["Me"], "tags": ["mine"]}
    listed = Draft("feed", None, "Tides", "2020-05-03", authors=["Ada"], tags=["sea"])
    found = settled(listed=listed, imposed=Draft("rule", **fields))
    assert {name: getattr(found, name) for name in fields} == fields


def test_a_ruled_page_is_searched_for_what_its_rule_lacks_and_tags_add_up():
    below = "<p>By Ada King</p><p>Tags: <a href=/t/sea>Sea</a>, <a href=/t/moon>moon</a></p>"
    below += "<p><a rel=tag href=/x>birds</a></p>"
    seen = Draft("rule", title="Spring tides", published="2020-05-03")
    found = settled(below=below, seen=seen, listed=Draft("feed", tags=["walks", "sea"]))
    assert (found.authors, found.tags) == (["Ada King"], ["walks", "sea", "moon", "birds"])


def test_each_field_keeps_its_candidates_best_first():
    found = settled(listed=Draft("feed", title="Tides of spring"))
    assert [c.source for c in found.candidates["title"]] == ["feed", "page", "metadata"]


def test_an_entry_gets_its_fields_from_its_own_lines_alone():
    page = html_page("", '<meta name="author" content="Tom Reed">')
    parts = fragment("<h2>Gulls by Night</h2><p>May 3 by ada in <a href=/tag/sea>sea</a></p>")
    entry = Draft("date", "http://blog.test/2020/05/gulls/", sources={"title": parts[0]})
    fill_entry(entry, page, parts)
    assert (entry.published, entry.authors, entry.tags) == ("2020-05-03", ["ada"], ["sea"])


@pytest.mark.parametrize(
    ("head", "feed_title", "name"),
    [
        ("<title>Blog | Shore Press</title>", None, "Shore Press"),
        ('<meta property="og:site_name" content="Shore"><title>Blog</title>', "Blog", "Shore"),
        ("<title>Blog</title>", "Blog", "blog.test"),
        ("<title>Home</title>", "Shore Notes", "Shore Notes"),
        ("", None, None),
    ],
)
def test_a_blog_that_is_called_only_blog_has_its_sites_name(head, feed_title, name):
    assert site_name(html_page("", head, HOME), feed_title) == name


@pytest.mark.parametrize(("in_feed", "author"), [("Shore", "Ada King"), ("Tom Reed", "Tom Reed")])
def test_a_feed_that_names_the_blog_as_the_author_yields_to_the_byline(in_feed, author):
    above, listed = "<h1>Tides</h1><p>By Ada King</p>", Draft("feed", authors=[in_feed])
    assert settled(above, listed=listed, blog_names=["Shore Notes"]).authors == [author]


def test_the_date_of_a_teaser_below_the_post_is_not_the_posts():
    teaser = "<a href=/moon>What the moon does to the sea, and why it does so twice a day</a>"
    assert settled(below=f"<ul><li>{teaser} 1 May 2004</li></ul>").published is None


def test_a_category_in_the_sites_menu_is_no_tag_but_one_in_the_posts_own_nav_is():
    menu = "<div id=menu><ul><li><a href=/category/maps/>Maps</a></li></ul></div>"
    own = "<nav class=tags><a href=/category/sea/>Sea</a></nav>"
    post = f"<div><h1>Spring tides</h1><div id=b><p>{PROSE * 3}</p></div>{own}</div>"
    assert tags_on(menu + post) == ["Sea"]


def test_a_category_in_a_breadcrumb_trail_is_a_tag():
    trail = "<div class=breadcrumbs><a href=/>Home</a> » <a href=/category/sea/>Sea</a></div>"
    post = f"<div><h1>Spring tides</h1><div id=b><p>{PROSE * 3}</p></div></div>"
    assert tags_on(trail + post) == ["Sea"]


def test_a_link_from_the_body_to_another_sites_category_is_no_tag():
    shop = "<p><a href='http://shop.test/item?id=7&tag=shore-21'>Buy the almanac</a></p>"
    own = "<p><a href='http://search.test/tag/moon' rel=tag>moon</a> <a href=/tag/sea>sea</a></p>"
    post = f"<h1>Spring tides</h1><div id=b><p>{PROSE}</p>{shop}{own}</div>"
    assert tags_on(post) == ["moon", "sea"]


def test_a_teasers_link_to_its_post_is_no_tag():
    more = "<li class=node-readmore><a href=/tides/ rel=tag>Подробнее о приливах</a></li>"
    links = fragment(f"<ul>{more}<li><a href=/sea rel=tag>sea</a></li></ul>")
    page, entry = html_page("", TITLE, HOME), Draft("date")
    fill_entry(entry, page, [links])
    assert entry.tags == field_value("tags", list(links.iter("a")), page) == ["sea"]


def test_a_heading_over_loose_text_is_not_amid_it():
    post = f"<div id=b><h3>Spring tides</h3>{PROSE * 3}<p>{PROSE}</p></div>"
    page = html_page(f"<h1>Shore Notes</h1>{post}", "<title>Shore Notes: Spring tides</title>", URL)
    found = resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']")))
    assert found.title == "Spring tides"
    assert "amid_the_text" not in found.candidates["title"][0].signs


def test_categories_in_a_row_with_the_feeds_one_are_tags_too():
    row = "in <a href=/sea/>sea</a>, <a href=/night-sky/>night sky</a>"
    below = f"<div>3 May 2020 <span>{row}</span> <b><a href=/neap-tides/>Neap tides</a></b></div>"
    assert settled(below=below, listed=Draft("feed", tags=["sea"])).tags == ["sea", "night sky"]


def test_a_date_after_a_short_weekday_is_no_title():
    assert settled("<h1>Sat, 2 May 2020</h1>", head="").title is None


def test_a_folder_shown_as_a_path_is_a_category():
    assert settled(below="<p>path: <a href=/cgi/blog/history>/history</a></p>").tags == ["history"]


@pytest.mark.parametrize(
    "above",
    [
        "<div id=sidebar><h1>Find</h1></div><div class=storytitle><a>Spring tides</a> 3May20</div>",
        "<div>Sunday, 3 May 2020 - <span class=PostTitle>Spring tides</span></div>",
    ],
)
def test_a_title_needs_no_heading_where_its_class_names_it(above):
    assert settled(above, head="<title>Shore Notes</title>").title == "Spring tides"


def test_a_span_that_closes_loose_text_is_its_byline():
    footer = "<span class=PostFooter>¶ posted by Ada King at <a href=#>9:20 AM</a></span>"
    page = html_page(f"<h1>Spring tides</h1><div id=b>{PROSE * 6}<br>{footer}</div>", TITLE, URL)
    found = resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']")))
    assert found.authors == ["Ada King"]
    assert [element.get("class") for element in found.excluded] == ["PostFooter"]


def test_tags_that_were_cut_from_amid_the_body_are_the_posts():
    text, row = f"<p>{PROSE * 3}</p>" * 8, "<p class=tags><a href=/tag/sea>sea</a></p>"
    page = html_page(f"<h1>Spring tides</h1><div id=b>{text}{row}{text}</div>", TITLE, URL)
    post = Draft("structure", body=page.root.findall(".//*[@id='b']"))
    post.exclude(page.root.findall(".//*[@class='tags']"), "no text")
    assert resolve(page, post).tags == ["sea"]


@pytest.mark.parametrize(
    "body", ["<span class=meta>Short.</span>", "<br><span class=meta>{}</span>"]
)
def test_a_span_that_holds_the_text_is_no_byline(body):
    page = html_page(f"<div id=b>{body.format(PROSE * 3)}</div>", TITLE, URL)
    assert not resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']"))).excluded


def test_a_link_to_the_comments_among_a_rules_tags_is_none():
    row = fragment("<a href=/sea>sea</a> <a href=/tides/#comments>2 Comments</a>")
    assert field_value("tags", list(row.iter("a")), html_page("", TITLE, URL)) == ["sea"]
