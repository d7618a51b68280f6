"""Harvesting one blog: every post once, with its comments, newest first."""

from blogcrawl.jobs.harvest.job import harvest

__all__ = ["harvest"]
