import os
import shutil
import signal
from dataclasses import replace

import pytest

from tests.support.archives import write_warc
from tests.support.crawl import Machine, home, post_urls
from tests.support.processes import children_ever, children_of, eventually, is_running, linux_only
from tests.support.web import blog_routes


@pytest.fixture
def warc(tmp_path):
    pages = blog_routes(home("ada"), 40) | blog_routes(home("bob"), 40, feed=None)
    return write_warc(tmp_path / "blogs.warc.gz", (2024, pages))


def sites_of(machine):
    return {name: replace(blog, run=None) for name, blog in machine.sites().items()}


def test_offline_children_give_the_same_records_and_sites(tmp_path, web, machine):
    web.publish("ada", 12, links=["bob", "cyd", "gone"])
    web.publish("bob", 5, links=["ada", "cyd"], feed=None)
    web.publish("cyd", 5, links=["ada", "bob"])
    assert machine.crawl(home("ada")).code == 0
    (machine.data / "rules.toml").write_text('["bob.test"]\ntitle = "title"\n')
    other = Machine(tmp_path / "other", web)
    shutil.copytree(machine.data, other.data)
    options = (home("ada"), "--offline", "--since=2001-01-01")
    alone, shared = machine.crawl(*options, "--processes=1"), other.crawl(*options, "--processes=2")
    assert (shared.code, shared.urls) == (0, post_urls(ada=12, bob=5, cyd=5))
    assert shared.records == alone.records
    assert sites_of(other) == sites_of(machine)


@linux_only
def test_a_live_crawl_and_a_small_one_start_no_child(web, machine):
    web.publish("ada")
    for option in ("--processes=2", "--offline"):
        assert children_ever(machine.start(home("ada"), option).process) == set()
        assert machine.wait().urls == post_urls(ada=3)


@linux_only
def test_a_child_that_dies_ends_the_crawl_which_then_resumes(machine, warc):
    arguments = (home("ada"), home("bob"), "--archive", warc, "--processes=2")
    process = machine.start(*arguments).process
    children = eventually(lambda: len(found := children_of(process)) == 2 and found)
    os.kill(children[0], signal.SIGKILL)
    failed = machine.wait()
    assert (failed.code, failed.records) == (1, [])
    assert "a child process was ended by signal 9" in failed.said
    assert not any(map(is_running, children))
    assert machine.crawl(*arguments).urls == post_urls(ada=40, bob=40)


@linux_only
def test_no_child_outlives_a_killed_crawl(machine, warc):
    process = machine.start(home("ada"), "--archive", warc, "--processes=2").process
    children = eventually(lambda: children_of(process))
    process.kill()
    eventually(lambda: not any(map(is_running, children)))
    assert "Traceback" not in machine.wait().said
