"""Starts a cluster's workers, for the cluster benchmarks."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks.trial import ROOT


class Worker:
    """`scrapy crawl` without pacing. Its state, log and part stay in `folder`."""

    def __init__(self, folder: Path, environment: Mapping[str, str], *options: str) -> None:
        folder.mkdir(exist_ok=True)
        self.part, self._log = folder / "part.jsonl", folder / "log"
        own = ("-O", str(self.part), "-s", f"BLOGCRAWL_DATA={folder}", "-s", "DOWNLOAD_DELAY=0")
        command = [sys.executable, "-m", "scrapy", "crawl", "blogs", *own, *options]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=ROOT, env=environment, stderr=log)

    def records(self) -> list[dict[str, Any]]:
        """Waits for the worker's end."""
        if self.process.wait():
            sys.exit(f"{self._log.read_text()[-2000:]}\na worker failed")
        return [json.loads(line) for line in self.part.read_bytes().splitlines()]


def seeds_option(folder: Path, homes: Sequence[str]) -> tuple[str, str]:
    (folder / "seeds.txt").write_text("\n".join(homes))
    return "-a", f"seeds={folder / 'seeds.txt'}"
