import pytest

from tests.support.web import Server


@pytest.fixture
def site():
    with Server({"/": "home"}) as server:
        yield server


@pytest.fixture
def other():
    with Server({"/": "other home"}) as server:
        yield server


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("blogcrawl.middlewares.pacing.backoff", lambda attempt, gap: 0.01)
