import json

import pytest

from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields.date import month_shown
from blogcrawl.extract.fields.declared import site_name
from blogcrawl.extract.fields.names import author_names
from blogcrawl.extract.fields.resolver import resolve
from blogcrawl.extract.page.text import text_of
from tests.support.markup import PROSE, html_page


def fields(above, head="", below="", url="http://blog.test/tides/"):
    page = html_page(f"<div>{above}<div id=b><p>{PROSE * 3}</p></div>{below}</div>", head, url)
    return resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']")))


def meta(**values):
    return "".join(f'<meta property="article:{k}" content="{v}">' for k, v in values.items())


@pytest.mark.parametrize(
    ("above", "window_title"),
    [
        ("<h1>Shore Notes</h1><h2>Spring tides</h2>", "Spring tides — Shore Notes"),
        ("<h1>Shore Notes</h1><h2>Spring tides</h2>", "Shore Notes | Spring tides"),
        ("<h1>Spring tides</h1><h2>What the moon does to us</h2>", "Spring tides | Shore Notes"),
        ("<h1><a href=/>Shore Notes</a></h1><h3>Spring tides</h3>", "Shore Notes"),
        ('<h1>Spring tides<a href="#t">¶</a></h1>', ""),
        ("<h1>Shore Notes</h1><h3>Spring tides <b>[03:12]</b></h3>", "Spring tides : Shore Notes"),
        ("<div>Spring tides</div>", "Spring tides - Shore Notes"),
        (
            "<h1>Shore Notes</h1></div><div><div>Spring tides</div>",
            "Spring tides - Blog - Shore Notes",
        ),
    ],
)
def test_the_title_is_the_posts_and_not_the_sites(above, window_title):
    found = fields(above, f"<title>{window_title}</title>")
    assert found.title == "Spring tides"
    assert text_of(found.sources["title"]).startswith("Spring tides")


@pytest.mark.parametrize("name", ["published_at", "acme:publish-date", "DC.date.issued", "date"])
def test_any_meta_tag_that_is_named_for_the_publication_dates_it(name):
    assert fields("", f'<meta name="{name}" content="2020-05-03">').published == "2020-05-03"


def test_published_and_updated_stay_two_fields():
    found = fields("", meta(published_time="2020-05-03T23:30:00-07:00", modified_time="2021-01-02"))
    assert (found.published, found.updated) == ("2020-05-03T23:30:00-07:00", "2021-01-02")


@pytest.mark.parametrize(
    "line",
    [
        "Updated 9 June 2021. First published 3 May 2020",
        "<span>9 June 2021</span><span>3 May 2020</span>",
    ],
)
def test_a_shown_update_is_not_the_publication(line):
    found = fields(f"<h1>Tides</h1><p>{line}</p>")
    assert (found.published, found.updated) == ("2020-05-03", "2021-06-09")


def test_the_day_is_the_one_that_the_blog_shows():
    found = fields("<h1>Tides</h1><p>3 May 2020</p>", meta(published_time="2020-05-04T02:00:00Z"))
    assert found.published == "2020-05-03"


def test_a_page_without_headings_has_its_title_in_bold_over_the_date():
    above = "<p><b>Shore Notes</b></p><hr><p><b>Spring tides</b></p><p>3 May 2020</p>"
    assert fields(above, "<title>Shore Notes</title>").title == "Spring tides"


@pytest.mark.parametrize(("rest", "day"), [(": Rain.", "2020-05-03"), (" was a wet day.", None)])
def test_a_date_that_opens_the_text_counts_unless_it_is_part_of_the_sentence(rest, day):
    page = html_page(f"<h1>Tides</h1><div><p>3 May 2020{rest} {PROSE * 5}</p></div>", url="")
    assert resolve(page, Draft("structure", body=page.root.findall(".//div"))).published == day


def test_a_place_may_stand_before_the_date_that_opens_the_text():
    page = html_page(f"<h1>Tides</h1><div><p>Hull, 3 May 2020 – {PROSE * 5}</p></div>", url="")
    post = resolve(page, Draft("structure", body=page.root.findall(".//div")))
    assert post.published == "2020-05-03"


def test_the_url_gives_the_day_where_nothing_else_does():
    assert fields("", url="http://blog.test/2020/05/03/tides").published == "2020-05-03"


def test_a_date_like_a_version_counts_where_the_url_has_its_month():
    urls = (f"http://blog.test/{month}/tides.html" for month in ("2015/07", "2016/07"))
    days = [fields("<h1>Tides</h1><p>3.7.15</p>", url=url).published for url in urls]
    assert days == ["2015-07-03", None]


def test_of_two_declared_days_the_shown_one_wins():
    head = meta(published_time="2020-04-01", modified_time="2020-05-03")
    head += '<meta name="date" content="2020-05-03">'
    assert fields("<h1>Tides</h1><p>3 May 2020</p>", head).published == "2020-05-03"


def test_an_engines_date_yields_to_one_that_is_declared_and_shown():
    html = f"<h1>Tides</h1><p>3 May 2020</p><div><p>{PROSE}</p></div>"
    page = html_page(html, meta(published_time="2020-05-03"))
    draft = Draft("generator", published="2021-06-09", body=page.root.findall(".//div"))
    assert resolve(page, draft).published == "2020-05-03"


@pytest.mark.parametrize(("other", "day"), [("", "2020-05-03"), ("<p>9 June 2021</p>", None)])
def test_a_date_far_from_the_post_counts_if_it_is_the_only_one(other, day):
    assert (
        fields("<h1>Tides</h1>", below="<p>Gulls</p>" * 40 + "<p>3 May 2020</p>" + other).published
        == day
    )


def test_a_teasers_date_and_author_are_not_the_posts():
    found = fields(
        "<h1>Tides</h1>", below="<div class=related><p>By Ada King, 3 May 2020</p></div>"
    )
    assert (found.published, found.authors) == (None, [])


@pytest.mark.parametrize(
    ("byline", "name"),
    [
        ("<p>Posted by Ada King on 3 May 2020</p>", "Ada King"),
        ('<p><a href="/author/ada">ada</a></p>', "ada"),
        ("<p><span>By</span><span>Ada King</span></p>", "Ada King"),
        ("<p>3 May 2020 • Ada King</p>", "Ada King"),
        ("<p>Автор: Пётр Волков</p>", "Пётр Волков"),
        ("<p>2020年5月3日</p><p>山田 花子</p>", "山田 花子"),
    ],
)
def test_the_byline_names_the_author(byline, name):
    found = fields(f"<h1>Tides</h1>{byline}")
    assert found.authors == [name]
    assert name in text_of(found.sources["authors"])


@pytest.mark.parametrize(
    "line", ["Photo by Ada King", '3 May 2020 • <a href="/c/1">Sea Birds</a>', "3 May 2020"]
)
def test_an_author_is_never_guessed(line):
    assert fields(f"<h1>Tides</h1><p>{line}</p>").authors == []


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Ada King and Tom Reed, Staff Writer", ["Ada King", "Tom Reed"]),
        ("Ada King | Contact me", ["Ada King"]),
        ("Ada King ada [at] blog [dot] test", ["Ada King"]),
        ("Ada King <ada@blog.test>", ["Ada King"]),
        ("ada@blog.test (Ada King)", ["Ada King"]),
        ("Von Ursula von Berg am 3. Mai", ["Ursula von Berg"]),
        ("By Anne Le Gall and Tom Ma on 3 May", ["Anne Le Gall", "Tom Ma"]),
        ("Par Anne le lundi 3 mai", ["Anne"]),
        ("Pepe el marinero", ["Pepe el marinero"]),
        ("Ada King, PhD", ["Ada King"]),
        ("Ada King )", ["Ada King"]),
        ("Comments Off", []),
        ("作者", []),
        ("Afficher mon profil complet", []),
        ("Martin King Jr.", ["Martin King Jr."]),
        ("https://social.test/ada", []),
    ],
)
def test_a_byline_gives_the_names_only(byline, names):
    assert author_names(byline) == names


def test_json_ld_gives_an_author_by_reference_and_the_tags():
    graph = [
        {"@type": "BlogPosting", "author": {"@id": "#a"}, "keywords": "sea, birds"},
        {"@type": "Person", "@id": "#a", "name": "Ada King"},
    ]
    found = fields("", f'<script type="application/ld+json">{json.dumps(graph)}</script>')
    assert (found.authors, found.tags) == (["Ada King"], ["sea", "birds"])


def test_a_category_at_a_bare_path_counts_in_the_dateline():
    links = "By <a href=/ada/>Ada</a> | <a href=/sea-birds/>Sea birds</a> | <a href=/blog/>Blog</a>"
    assert fields(f"<h1>Tides</h1><p>{links} | 3 May 2020</p>").tags == ["Sea birds"]


def test_tags_are_the_links_beside_the_post():
    below = '<p><a href="/tag/sea/">#sea</a> <a href="/about/">About</a></p>'
    assert fields("<h1>Tides</h1>", below=below).tags == ["sea"]


@pytest.mark.parametrize(
    ("href", "url"),
    [("/p/1?utm_source=x", "http://blog.test/p/1"), ("/", None), ("http://localhost/p/1", None)],
)
def test_a_canonical_url_counts_unless_it_is_home_or_elsewhere(href, url):
    assert fields("", f'<link rel="canonical" href="{href}">').url == url


def test_the_sites_name_is_the_part_of_the_title_that_links_home():
    assert site_name(html_page("<a href=/>Shore</a>", "<title>Shore: Tides</title>")) == "Shore"


@pytest.mark.parametrize(
    ("line", "month"),
    [
        ("March 2024", "2024-03"),
        ("Posted in March 2024", "2024-03"),
        ("2024年3月", "2024-03"),
        ("The floods of March 2024", None),
        ("2024", None),
    ],
)
def test_a_dateline_may_name_only_the_month(line, month):
    page = html_page(f"<h1>Tides</h1><p>{line}</p><div><p>{PROSE * 3}</p></div>")
    post = resolve(page, Draft("structure", body=page.root.findall(".//div")))
    assert (post.published, month_shown(page, post)) == (None, month)
