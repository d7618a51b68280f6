import json
import os
import subprocess
import sys

import pytest

from blogcrawl.demo.world import sample_world
from blogcrawl.demo.writing import language_of, write
from tests.support.crawl import ROOT

KEPT = [site for site in sample_world().sites if site.topic != "deals"]


def blogcrawl(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "blogcrawl", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def demo(folder):
    done = blogcrawl(folder, "demo")
    assert done.returncode == 0, done.stderr
    records = map(json.loads, (folder / "posts.jsonl").read_bytes().splitlines())
    return sorted(records, key=lambda record: record["url"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "posts.jsonl").write_text("a real crawl's output\n")
    return folder


@pytest.fixture(scope="module")
def records(folder):
    return demo(folder)


def test_the_demo_reads_every_post_of_the_community_and_none_of_the_farm(records):
    posts = [(site, write(site, n + 1)) for site in KEPT for n in range(site.posts)]
    expected = {
        post.url: (
            post.title,
            post.published.date().isoformat(),
            language_of(site),
            " ".join(post.paragraphs).split(),
            [comment.text for comment in post.comments],
        )
        for site, post in posts
    }
    found = {
        record["url"]: (
            record["title"],
            record["published"][:10],
            record["language"],
            record["text"].split(),
            [comment["text"] for comment in record["comments"]],
        )
        for record in records
    }
    assert found == expected
    assert len(records) == len(expected)


def test_a_second_demo_gives_the_same_records(folder, records):
    assert demo(folder) == records
    assert len(list(folder.glob("*.jsonl"))) == 2


def test_the_demo_spares_a_real_crawls_output_and_state(folder, records):
    assert (folder / "posts-before-demo-1.jsonl").read_text() == "a real crawl's output\n"
    assert not (folder / "blogcrawl-data").exists()


def test_the_demo_refuses_a_folder_that_is_not_its_own(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / "cache.sqlite").touch()
    done = blogcrawl(tmp_path, "demo", "--data", "real")
    assert (done.returncode, "not the demo's folder" in done.stderr) == (1, True)


def test_the_suggested_search_finds_posts(folder, records):
    done = blogcrawl(folder, "search", "soup", "--data", "blogcrawl-demo")
    assert "second-helping.example" in done.stdout
