"""The loop that leases tasks and keeps them alive until the run is over."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Coroutine
from dataclasses import asdict
from typing import Any

from blogcrawl.frontier import SUSPECT_STRIKES, Status, Task
from blogcrawl.runner.context import Crawl
from blogcrawl.runner.delivery import Delivery
from blogcrawl.runner.driver import check_is_running
from blogcrawl.runner.forgetting import apply, scrub_folder
from blogcrawl.runner.planning import HARVEST, RunState
from blogcrawl.runner.recording import record_state
from blogcrawl.runner.shipping import Shipper
from blogcrawl.runner.tasks import Tasks

progress_made = object()  # a signal, sent with `progress`

_POLL_SECONDS = 0.2
_PROGRESS_SECONDS = 1.0
_LONGEST_PAUSE = 1.0
_BEAT_SECONDS = 5.0


class Worker:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._delivery = Delivery(crawl)
        cluster = crawl.membership.cluster
        self._shipper = Shipper(crawl, cluster) if cluster else None
        self._tasks = Tasks(crawl, self._delivery, self._shipper)
        self._room = crawl.crawler.settings.getint("CONCURRENT_REQUESTS")
        self._lease = crawl.crawler.settings.getfloat("BLOGCRAWL_LEASE")
        self._running: dict[asyncio.Task[None], str] = {}  # with the name of its task
        self._holding: dict[asyncio.Task[None], Task] = {}
        self._ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()
        self._stage = -1
        self._last_beat = self._last_shown = self._last_suspect = 0.0
        self._last_exchange = self._last_busy = time.monotonic()
        self._last_load = 0

    async def work(self) -> RunState:
        """Returns when the whole run is over, on every worker."""
        crawl = self._crawl
        self._check()
        while not await crawl.join():
            await asyncio.sleep(_POLL_SECONDS)
            self._check()
        try:
            await self._beat()
            with crawl.frontier.kept_alive():
                scrub_folder(crawl.store)
            if not self._delivery.is_deferred:
                self._start(self._delivery.write_finished(), "output")
            await self._run_until_finished()
            state = await crawl.call_frontier(RunState.of, crawl.frontier)
            if not crawl.frontier.is_retired:
                record_state(crawl.store, crawl.sites, state)
                await self._note_lost_workers(state)
            if self._delivery.is_deferred and not crawl.is_scratch:
                self._start(self._delivery.write_finished(), "output")
                await self._run_until_finished()
            await self._beat()
            while self._running:  # a collector has come at the last moment
                await self._wait()
        finally:
            await self._cancel()
        scrub_folder(crawl.store)
        return state

    async def _note_lost_workers(self, state: RunState) -> None:
        crawl = self._crawl
        if cluster := crawl.membership.cluster:
            present = {cluster.worker, *await crawl.call_frontier(cluster.present_workers)}
            workers = (result["worker"] for result in state.harvested.values())
            crawl.progress.lost_workers = dict(Counter(w for w in workers if w not in present))

    async def _run_until_finished(self) -> None:
        status = await self._exchange()
        while not status.finished or self._running:
            await self._wait()
            self._check()
            if time.monotonic() - self._last_beat > min(_BEAT_SECONDS, self._lease / 5):
                await self._beat()
            elif time.monotonic() - self._last_shown > _PROGRESS_SECONDS:
                self._show_progress()
            if time.monotonic() - self._last_exchange >= self._pause(status):
                status = await self._exchange()

    def _pause(self, status: Status) -> float:
        """Redis's time goes by the call, so a worker that has enough to do calls seldom."""
        if not self._crawl.is_shared:
            return 0.0
        if not self._running:  # the longer others have taken, the less a moment's delay matters
            return min((time.monotonic() - self._last_busy) / 4, _LONGEST_PAUSE)
        is_running_low = self._busy() <= 3 * self._last_load // 4
        return 0.0 if is_running_low and not status.is_drained else _LONGEST_PAUSE

    async def _exchange(self) -> Status:
        """Hands in what is done, and takes new tasks."""
        crawl = self._crawl
        self._check()
        self._last_exchange = time.monotonic()
        await self._tasks.acknowledge()
        room, may_take_suspect = max(self._room - self._busy(), 0), self._may_take_suspect()
        leased, status = await crawl.call_frontier(crawl.frontier.poll, room, may_take_suspect)
        progress = crawl.progress
        progress.phase = status.phase
        progress.jobs_done, progress.jobs_left = status.done, status.left
        if status.stage != self._stage:
            self._stage = status.stage
            if status.stage == 0:  # also where a run is planned again
                progress.sites = 0
            await crawl.learn_seeds()
            self._show_progress()
        for task in leased:
            self._holding[self._start(self._tasks.run(task), task.name)] = task
            if task.strikes >= SUSPECT_STRIKES:
                self._last_suspect = time.monotonic()
        while self._tasks.sure_blogs and self._busy() < self._room // 2:
            blog = self._tasks.sure_blogs.popleft()
            self._start(self._tasks.harvest_early(blog), f"{HARVEST}:{blog.key}")
        self._last_load = self._busy()
        return status

    def _busy(self) -> int:
        """A task that only waits for its blog's early harvest takes no place of its own."""
        return len(set(self._running.values()))

    def _may_take_suspect(self) -> bool:
        """Suspects start one by one, so that the next death tells the killer from bystanders."""
        has_one = any(task.strikes >= SUSPECT_STRIKES for task in self._holding.values())
        return not has_one or time.monotonic() - self._last_suspect > self._lease

    async def _beat(self) -> None:
        self._last_beat = time.monotonic()
        self._show_progress()
        crawl = self._crawl
        holding = [*self._holding.values(), *(task for task, _ in self._tasks.done)]
        await crawl.call_frontier(crawl.frontier.renew, holding, asdict(crawl.progress))
        for erasure in await crawl.membership.new_erasures():
            with crawl.frontier.kept_alive():
                apply(crawl.store, erasure)
        if self._shipper and await self._shipper.has_new_collector():
            self._start(self._shipper.catch_up(), "shipping")

    def _show_progress(self) -> None:
        crawl, self._last_shown = self._crawl, time.monotonic()
        crawl.intake.flush()  # for those who read the store meanwhile
        crawl.save_progress()
        crawl.crawler.signals.send_catch_log(progress_made, progress=crawl.progress)

    def _start(self, work: Coroutine[Any, Any, None], name: str) -> asyncio.Task[None]:
        running = asyncio.create_task(work)
        running.add_done_callback(self._ended.put_nowait)
        self._running[running] = name
        return running

    async def _wait(self) -> None:
        """Until a task ends or it is time to look again. Raises what a task raised."""
        try:
            async with asyncio.timeout(_POLL_SECONDS):
                ended = [await self._ended.get()]
        except TimeoutError:
            return
        ended += [self._ended.get_nowait() for _ in range(self._ended.qsize())]
        self._last_busy = time.monotonic()
        for running in ended:
            del self._running[running]
            self._holding.pop(running, None)
            running.result()

    def _check(self) -> None:
        if self._crawl.error:
            raise self._crawl.error
        check_is_running(self._crawl.crawler)

    async def _cancel(self) -> None:
        for running in self._running:
            running.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
