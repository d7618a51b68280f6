import json

import pytest

from blogcrawl.cli import reading
from tests.support.shelf import make_post, name_of, put, run


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return put(
        tmp_path_factory.mktemp("data"),
        make_post(
            "ada/1", "Tea with hops", published="2023-12-31T23:30:00-05:00", label="positive"
        ),
        make_post("ada/2", "Tea again", published="2024-02-29", label="negative"),
        make_post(
            "bo/3", "Tea \x1b[2J cleared", published=None, language="pt-BR", title="\x1b]0;x"
        ),
    )


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-hops"], "ada/2 bo/3"),
        (["--blog", "ada.test"], "ada/1 ada/2"),
        (["--blog", "https://www.Ada.test/2"], "ada/1 ada/2"),
        (["--blog", "bo"], "bo/3"),
        (["--since", "2024"], "ada/2"),
        (["--until", "2023-12-31"], "ada/1"),
        (["--since", "2024-02", "--until", "2024-02"], "ada/2"),
        (["--language", "PT"], "bo/3"),
        (["--label", "Negative"], "ada/2"),
        (["--label", "neutral"], ""),
    ],
)
def test_filters(data, arguments, expected):
    result = run("search", "tea", *arguments, "--json", "--data", data)
    assert sorted(map(name_of, json.loads(result.stdout))) == expected.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--since", "03/04/2024"], "is not a date such as"),
        (["--until", "2023-02-29"], "is not a date such as"),
        (["--since", "2025", "--until", "2024"], "later than"),
        (["--label", "postive"], "none of negative, positive, neutral"),
        (["--language", "english"], "is not a code such as"),
        (["--blog", "adda.test"], "did you mean ada.test"),
    ],
)
def test_a_bad_filter_is_named(data, arguments, message):
    result = run("search", "tea", *arguments, "--data", data)
    assert result.exit_code == 1
    assert message in result.stderr


def test_prints_snippets_and_no_control_codes(data):
    result = run("search", "tea", "--limit", "3", "--data", data)
    assert "Tea with hops" in result.stdout
    assert "http://bo.test/3" in result.stdout
    assert "\x1b" not in result.stdout
    assert result.stderr == "3 posts found\n"


def test_says_when_there_is_much_to_index(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 1)
    put(tmp_path, *(make_post(f"a/{n}") for n in range(3)))
    assert "Indexing 3 new posts" in run("search", "words", "--data", tmp_path).stderr
    assert "Indexing" not in run("search", "words", "--data", tmp_path).stderr


def test_an_empty_folder_says_how_to_begin(tmp_path):
    result = run("search", "tea", "--data", tmp_path / "none")
    assert result.exit_code == 1
    assert "blogcrawl crawl" in result.stderr
