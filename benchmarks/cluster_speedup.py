"""Four workers against one, where slow servers and each worker's concurrency are the limit."""

from __future__ import annotations

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.workers import Worker, seeds_option
from blogcrawl.demo.server import WorldServer
from blogcrawl.demo.world import World, sized_world
from tests.support.redis import RedisServer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blogs", type=int, default=192)
    parser.add_argument("--posts", type=int, default=4, help="on each blog")
    parser.add_argument("--latency", type=float, default=1.0, help="seconds before each answer")
    parser.add_argument("--concurrency", type=int, default=4, help="of each worker")
    options = parser.parse_args()

    world = sized_world(options.blogs, options.posts)
    one, four = (_seconds(world, size, options.latency, options.concurrency) for size in (1, 4))
    print(f"Four workers are {one / four:.2f} times as fast as one.")


def _seconds(world: World, size: int, latency: float, concurrency: int) -> float:
    """From the start of the processes to the end of the last."""
    with (
        TemporaryDirectory() as scratch,
        RedisServer(scratch) as redis,
        WorldServer(world, latency) as web,
    ):
        options = (
            *seeds_option(Path(scratch), [seed.home for seed in world.seeds]),
            *("-a", "depth=0", "-s", f"REDIS_URL={redis.url}"),
            *("-s", f"CONCURRENT_REQUESTS={concurrency}"),
        )
        environment, start = os.environ | web.proxy_variables, time.perf_counter()
        workers = [Worker(Path(scratch, str(n)), environment, *options) for n in range(size)]
        parts = [len(worker.records()) for worker in workers]
        seconds = time.perf_counter() - start
    print(f"{seconds:.1f} s, {web.requests.total()} requests, parts of {parts} posts")
    return seconds


if __name__ == "__main__":
    main()
