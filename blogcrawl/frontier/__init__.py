"""The job queue and the state that a crawl's workers share: SQLite alone, Redis in a cluster."""

from blogcrawl.frontier.base import PLAN, Frontier, FrontierAwayError, Json, Run, Status, Task

__all__ = ["PLAN", "Frontier", "FrontierAwayError", "Json", "Run", "Status", "Task"]
