"""`blogcrawl collect`, beside real workers on a real Redis."""

import shutil

import pytest

from blogcrawl.store import PostFilter, Store
from tests.support.crawl import Machine, Web, home, post_urls
from tests.support.redis import RedisServer
from tests.support.web import Reply

START = (home("ada"), "--prune", "0")
RUN = "blogcrawl:walks:run:monday"


@pytest.fixture
def web():
    with Web() as server:
        server.publish("ada", 3, ["bob", "cy"])
        server.publish("bob", 4, ["cy"], feed="excerpt")
        server.publish("cy", 12)
        yield server


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
def machines(tmp_path, web, redis):
    """Two workers, and the collector."""
    options = ("--redis", redis.url, "--job", "walks")
    three = [Machine(tmp_path / name, web, *options) for name in ("first", "second", "whole")]
    yield three
    for machine in three:
        if machine.process:
            machine.process.kill()


def start_collector(redis, machine, *options):
    redis.client.hset("blogcrawl:walks:collector", "heard", 0)
    machine.launch("blogcrawl", "collect", *machine.options, *options)
    redis.wait_until(lambda client: int(client.hget("blogcrawl:walks:collector", "heard")))
    return machine


def contents(machine):
    with Store.open(machine.data, readonly=True) as store:
        posts = store.posts.stream(PostFilter(removed=True))
        records = {
            p.url: p.to_dict() | {"fetched": None, "removed": bool(p.removed)} for p in posts
        }
        sites = [(blog.key, blog.fate, blog.authority) for blog in store.sites.all()]
        return records, sites, list(store.sites.links())


def test_the_folder_equals_one_machines_night_after_night(web, redis, machines, tmp_path):
    worker, _, whole = machines
    alone = Machine(tmp_path / "alone", web)
    start_collector(redis, whole)
    alone.crawl(*START)
    worker.crawl(*START, "--new")
    assert whole.wait().code == 0
    assert contents(whole) == contents(alone)
    assert sorted(contents(whole)[0]) == post_urls(ada=3, bob=4, cy=12)

    web.publish("bob", 3, ["cy"], feed="excerpt")
    web[f"{home('bob')}posts/4/"] = Reply(status=410)
    with Store.open(whole.data, readonly=True) as store:
        revision = store.posts.revision()
    alone.crawl(*START, "--refresh")
    worker.crawl(*START, "--refresh")  # the collector is away, and its shipments wait
    assert start_collector(redis, whole).wait().code == 0

    assert contents(whole) == contents(alone)
    assert contents(whole)[0][f"{home('bob')}posts/4/"]["removed"]
    with Store.open(whole.data, readonly=True) as store:
        assert len(list(store.posts.changes_after(revision))) == 1
    assert redis.client.xlen("blogcrawl:walks:shipments") == 0


def test_a_machine_that_is_lost_before_the_collector_comes_leaves_no_gap(web, redis, machines):
    first, second, whole = machines
    options = ("--run", "monday", "-s", "BLOGCRAWL_LEASE=2")
    gate = web.hold(f"{home('cy')}page/2/")
    first.start(*START, *options)
    gate.wait()
    redis.wait_until(lambda client: client.hlen(f"{RUN}:results:harvest") == 2)
    first.process.kill()
    first.wait()
    shutil.rmtree(first.data)
    gate.open()

    start_collector(redis, whole).process.kill()
    whole.wait()
    start_collector(redis, whole)

    assert (second.crawl(*options).code, whole.wait().code) == (0, 0)
    assert sorted(contents(whole)[0]) == post_urls(ada=3, bob=4, cy=12)


def test_a_collector_that_comes_after_the_run_is_served_by_a_worker_that_returns(redis, machines):
    worker, _, whole = machines
    worker.crawl(*START, "--run", "monday")
    start_collector(redis, whole, "--run", "monday")

    worker.crawl("--run", "monday")

    assert whole.wait().code == 0
    assert sorted(contents(whole)[0]) == post_urls(ada=3, bob=4, cy=12)


def test_posts_that_never_come_are_an_error_that_names_their_worker(redis, machines):
    worker, _, whole = machines
    worker.crawl(*START, "--run", "monday", "-s", "BLOGCRAWL_LEASE=2")
    (name,) = {holder.decode() for holder in redis.client.hvals("blogcrawl:walks:holders")}

    ended = start_collector(redis, whole, "--run", "monday").wait()

    assert ended.code == 1
    assert f"the posts of 3 of the run's blogs have not come, from {name}" in ended.said
