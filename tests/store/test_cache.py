import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from blogcrawl.model import Resource
from blogcrawl.store import StorageError
from blogcrawl.store.cache import FILE_NAME, PageCache

WRITE_FOR_EVER = """
import itertools, sys
from blogcrawl.model import Resource
from blogcrawl.store import StorageError
from blogcrawl.store.cache import PageCache
cache = PageCache(sys.argv[1])
for n in itertools.count():
    cache.put(Resource(f"http://blog.test/{n}", str(n).encode() * 5000))
    print(n, flush=True)
"""


def test_a_page_comes_back_as_it_went_in_and_is_stored_compressed(tmp_path):
    page = Resource("http://blog.test/", b"<p>words</p>" * 100_000, {"etag": "é"}, status=203)
    with closing(PageCache(tmp_path)) as cache:
        cache.put(page)
    with closing(PageCache(tmp_path, readonly=True)) as cache:
        assert (cache.get(page.url), cache.get("http://blog.test/other")) == (page, None)
        assert list(cache) == [page]
    assert (tmp_path / FILE_NAME).stat().st_size < 100_000


def test_reading_a_folder_without_a_cache_creates_nothing(tmp_path):
    assert list(PageCache(tmp_path, readonly=True)) == []
    assert list(tmp_path.iterdir()) == []


def test_past_its_limit_the_pages_confirmed_longest_ago_go(tmp_path):
    noise, limit = random.Random(0), 2**20
    with closing(PageCache(tmp_path, limit)) as cache:
        for n in range(400):
            cache.put(Resource(f"http://blog.test/{n}", noise.randbytes(10_000)))
            cache.confirm("http://blog.test/0")
        kept = [bool(cache.get(f"http://blog.test/{n}")) for n in (0, 1, 350, 399)]
    assert kept == [True, False, True, True]
    assert (tmp_path / FILE_NAME).stat().st_size < 1.05 * limit


def test_a_kill_loses_no_page_that_was_put(tmp_path):
    command = [sys.executable, "-c", WRITE_FOR_EVER, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        written = [int(writer.stdout.readline()) for _ in range(300)]
        writer.kill()
    pages = {page.url: page.body for page in PageCache(tmp_path)}
    assert all(pages[f"http://blog.test/{n}"] == str(n).encode() * 5000 for n in written)


def test_a_newer_format_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(StorageError, match="newer"):
        PageCache(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"no database" * 100)
    with pytest.raises(StorageError, match=FILE_NAME):
        PageCache(tmp_path)
