"""How much faster saved pages are read on every core than on one, with the same records."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.trial import ROOT, print_table
from blogcrawl.demo.server import WorldServer
from blogcrawl.demo.world import sized_world
from blogcrawl.runner.pool import usable_cores
from blogcrawl.store.cache import PageCache


class _Run(NamedTuple):
    wall: float
    cpu: float
    output: bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blogs", type=int, default=64, help="to generate, of 100 posts each")
    parser.add_argument("--crawl", type=Path, help="a folder with a crawl's seeds.txt and data/")
    parser.add_argument("--repeat", type=int, default=1, help="runs, of which the fastest counts")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        crawl = options.crawl.resolve() if options.crawl else _crawled(scratch, options.blogs)
        _save_pages(crawl / "data", scratch / "pages")
        _run("export", "warc", scratch / "all.warc.gz", "--data", crawl / "data")
        offline = ("crawl", crawl / "seeds.txt", "--depth=0", "--offline", "-o", "-")
        commands = {
            "folder": ("extract", scratch / "pages"),
            "archive": ("extract", scratch / "all.warc.gz"),
            "offline": offline,
        }
        results = {
            kind: _compare(command, crawl / "data", scratch / "copy", options.repeat)
            for kind, command in commands.items()
        }
    print(f"One process against {usable_cores()}:")
    print_table(results, list(results["folder"]))
    if not all(figures["same_records"] for figures in results.values()):
        sys.exit("the records differ")


def _crawled(folder: Path, blogs: int) -> Path:
    world, seeds = sized_world(blogs, 100), folder / "seeds.txt"
    seeds.write_text("".join(f"{seed.home}\n" for seed in world.seeds))
    with WorldServer(world) as server:
        options = ("--depth=0", "-s", "DOWNLOAD_DELAY=0", "--data", folder / "data")
        _run("crawl", seeds, *options, environment=server.proxy_variables)
    return folder


def _save_pages(data: Path, folder: Path) -> None:
    folder.mkdir()
    for number, page in enumerate(PageCache(data, readonly=True)):
        if page.status == 200 and "html" in page.headers.get("content-type", ""):
            (folder / f"{number:06}.html").write_bytes(page.body)


def _compare(command: tuple[object, ...], data: Path, copy: Path, repeat: int) -> dict[str, float]:
    runs: dict[int, list[_Run]] = {1: [], 0: []}
    for processes in [*runs] * repeat:
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(data, copy)
        runs[processes].append(_run(*command, "--data", copy, "--processes", processes))
    one, many = min(runs[1]), min(runs[0])
    return {
        "records": one.output.count(b"\n"),
        "same_records": _comparable(one.output) == _comparable(many.output),
        "wall_s_of_one": one.wall,
        "wall_s": many.wall,
        "cpu_s_of_one": one.cpu,
        "cpu_s": many.cpu,
        "speed_up": one.wall / many.wall,
    }


def _comparable(output: bytes) -> list[object]:
    """A file counts as fetched when it is read."""
    return [json.loads(line) | {"fetched": None} for line in output.splitlines()]


def _run(*arguments: object, environment: Mapping[str, str] | None = None) -> _Run:
    command = [sys.executable, "-m", "blogcrawl", *map(str, arguments)]
    with TemporaryDirectory() as folder, Path(folder, "out").open("w+b") as out:
        start, before = time.perf_counter(), sum(os.times()[2:4])
        variables = {**os.environ, **(environment or {})}
        done = subprocess.run(command, cwd=ROOT, env=variables, stdout=out, stderr=subprocess.PIPE)
        wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - before
        if done.returncode:
            sys.exit(f"{done.stderr.decode()[-2000:]}\n{arguments[0]} failed")
        out.seek(0)
        return _Run(wall, cpu, out.read())


if __name__ == "__main__":
    main()
