"""These run the real encoder, which the first of them downloads."""

import asyncio
import json
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from blogcrawl import classify_sentiment
from blogcrawl.model import Comment, Post
from blogcrawl.pipelines.label import LabelPipeline
from blogcrawl.runner.items import BlogPost
from blogcrawl.sentiment import Labeller, ModelError, encoder
from blogcrawl.sentiment.built_in import multilingual_model
from blogcrawl.workbench.models import load_labeller, save_model
from tests.support import opinions
from tests.support.shelf import run

GERMAN = "Das Hotel war wunderbar, und das Essen hat uns allen sehr gut geschmeckt."
TAMIL = "குழந்தைகள் காலையில் பள்ளிக்குச் சென்று மாலையில் வீடு திரும்பினர்."


def post(text, language, comments=()):
    return Post("1", "http://a.test/1", text=text, language=language, comments=list(comments))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (GERMAN, "positive"),
        ("Νομίζω ότι η ταινία ήταν απαίσια και πολύ βαρετή.", "negative"),
        ("这家饭店太糟糕了，我再也不来了。", "negative"),
        ("Juna lähtee asemalta kello kahdeksan ja saapuu perille illalla.", "neutral"),
        ("I loved every minute of it \ud83d", "positive"),
        ("", None),
        (TAMIL, None),
    ],
)
def test_the_encoders_languages_get_their_labels(text, label):
    found = classify_sentiment(text, model="multilingual")
    assert (found and found.label) == label


@pytest.mark.parametrize(
    "text",
    [
        "I switched from the awful Kindle to the Kobo and it is wonderful",
        "Der Kindle war schrecklich, aber der Kobo ist wunderbar.",
    ],
)
def test_each_subject_gets_its_own_opinion(text):
    found = [classify_sentiment(text, name, "multilingual").label for name in ("Kindle", "Kobo")]
    assert found == ["negative", "positive"]


def test_a_long_english_post_stays_with_the_word_model():
    text = "The museum was a joy, and our guide was funny and knowledgeable. " * 6
    assert classify_sentiment(text, model="multilingual") == classify_sentiment(text)


def test_a_users_model_keeps_its_language():
    labelled = post("Η ταινία ήταν απαίσια.", "el", [Comment(GERMAN)])
    Labeller([opinions.model("el")], multilingual=True).label_post(labelled)
    assert (labelled.sentiment.label, labelled.comments[0].sentiment.label) == ("bad", "positive")


def test_a_batch_gives_the_embeddings_of_its_texts_alone():
    texts, embed = ["Ja", GERMAN * 200, GERMAN], encoder.load_encoder().embed
    assert np.allclose(embed(texts), [embed([text])[0] for text in texts], atol=1e-5)


def test_examples_in_one_language_train_a_model_for_all(tmp_path):
    rows = "".join(f"{each.label},{each.text}\n" for each in opinions.examples("en", 12))
    (corpus := tmp_path / "a.csv").write_text(f"label,text\n{rows}")
    result = run("train", "--encoder", corpus, "--json", "-C", "1,3", "-o", tmp_path / "a.model")
    report = json.loads(result.stdout)
    assert (report["accuracy"], report["language"]) == (1, None)
    foreign = [each for code in ("el", "zh") for each in opinions.examples(code, 2)]
    found = [classify_sentiment(each.text, model=tmp_path / "a.model").label for each in foreign]
    assert found == [each.label for each in foreign]
    assert "for word models" in run("train", "--encoder", corpus, "--kernel", "rbf").stderr


def test_a_model_of_another_encoder_is_refused(tmp_path):
    model = multilingual_model()
    save_model(replace(model, probe=model.probe[::-1]), tmp_path / "a.model")
    with pytest.raises(ModelError, match="another encoder"):
        load_labeller(str(tmp_path / "a.model"))


def test_a_local_folder_takes_the_hubs_place(tmp_path, monkeypatch):
    from huggingface_hub import try_to_load_from_cache

    expected = classify_sentiment(GERMAN, model="multilingual")
    config = Path(try_to_load_from_cache(encoder.HUB_NAME, "config.json"))
    monkeypatch.setenv("BLOGCRAWL_ENCODER", str(tmp_path))
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        load_labeller("multilingual")
    for file in config.parent.iterdir():
        (tmp_path / file.name).symlink_to(file)
    assert load_labeller("multilingual").label(GERMAN) == expected


def test_without_the_extra_its_name_is_told(monkeypatch):
    monkeypatch.setattr(encoder, "_PACKAGES", ("not_installed",))
    with pytest.raises(ModelError, match=r"pip install .*multilingual"):
        load_labeller("multilingual")


def test_the_pipeline_labels_what_waits_in_one_batch_off_the_event_loop():
    batches, posts = [], [post(GERMAN, "de") for _ in range(4)]

    class Watched(Labeller):
        def label_posts(self, posts):
            batches.append((len(posts), threading.current_thread() is threading.main_thread()))
            super().label_posts(posts)

    async def label_together():
        pipeline = LabelPipeline(
            SimpleNamespace(labeller=Watched(multilingual=True), intake=SimpleNamespace())
        )
        await asyncio.gather(*(pipeline.process_item(BlogPost(None, each)) for each in posts))

    asyncio.run(label_together())
    assert batches == [(1, False), (3, False)]
    assert {each.sentiment.label for each in posts} == {"positive"}
