"""`scrapyd-deploy` builds its egg through this file. pyproject.toml has all the facts."""

from setuptools import setup

setup()
