"""What both frontiers promise."""

import pytest

from blogcrawl.frontier import PLAN, Task
from blogcrawl.frontier.redis import RedisFrontier
from blogcrawl.frontier.sqlite import SqliteFrontier
from blogcrawl.store import Store
from tests.support.redis import RedisServer

SEEDS = ["http://b.test/", "http://a.test/"]


@pytest.fixture(params=["sqlite", "redis"])
def start(request, tmp_path):
    """Starts the one worker, as a new process would."""

    def joined(frontier):
        frontier.join({"depth": "1"}, SEEDS)
        return frontier

    if request.param == "sqlite":
        with Store.open(tmp_path) as store:
            yield lambda: joined(SqliteFrontier(store.db))
    else:
        with RedisServer(tmp_path) as server:
            yield lambda: joined(RedisFrontier(server.client, "job", "worker", 60))


def plan(frontier, *keys):
    (task,) = frontier.lease(10)
    assert task.kind == PLAN
    tasks = [Task("scout", key, {"url": key}) for key in keys]
    assert frontier.finish(task, {"phase": "scouting" if keys else "finished"}, tasks)


def end(frontier):
    plan(frontier)
    frontier.leave(delivered=True)


def test_a_run_keeps_its_arguments_and_seeds(start):
    frontier = start()
    assert frontier.run.arguments == {"depth": "1"}
    assert frontier.seeds() == sorted(SEEDS)


def test_tasks_are_leased_in_order_and_once(start):
    frontier = start()
    plan(frontier, "a", "b:8080", "ü")
    assert [task.payload for task in frontier.lease(2)] == [{"url": "a"}, {"url": "b:8080"}]
    assert [task.key for task in frontier.lease(2)] == ["ü"]
    assert frontier.lease(2) == []


def test_a_large_stage_comes_whole(start):
    frontier = start()
    keys = [str(number) for number in range(2501)]
    plan(frontier, *keys)
    leased = []
    while tasks := frontier.lease(700):
        leased += tasks
        for task in tasks if len(leased) < len(keys) else ():
            frontier.finish(task, {})
    assert [task.key for task in leased] == keys


def test_the_next_plan_waits_for_the_last_task(start):
    frontier = start()
    plan(frontier, "a", "b")
    first, second = frontier.lease(5)
    frontier.finish(first, {"n": 1})
    assert frontier.lease(5) == []
    status = frontier.status()
    assert (status.phase, status.done, status.left, status.finished) == ("scouting", 1, 1, False)
    frontier.finish(second, {"n": 2})
    assert not frontier.status().finished
    plan(frontier)
    assert frontier.status().finished
    assert dict(frontier.results("scout")) == {"a": {"n": 1}, "b": {"n": 2}}


def test_a_task_is_finished_only_once(start):
    frontier = start()
    plan(frontier, "a", "b")
    first, _ = frontier.lease(5)
    assert frontier.finish(first, {"n": 1})
    assert not frontier.finish(first, {"n": 2})
    assert frontier.status().left == 1
    assert dict(frontier.results("scout")) == {"a": {"n": 1}}


def test_a_restarted_worker_gets_its_unfinished_tasks_again(start):
    died = start()
    plan(died, "a", "b")
    died.finish(died.lease(5)[0], {})
    restarted = start()
    assert restarted.run == died.run
    assert [task.key for task in restarted.lease(5)] == ["b"]


def test_a_lease_that_its_worker_never_heard_of_is_given_back(start):
    frontier = start()
    plan(frontier, "a", "b")
    known, lost = frontier.lease(5)
    frontier.renew([known], {})
    assert not frontier.finish(lost, {})
    assert [task.key for task in frontier.lease(5)] == ["b"]
    assert frontier.finish(known, {})


def test_the_run_after_a_finished_one_starts_empty(start):
    first = start()
    first.claim("a", ["post"])
    end(first)
    second = start()
    assert second.run.id != first.run.id
    assert list(second.results(PLAN)) == []
    assert second.claim("b", ["post"]) == {"post"}


def test_a_post_belongs_to_the_first_site_that_claims_it(start):
    frontier = start()
    assert frontier.claim("a", ["1", "2"]) == {"1", "2"}
    assert frontier.claim("b", ["2", "3"]) == {"3"}
    assert frontier.claim("a", ["1", "2", "3"]) == {"1", "2"}


def test_a_finished_run_takes_no_more_claims(start):
    frontier = start()
    frontier.claim("a", ["1"])
    plan(frontier)
    assert frontier.claim("a", ["1", "2"]) == {"1"}


def test_what_a_worker_could_not_deliver_is_not_recalled(start):
    failed = start()
    failed.remember("digests", {"post": "new"})
    plan(failed)
    failed.leave(delivered=False)
    following = start()
    following.join({"depth": "2"}, SEEDS)
    assert following.run.id != failed.run.id
    assert following.recall("digests") == {}


def test_only_finished_runs_are_recalled(start):
    first = start()
    first.remember("digests", {"a": {"post": "old"}})
    assert start().recall("digests", ["a"]) == {}
    end(start())
    second = start()
    second.remember("digests", {"a": {"post": "new"}})
    second.remember("digests", {"b": {}})
    assert start().recall("digests") == {"a": {"post": "old"}}
    end(start())
    assert start().recall("digests") == {"a": {"post": "new"}, "b": {}}
    assert start().recall("digests", ["b", "c"]) == {"b": {}}
