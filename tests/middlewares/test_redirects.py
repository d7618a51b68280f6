import pytest

from blogcrawl.seeds import read_seeds
from blogcrawl.urls import clean
from tests.support.fetch import fetch, use_proxy
from tests.support.web import Reply, redirect


def test_the_resource_has_the_address_where_the_chain_ended(site, other):
    site["/a"], site["/b"] = redirect("b#part", 302), redirect(other.url(), 308)
    assert fetch(site.url("/a"))[0].url == other.url()


def test_a_page_that_redirects_to_itself_to_set_a_cookie_is_read(site):
    welcome = redirect("/", 302, **{"Set-Cookie": "seen=1; Path=/"})
    site["/"] = lambda visit: "home" if visit.headers.get("cookie") == "seen=1" else welcome
    assert fetch(site.url())[0].body == b"home"


def test_a_cookie_goes_to_no_other_host_and_to_no_later_request(site, other):
    site["/"] = redirect(other.url(), 302, **{"Set-Cookie": "seen=1"})
    fetch(site.url(), site.url("/later"))
    assert not any("cookie" in visit.headers for visit in site.visits + other.visits)


def test_a_parameter_that_the_server_insists_on_is_kept(site):
    site["/"], site["/?m=1"] = redirect("/?m=1", 302), "mobile"
    assert fetch(site.url())[0].body == b"mobile"


@pytest.mark.parametrize(
    ("target", "reason", "most"),
    [
        (lambda path: "/b" if path == "/a" else "/a", "redirect loop", 6),
        (lambda path: f"{path}&q=" if "?" in path else "/a?q=", "redirect loop", 4),
        (lambda path: f"{path}/deeper", "too many redirects", 11),
        (lambda path: "/login.bml?returnto=a", "needs a login", 1),
    ],
)
def test_a_chain_that_leads_nowhere_is_left(site, target, reason, most):
    site.missing = lambda visit: redirect(target(visit.path), 302)
    assert fetch(site.url("/a"), ROBOTSTXT_OBEY=False)[0].reason == reason
    assert len(site.visits) <= most


def test_a_meta_refresh_stub_is_followed_but_not_a_page_that_reloads_itself(site):
    site["/moved"] = '<html><meta http-equiv="refresh" content="0; url=/live"></html>'
    site["/live"] = '<html><meta http-equiv="refresh" content="5; url=/live">Live</html>'
    assert fetch(site.url("/moved"))[0].url == site.url("/live")


def test_a_redirect_without_a_target_is_a_failure(site):
    site["/"] = Reply(status=302)
    assert fetch(site.url())[0].reason == "HTTP 302"


def test_a_redirect_to_one_of_bloggers_country_domains_is_rewritten(site, monkeypatch):
    use_proxy(monkeypatch, site)
    site["http://old.test/"] = redirect("http://sample.blogspot.de/")
    site["http://sample.blogspot.com/"] = "blog"
    assert fetch("http://old.test/")[0].body == b"blog"


def test_http_is_tried_only_for_a_seed_typed_without_a_scheme(site, quick_retries):
    (guessed,) = read_seeds(f"127.0.0.1:{site.port}").urls
    assert fetch(clean(guessed), seeds=[guessed], DOWNLOAD_TIMEOUT=2)[0].url == site.url()
    (typed,) = read_seeds(f"https://127.0.0.1:{site.port}").urls
    assert fetch(typed, seeds=[typed], DOWNLOAD_TIMEOUT=2)[0].status is None
