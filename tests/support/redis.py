"""A real redis-server on loopback."""

import os
import shutil
import subprocess
import time

import pytest
from redis import Redis, exceptions

from tests.support.web import unused_port


def require(program):
    """Skips the test without `program`, or fails it where services are required."""
    if shutil.which(program):
        return
    if os.environ.get("BLOGCRAWL_REQUIRE_SERVICES") == "1":
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")


class RedisServer:
    """Append-only, so that it can be killed and started again. `options` go to redis-server."""

    def __init__(self, folder, *options, password=None):
        require("redis-server")
        self.port = unused_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}/0"
        self.client = Redis.from_url(self.url)
        self._command = [
            *("redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--dir", folder),
            *("--appendonly", "yes", "--save", "", "--requirepass", password or "", *options),
        ]

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            try:
                self.client.ping()
            except exceptions.ConnectionError:
                time.sleep(0.02)
            else:
                return self
        raise RuntimeError("redis-server did not start")

    def wait_until(self, condition, patience=120):
        deadline = time.monotonic() + patience
        while not condition(self.client):
            assert time.monotonic() < deadline, "it never came about"
            time.sleep(0.05)

    def cpu_seconds(self):
        used = self.client.info("cpu")
        return used["used_cpu_sys"] + used["used_cpu_user"]

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.client.close()
        self.kill()
