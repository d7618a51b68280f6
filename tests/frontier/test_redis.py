"""What only several workers need. A death is staged by moving a worker's deadline into the past."""

import time

import pytest

from blogcrawl.errors import BlogcrawlError
from blogcrawl.frontier import PLAN, FrontierAwayError, Task
from blogcrawl.frontier.redis import RedisFrontier
from tests.support.redis import RedisServer


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
def join(redis):
    def joined(name, run=None, seeds=("http://a.test/",), lease=600, **options):
        frontier = RedisFrontier(redis.client, "job", name, lease, **options)
        if frontier.join({}, seeds, run):
            frontier.renew([], {})
            return frontier
        return None

    return joined


def dies(redis, frontier):
    redis.client.zadd(f"blogcrawl:job:run:{frontier.run.id}:workers", {frontier.worker: 0})


def plan(frontier, keys="", kind="harvest", near=None):
    (task,) = frontier.lease(9)
    frontier.finish(task, {"phase": kind}, [Task(kind, key, near=near) for key in keys])


def work(frontier):
    tasks = frontier.lease(9)
    for task in tasks:
        frontier.finish(task, {})
    return "".join(task.key for task in tasks)


def test_a_worker_takes_only_its_share(join):
    ada, bob = join("ada"), join("bob")
    plan(ada, "abcd")
    assert (len(ada.lease(9)), len(ada.lease(9)), len(bob.lease(9))) == (2, 0, 2)


def test_a_dead_workers_plan_is_handed_on_and_made_once(redis, join):
    ada, bob = join("ada"), join("bob")
    (planning,) = ada.lease(9)
    bob.renew([], {})
    assert bob.lease(9) == []
    dies(redis, ada)
    bob.renew([], {})
    plan(bob, "a")
    assert not ada.finish(planning, {"phase": "late"}, [Task("harvest", "b")])
    assert (work(bob), bob.status().stage) == ("a", 1)


def test_a_silence_of_everyone_counts_against_no_one(join):
    ada, bob = join("ada", lease=0.2), join("bob", lease=0.2)
    ada.renew([], {})
    (planning,) = ada.lease(9)
    time.sleep(0.3)
    bob.renew([], {})
    assert ada.finish(planning, {"phase": "finished"})


def test_a_worker_that_is_kept_alive_moves_its_deadline_without_renewing(redis, join):
    ada = join("ada", lease=0.2)
    workers = f"blogcrawl:job:run:{ada.run.id}:workers"
    deadline = redis.client.zscore(workers, "ada")
    with ada.kept_alive():
        redis.wait_until(lambda client: client.zscore(workers, "ada") > deadline + 200)


def test_a_worker_that_leaves_hands_on_at_once_and_without_blame(join):
    ada, bob = join("ada"), join("bob")
    ada.lease(9)
    ada.leave(delivered=False)
    assert [(task.kind, task.strikes) for task in bob.lease(9)] == [(PLAN, 0)]


def test_tasks_that_outlived_two_workers_are_leased_one_by_one(join):
    plan(ada := join("ada"), "abc")
    ada.lease(9)
    assert [task.strikes for task in join("ada").lease(9)] == [1, 1, 1]
    ada = join("ada")
    assert ada.lease(9, suspect=False) == []
    assert [task.strikes for task in ada.lease(9)] == [2]


def test_a_task_waits_for_its_holder_only_while_that_is_in_the_run(redis, join):
    plan(ada := join("ada"), "ab")
    work(ada)
    plan(ada)

    plan(bob := join("bob"), "abc")
    assert work(bob) == "c"
    ada = join("ada")
    assert [task.key for task in ada.lease(1)] == ["a"]
    dies(redis, ada)
    bob.renew([], {})
    assert sorted(work(bob)) == ["a", "b"]


def test_a_holder_that_arrives_late_still_gets_its_tasks(redis, join):
    plan(ada := join("ada"), "a")
    work(ada)
    plan(ada)
    bob = join("bob")
    redis.client.zadd(f"blogcrawl:job:run:{bob.run.id}:workers", {"ada": 0})
    bob.renew([], {})
    plan(bob, "a")
    ada = join("ada")
    assert (work(bob), work(ada)) == ("", "a")


def test_a_newcomer_relieves_the_worker_that_scouted_everything(redis, join):
    plan(ada := join("ada"), "a", kind="scout")
    work(ada)
    plan(ada, "abcd", near="scout:a")
    bob = join("bob")
    assert len(ada.lease(9)) == 2
    redis.wait_until(lambda _: bob.lease(9), patience=10)


def test_a_new_run_waits_for_a_live_one_and_replaces_a_dead_one(redis, join):
    ada = join("ada", "monday")
    assert join("bob", "tuesday") is None
    dies(redis, ada)
    assert join("bob", "tuesday").run.id == "tuesday"
    with pytest.raises(BlogcrawlError, match="a later one has begun"):
        ada.status()


def test_a_worker_whose_output_is_not_whole_rejoins_its_finished_run(join):
    plan(ada := join("ada"))
    assert join("ada", own_last_run=ada.run.id).status().finished


def test_a_worker_without_seeds_waits_a_little_and_then_repeats_the_last_ones(redis, join):
    plan(join("ada"))
    assert join("bob", seeds=()) is None
    bob = RedisFrontier(redis.client, "job", "bob", lease=0.2)
    time.sleep(0.11)
    assert bob.join({}, [])
    assert bob.seeds() == ["http://a.test/"]


def test_a_worker_without_seeds_finds_the_run_that_it_waited_for_finished(redis, join):
    bob = RedisFrontier(redis.client, "job", "bob", lease=600)
    assert bob.join({}, []) is None
    plan(ada := join("ada"))
    assert bob.join({}, []) == ada.run
    assert bob.status().finished


def test_a_job_that_never_had_seeds_is_refused_after_a_lease(redis):
    bob = RedisFrontier(redis.client, "job", "bob", lease=0.01)
    time.sleep(0.02)
    with pytest.raises(BlogcrawlError, match="has no seeds"):
        bob.join({}, [])


def test_two_workers_on_copies_of_one_folder_are_told(join):
    first = join("ada")
    join("ada")
    with pytest.raises(BlogcrawlError, match="not a copy"):
        first.renew([], {})


def test_leases_outlast_a_restart_of_redis(redis, join):
    (planning,) = (ada := join("ada")).lease(9)
    redis.kill()
    with pytest.raises(FrontierAwayError):
        ada.status()
    redis.start()
    assert ada.finish(planning, {"phase": "finished"})
