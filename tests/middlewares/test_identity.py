import logging

from blogcrawl import __version__
from blogcrawl.store.cache import PageCache
from tests.support.fetch import fetch
from tests.support.web import redirect

TOKEN = "bmFtZTpodW50ZXJAMg=="  # name:hunter@2


def with_password(url):
    return url.replace("://", "://name:hunter%402@")


def test_the_user_agent_names_the_crawler_and_its_contact(site):
    fetch(site.url(), BLOGCRAWL_CONTACT="crawl@example.org")
    agents = {visit.headers["user-agent"] for visit in site.visits}
    assert agents == {f"blogcrawl/{__version__} (+crawl@example.org)"}


def test_a_users_own_agent_is_sent_and_looked_up_in_robots(site):
    site["/robots.txt"] = "User-agent: survey\nDisallow: /"
    assert "robots.txt" in fetch(site.url(), USER_AGENT="survey/2")[0].reason
    assert site.visits[0].headers["user-agent"].startswith("survey/2")


def test_a_seeds_credentials_reach_its_host_and_nothing_else(site, other, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    site["/"], site["/b"] = redirect(with_password(site.url("/b"))), redirect(other.url())
    seed = with_password(site.url())
    answers = fetch(seed, seeds=[seed], BLOGCRAWL_DATA=tmp_path)
    assert {visit.headers["authorization"] for visit in site.visits} == {f"Basic {TOKEN}"}
    assert [visit.headers.get("authorization") for visit in other.visits] == [None, None]
    kept = f"{answers} {list(PageCache(tmp_path))} {caplog.text}"
    assert site.url("/b") in kept
    assert "hunter" not in kept
    assert TOKEN not in kept


def test_credentials_given_for_https_are_never_sent_in_the_clear(site):
    fetch(site.url(), seeds=[with_password(f"https://127.0.0.1:{site.port}/")])
    assert [visit.headers.get("authorization") for visit in site.visits] == [None, None]
