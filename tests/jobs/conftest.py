import pytest

from tests.support.fetch import use_proxy
from tests.support.notebook import Notebook
from tests.support.web import Server


@pytest.fixture
def web(monkeypatch):
    with Server() as server:
        use_proxy(monkeypatch, server)
        yield server


@pytest.fixture
def blog(web):
    return Notebook(web).publish()
