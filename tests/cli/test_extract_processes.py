import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.support.archives import write_warc
from tests.support.crawl import PATIENCE, ROOT, home
from tests.support.processes import children_ever, children_of, eventually, is_running, linux_only
from tests.support.web import blog_routes


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for number, page in enumerate(blog_routes(home("ada"), 400).values()):
        if isinstance(page, str):
            (folder / f"{number:03}.html").write_text(page if number % 50 else "")
    return folder


def start(*arguments, **options):
    command = [sys.executable, "-m", "blogcrawl", "extract", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, **pipes | options)


def outcome(*arguments):
    process = start(*arguments)
    out, said = process.communicate(timeout=PATIENCE)
    records = [json.loads(line) | {"fetched": None} for line in out.splitlines()]
    return process.returncode, records, said.decode()


def test_a_folder_gives_the_same_records_and_messages_in_the_same_order(folder):
    status, records, said = alone = outcome(folder, "--processes=1")
    assert (status, len(records) > 390, said.count("empty page") > 5) == (0, True, True)
    assert outcome(folder, "--processes=3") == alone


def test_so_do_archives(tmp_path):
    blogs = blog_routes(home("ada"), 12) | blog_routes(home("bob"), 12, feed=None)
    homeless = blog_routes(home("cyd"), 3, feed=None)
    del homeless[home("cyd")]
    first = write_warc(tmp_path / "a.warc.gz", (2024, blogs | homeless))
    second = write_warc(tmp_path / "b.warc.gz", (2024, blog_routes(home("dan"), 2)))
    status, records, _ = alone = outcome(first, second, "--processes=1")
    assert (status, len(records)) == (0, 29)
    assert all(record["sentiment"] for record in records)
    assert outcome(first, second, "--processes=2") == alone


@linux_only
def test_one_page_starts_no_child(folder):
    with start(folder / "007.html", "--processes=4") as process:
        assert children_ever(process) == set()
        assert process.returncode == 0


@linux_only
@pytest.mark.parametrize("end", ["interrupt", "kill", "closed output"])
def test_no_child_outlives_the_command(folder, end):
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with start(folder, "--processes=3", process_group=0, preexec_fn=heed) as process:
        process.stdout.readline()  # it then waits, as the pipe is full
        children = children_of(process)
        assert len(children) == 2
        if end == "interrupt":
            os.killpg(process.pid, signal.SIGINT)
        elif end == "kill":
            process.kill()
        else:
            process.stdout.close()
        _, said = process.communicate(timeout=PATIENCE)
    assert process.returncode != 0 and b"Traceback" not in said
    eventually(lambda: not any(map(is_running, children)))


@linux_only
def test_a_child_that_dies_is_an_error(folder):
    with start(folder, "--processes=2") as process:
        process.stdout.readline()
        os.kill(children_of(process)[0], signal.SIGKILL)
        _, said = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    assert b"Error: a child process was ended by signal 9" in said
