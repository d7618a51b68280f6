"""The download side under the real command, with no proxy in between."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import trustme

from tests.support.web import Server, add_blog, redirect


@pytest.fixture
def crawl(tmp_path):
    def run(seed, *options, data="data", **variables):
        command = [sys.executable, "-m", "blogcrawl", "crawl", seed, "-o", "posts.jsonl"]
        command += ["--data", data, "-s", "DOWNLOAD_DELAY=0", *options]
        own = {"PYTHONPATH": str(Path(__file__).parents[2]), "no_proxy": "*"}
        environment = os.environ | own | variables
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        (tmp_path / "log").write_bytes(done.stderr)
        records = map(json.loads, (tmp_path / "posts.jsonl").read_bytes().splitlines())
        return sorted((record["id"], record["url"], record["text"]) for record in records)

    return run


def test_an_https_blog_gives_the_same_ids_directly_and_through_a_redirect(crawl, site, tmp_path):
    authority, trusted = trustme.CA(), str(tmp_path / "authority.pem")
    authority.cert_pem.write_to_path(trusted)
    with Server(authority=authority, gzipped=True) as secure:
        home = add_blog(secure, posts=12, feed="excerpt")
        site.routes, site.missing = {}, lambda visit: redirect(secure.url(visit.path))
        direct = crawl(home, data="direct", SSL_CERT_FILE=trusted)
        redirected = crawl(site.url(), data="redirected", SSL_CERT_FILE=trusted)
    assert {url for _, url, _ in direct} == {f"{home}posts/{n + 1}/" for n in range(12)}
    assert redirected == direct
    assert all("gzip" in visit.headers["accept-encoding"] for visit in secure.visits)


def test_offline_extracts_the_same_posts_with_no_request(crawl, site):
    home = add_blog(site, posts=12, feed="excerpt")
    online = crawl(home)
    assert len(site.paths()) == len(set(site.paths()))
    site.visits.clear()
    assert (len(online), crawl(home, "--offline")) == (12, online)
    assert site.visits == []


def test_a_seeds_password_is_sent_but_written_nowhere(crawl, site, tmp_path):
    seed = add_blog(site).replace("://", "://name:hunter2@")
    assert len(crawl(seed, "-s", "LOG_LEVEL=DEBUG")) == 3
    assert {visit.headers["authorization"] for visit in site.visits} == {"Basic bmFtZTpodW50ZXIy"}
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"hunter2" not in written
    assert b"bmFtZTpodW50ZXIy" not in written


def test_a_link_to_another_loopback_name_is_not_followed(crawl, site, other):
    add_blog(other)
    assert len(crawl(add_blog(site, links=[f"http://localhost:{other.port}/"]))) == 3
    assert other.visits == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_crawl_opens_no_listening_port(crawl, site, tmp_path):
    page, seen = site.routes[add_blog(site).removeprefix(site.origin)], []

    def look(visit):
        seen.append(listening_sockets_of_children())
        return page

    site["/"] = look
    crawl(site.url())
    assert seen == [set()]


def listening_sockets_of_children():
    lists = Path("/proc/self/task").glob("*/children")
    children = [pid for found in lists for pid in found.read_text().split()]
    crawlers = [
        pid for pid in children if b"\0crawl\0" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]
    held = {str(fd.readlink()) for pid in crawlers for fd in Path(f"/proc/{pid}/fd").iterdir()}
    assert any(name.startswith("socket:") for name in held)
    tables = Path("/proc/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    return held & {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}
