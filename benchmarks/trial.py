"""Runs one crawler over generated blogs, and scores its output against what they truly hold."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from blogcrawl.demo.server import WorldServer
from blogcrawl.demo.world import World
from blogcrawl.demo.writing import Article, write

Figures = dict[str, float]

ROOT = Path(__file__).resolve().parents[1]
# Commands, in which {seeds}, {out} and {data} stand for paths.
PACED = (
    *(sys.executable, "-m", "scrapy", "crawl", "blogs", "-a", "seeds={seeds}", "-a", "depth=0"),
    *("-O", "{out}", "-s", "BLOGCRAWL_DATA={data}"),
)
BLOGCRAWL = (*PACED, "-s", "DOWNLOAD_DELAY=0")
PEER = (
    *("env", "SCRAPY_SETTINGS_MODULE=benchmarks"),  # which holds no setting: Scrapy's defaults
    *(sys.executable, "-m", "scrapy", "runspider", "benchmarks/peer.py"),
    *("-a", "seeds={seeds}", "-O", "{out}"),
)
_RIGHT_TEXT_F1 = 0.9
_RUSAGE_UNIT = 1 if sys.platform == "darwin" else 1024


def run_trial(command: Sequence[str], world: World, latency: float = 0.0) -> Figures:
    with TemporaryDirectory() as scratch, WorldServer(world, latency) as server:
        paths = {name: Path(scratch, name) for name in ("seeds", "data", "log")}
        paths["out"] = Path(scratch, "posts.jsonl")
        paths["seeds"].write_text("".join(f"{seed.home}\n" for seed in world.seeds))
        costs = _run([word.format(**paths) for word in command], server, paths["log"])
        figures = _score(world, paths["out"]) | costs
    return figures | {
        "requests_per_record": server.requests.total() / max(figures["records"], 1),
        "most_requests_to_a_host": max(server.requests.values()),
    }


def print_table(columns: Mapping[str, Mapping[str, Any]], rows: Sequence[str]) -> None:
    print(f"{'':24}", *(f"{name:>14}" for name in columns))
    for row in rows:
        values = (figures[row] for figures in columns.values())
        print(f"{row:24}", *(f"{round(value, 3):>14g}" for value in values))


def _run(command: list[str], server: WorldServer, log: Path) -> Figures:
    environment, start = os.environ | server.proxy_variables, time.perf_counter()
    with log.open("w") as sink:
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=sink, stderr=sink)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{log.read_text()[-2000:]}\nthe crawl failed")
    return {
        "wall_s": time.perf_counter() - start,
        "cpu_s": usage.ru_utime + usage.ru_stime,
        # It starts at this process's size, so nothing large is ever held here.
        "peak_mb": usage.ru_maxrss * _RUSAGE_UNIT / 2**20,
    }


def _score(world: World, output: Path) -> Figures:
    """A post is correct where it is found with the right text, title and day."""
    posts = {
        write(site, number).url: (site, number)
        for site in world.sites
        for number in range(1, site.posts + 1)
    }
    total, records, correct = len(posts), 0, 0
    with output.open("rb") as lines:
        for record in map(json.loads, lines):
            records += 1
            if post := posts.pop(record["url"], None):
                correct += _is_correct(record, write(*post))
    found = total - len(posts)
    return {
        "records": records,
        "correct": correct / total,
        "found": found / total,
        "precision": found / max(records, 1),
    }


def _is_correct(record: dict[str, Any], truth: Article) -> bool:
    wanted, given = Counter(_words(" ".join(truth.paragraphs))), Counter(_words(record["text"]))
    return (
        2 * (wanted & given).total() / (wanted + given).total() >= _RIGHT_TEXT_F1
        and _words(record["title"]) == _words(truth.title)
        and (record["published"] or "").startswith(truth.published.date().isoformat())
    )


def _words(text: str | None) -> list[str]:
    return re.findall(r"\w+", (text or "").lower())
