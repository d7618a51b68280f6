import gzip
import json
from io import BytesIO

import pytest
from click.testing import CliRunner
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from blogcrawl.cli import main
from tests.support.listings import HOME, entries, entry, markup, paragraphs, title
from tests.support.web import Server, add_blog

TEASER = '<div><h2><a href="{url}">{title}</a></h2><p>{date}</p><p>{excerpt}</p></div>'
LISTING = markup(entries(TEASER, 3))
POST = markup(entry("<h1>{title}</h1><p>{date}</p>{body}", 0), heading=title(0))


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site/posts").mkdir(parents=True)
    (tmp_path / "site/index.html").write_text(LISTING)
    (tmp_path / "site/posts/0.html").write_text(POST)
    (tmp_path / "state").mkdir()
    return tmp_path


def extract(*arguments, **options):
    result = CliRunner().invoke(main, ["extract", *arguments], catch_exceptions=False, **options)
    result.records = [json.loads(line) for line in result.stdout.splitlines()]
    return result


def archive(*responses):
    out = BytesIO()
    writer = WARCWriter(out, gzip=False)
    for path, status, kind, body in responses:
        head = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        record = writer.create_warc_record(
            HOME + path, "response", payload=BytesIO(body.encode()), length=len(body.encode()),
            http_headers=head, warc_headers_dict={"WARC-Date": "2022-02-10T08:00:00Z"},
        )  # fmt: skip
        writer.write_record(record)
    return out.getvalue()


def test_a_file_gives_a_labelled_record():
    (record,) = extract("site/posts/0.html", "--url", f"{HOME}walk").records
    assert (record["url"], record["title"]) == (f"{HOME}walk", title(0))
    assert record["sentiment"]["label"] in ("positive", "negative", "neutral")


def test_a_file_of_unknown_origin_has_its_declared_address_or_its_path(saved):
    assert extract("site/posts/0.html").records[0]["url"] == (saved / "site/posts/0.html").as_uri()
    declared = POST.replace("<head>", f'<head><link rel="canonical" href="{HOME}walk">')
    assert extract("-", input=declared).records[0]["url"] == f"{HOME}walk"


def test_a_canonical_link_that_strayed_into_the_body_outranks_the_heads_og_url():
    page = POST.replace("<head>", f'<head><meta property="og:url" content="{HOME}share">')
    page = page.replace("<h1>", f'<link rel="canonical" href="{HOME}walk"><h1>', 1)
    assert "</head>" in page.partition("canonical")[0]
    assert extract("-", input=page).records[0]["url"] == f"{HOME}walk"


def test_a_folder_gives_each_post_once_and_prefers_its_own_page():
    found = [(r["url"], r["truncated"]) for r in extract("site", "--url", HOME).records]
    assert found == [(f"{HOME}posts/{n}.html", n > 0) for n in range(3)]


def test_only_names_the_method():
    assert {r["method"] for r in extract("site/index.html", "--only", "iepad").records} == {"iepad"}


def test_addresses_are_fetched_and_failures_named():
    with Server() as server:
        result = extract(add_blog(server) + "posts/2/", server.url("/gone"))
    assert [record["title"] for record in result.records] == ["Walk number 2"]
    assert "/gone: " in result.stderr and "404" in result.stderr


def test_an_archive_gives_its_pages_as_of_the_day_they_were_fetched(saved):
    warc = archive(
        ("walk", "200 OK", "text/html", POST.replace("September 28, 2021", "2 days ago")),
        ("gone", "404 Not Found", "text/html", POST),
        ("logo", "200 OK", "image/png", "not a page"),
    )
    (saved / "a.warc.gz").write_bytes(gzip.compress(warc))
    result = extract("a.warc.gz")
    assert [(r["url"], r["published"]) for r in result.records] == [(f"{HOME}walk", "2022-02-08")]
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.html", b"", "a.html: empty page"),
        ("a.html", b"%PDF-1.4 <<", "a.html: not HTML"),
        ("a.html.gz", b"plain", "a.html.gz: damaged"),
        ("a.warc", b"plain text, and no archive\n", "neither a WARC nor a WACZ file"),
        ("a.warc", archive(("walk", "200 OK", "text/html", POST))[:-300], "cut short"),
    ],
    ids=["empty", "pdf", "gzip", "no archive", "half an archive"],
)
def test_what_cannot_be_read_gives_no_record_and_a_reason(saved, name, content, reason):
    (saved / name).write_bytes(content)
    result = extract(name)
    assert (result.exit_code, result.records) == (1, [])
    assert reason in result.stderr
    assert extract(name, "site/posts/0.html").exit_code == 0


def test_a_missing_file_stops_the_command_before_any_output():
    result = extract("site", "nowhere.html")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "nowhere.html: no such file" in result.stderr


def test_the_users_date_patterns_are_used(saved):
    (saved / "a.html").write_text(markup(entries(TEASER.replace("{date}", "{day:%d~%m~%Y}"))))
    (saved / "state/dates.toml").write_text("patterns = ['{day}~{mm}~{year}']")
    assert extract("a.html").records[0]["published"] is None
    assert extract("a.html", "--data", "state").records[0]["published"] == "2021-09-28"


def test_explain_names_a_listings_method_and_entries():
    result = extract("site/index.html", "--explain")
    assert len(result.records) == 3
    assert "3 entries, by the method date" in result.stderr


def test_the_users_rule_for_the_blog_is_used(saved):
    (saved / "state/rules.toml").write_text('["notes.test"]\nbody = "p:last-child"')
    (record,) = extract("site/posts/0.html", "--url", f"{HOME}walk", "--data", "state").records
    assert (record["method"], record["text"]) == ("rule", paragraphs(0)[-1])


@pytest.mark.parametrize("password", ["1/Secret", "x/Secret"])
def test_an_address_that_its_password_spoils_is_refused_and_masked(password):
    result = CliRunner().invoke(main, ["extract", f"http://localhost:{password}@127.0.0.1/"])
    assert result.exit_code == 1
    assert "percent-encode" in result.output
    assert "Secret" not in result.output
