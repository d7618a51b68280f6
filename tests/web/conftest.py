"""The interface as a Flask test client, and as a real server in front of a real Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from blogcrawl.web.app import create_app
from blogcrawl.web.workspace import Workspace
from tests.support.redis import require

_NO_BACKGROUND_TRAFFIC = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
]
_PATIENCE_MS = 120_000  # only a test that fails waits so long


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def workspace(data):
    with closing(Workspace(data)) as opened:
        yield opened


@pytest.fixture
def client(workspace):
    return create_app(workspace).test_client()


@pytest.fixture
def submit(client):
    """Sends a form as the interface's own page would."""
    token = re.search(r'name="token" value="(.+?)"', client.get("/crawl").text)[1]
    return lambda path, headers=None, **fields: client.post(
        path, data={"token": token} | fields, headers=headers
    )


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_NO_BACKGROUND_TRAFFIC
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def serve():
    """Runs `blogcrawl serve` on a state folder, and gives its address."""

    @contextmanager
    def serving(folder, environment=None):
        command = [sys.executable, "-m", "blogcrawl", "serve", "--port=0", f"--data={folder}"]
        with subprocess.Popen(
            [*command, "-s", "DOWNLOAD_DELAY=0"],
            cwd=Path(__file__).parents[2],
            env=os.environ | (environment or {}),
            stderr=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                yield re.search(r"http://\S+", server.stderr.readline())[0]
            finally:
                server.terminate()
                assert server.communicate()[1] == ""

    return serving


@pytest.fixture
def visit(browser):
    """Opens a page. A script's error, or anything that the policy blocks, fails the test."""
    problems = []

    def open_page(address, **options):
        page = stack.enter_context(browser.new_context(base_url=address, **options)).new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda line: "Policy" in line.text and problems.append(line.text))
        page.problems = problems
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield open_page
    assert problems == []
