import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl import classify_sentiment
from blogcrawl.sentiment.labeller import BUILT_IN_FILE
from blogcrawl.workbench.models import load_model
from tests.support import opinions

ROOT = Path(__file__).parents[2]
HOW_TO = (
    "To add a user, open the admin page and choose New. Enter a name and an address, then press "
    "Save. The account can be removed from the same page."
)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The museum was a joy, and our guide was funny and knowledgeable.", "positive"),
        ("My dentist was rude, the wait was endless, and the filling fell out.", "negative"),
        ("This plugin is not good, and I would not recommend it to anyone.", "negative"),
        ("The new tax is unfair and badly designed. What a stupid way to raise money.", "negative"),
        ("I love it", "positive"),
        (HOW_TO, "neutral"),
        ("Version 1.3 adds an export command and fixes a crash on empty input.", "neutral"),
    ],
)
def test_english_gets_its_label(text, label):
    sentiment = classify_sentiment(text)
    assert sentiment.label == label
    assert 1 / 3 < sentiment.score <= 1


def test_a_mixed_review_gets_a_lower_score_than_a_plain_one():
    mixed = classify_sentiment("The acting is good but the plot is weak.")
    plain = classify_sentiment("The acting is excellent and the plot is wonderful.")
    assert mixed.score < plain.score


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12345 !!!",
        "Una película excelente, con un final perfecto y un actor terrible.",
        "Das Hotel war super, der Service war top und das Team war sehr nett.",
        *(opinions.examples(language)[0].text for language in ("el", "ru", "vi", "zh")),
    ],
)
def test_what_is_not_english_gets_no_label(text):
    assert classify_sentiment(text) is None


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_odd_characters_never_raise(text):
    sentiment = classify_sentiment(f"What a wonderful book this is. {text}")
    assert sentiment is None or 0 < sentiment.score <= 1


def test_the_file_stays_under_three_megabytes():
    assert len(files("blogcrawl.sentiment").joinpath(BUILT_IN_FILE).read_bytes()) < 3_000_000


def test_predicting_imports_neither_scikit_learn_nor_scipy():
    code = (
        "import sys; from blogcrawl.workbench.models import load_labeller;"
        "print(load_labeller(None).label('I love this book').label,"
        "      {'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
        == "positive set()\n"
    )


def test_the_script_builds_a_model_from_a_folder_of_corpora(tmp_path):
    (tmp_path / "corpora").mkdir()
    reviews = opinions.examples(labels=("positive", "negative"))
    rows = "".join(f"{example.label},{example.text}\n" for example in reviews)
    (tmp_path / "corpora" / "reviews.csv").write_text(f"label,text\n{rows}")
    command = ["-m", "scripts.build_model", tmp_path / "corpora", "-o", tmp_path / "built.model"]
    subprocess.run([sys.executable, *command], cwd=ROOT, check=True, capture_output=True)
    model = load_model(tmp_path / "built.model")
    assert list(model.training["corpora"]) == ["reviews", "blog_prose"]
    texts = ("It was wonderful and lovely.", "It was dreadful and awful.", HOW_TO)
    assert [model.predict(text).label for text in texts] == ["positive", "negative", "neutral"]
