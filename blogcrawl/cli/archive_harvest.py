"""What `blogcrawl extract` brings to the harvest of an archive, known without importing Scrapy."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from blogcrawl.runner.pool import Pool


class Harvest(NamedTuple):
    rules_folder: Path
    pool: Pool
    processes: int  # 0 leaves it to the crawl
